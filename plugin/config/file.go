package config

import (
	_ "embed"
	"errors"
	"fmt"
	"os"

	"github.com/df-mc/dragonfly/server"
	"github.com/dragonfly-trains/trains/plugin/internal/tomlfile"
	"github.com/pelletier/go-toml/v2"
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
	data, err := tomlfile.Read(path)
	if err != nil {
		return File{}, err
	}
	return parse(path, data)
}

// Ignored describes each table and key of the file at path that [Read] passes over. In
// a file that no host shares, those are mistakes.
func Ignored(path string) ([]string, error) {
	data, err := tomlfile.Read(path)
	if err != nil {
		return nil, err
	}
	_, d, err := decode(path, data)
	return d.ignored, err
}

// parse is [Read] for the TOML in data, which errors call name.
func parse(name string, data []byte) (File, error) {
	f, d, err := decode(name, data)
	if err != nil {
		return File{}, err
	}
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
