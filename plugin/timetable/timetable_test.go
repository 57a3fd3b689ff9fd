package timetable_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

const example = "Old Mine: load raw_iron full; Smelter: unload, load iron_ingot; Depot: fuel; Town: 20; Harbour"

var stations = []string{"Old Mine", "Smelter", "Depot", "Town", "Harbour", "King's Cross", "Pier: 1; East", "港", "Gate: North", "Town: 20"}

func ExampleParseFor() {
	stations := []string{"Old Mine", "Harbour"}
	fmt.Println(timetable.ParseFor("old mine: Load Raw Iron full\nharbour: unload all, 20 s", stations))
	_, err := timetable.ParseFor("Old Mine; Harbor", stations)
	fmt.Println(err)
	// Output:
	// Old Mine: load raw_iron full; Harbour: unload all, 20 <nil>
	// stop 2: there is no station "Harbor". Did you mean "Harbour"?
}

func TestParseGivesEveryStep(t *testing.T) {
	got, err := timetable.Parse("A: load, load coal full, unload snowball, unload all, fuel, signal, 2.5; B")
	want := timetable.Timetable{{Station: "A", Steps: []timetable.Step{
		{Action: timetable.Load},
		{Action: timetable.Load, Item: "minecraft:coal", Completely: true},
		{Action: timetable.Unload, Item: "minecraft:snowball"},
		{Action: timetable.Unload, Completely: true},
		{Action: timetable.Fuel},
		{Action: timetable.Signal},
		{Action: timetable.Wait, Duration: 2500 * time.Millisecond},
	}}, {Station: "B"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

// typed maps text as people type it to the clean text that it reads as.
var typed = map[string]string{
	example:                  example,
	strings.ToUpper(example): example,
	"\ufeff" + strings.ReplaceAll(example, "; ", "\r\n") + "\r\n": example,

	"":                                     "",
	" ;\n§a; ":                             "",
	"  oldmine :load\traw iron  FULL , ;;": "Old Mine: load raw_iron full",
	"§6Old §lMine§r: §aload minecraft:coal":     "Old Mine: load coal",
	"Town: load Minecraft : RawIron":            "Town: load raw_iron",
	"Town: unload all coal\rDepot:":             "Town: unload coal all; Depot",
	"Town: unload cobblestone wall":             "Town: unload cobblestone_wall",
	"Town: Wait 5, wait 2 s":                    "Town: 5, 2",
	"Town: load nether brick, load netherbrick": "Town: load nether_brick, load netherbrick",
	"Town: 0, 1.001, 15 Seconds, 3600s":         "Town: 0, 1.001, 15, 3600",
	"港：ｌｏａｄ　ｍｉｎｅｃｒａｆｔ：ｃｏａｌ，２０、ｆｕｅｌ；Ｔｏｗｎ；": "港: load coal, 20, fuel; Town",
	"King’s\u00a0Cross\u200b":           "King's Cross",
	`"Pier: 1; East": 5; "Town"`:        `"Pier: 1; East": 5; Town`,
	"“pier：1；east” : 5; ‘King’s Cross’": `"Pier: 1; East": 5; King's Cross`,

	// Dragonfly takes some of the quotes out of a command.
	`gate:north; Pier: 1; East: 5; Town`: `"Gate: North"; "Pier: 1; East": 5; Town`,
	`Gate: North": 5; "Pier: 1; East`:    `"Gate: North": 5; "Pier: 1; East"`,
	`Town"; Depot`:                       "Town; Depot",
	`Town: 20; "Town: 20"`:               `Town: 20; "Town: 20"`,
}

func TestTypedTextReadsAsCleanText(t *testing.T) {
	for text, want := range typed {
		if got, err := timetable.ParseFor(text, stations); err != nil || got.String() != want {
			t.Errorf("%q reads as %q, %v; want %q", text, got, err, want)
		}
	}
}

var mistakes = map[string]string{
	"Town; Harbor":            `stop 2: there is no station "Harbor". Did you mean "Harbour"?`,
	"Town;;\nAtlantis":        `stop 2: there is no station "Atlantis"`,
	"{{.Stop}}":               `stop 1: there is no station "{{.Stop}}"`,
	"Town; : fuel":            `stop 2: the station's name is missing`,
	`""`:                      `stop 1: the station's name is missing`,
	`"Town; Depot"`:           `stop 1: there is no station "Town; Depot". Did you mean "Depot"?`,
	"Gate: North: feul":       `stop 1, step 1: "feul" is not a number of seconds, load, unload, fuel or signal. Did you mean "fuel"?`,
	`Town; "Pier: 2; West`:    `stop 2: the quote before the station's name is never closed`,
	"Town: 5, laod coal":      `stop 1, step 2: "laod coal" is not a number of seconds, load, unload, fuel or signal. Did you mean "load"?`,
	"Town: -5":                `stop 1, step 1: "-5" is not a number of seconds, load, unload, fuel or signal`,
	"Town: 3600.1":            `stop 1, step 1: a train can wait 3600 seconds at most`,
	"Town: load iron ignot":   `stop 1, step 1: there is no item "iron ignot". Did you mean "iron_ingot"?`,
	"Town: load xyzzy":        `stop 1, step 1: there is no item "xyzzy"`,
	"Town: load all":          `stop 1, step 1: "all" cannot follow load. Did you mean "full"?`,
	"Town: load coal ful":     `stop 1, step 1: "ful" cannot follow load. Did you mean "full"?`,
	"Town: unload coal full":  `stop 1, step 1: "full" cannot follow unload. Did you mean "all"?`,
	"Town: fuel coal":         `stop 1, step 1: "coal" cannot follow fuel`,
	"Town: unload load coal":  `stop 1, step 1: a comma must come before "load"`,
	"Town: 1 30":              `stop 1, step 1: a comma must come before "30"`,
	"Town, depot, Harbour":    `stop 1: there is no station "Town, depot, Harbour". Did you mean "Town; Depot; Harbour"?`,
	"Town -> old mine: load":  `stop 1: there is no station "Town -> old mine". Did you mean "Town; Old Mine"?`,
	"Depot 20; Town":          `stop 1: there is no station "Depot 20". Did you mean "Depot: 20"?`,
	"old mine load coal":      `stop 1: there is no station "old mine load coal". Did you mean "Old Mine: load coal"?`,
	"Town: 20 signal":         `stop 1, step 1: a comma must come before "signal"`,
	strings.Repeat("x", 5000): `stop 1: there is no station "` + strings.Repeat("x", 64) + `..."`,
}

func TestMistakesAreNamedWithTheirPlace(t *testing.T) {
	for text, want := range mistakes {
		_, err := timetable.ParseFor(text, stations)
		if err == nil || err.Error() != want || lang.Explain(err).For(lang.Server) != want {
			t.Errorf("%.80q gives the error %v, want %s", text, err, want)
		}
	}
	_, err := timetable.Parse("A; B; C: fuel, singal")
	if e, ok := errors.AsType[*timetable.Error](err); !ok || e.Stop != 3 || e.Step != 2 || e.Suggestion != "signal" {
		t.Errorf("got %#v", err)
	}
	if _, err := timetable.ParseFor("Town", nil); err == nil {
		t.Error("a stop was taken where there are no stations")
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct{ most, more, want string }{
		{strings.Repeat("A;", 64), "A", "stop 65: a timetable can have 64 stops at most"},
		{"A:" + strings.Repeat("1,", 16), "1", "stop 1, step 17: a stop can have 16 steps at most"},
		{strings.Repeat("港", 64), "港", "stop 1: a name can be 64 characters long at most"},
		{"港" + strings.Repeat(" ", 8191), " ", "a timetable can be 8192 characters long at most"},
		// This is within the limit until String puts in its spaces.
		{strings.Repeat("A:"+strings.Repeat("3599.999,", 16)+";", 50), "A:" + strings.Repeat("3599.999,", 16), "a timetable can be 8192 characters long at most"},
	} {
		if _, err := timetable.Parse(c.most); err != nil {
			t.Errorf("%.20q... is refused: %v", c.most, err)
		}
		if _, err := timetable.Parse(c.most + c.more); err == nil || err.Error() != c.want {
			t.Errorf("got the error %v, want %s", err, c.want)
		}
	}
}

func TestEveryItemIsReadBack(t *testing.T) {
	for items := range slices.Chunk(world.Items(), timetable.MaxStops) {
		var all timetable.Timetable
		for _, it := range items {
			id, _ := it.EncodeItem()
			all = append(all, timetable.Stop{Station: "A", Steps: []timetable.Step{{Action: timetable.Unload, Item: id}}})
		}
		readBack(t, all)
	}
}

func TestOddNamesAreReadBack(t *testing.T) {
	for _, name := range []string{`"`, `""`, `a";b`, `"Old" Mine`, `The “Pit”: 2`, "'t Zand", "Kings'", "a, b", "：", "20", "load"} {
		readBack(t, timetable.Timetable{{Station: name}, {Station: name, Steps: []timetable.Step{{}}}, {Station: name}})
	}
}

func FuzzParse(f *testing.F) {
	for text := range typed {
		f.Add(text)
	}
	for text := range mistakes {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := timetable.Parse(text)
		if err == nil {
			readBack(t, parsed)
		} else if _, ok := errors.AsType[*timetable.Error](err); !ok || err.Error() == "" {
			t.Errorf("the error is %#v", err)
		}
		if parsed, err := timetable.ParseFor(text, stations); err == nil {
			readBack(t, parsed)
		}
	})
}

func readBack(t *testing.T, want timetable.Timetable) {
	t.Helper()
	if got, err := timetable.Parse(want.String()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%q is read back as %q, %v", want, got, err)
	}
}
