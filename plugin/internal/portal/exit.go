package portal

import (
	"math"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	portals "github.com/df-mc/dragonfly/server/world/portal"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// Exit is the far side of a portal, as of the turn in which it was found.
type Exit struct {
	kind  kind
	pos   mgl64.Vec3
	rails []railOut
}

// railOut is a rail that leads out of a portal, and the way in which it leaves.
type railOut struct {
	piece railphysics.Piece
	way   mgl64.Vec3
}

// railsOut returns the rails that lead out of g, whose surroundings must be loaded.
func (f *Finder) railsOut(g gate) (rails []railOut) {
	for inside := range cube.Range3D(g.low, g.high) {
		for _, d := range cube.Directions() {
			pos := inside.Side(d.Face())
			if r, ok := f.tx.Block(pos).(rail.Block); ok && r.Track().Shape.Joins(d.Opposite()) {
				way := pos.Sub(inside).Vec3()
				rails = append(rails, railOut{railphysics.Facing(pos, r.Track().Shape, way.Mul(-1)).Reverse(), way})
			}
		}
	}
	return rails
}

// Arrive returns b as it comes out of e. It takes the track that leads out most
// nearly its own way, if any does, so that a line carries on however two portals stand.
func (e Exit) Arrive(b railphysics.Body) railphysics.Body {
	b.Pos, b.Vel[1], b.Fall, b.Grounded, b.OnRails = e.pos, 0, 0, false, false
	if e.kind != toGate {
		// At any speed it would slide off the End's platform.
		b.Vel = mgl64.Vec3{}
	}
	speed, way, best := b.HorizontalSpeed(), b.Vel, math.Inf(-1)
	for _, r := range e.rails {
		if agreement := way.Dot(r.way); agreement > best {
			best = agreement
			b.Place(r.piece, r.piece.Length()/2)
			b.Speed = speed
		}
	}
	return b
}

// Prepare makes e fit to arrive at: the End's platform is built anew for all who come.
func (e Exit) Prepare(tx *world.Tx) {
	if e.kind == toPlatform {
		portals.GenerateEndSpawnPlatform(tx)
	}
}
