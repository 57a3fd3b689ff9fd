package standalone_test

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/standalone"
)

func TestMistakeInALanguageFileStopsCheckAndStart(t *testing.T) {
	dir := t.TempDir()
	settings, french := filepath.Join(dir, "config.toml"), filepath.Join(dir, lang.Folder, "fr.toml")
	err := errors.Join(os.Mkdir(filepath.Dir(french), 0o755), os.WriteFile(french, []byte("cab.stop = 1"), 0o644), os.WriteFile(settings, nil, 0o644))
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range []bool{true, false} {
		_, err := standalone.Flags{Config: settings, Check: check}.Read()
		if err == nil || !strings.Contains(err.Error(), french+": cab.stop must be text") {
			t.Errorf("with Check %v, got %v", check, err)
		}
	}
}

func TestNamesThatAreNoSettingAreLogged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	text := "[Players]\nGameMode = 'survival'\nMaxCount = 3\n[Server]\nAuthEnable = false\n[WebMap]\nAddress = ':8132'"
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	var logged strings.Builder
	log.SetOutput(&logged)
	t.Cleanup(func() { log.SetOutput(os.Stderr) })
	if _, err := (standalone.Flags{Config: path}).Read(); err != nil || strings.Count(logged.String(), "\n") != 3 {
		t.Fatalf("got %v, and the log:\n%s", err, &logged)
	}
	for _, want := range []string{`"Players.GameMode" has no effect; it belongs under [NewPlayers]`, `"Server.AuthEnable" is not`, `"WebMap" is not`} {
		if !strings.Contains(logged.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, &logged)
		}
	}
}

// Otherwise /train reload would ask for a restart, for a change that nobody made.
func TestReloadKeepsTheDemosMap(t *testing.T) {
	flags := standalone.Flags{Config: filepath.Join(t.TempDir(), "config.toml"), Demo: true}
	file, err := flags.Read()
	if err != nil {
		t.Fatal(err)
	}
	trains, err := plugin.Config{Settings: file.Settings, Path: flags.Config, Override: flags.Override}.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := trains.Reload(); err != nil || trains.Settings().Map.Address != "127.0.0.1:8132" {
		t.Errorf("got %v, and %+v", err, trains.Settings().Map)
	}
}
