package bot

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

const noticesKept = 256

// Level events are numbered in bands.
const (
	firstSoundEvent    = packet.LevelEventSoundClick
	firstParticleEvent = packet.LevelEventParticlesShoot
	firstWeatherEvent  = packet.LevelEventStartRaining
)

// Place is where on the screen a message appears.
type Place int

// The places for a message. Command output goes to Chat.
const (
	Chat Place = iota
	Tip
	Popup
	Title
	Subtitle
	ActionBar
)

var (
	textPlaces  = map[byte]Place{packet.TextTypeTip: Tip, packet.TextTypePopup: Popup, packet.TextTypeJukeboxPopup: Popup}
	titlePlaces = map[int32]Place{packet.TitleActionSetTitle: Title, packet.TitleActionSetSubtitle: Subtitle, packet.TitleActionSetActionBar: ActionBar}
)

// Message is text shown to the player.
type Message struct {
	// Place is where it appears.
	Place Place
	// Text keeps its colour codes. A translated message is its key and then its
	// parameters, with spaces between.
	Text string
}

// Effect is a sound or a particle. The server gives either a name or an event.
type Effect struct {
	// Name is such as "block.bamboo.break" or a packet.SoundEvent constant.
	Name string
	// Event is a packet.LevelEvent constant.
	Event int32
	// Position is where it happens.
	Position mgl64.Vec3
}

// Told reports whether any of the Messages contains text.
func (v *View) Told(text string) bool {
	return slices.ContainsFunc(v.Messages, func(m Message) bool { return strings.Contains(m.Text, text) })
}

// Heard reports whether any of the Sounds has this name.
func (v *View) Heard(name string) bool {
	return slices.ContainsFunc(v.Sounds, func(e Effect) bool { return e.Name == name })
}

// Forget empties the View's messages, sounds and particles.
func (b *Bot) Forget() {
	b.update(func(v *View) { v.Messages, v.Sounds, v.Particles = nil, nil, nil })
}

func (v *View) trackNotices(pk packet.Packet) {
	switch pk := pk.(type) {
	case *packet.Text:
		note(&v.Messages, Message{textPlaces[pk.TextType], spell(pk.Message, pk.Parameters)})
	case *packet.SetTitle:
		if place, ok := titlePlaces[pk.ActionType]; ok {
			note(&v.Messages, Message{place, pk.Text})
		}
	case *packet.CommandOutput:
		for _, m := range pk.OutputMessages {
			note(&v.Messages, Message{Chat, spell(m.Message, m.Parameters)})
		}
	case *packet.AvailableCommands:
		v.Commands = make(map[string]protocol.Command, len(pk.Commands))
		for _, c := range pk.Commands {
			v.Commands[c.Name] = c
		}
	case *packet.PlaySound:
		note(&v.Sounds, Effect{Name: pk.SoundName, Position: vec64(pk.Position)})
	case *packet.LevelSoundEvent:
		note(&v.Sounds, Effect{Name: pk.SoundType, Position: vec64(pk.Position)})
	case *packet.SpawnParticleEffect:
		note(&v.Particles, Effect{Name: pk.ParticleName, Position: vec64(pk.Position)})
	case *packet.LevelEvent:
		switch e := (Effect{Event: pk.EventType, Position: vec64(pk.Position)}); {
		case e.Event >= firstSoundEvent && e.Event < firstParticleEvent:
			note(&v.Sounds, e)
		case e.Event >= firstParticleEvent && e.Event < firstWeatherEvent, e.Event&packet.LevelEventParticleLegacyEvent != 0:
			note(&v.Particles, e)
		}
	}
}

func spell(key string, parameters []string) string {
	return strings.Join(append([]string{key}, parameters...), " ")
}

// note appends to a bounded log, never writing over what a snapshot can see.
func note[T any](log *[]T, entry T) {
	if len(*log) == 2*noticesKept {
		*log = slices.Clone((*log)[noticesKept:])
	}
	*log = append(*log, entry)
}
