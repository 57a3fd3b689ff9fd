package config

import (
	"strings"
	"testing"
)

func TestParseAccepts(t *testing.T) {
	for name, c := range map[string]struct {
		text   string
		change func(*File)
	}{
		"an empty file":    {"", unchanged},
		"8 for 8.0":        {"[Physics]\nMaxSpeed = 12", func(f *File) { f.Physics.MaxSpeed = 12 }},
		"7.0 for 7":        {"Trains.MaxTrailers = 3.0\nPlayers.MaxCount = 2e1", func(f *File) { f.Trains.MaxTrailers, f.Players.MaxCount = 3, 20 }},
		"any letter case":  {"[CARTS]\ntnt = false\n[server]\nNAME = 'A'", func(f *File) { f.Carts.TNT, f.Server.Name = false, "A" }},
		"untidy words":     {"Leash.Style = ' Direct '\nCarts.Movement = 'FORCED'", func(f *File) { f.Leash.Style, f.Carts.Movement = Direct, Forced }},
		"a table in parts": {"[Railway]\nCab = false\n[railway]\nStations = false", func(f *File) { f.Railway.Cab, f.Railway.Stations = false, false }},
		"a host's keys":    {"Debug = true\nSettings = 1\n[Server]\nMotd = 'A'\n[[Warps]]\nX = nan", unchanged},
		"a host's tables":  {"[Trades]\nEnabled = false\n[Chat]\nEnabled = false\nStyle = 'bold'\n[Cart]\nTNT = false\nPrice = 3\n[Train]", unchanged},
	} {
		t.Run(name, func(t *testing.T) { wantParsed(t, c.text, c.change) })
	}
}

func TestParseExplains(t *testing.T) {
	for text, want := range map[string]string{
		"Trains.MaxTrailers = 32":     `Trains.MaxTrailers is 32, but must be a whole number from 0 to 31`,
		"Trains.MaxTrailers = 2.5":    `Trains.MaxTrailers is 2.5, but must be a whole number from 0 to 31`,
		"Carts.MaxPerWorld = 0":       `Carts.MaxPerWorld is 0, but must be a whole number from 1 to 1000000`,
		"physics.maxspeed = '8'":      `Physics.MaxSpeed is "8", but must be a number from 0.5 to 40`,
		"Physics.MaxSpeed = nan":      `Physics.MaxSpeed is NaN, but must be a number from 0.5 to 40`,
		"Players.MaxCount = inf":      `Players.MaxCount is +Inf, but must be a whole number`,
		"Server.AuthEnabled = 0":      `Server.AuthEnabled is 0, but must be true or false`,
		"World.Folder = 2024-01-02":   `World.Folder is 2024-01-02, but must be text in quotes`,
		"Leash.Style = \"a\\nb\"":     `Leash.Style is "a\nb", but must be "knot" or "direct"`,
		"Trains.Operators = 'Alex'":   `Trains.Operators is "Alex", but must be a list in square brackets, each entry text in quotes`,
		"Trains.Operators = ['A', 1]": `Trains.Operators is ["A", 1], but must be a list in square brackets, each entry text in quotes`,
		"[Trains.Operators]":          `Trains.Operators is a table, but must be a list in square brackets, each entry text in quotes`,
		"Trains = false":              `Trains is false, but must be a table`,
		"[[Trains]]":                  `Trains is [a table], but must be a table`,
		"Leash.Stile = 'knot'":        `[Leash] has no key "Stile"; its keys are Enabled, Style`,
		"Trains.locks = false":        `[Trains] has no key "locks"; it belongs under [Railway]`,
		"[Train]\nEnabled = false":    `table "Train" holds only keys of [Trains]; name it [Trains]`,
		"[Laesh]\nEnabled = false":    `table "Laesh" holds only keys of [Leash]; name it [Leash]`,
		"[karts]\ntnt = false":        `table "karts" holds only keys of [Carts]; name it [Carts]`,
		"Trains.MaxTrailers = 19":     `Trains.SpeedPenalty is 0.05, but must be below 1/20 while Trains.MaxTrailers is 19, or a full train could not move`,

		"[Carts]\nTNT = true\ntnt = false":                   `Carts.TNT is set twice, as "Carts.TNT" and "Carts.tnt"; keep one`,
		"[World]\nFolder = 'a'\n[world]\nFolder = 'b'":       `World.Folder is set twice, as "World.Folder" and "world.Folder"; keep one`,
		"[Line]\nCab = true\nStations = 1\nUnattended = 1\n": `table "Line" holds only keys of [Railway]; name it [Railway]`,
		"Railway.Cab = 1\nCarts.TNT = 'no'":                  "Carts.TNT is \"no\", but must be true or false\nmy.toml: Railway.Cab is 1, but must be true or false",
	} {
		if _, err := parse("my.toml", []byte(text)); err == nil || err.Error() != "my.toml: "+want {
			t.Errorf("%q\ngot  %v\nwant my.toml: %s", text, err, want)
		}
	}
}

func TestSyntaxErrorsNameTheLine(t *testing.T) {
	for _, third := range []string{"Style = knot", "Enabled = false", "[Leash]", "[Carts", "Style = 'kn\xf6t'"} {
		_, err := parse("my.toml", []byte("[Leash]\r\nEnabled = true\r\n"+third+"\r\n"))
		if err == nil || !strings.HasPrefix(err.Error(), "my.toml:3: ") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %q", third, err)
		}
	}
}

func TestSyntaxErrorsSuggestTheCure(t *testing.T) {
	for text, want := range map[string]string{
		"Leash.Style = knot":             "straight quotes",
		`World.Folder = "C:\Users\Sam"`:  "write / or \\\\",
		`World.Folder = "D:\worlds"`:     "write / or \\\\",
		"Server.Name = 'L'arrêt'":        `apostrophe in "double quotes"`,
		"\nTrains.SpeedPenalty = 0,05\n": "with a point",
	} {
		if _, err := parse("my.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
