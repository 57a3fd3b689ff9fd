package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// wantParsed fails unless text parses to the defaults with change applied.
func wantParsed(t *testing.T, text string, change func(*File)) {
	t.Helper()
	want := File{server.DefaultConfig(), Default()}
	change(&want)
	got, err := parse("config.toml", []byte(text))
	must(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func unchanged(*File) {}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestDefaultFileHoldsTheDefaults(t *testing.T) {
	wantParsed(t, string(defaultFile), unchanged)
	if contents(t, "../../config.toml") != string(defaultFile) {
		t.Error("the top-level config.toml differs from default.toml")
	}
}

func TestEveryKeyIsListed(t *testing.T) {
	var listed map[string]map[string]any
	must(t, toml.Unmarshal(defaultFile, &listed))
	reference := contents(t, "../../docs/settings.md")
	for table := range reflect.TypeFor[Settings]().Fields() {
		_, section, _ := strings.Cut(reference, "## ["+table.Name+"]")
		section, _, _ = strings.Cut(section, "\n## ")
		for _, name := range keyNames(table.Type) {
			if listed[table.Name][name] == nil {
				t.Errorf("default.toml lacks %s.%s", table.Name, name)
			}
			if !strings.Contains(section, "| `"+name+"` |") {
				t.Errorf("docs/settings.md lacks %s.%s", table.Name, name)
			}
		}
	}
	// Dragonfly's keys are counted rather than named from its types, so that an
	// upgrade which adds one does not fail the test.
	const dragonflyKeys = 14
	found := 0
	for table := range reflect.TypeFor[server.UserConfig]().Fields() {
		for _, name := range keyNames(table.Type) {
			if listed[table.Name][name] != nil {
				found++
			}
		}
	}
	if found != dragonflyKeys {
		t.Errorf("default.toml has %d of Dragonfly's keys, want %d", found, dragonflyKeys)
	}
}

func TestParseReadsDragonflysOwnFile(t *testing.T) {
	stock := server.DefaultConfig()
	stock.Resources.Required = true
	data, err := toml.Marshal(stock)
	must(t, err)
	wantParsed(t, string(data), func(f *File) { f.Resources.Required = true })
}

func TestParseReadsWhatNotepadSaves(t *testing.T) {
	for name, enc := range map[string]encoding.Encoding{
		"UTF-8":          unicode.UTF8,
		"UTF-8 with BOM": unicode.UTF8BOM,
		"UTF-16 LE":      unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":      unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		t.Run(name, func(t *testing.T) {
			text, err := enc.NewEncoder().String("[Server]\r\nName = \"§aZoë\"\r\n")
			must(t, err)
			wantParsed(t, text, func(f *File) { f.Server.Name = "§aZoë" })
		})
	}
}

func TestEncodeReadsBack(t *testing.T) {
	for name, change := range map[string]func(*File){
		"defaults": unchanged,
		"changed": func(f *File) {
			f.Server.Name = "Zoë's \"line\"\n"
			f.Trains.Operators = []string{"Alex", " O'Neil "}
			f.Trains.SpeedPenalty = 1e-7
			f.Leash = Leash{Style: Direct}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := File{server.DefaultConfig(), Default()}
			change(&f)
			data, err := f.Encode()
			must(t, err)
			wantParsed(t, string(data), change)
		})
	}
}

func TestCreateNeverOverwrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	if _, err := Read(path); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("reading a missing file: %v", err)
	}
	must(t, Create(path))
	if contents(t, path) != string(defaultFile) {
		t.Error("Create did not write the default file")
	}

	must(t, os.WriteFile(path, []byte("Trains.MaxTrailers = 3"), 0o644))
	if err := Create(path); !errors.Is(err, fs.ErrExist) {
		t.Errorf("creating over a file: %v", err)
	}
	if f, err := Read(path); err != nil || f.Trains.MaxTrailers != 3 {
		t.Errorf("the edited file gave %+v, %v", f.Trains, err)
	}
}

func TestReadRefusesLargeFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	for size, refused := range map[int]bool{1 << 20: false, 1<<20 + 1: true} {
		must(t, os.WriteFile(path, []byte(strings.Repeat("#", size)), 0o644))
		if _, err := Read(path); (err != nil) != refused {
			t.Errorf("%d bytes: error %v", size, err)
		}
	}
}
