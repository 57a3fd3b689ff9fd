package testkit

import (
	"regexp"
	"strings"

	"github.com/dragonfly-trains/trains/plugin/command"
)

// Console runs a line on the console, and checks that its answer matches pattern.
func (s *Server) Console(line, pattern string) (answer string) {
	s.tb.Helper()
	var out strings.Builder
	command.Console{Out: &out}.Run(line)
	if !regexp.MustCompile(pattern).MatchString(out.String()) {
		s.tb.Errorf("%s gave %q, want %#q", line, out.String(), pattern)
	}
	return out.String()
}
