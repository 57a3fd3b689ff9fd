package wire

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Prompt is the text of the button that a touch screen shows for an actor.
type Prompt string

// The prompts that the game has translations for.
const (
	NoPrompt Prompt = ""
	Ride     Prompt = "action.interact.ride.minecart"
	Open     Prompt = "action.interact.opencontainer"
	Feed     Prompt = "action.interact.feed"
	Ignite   Prompt = "action.interact.creeper"
)

// aim is what a player's crosshair rests on. It belongs to the reader.
type aim struct {
	id     uint64
	prompt Prompt
	// due is set when the packet handled last calls for a new look at the prompt. A
	// client reports only a change of aim, so every input does.
	due bool
}

// reprompt sets the text of a touch screen's button for what the player aims at.
func (c *Client) reprompt() {
	prompt := NoPrompt
	c.withTarget(c.aim.id, func(t Target, p *player.Player) { prompt = t.Prompt(p) })
	if prompt != c.aim.prompt {
		c.aim.prompt = prompt
		c.send(&packet.SetActorData{
			EntityRuntimeID: selfID,
			EntityMetadata:  protocol.EntityMetadata{protocol.EntityDataKeyInteractText: string(prompt)},
		})
	}
}

// withTarget calls f if id names a cart that the player reaches.
func (c *Client) withTarget(id uint64, f func(Target, *player.Player)) {
	a, _ := c.target(id)
	if a == nil {
		return
	}
	c.call(func(tx *world.Tx, p *player.Player) {
		if e, ok := a.Target.Entity(tx); ok && reaches(p, e) {
			f(a.Target, p)
		}
	})
}
