package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestEachPlayerReadsTheirLanguage(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	dir := t.TempDir()
	write := func(text string, path ...string) string {
		file := filepath.Join(dir, filepath.Join(path...))
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		return file
	}
	write("find.rideOrLook = 'Montez d’abord.'", lang.Folder, "fr.toml")
	s := testkit.ServerConfig{Adjust: func(_ *server.Config, c *plugin.Config) { c.Path = write("", "config.toml") }}.Start(t)
	alex, zoe := s.Join("Alex"), s.JoinWith("Zoe", bot.Config{Language: "fr_CA"})
	reads := func(b testkit.Bot, want string) {
		t.Helper()
		b.Forget()
		_, err := b.Command(testkit.Context(t), "/train info")
		b.Must(err)
		b.Expect(want, func(v *bot.View) bool { return v.Told(want) })
	}
	reads(alex, "Ride a train")
	reads(zoe, "Montez d’abord.")

	write("find.rideOrLok = 'Montez !'", lang.Folder, "fr.toml")
	if err := s.Trains.Reload(); err == nil || !strings.Contains(err.Error(), "did you mean find.rideOrLook?") {
		t.Errorf("reloading a mistake gives %v", err)
	}
	reads(zoe, "Montez d’abord.")

	write("find.rideOrLook = 'Montez !'", lang.Folder, "fr.toml")
	alex.Must(s.Trains.Reload())
	reads(zoe, "Montez !")
}
