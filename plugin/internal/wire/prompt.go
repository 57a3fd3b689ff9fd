package wire

import (
	"github.com/df-mc/dragonfly/server/player"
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

// hover is what a player's crosshair rests on. It belongs to the reader.
type hover struct {
	id     uint64
	prompt Prompt
	// due is set when the packet handled last calls for a new look at the prompt. A
	// client reports only a change of target, so every input does.
	due bool
}

// updatePrompt sets the text of a touch screen's button for what the player points at.
func (c *Client) updatePrompt() {
	prompt := NoPrompt
	c.withTarget(c.hover.id, func(t Target, p *player.Player) { prompt = t.Prompt(p) })
	if prompt != c.hover.prompt {
		c.hover.prompt = prompt
		c.send(&packet.SetActorData{
			EntityRuntimeID: selfID,
			EntityMetadata:  protocol.EntityMetadata{protocol.EntityDataKeyInteractText: string(prompt)},
		})
	}
}
