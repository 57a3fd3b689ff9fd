package railphysics

import (
	"math"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
)

// accelerate works out the cart's speed for this tick from the cell it starts in.
func (m *Mover) accelerate() {
	b, d := m.b, m.d
	if b.Speed == 0 && d.Thrust == 0 && d.Input == (mgl64.Vec3{}) && !m.rail.Boosts() && !b.Piece.Shape.Sloped() {
		// Nothing sets it off, so its bed need not be read.
		return
	}
	copper, wet := m.World.Bed(b.Piece.Pos())

	v := m.slope(b.Speed, wet)
	if push := flatDot(d.Input, b.Piece.step()); push != 0 && math.Abs(v) < riderBelow {
		v += math.Copysign(riderPush, push)
		m.braked = true
	}
	v = m.brake(v)

	if d.Trailer && m.Rules.UniformTrailerDrag {
		v *= EmptyDrag
	} else {
		v *= d.Drag
	}
	if b.Reversed {
		v -= d.Thrust
	} else {
		v += d.Thrust
	}
	if wet {
		v *= waterDrag
	}

	if limit := m.limit(copper, wet); v > limit {
		v = limit
	} else if v < -limit {
		v = -limit
	}
	m.govern(m.boost(m.curb(v, wet)))
}

// limit returns the highest speed allowed in this tick, before any boost.
func (m *Mover) limit(copper Copper, wet bool) float64 {
	own := m.Rules.SpeedLimit(copper, wet)
	if easing := excessDrag * m.b.Speed; easing > own {
		own = easing
	}
	return own * (1 - m.d.Penalty)
}

// enter applies what a cell entered in mid-tick offers and has not yet acted.
func (m *Mover) enter() {
	if m.d.Towed || !m.rail.curbs() && !m.b.Piece.Shape.Sloped() {
		return
	}
	_, wet := m.World.Bed(m.b.Piece.Pos())
	m.govern(m.boost(m.curb(m.brake(m.slope(m.b.Speed, wet)), wet)))
}

// govern sets the cart's speed to v along its Piece, as far as its Drive allows.
func (m *Mover) govern(v float64) {
	b, d := m.b, m.d
	b.setSpeed(v)
	if d.Hauling && b.Reversed {
		b.turn()
		b.Speed = 0
	}
	if d.Governed && b.Speed > d.Ceiling {
		b.Speed = d.Ceiling
	}
	if b.Speed < d.Floor {
		b.Speed, m.res.Held = d.Floor, true
	}
	if b.Speed < restSpeed {
		b.Speed = 0
	}
}

func (m *Mover) slope(v float64, wet bool) float64 {
	p := m.b.Piece
	if m.sloped || !p.Shape.Sloped() || m.d.Furnace && m.Rules.FurnaceIgnoresSlopes {
		return v
	}
	m.sloped = true
	pull := max(slopePull, 0.02*v)
	if wet {
		pull *= 0.2
	}
	if p.path&rising != 0 {
		return v - pull
	}
	return v + pull
}

func (m *Mover) brake(v float64) float64 {
	if m.braked || !m.rail.Brakes() || m.d.Trailer && m.Rules.TrailersIgnoreBrakes {
		return v
	}
	m.braked = true
	if math.Abs(v) < brakeBelow {
		return 0
	}
	return v * brakeDrag
}

func (m *Mover) curb(v float64, wet bool) float64 {
	if m.curbed || !m.rail.curbs() || m.d.Furnace || m.d.Trailer {
		return v
	}
	m.curbed = true
	limit := m.Rules.SpeedLimit(NoCopper, wet)
	return mgl64.Clamp(v, -limit, limit)
}

func (m *Mover) boost(v float64) float64 {
	if m.res.Boosted || !m.rail.Boosts() {
		return v
	}
	m.res.Boosted = true
	if math.Abs(v) > boostAbove {
		return v + math.Copysign(boost, v)
	}
	p := m.b.Piece
	if p.Shape.Sloped() {
		return v
	}
	// Ends lists south or east first, and a block at the other end wins.
	second, first := p.Shape.Ends()
	for _, side := range [...]cube.Direction{first, second} {
		if m.World.Cell(p.Pos().Add(offsets[side])).Is(Conductor) {
			return math.Copysign(math.Abs(v)+kick, -flatDot(unit(side), p.step()))
		}
	}
	return v
}
