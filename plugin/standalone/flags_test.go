package standalone_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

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
