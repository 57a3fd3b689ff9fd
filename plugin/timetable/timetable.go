// Package timetable holds a train's stops, what it does at each, and their text form:
//
//	Old Mine: load raw_iron full; Smelter: unload, load iron_ingot; Depot: fuel; Town: 20; Harbour
//
// A semicolon or a new line ends a stop. Its steps follow a colon, with commas between
// them. A name with a semicolon or a colon in it goes in quotes, and a quote within
// those is written twice. Letter case, spaces, colour codes and "minecraft:" do not matter.
package timetable

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/sign"
)

// The limits of a timetable. Lengths are in characters.
const (
	MaxStops      = 64
	MaxSteps      = 16 // at one stop
	MaxNameLength = sign.MaxName
	MaxTextLength = 8192
	MaxWait       = sign.MaxWait
)

// Timetable is the stops that a train calls at, in a loop. A plain train's is empty.
type Timetable []Stop

// Stop is one call at a station.
type Stop struct {
	Station string
	// Steps are done in order. With none, the train waits as long as the sign says.
	Steps []Step
}

// Step is one thing that a train does at a stop.
type Step struct {
	Action Action
	// Duration is how long a Wait lasts, in whole milliseconds.
	Duration time.Duration
	// Item is the only item that a Load or Unload moves, such as "minecraft:coal", or
	// empty for any.
	Item string
	// Completely makes a Load last until the train is full, and an Unload until none is left.
	Completely bool
}

// Action is the kind of a step.
type Action uint8

const (
	// Wait stands for a time.
	Wait Action = iota
	// Load takes cargo until no more comes.
	Load
	// Unload gives cargo until no more goes.
	Unload
	// Fuel fills the tender.
	Fuel
	// Signal waits for a redstone signal at the sign.
	Signal
)

var (
	// actionWords is the word that starts a step. A Wait is just a number.
	actionWords = [...]string{Load: "load", Unload: "unload", Fuel: "fuel", Signal: "signal"}
	// completelyWords is the word for Step.Completely, for each action that moves cargo.
	completelyWords = map[Action]string{Load: "full", Unload: "all"}
)

// String returns t as one line, which Parse reads back as t.
func (t Timetable) String() string { return join(t, "; ") }

// String returns s as it is written in a timetable.
func (s Stop) String() string {
	if len(s.Steps) == 0 {
		return quote(s.Station)
	}
	return quote(s.Station) + ": " + join(s.Steps, ", ")
}

// String returns s as it is written in a timetable.
func (s Step) String() string {
	if s.Action == Wait {
		return strconv.FormatFloat(float64(s.Duration.Milliseconds())/1000, 'f', -1, 64)
	}
	text := actionWords[s.Action]
	if s.Item != "" {
		text += " " + shortItemName(s.Item)
	}
	if s.Completely {
		text += " " + completelyWords[s.Action]
	}
	return text
}

func join[T fmt.Stringer](parts []T, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.String()
	}
	return strings.Join(texts, separator)
}
