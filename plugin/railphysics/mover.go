package railphysics

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
)

// maxLegs bounds how often a cart may leave and meet rails within one tick.
const maxLegs = 6

// Drive is what acts on a cart for one tick, besides the track.
type Drive struct {
	// Drag is the share of its speed that the cart keeps on rails.
	Drag float64
	// Thrust is added along the cart's facing.
	Thrust float64
	// Penalty is the share of the speed limit that the cart loses.
	Penalty float64
	// Ceiling is a speed that not even a powered rail may exceed, if Governed.
	Ceiling  float64
	Governed bool
	// Floor is a speed that the track and the Ceiling do not slow the cart below.
	Floor float64
	// Furnace and Trailer select the Rules for such carts.
	Furnace, Trailer bool
	// Parks keeps the cart from leaving a run of unpowered powered rails.
	Parks bool
	// Hauling keeps the cart from rolling back into its trailers.
	Hauling bool
	// Towed keeps the cart at its speed, whatever it runs or slides on.
	Towed bool
	// Input is the direction in which a rider pushes, or zero.
	Input mgl64.Vec3
	// Trail, if not nil, records the way that the cart goes.
	Trail *Trail
}

// Result is what happened to a cart in one tick.
type Result struct {
	// Distance is how far it went, seen from above.
	Distance float64
	// Fell is the height of a fall that ended on the ground.
	Fell float64
	// Crashed is set if it ran into a block, and Bumped if it ran into a body.
	Crashed, Bumped bool
	// Pricked is set if it touched a Prickly cell.
	Pricked bool
	// Boosted is set if it met a powered rail that was on.
	Boosted bool
	// Held is set if only its Floor kept it from slowing.
	Held bool
	// Halted is set if unloaded land held it still. It keeps its speed.
	Halted bool
}

// Mover moves carts through a World, one at a time.
type Mover struct {
	World   World
	Traffic Traffic
	Rules   Rules

	// The tick in progress.
	b                      *Body
	d                      *Drive
	res                    Result
	rail                   Rail
	sloped, braked, curbed bool
	boxes                  []cube.BBox
}

// Step moves b through one tick.
func (m *Mover) Step(b *Body, d *Drive) Result {
	m.b, m.d, m.res = b, d, Result{}
	m.sloped, m.braked, m.curbed = false, false, false
	speed, vel := b.Speed, b.Vel
	if b.signalling > 0 {
		b.signalling--
	}

	share := 1.0 // of the tick, still to be travelled
	switch {
	case m.keepOnRail() || m.land():
		speed = b.Speed
		// One that has waited already goes on, even if the detector has not lit.
		if m.rail.armed() && b.late == 0 {
			m.signal(b.Piece.Pos())
		}
		if !m.Traffic.Visit(b.Piece.Pos(), m.rail) {
			share = 0
		} else if !d.Towed {
			m.accelerate()
			if b.late > 0 {
				share += m.makeUp()
			}
		}
	case m.resting():
		return m.res
	default:
		m.drop()
	}
	for leg := 0; share > 0 && leg < maxLegs; leg++ {
		if b.OnRails {
			share = m.roll(share)
		} else {
			share = m.fly(share)
		}
	}

	m.res.Halted = m.res.Halted && m.res.Distance < restSpeed
	if m.res.Halted {
		b.Speed, b.Vel = speed, vel
	} else if !b.OnRails {
		m.airDrag()
	}
	if d.Trail != nil {
		d.Trail.Sync(b)
	}
	return m.res
}

// keepOnRail derails a cart whose rail has gone, and reports whether it is still on it. A
// cart keeps its way through points that change under it, unless it rests there alone.
func (m *Mover) keepOnRail() bool {
	b := m.b
	if !b.OnRails {
		return false
	}
	m.rail = m.World.Cell(b.Piece.Pos()).Rail
	if m.rail.Carries(b.Piece) && (m.rail.Shape == b.Piece.Shape || b.Speed > 0 || m.d.Hauling) {
		return true
	}
	b.Derail()
	b.Vel[1] = 0
	return false
}

// Carries reports whether a cart can still run along p, now that its cell holds r.
func (r Rail) Carries(p Piece) bool {
	return r.Kind != None && (r.Shape == p.Shape || !r.Shape.Sloped() && !p.Shape.Sloped())
}
