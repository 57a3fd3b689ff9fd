package lang

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
)

// readFiles reads a folder of language files, given by name.
func readFiles(t *testing.T, files map[string]string) (*Languages, error) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, Folder), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, Folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return ReadBeside(filepath.Join(dir, "config.toml"))
}

func useFiles(t *testing.T, files map[string]string) *Languages {
	l, err := readFiles(t, files)
	if err != nil {
		t.Fatal(err)
	}
	l.Use()
	t.Cleanup(builtIn().Use)
	return l
}

func TestEachReaderGetsTheNearestWording(t *testing.T) {
	useFiles(t, map[string]string{
		"fr.toml":    "cab.stop = 'Arrêt'\ncab.start = 'Départ'\ncount.trailers = {one = '{{.Count}} wagon', other = '{{.Count}} wagons'}",
		"fr_CA.toml": "cab.stop = 'Halte-là'",
		"pt_BR.toml": "cab.stop = 'Parar'",
		"ru.toml":    "count.carts = {one = 'вагон', few = 'вагона', other = 'вагонов'}",
		"en.toml":    "cab.turn = 'Reverse'\ncontrol.stopped = 'Halted {{.ID}}'",
		"de.toml":    "control.stopped = '{{index .ID 3}}'",
	})
	wrapped := Explain(fmt.Errorf("wrapped: %w", TrailerRange(Trailers(0)).Err()))
	for _, c := range []struct {
		reader string
		text   Text
		want   string
	}{
		{"fr-FR", CabStop, "Arrêt"},
		{"fr-CA", CabStop, "Halte-là"},
		{"fr-CA", CabStart, "Départ"},
		{"fr-CA", CabTurn, "Reverse"},
		{"pt-PT", CabStop, "Parar"},
		{"ja-JP", CabStop, "Stop"},
		{"en-GB", CabTurn, "Reverse"},
		{"und", CabTurn, "Reverse"},
		{"ru-RU", Carts(3), "вагона"},
		{"ru-RU", Carts(5), "вагонов"},
		// The outer message has no French, and in French 0 is singular.
		{"fr-CA", wrapped, "A train can have from 0 to 0 wagon."},
		{"ja-JP", wrapped, "A train can have from 0 to 0 trailers."},
		// This one fails only once it is given its number.
		{"de-DE", TrainStopped(7), "Halted 7"},
	} {
		if got := c.text.For(Locale(language.MustParse(c.reader))); got != c.want {
			t.Errorf("%s reads %q, want %q", c.reader, got, c.want)
		}
	}
	if got := CabTurn.String(); got != "Turn round" {
		t.Errorf("logs and errors read %q", got)
	}
}

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	const plain = "[control]\r\nstopped = \"\"\"\r\nArrêté\r\n{{.ID}}\"\"\"\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for name, text := range map[string]string{
		"fr.toml":     "\ufeff" + plain,
		"FR.TOML":     utf16,
		"fr.toml.txt": plain,
		"fr-fr.toml":  `"Control.STOPPED" = "Arrêté\n{{ .id }}"`,
	} {
		useFiles(t, map[string]string{name: text, "._fr.toml": "\x00", "fr.toml.bak": "?", "notes.txt": "?"})
		if got := TrainStopped(7).For(Locale(language.MustParse("fr-FR"))); got != "Arrêté\n7" {
			t.Errorf("%s reads %q", name, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"cab.sotp = 'x'":                       `fr.toml: there is no message "cab.sotp"; did you mean cab.stop?`,
		"verbatim = 'x'":                       `there is no message "verbatim"`,
		"cab.stop = 3":                         "cab.stop must be text in quotes",
		"cab.stop = ' '":                       "cab.stop is empty",
		"cab.stop = 'a'\nCab.Stop = 'b'":       "is set twice",
		"\ncab.stop = Arrêt":                   "fr.toml:2: not valid TOML",
		"cab.stop = 'Arr\xeat'":                "save the file as UTF-8",
		"control.stopped = '{{.Numéro}}'":      `control.stopped has no field "Numéro"; it takes {{.ID}}`,
		"control.stopped = '{{ID}}'":           "control.stopped has a mistake in its braces",
		"control.stopped = '{{.ID'":            "control.stopped has a mistake in its braces",
		"control.stopped = '{id}'":             "has {id}; write {{.ID}}",
		"count.carts.one = 'x'":                `count.carts lacks its form "other"`,
		"count.carts.several = 'x'":            `count.carts has no form "several"`,
		"cab.stop = 1\ncab.start = '{{.Foo}}'": "it takes no fields\n",
	} {
		if _, err := readFiles(t, map[string]string{"fr.toml": text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
	_, err := readFiles(t, map[string]string{"french.toml": "", "pt-BR.toml": "", "pt_BR.toml": ""})
	for _, want := range []string{`"french" is not the code of a language`, "pt_BR.toml: pt-BR.toml is for the same language"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMissingMessagesMakeAWholeFile(t *testing.T) {
	missing := func(l *Languages) string {
		var file strings.Builder
		if err := l.WriteMissing(&file, "fr_CA"); err != nil {
			t.Fatal(err)
		}
		return file.String()
	}
	const begun = "cab.stop = 'Arrêt'"
	rest := missing(useFiles(t, map[string]string{"fr.toml": begun}))
	if strings.Contains(rest, "'cab.stop'") || !strings.Contains(rest, "'cab.start' = 'Go'") {
		t.Errorf("French lacks:\n%s", rest)
	}
	if left := missing(useFiles(t, map[string]string{"fr.toml": begun, "fr_CA.toml": rest})); left != "" {
		t.Errorf("French still lacks:\n%s", left)
	}
}
