package sign_test

import (
	"strings"
	"testing"
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/sign"
)

func TestPublicMayShareALine(t *testing.T) {
	for text, want := range map[string]sign.Station{
		"Mine\nPUBLIC":            {Name: "Mine", Wait: sign.DefaultWait, Public: true},
		"Mine\n5 s, public\nturn": {Name: "Mine", Wait: 5 * time.Second, Turn: true, Public: true},
		"Mine\npublic turn":       {Name: "Mine", Wait: sign.DefaultWait, Turn: true, Public: true},
		"Public":                  {Name: "Public", Wait: sign.DefaultWait},
		"Mine\nnot public":        {},
	} {
		if got, _ := sign.Parse("[station]\n" + text); got != want {
			t.Errorf("%q is %+v, want %+v", text, got, want)
		}
	}
}

func TestNameHasALimit(t *testing.T) {
	longest := "[station]\n" + strings.Repeat("é", sign.MaxName)
	if _, err := sign.Parse(longest); err != nil {
		t.Error(err)
	}
	if _, err := sign.Parse(longest + "é"); err == nil || !strings.Contains(err.Error(), "64 characters") {
		t.Errorf("one character more gave %v", err)
	}
}
