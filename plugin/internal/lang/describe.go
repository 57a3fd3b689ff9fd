package lang

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/nicksnyder/go-i18n/v2/i18n"
)

// Numbers of things, for use in other messages.
var (
	Carts    = plural("count.carts", "{{.Count}} cart", "{{.Count}} carts")
	Trailers = plural("count.trailers", "{{.Count}} trailer", "{{.Count}} trailers")
	Trains   = plural("count.trains", "{{.Count}} train", "{{.Count}} trains")
	Pages    = plural("count.pages", "{{.Count}} page", "{{.Count}} pages")
)

// Names of worlds.
var (
	Overworld  = text("world.overworld", "Overworld")
	Nether     = text("world.nether", "Nether")
	End        = text("world.end", "End")
	NamedWorld = text2[Text, string]("world.named", "{{.Dimension}} ({{.Name}})", "Dimension", "Name")
)

// Why a train has halted at the edge of loaded land.
var (
	StatusBecause = text2[Text, Text]("halted.because", "{{.Status}} ({{.Reason}})", "Status", "Reason")
	UnattendedOff = text("halted.unattendedOff", "unattended running is off")
	LandLoading   = text("halted.landLoading", "the land ahead is still loading")
	PlacesTaken   = plural("halted.placesTaken", "the only place for loading land is taken", "all {{.Count}} places for loading land are taken")
	NoPlaces      = text("halted.noPlaces", "MaxUnattended is 0, so no train may load land")
)

// TrainLine is the line that stands for a train in /train info and list.
type TrainLine struct {
	ID       int64
	Name     string
	World    Text
	Position cube.Pos
	Carts    int
	// Speed is in blocks a second.
	Speed  float64
	Fuel   time.Duration
	Status Text
}

var trainLine = declare(i18n.Message{
	ID:    "info.train",
	Other: `Train {{.ID}}: {{.World}} {{.Position}}, {{.Carts}}, {{printf "%.1f" .Speed}} blocks/s, fuel {{.Fuel}}, {{.Status}}`,
}, "ID", "World", "Position", "Carts", "Speed", "Fuel", "Status")

// Text returns the line.
func (l TrainLine) Text() Text {
	return trainLine.with(TrainCalled(l.ID, l.Name), l.World, l.Position, Carts(l.Carts), l.Speed, l.Fuel, l.Status)
}

// StatsLine is the line that stands for a world in /train stats.
type StatsLine struct {
	World                               Text
	Carts, Trains, Unloaded, Unattended int
	Tick                                time.Duration
}

var statsLine = declare(i18n.Message{
	ID: "stats.world",
	Other: `{{.World}}: {{.Carts}} and {{.Trains}} loaded, {{.Unloaded}} unloaded, ` +
		`{{.Unattended}} holding land, {{printf "%.3f" .Milliseconds}} ms a tick`,
}, "World", "Carts", "Trains", "Unloaded", "Unattended", "Milliseconds")

// Text returns the line.
func (l StatsLine) Text() Text {
	milliseconds := float64(l.Tick) / float64(time.Millisecond)
	return statsLine.with(l.World, Carts(l.Carts), Trains(l.Trains), Carts(l.Unloaded), l.Unattended, milliseconds)
}
