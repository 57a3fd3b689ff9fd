package wire

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/guard"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// input corrects the position in pk, and takes out any item request.
func (c *Client) input(pk *packet.PlayerAuthInput) {
	s, last, teleport := c.seat.Load(), c.lastInput.Load(), c.teleport.Load()
	seated := s != nil && s.applyInput(pk, teleport)
	if teleport != nil && (seated || confirms(*teleport, pk.Position)) {
		c.teleport.CompareAndSwap(teleport, nil)
	}
	if !seated && (last == nil || guard.WildMove(*last, pk.Position)) {
		// After a teleport, a long way from the last input is still close to the player.
		c.call(func(_ *world.Tx, p *player.Player) {
			if at := eyes(p.Position()); guard.WildMove(at, pk.Position) {
				pk.Position = at
			}
		})
	}
	if seated && teleport == nil && last != nil && last[1]-pk.Position[1] >= maxDetourDrop {
		// An input that was handled late has put the rider back up a hill, and the way
		// down would count as a fall. The next tick carries them there gently.
		c.call(func(_ *world.Tx, p *player.Player) { s.pinAt(pk, p.Position()) })
	}
	at := pk.Position
	c.lastInput.Store(&at)
	c.eye.Store(&at)

	if req, ok := pk.ItemStackRequest.Value(); ok && pk.InputData.Load(packet.InputFlagPerformItemStackRequest) {
		pk.InputData.Unset(packet.InputFlagPerformItemStackRequest)
		pk.ItemStackRequest = protocol.Optional[protocol.ItemStackRequest]{}
		c.inputRequest = &packet.ItemStackRequest{Requests: []protocol.ItemStackRequest{req}}
	}
}

// confirms reports whether the session takes an input at pos as the answer to a
// teleport. It overlooks one that has not moved at all.
func confirms(teleport, pos mgl32.Vec3) bool {
	const stillness, reach = 0.01, 1
	d := pos.Sub(teleport).Len()
	return d > stillness && d <= reach
}
