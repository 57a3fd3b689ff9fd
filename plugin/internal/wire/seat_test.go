package wire_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// input reads an input, and returns a function that moves the player by it as a session does.
func (c *wiretap) input(w *testkit.World) (handle func()) {
	pk := &packet.PlayerAuthInput{InputData: protocol.NewInputFlags(packet.InputFlagCount)}
	c.read(pk)
	feet := mgl64.Vec3{float64(pk.Position[0]), float64(pk.Position[1] - 1.62), float64(pk.Position[2])}
	return func() { c.do(w, func(_ *world.Tx, p *player.Player) { p.Move(feet.Sub(p.Position()), 0, 0) }) }
}

func TestLateInputOnADescentIsNoFall(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("copper E4 D40 E4")
	seat := w.Train(track[3], cart.Minecart).Trailers()[0]
	rider := tapWorld(t, w, seat.Position())
	rider.do(w, func(_ *world.Tx, p *player.Player) { seat.Board(p) })
	w.Until(100, func() bool { return seat.Position().Y() < 54 })

	// The session is held up with one input in hand, and then catches up with those behind it.
	late := rider.input(w)
	w.Step(8)
	late()
	for range 3 {
		rider.input(w)()
	}
	w.Step(1)
	rider.do(w, func(_ *world.Tx, p *player.Player) {
		if p.Health() < p.MaxHealth() || seat.Rider() == nil || p.Position().Sub(seat.Position()).Len() > 1 {
			t.Errorf("the rider has %v health at %v, and the cart at %v has the rider %v", p.Health(), p.Position(), seat.Position(), seat.Rider())
		}
	})
}
