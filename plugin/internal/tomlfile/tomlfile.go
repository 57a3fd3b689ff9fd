// Package tomlfile reads TOML as people save it: in UTF-8, or in UTF-16 with a byte-order mark.
package tomlfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is far above the size of any real file, so it only catches a path that leads
// to something else.
const (
	maxMiB   = 1
	MaxBytes = maxMiB << 20
)

// Read returns the bytes of a file, or enough of them for Parse to tell that it is too large.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxBytes+1))
}

// Parse turns the bytes of a file into its tables and keys. An error starts with name.
func Parse(name string, data []byte) (document map[string]any, err error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: over %d MiB, which is too large for a settings file", name, maxMiB)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil {
		err = toml.Unmarshal(data, &document)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		reason := strings.TrimPrefix(syntax.Error(), "toml: ")
		// go-toml only names the character, which does not suggest the cure.
		switch {
		case !utf8.Valid(data):
			reason += "; save the file as UTF-8"
		case strings.HasSuffix(reason, "at start of value"):
			reason += `; write text in "straight quotes" and true or false in lower case, after an ordinary space`
		}
		return nil, fmt.Errorf("%s:%d: not valid TOML: %s", name, line, reason)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return document, nil
}
