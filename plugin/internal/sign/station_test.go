package sign_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/sign"
)

func TestParseUnderstands(t *testing.T) {
	plain := sign.Station{Name: "Old Harbour", Wait: 10 * time.Second}
	terminus := sign.Station{Name: "Old Harbour", Wait: 15 * time.Second, Turn: true}
	for text, want := range map[string]sign.Station{
		"[station]\nOld Harbour":                                     plain,
		"[station]\nOld Harbour\n\n":                                 plain,
		"\n[station]\nOld Harbour":                                   plain,
		"[station]\nOld Harbour\n15\nturn":                           terminus,
		"[station]\nOld Harbour\nturn\n15":                           terminus,
		"[Station]\r\nOld Harbour\r\n15 Seconds\r\nTURN\r\n":         terminus,
		" [ STATION ] \n  Old   Harbour \n\t15 s\n Turn ":            terminus,
		"§l§4[sta§rtion]\n§bOld Harbour§\n§615\n§oturn":              terminus,
		"\ufeff［ｓｔａｔｉｏｎ］\nOld\u00a0Harbour\n１５\u3000sec\nturn\u200b": terminus,
		"[station]\nOld Harbour\n\nturn":                             {Name: "Old Harbour", Wait: 10 * time.Second, Turn: true},
		"[station]\n\u202eOld\x1bHarbour\a":                          plain,
		"[station]\n42\n0":                                           {Name: "42"},
		"[station]\n港\n2.5":                                          {Name: "港", Wait: 2500 * time.Millisecond},
		"[station]\nDepot\n3600":                                     {Name: "Depot", Wait: time.Hour},
	} {
		if got, err := sign.Parse(text); err != nil || got != want {
			t.Errorf("%q reads as %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"[station]":                                       "name",
		"[station] Harbour":                               "just [station]",
		"[station\nHarbour":                               "just [station]",
		"(Station)\nHarbour":                              "just [station]",
		"[staton]\nHarbour":                               "just [station]",
		"[staiton]":                                       "just [station]",
		"[sttation]\nHarbour":                             "just [station]",
		"<stasion>\nHarbour":                              "just [station]",
		"station\nHarbour\n15":                            "just [station]",
		"Staton\nHarbour\nturn":                           "just [station]",
		"[station]\nHarbour\nten":                         `"ten"`,
		"[station]\nHarbour\n-5":                          `"-5"`,
		"[station]\nHarbour\n1,5":                         `"1,5"`,
		"[station]\nHarbour\n2min":                        `"2min"`,
		"[station]\nHarbour\nNaN":                         `"NaN"`,
		"[station]\nHarbour\n5\n6":                        "two times",
		"[station]\nHarbour\n3601":                        "3600 seconds",
		"[station]\nHarbour\n" + strings.Repeat("9", 400): "3600 seconds",
	} {
		if _, err := sign.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want one with %s", text, err, want)
		}
	}
}

func TestParseLeavesOtherSignsAlone(t *testing.T) {
	for _, text := range []string{"", "§", "Station\nthis way", "Welcome\n[station]\nHarbour", "[shop]\nCoal\n10", "[nation]\nRome", "[status]", "[]", "Station Road\nNumber\n10"} {
		if _, err := sign.Parse(text); !errors.Is(err, sign.ErrNotStation) {
			t.Errorf("%q gives the error %v, want ErrNotStation", text, err)
		}
	}
}

func TestReadTakesTheSideThatIsUnderstood(t *testing.T) {
	for _, c := range []struct{ front, back, want string }{
		{"[station]\nFront", "[station]\nBack", "Front"},
		{"Mind the gap", "[station]\nBack", "Back"},
		{"[station]", "[station]\nBack", "Back"},
		{"[station]", "Mind the gap", "the second line must be its name"},
		{"Mind the gap", "[station]", "the second line must be its name"},
	} {
		s, err := sign.Read(c.front, c.back)
		got := s.Name
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q backed with %q gives %q, want %q", c.front, c.back, got, c.want)
		}
	}
}
