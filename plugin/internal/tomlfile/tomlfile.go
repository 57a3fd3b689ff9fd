// Package tomlfile reads TOML as people save it: in UTF-8, or in UTF-16 with a byte-order mark.
package tomlfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxMiB is far above the size of any real file, so it only catches a path that leads
// to something else.
const (
	maxMiB   = 1
	maxBytes = maxMiB << 20
)

var (
	apostrophe   = regexp.MustCompile(`=\s*'[^']*'\s*\pL`)
	decimalComma = regexp.MustCompile(`=\s*\d+,\d`)
)

// Read returns the bytes of a file, or enough of them for Parse to tell that it is too large.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxBytes+1))
}

// Parse turns the bytes of a file into its tables and keys. An error starts with name.
func Parse(name string, data []byte) (document map[string]any, err error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s: over %d MiB, which is too large", name, maxMiB)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil {
		err = toml.Unmarshal(data, &document)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		reason := strings.TrimPrefix(syntax.Error(), "toml: ")
		return nil, fmt.Errorf("%s:%d: not valid TOML: %s%s", name, line, reason, cure(data, line, reason))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return document, nil
}

// cure returns what to add to go-toml's reason for refusing a line, which only names a character.
func cure(data []byte, line int, reason string) string {
	lines := strings.Split(string(data), "\n")
	text := lines[min(max(line, 1), len(lines))-1]
	switch {
	case !utf8.Valid(data):
		return "; save the file as UTF-8"
	case strings.HasSuffix(reason, "at start of value"):
		return `; write text in "straight quotes" and true or false in lower case, after an ordinary space`
	case strings.Contains(reason, "escape"):
		return `; in a path, write / or \\ for each \`
	case apostrophe.MatchString(text):
		return `; put text that has an apostrophe in "double quotes"`
	case decimalComma.MatchString(text):
		return "; write a fraction with a point, as in 0.05"
	}
	return ""
}
