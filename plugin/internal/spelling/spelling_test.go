package spelling_test

import (
	"testing"

	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

func TestDistance(t *testing.T) {
	for typed, want := range map[string]int{
		"station": 0, "staton": 1, "sttation": 1, "stasion": 1, "staiton": 1, "tsation": 1, "státion": 1,
		"nation": 2, "stationed": 2, "tsatino": 2, "": 7,
	} {
		if got, back := spelling.Distance(typed, "station"), spelling.Distance("station", typed); got != want || back != want {
			t.Errorf("%q is %d from station and %d back, want %d", typed, got, back, want)
		}
	}
}

func TestKey(t *testing.T) {
	for _, typed := range []string{"King's Cross", "\ufeff§lKING’S\u00a0 cross\r", "Ｋｉｎｇ＇ｓ　Ｃｒｏｓｓ"} {
		if got := spelling.Key(typed); got != "king'scross" {
			t.Errorf("%q has the key %q", typed, got)
		}
	}
}

func TestNearest(t *testing.T) {
	words := []string{"Old Mine", "Harbour", "Harbour East", "Town", "Down"}
	for typed, want := range map[string]string{
		"harbor": "Harbour", "HARBOR EAST": "Harbour East", "mine": "Old Mine", "Old Mine load coal": "Old Mine",
		"tonw": "Town", "gown": "Town", "Smelter": "", "o": "", "": "",
	} {
		if got, ok := spelling.Nearest(typed, words); got != want || ok != (want != "") {
			t.Errorf("%q is nearest to %q (%v), want %q", typed, got, ok, want)
		}
	}
}
