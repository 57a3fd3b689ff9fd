package wire

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// A viewer gets every move of a group within nearRange blocks. With each further
// nearRange it gets one in 2, one in 4 and at last one in 6. The client eases over
// about three ticks, and where that is too few a cart is a few pixels wide.
const (
	nearRange = 32
	// nearSlack allows for the height of the viewer's eyes, and for their own lag.
	nearSlack  = 2
	largeSmoke = 11
)

// draw sends the client its share of f.
func (c *Client) draw(f *frame) {
	eye := *c.eye.Load()
	if ct := c.playerByID[selfID].vehicle; ct != nil {
		// A rider is with their train even when their inputs are late.
		eye = ct.pos
	}
	for i := range f.groups {
		g := &f.groups[i]
		interval := intervalAt(eye, g.low, g.high)
		if g.motion < Resting && (f.tick+g.phase)%interval != 0 {
			continue
		}
		for j := g.first; j < g.end; j++ {
			c.drawMove(&f.moves[j], g.motion, f.forced, interval == 1)
		}
	}
	for _, a := range f.changed {
		if ct := c.carts[a]; ct != nil {
			c.sync(ct)
		}
	}
	for _, a := range f.leashes {
		if ct := c.carts[a]; ct != nil {
			c.placeKnot(ct.holder)
			c.sendLeash(ct)
		}
	}
	for _, pos := range f.smoke {
		if intervalAt(eye, pos, pos) == 1 {
			c.send(&packet.LevelEvent{EventType: packet.LevelEventParticleLegacyEvent | largeSmoke, Position: pos})
		}
	}
	for c.frames++; len(c.repeats) > 0 && c.repeats[0].at <= c.frames; c.repeats = c.repeats[1:] {
		c.sendSeat(c.repeats[0].rider)
	}
}

// intervalAt returns the ticks between the moves that a viewer at eye gets of
// what lies between low and high.
func intervalAt(eye, low, high mgl32.Vec3) int64 {
	var sq float32
	for axis, v := range eye {
		if d := low[axis] - v; d > 0 {
			sq += d * d
		} else if d := v - high[axis]; d > 0 {
			sq += d * d
		}
	}
	switch {
	case sq <= (nearRange+nearSlack)*(nearRange+nearSlack):
		return 1
	case sq <= 4*nearRange*nearRange:
		return 2
	case sq <= 9*nearRange*nearRange:
		return 4
	}
	return 6
}
