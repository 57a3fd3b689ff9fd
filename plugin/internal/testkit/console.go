package testkit

import (
	"regexp"
	"strings"

	"github.com/dragonfly-trains/trains/plugin/command"
)

// Console runs a line on the console, and checks that its answer matches pattern.
func (s *Server) Console(line, pattern string) (answer string) {
	s.tb.Helper()
	answer = runLine(line)
	if !regexp.MustCompile(pattern).MatchString(answer) {
		s.tb.Errorf("%s gave %q, want %#q", line, answer, pattern)
	}
	return answer
}

// AwaitConsole runs a line on the console again and again, until its answer matches pattern.
func (s *Server) AwaitConsole(line, pattern string) {
	s.tb.Helper()
	want := regexp.MustCompile(pattern)
	if !Eventually(s.tb, func() bool { return want.MatchString(runLine(line)) }) {
		s.tb.Fatalf("%s still gives %q, want %#q", line, runLine(line), pattern)
	}
}

func runLine(line string) string {
	var out strings.Builder
	command.Console{Out: &out}.Run(line)
	return out.String()
}
