package config

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/df-mc/dragonfly/server"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileMiB is far above the size of any real settings file, so it only catches
// a path that leads to something else.
const (
	maxFileMiB   = 1
	maxFileBytes = maxFileMiB << 20
)

//go:embed default.toml
var defaultFile []byte

// File is the content of config.toml.
type File struct {
	// UserConfig holds Dragonfly's own tables.
	server.UserConfig
	// Settings holds the plugin's tables.
	Settings
}

// Read reads and validates the file at path. Keys that are left out take their
// defaults, letter case does not matter, and a host's own tables are passed
// over. The error has a line for each problem, and each line starts with path.
// If there is no such file, it wraps [io/fs.ErrNotExist].
func Read(path string) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return File{}, err
	}
	return parse(path, data)
}

// parse is [Read] for the TOML in data, which errors call name.
func parse(name string, data []byte) (File, error) {
	document, err := parseTOML(name, data)
	if err != nil {
		return File{}, err
	}
	f := File{server.DefaultConfig(), Default()}
	d := decoder{spelt: map[string]string{}}
	d.table(reflect.ValueOf(&f).Elem(), document, "", "")
	if len(d.problems) == 0 {
		// Each key is sound by itself, which leaves the rules between keys.
		err := f.Validate()
		if err == nil {
			return f, nil
		}
		d.problems = []error{err}
	}
	for i, problem := range d.problems {
		d.problems[i] = fmt.Errorf("%s: %w", name, problem)
	}
	return File{}, errors.Join(d.problems...)
}

// parseTOML turns the bytes of a file into its tables and keys.
func parseTOML(name string, data []byte) (document map[string]any, err error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s: over %d MiB, which is too large for a settings file", name, maxFileMiB)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil {
		err = toml.Unmarshal(data, &document)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		reason := strings.TrimPrefix(syntax.Error(), "toml: ")
		// go-toml only names the character, which does not suggest the cure.
		if strings.HasSuffix(reason, "at start of value") {
			reason += `; write text in "straight quotes" and true or false in lower case, after an ordinary space`
		}
		return nil, fmt.Errorf("%s:%d: not valid TOML: %s", name, line, reason)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return document, nil
}

// Encode returns every setting in f as TOML that [Read] reads back unchanged.
func (f File) Encode() ([]byte, error) {
	return toml.Marshal(f)
}

// Create writes the default settings, with comments, to a new file at path. It
// never overwrites: if the file exists, the error wraps [io/fs.ErrExist].
func Create(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(defaultFile)
	err = errors.Join(err, f.Close())
	if err != nil {
		// Half a file would be taken for the operator's own on the next start.
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
