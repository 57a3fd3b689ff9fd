package railphysics

const (
	// detectorReach is how far short of a detector's cell a cart's centre is
	// when its nose comes within the 0.2 inset that sets the detector off.
	detectorReach = HalfWidth - 0.2
	// parkingMargin keeps a parked cart's centre inside the last brake rail.
	parkingMargin = 0.05
	// clearOfEdge moves a cart that leaves the track out of its last cell.
	clearOfEdge = 1e-6
)

// roll moves the cart along the track, a cell at a time, for a share of the
// tick. It returns the share left over if the track ends first.
func (m *Mover) roll(share float64) float64 {
	b := m.b
	for left := share * b.Speed; left > 0; {
		length := b.Piece.Length()
		if b.Along+left <= b.Piece.Buffer() {
			m.advance(left)
			return 0
		}
		next, rail, stop := Follow(m.World, b.Piece)
		if stop == Clear && next.trailing() && b.Along <= b.Piece.Buffer()+touching && m.Traffic.Busy(next.Pos()) {
			// A train that turns there has notches between its carts, which a nose could enter.
			m.advance(b.Piece.Buffer() - b.Along)
			b.Speed, m.res.Bumped = 0, true
			return 0
		}
		end, wall := m.endOf(rail, stop)

		want := min(left, max(end-b.Along, 0))
		if !m.advance(want) {
			return 0
		}
		if rail.armed() && length-b.Along < detectorReach {
			m.signal(next.Pos())
			m.Traffic.Press(next.Pos())
		}
		left -= want
		if left <= 0 {
			return 0
		}

		switch {
		case stop == Unloaded:
			m.res.Halted = true
			return 0
		case end < length:
			m.res.Crashed = wall
			if !wall || want < restSpeed {
				b.Speed = 0
			}
			if wall {
				m.feel()
			}
			return 0
		case stop == End:
			return m.leave(left)
		case b.signalling > 0 && rail.switchable():
			m.wait(left)
			return 0
		}
		left = m.cross(next, rail, left)
	}
	return 0
}

// endOf returns how far along its Piece the cart may go, given what lies beyond,
// and whether a wall sets that bound.
func (m *Mover) endOf(beyond Rail, stop Stop) (end float64, wall bool) {
	p := m.b.Piece
	end = p.Length()
	switch stop {
	case Wall, Unloaded:
		return p.Buffer(), true
	case End:
		nose := unit(p.Out()).Mul(HalfWidth)
		if room := flatLen(m.collide(p.At(end).Sub(nose), nose)); room < HalfWidth-touching {
			return p.Buffer() + room/end, true
		}
	}
	if m.d.Parks && m.rail.Brakes() && !beyond.Brakes() {
		end -= parkingMargin
	}
	return end, false
}

// advance moves the cart within its Piece, and reports whether no body was in
// the way. Only a cart that could not move at all loses its speed.
func (m *Mover) advance(dist float64) bool {
	if dist <= 0 {
		return true
	}
	b := m.b
	free := m.Traffic.Sweep(b.Pos, b.Piece.step().Mul(dist))
	dist *= free
	b.slideTo(b.Along + dist)
	m.res.Distance += dist
	if free == 1 {
		return true
	}
	m.res.Bumped = true
	if dist < restSpeed {
		b.Speed = 0
	}
	return false
}

// cross takes the cart into the next cell, and returns the distance that it
// still has to travel once that cell has acted.
func (m *Mover) cross(next Piece, rail Rail, left float64) float64 {
	b := m.b
	dip := b.Piece.path&falling != 0 && next.path&rising != 0
	b.Piece, m.rail = next, rail
	b.slideTo(0)
	if m.d.Trail != nil && !b.Reversed {
		m.d.Trail.Push(next)
	}
	if !m.Traffic.Visit(next.Pos(), rail) {
		return 0
	}
	if dip && b.Speed < dipBelow && m.d.Thrust == 0 && !m.d.Towed {
		b.Speed = 0
		return 0
	}
	before, reversed := b.Speed, b.Reversed
	m.enter()
	if b.Reversed != reversed {
		return 0
	}
	if rail.curbs() && b.Speed < before {
		// Making up time must not carry it over a rail that slows it.
		left, b.late = min(left, before), 0
	}
	return left + b.Speed - before
}

// leave runs the cart off the end of the track, up or down as the last rail
// points, and returns the share of the tick that the distance left stands for.
func (m *Mover) leave(left float64) float64 {
	b := m.b
	if m.d.Trail != nil {
		m.d.Trail.Sync(b)
	}
	b.Pos = b.Pos.Add(unit(b.Piece.Out()).Mul(clearOfEdge))
	b.Derail()
	return left / b.Speed
}
