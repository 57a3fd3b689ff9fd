// Package station stops trains at signs.
package station

import (
	"math"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// arrived is how close to its mark a locomotive has to be, in blocks.
	arrived = 1e-4
	// nearEnough is how close it has to be if it can get no closer: a wall may follow a
	// corner, or it may have pushed loose carts up to the buffer.
	nearEnough = 4
	// sameCall is the track within which one sign is not called at twice, as one
	// inside a bend would be.
	sameCall = 4.5
)

// State is what is saved of a Call.
type State struct {
	// Sign is the station that the train stands at or last left, and At the reading
	// of its odometer at that sign. Neither means anything until Called is set.
	Sign   cube.Pos
	At     float64
	Called bool
	// Standing is set while it is there, with Wait ticks to go.
	Standing bool
	Wait     int
}

// Call is one train's dealings with stations. Its zero value has had none.
type Call struct {
	State
	// next is the sign that the train is braking for, at the reading mark, if due.
	next cube.Pos
	mark float64
	due  bool
	// read is the reading up to which the track ahead has been searched for signs.
	read float64
	// revision and turns are the train's own counts, as last taken into account.
	revision, turns int
	// spot is the track that the locomotive stands on at the station, once known.
	spot   railphysics.Piece
	reader reader
	// signalled is set if a signal held the train when the land of its sign was last loaded,
	// and unsure while it cannot tell without that land.
	signalled, unsure bool
}

// Stand keeps t at its station for this tick, with no need of the track ahead.
func Stand(t *locomotive.Engine, ahead *headway.Lookahead) {
	t.Limit(0, locomotive.AtStation)
	ahead.Until = t.Trail().Head
}

// Plan limits t so that it stops at the first station ahead, or stays at the one it
// has reached. The train then needs no more of the track than that.
func (c *Call) Plan(land vehicle.Land, t *locomotive.Engine, ahead *headway.Lookahead) {
	head := t.Trail().Head
	if c.Standing {
		Stand(t, ahead)
		return
	}
	if c.revision != t.Revision() || ahead.Kept <= max(c.read, head) || c.due && (ahead.Kept <= c.mark || !c.reader.read(land, c.next)) {
		c.revision, c.read, c.due = t.Revision(), head, false
		c.lookAlongside(land, t)
		c.lookBack(land, t)
	}
	// One level with the locomotive does not count, so a train that is placed at a station just leaves.
	c.search(land, ahead.Spans, max(c.read, head+arrived))
	if c.due {
		t.Limit(headway.Approach(c.mark-head), locomotive.Approaching)
		if !t.Jumping() {
			ahead.Until = min(ahead.Until, max(c.mark, head)+headway.Gap)
		}
	}
}

// lookAlongside finds a station that turning has carried the locomotive of t past. The
// train calls there where it stands, since it is beside the sign.
func (c *Call) lookAlongside(land vehicle.Land, t *locomotive.Engine) {
	trail, after := t.Trail(), c.At+arrived
	if c.turns != t.Turns() {
		// It was turned between stations, so the one that it last left is ahead again.
		after = t.Tail() + arrived
		if c.Called && math.Abs(trail.Head-c.At) < arrived {
			// A lone locomotive that has yet to move is level with it.
			after = min(after, trail.Head-arrived)
		}
		c.State, c.turns = State{}, t.Turns()
	} else if !c.Called || after < t.Tail() {
		return
	}
	if t.Locomotive().Speed() > 0 {
		return
	}
	for _, s := range trail.Spans {
		if s.Centre() <= after {
			continue
		}
		// A terminus that it is leaving behind would only undo the turn.
		if sign, ok := c.signBeside(land, s); ok && !(c.reader.Turn && s.Centre() < trail.Head-arrived) {
			c.next, c.mark, c.due = sign, s.Centre(), true
			return
		}
	}
}

// lookBack finds a station that t has had to overrun because its tail has yet to land.
func (c *Call) lookBack(land vehicle.Land, t *locomotive.Engine) {
	after := math.Inf(-1)
	if c.Called {
		after = c.At + arrived
	}
	c.search(land, t.Trail().Landing(t.Tail()), after)
}

// search looks for a station beside those of spans whose middles lie after a reading.
func (c *Call) search(land vehicle.Land, spans []railphysics.Span, after float64) {
	first := len(spans)
	for first > 0 && spans[first-1].Centre() > after {
		first--
	}
	for i, sure := first, true; i < len(spans); i++ {
		pos, at := spans[i].Pos(), spans[i].Centre()
		if c.due && at >= c.mark {
			return
		}
		// Land that has yet to load may hold a sign, so it is searched again.
		sure = sure && knownBeside(land, pos)
		if sure {
			c.read = at
		}
		if sign, ok := c.signBeside(land, spans[i]); ok {
			c.next, c.mark, c.due = sign, at, true
			return
		}
	}
}

// signBeside finds and reads a station's sign beside s, unless it has just been called at.
func (c *Call) signBeside(land vehicle.Land, s railphysics.Span) (cube.Pos, bool) {
	if !land.NearBlockEntity(s.Pos()) {
		return cube.Pos{}, false
	}
	for _, offset := range sign.Beside {
		sign := s.Pos().Add(offset)
		if served := c.Called && sign == c.Sign && s.Centre()-c.At < sameCall; !served && c.reader.read(land, sign) {
			return sign, true
		}
	}
	return cube.Pos{}, false
}

// knownBeside reports whether the other chunks that could have a sign beside pos are known.
func knownBeside(land vehicle.Land, pos cube.Pos) bool {
	for _, offset := range sign.Beside[:4] {
		x, z := pos[0]+offset[0], pos[2]+offset[2]
		// Above the world there is no block to fetch from memory.
		if own := x>>4 == pos[0]>>4 && z>>4 == pos[2]>>4; !own && !land.Cell(cube.Pos{x, math.MaxInt16, z}).Is(railphysics.Loaded) {
			return false
		}
	}
	return true
}

// Mark returns the reading of the sign that the train is braking for, or infinity.
func (c *Call) Mark() float64 {
	if c.due {
		return c.mark
	}
	return math.Inf(1)
}

// Station returns the name of the one that the train stands at, if any.
func (c *Call) Station() string {
	if c.Standing {
		return c.reader.Name
	}
	return ""
}

// AsNearAsItGets reports whether t has been stopped by a wall or a cart just short of a reading.
func AsNearAsItGets(t *locomotive.Engine, mark float64) bool {
	return mark-t.Trail().Head < nearEnough && t.Locomotive().Speed() == 0 && t.Summary().Status == locomotive.Blocked
}

// Listener is told of a train's calls. It may do anything.
type Listener interface {
	Arrive(tx *vehicle.Tx, station string)
	MayDepart(tx *vehicle.Tx, station string) bool
}

// Serve starts, counts down and ends the wait of t, once it has moved.
func (c *Call) Serve(tx *vehicle.Tx, t *locomotive.Engine, l Listener) {
	loco, head := t.Locomotive(), t.Trail().Head
	c.unsure = false
	switch short := c.mark - head; {
	case c.Standing:
		if c.depart(tx, t, l) {
			c.leave(t)
		}
	case c.due && t.Jumping() && loco.Speed() > 0:
		// It cannot stop until its tail has landed.
	case c.due && (short < arrived || AsNearAsItGets(t, c.mark)):
		c.due = false
		if c.reader.read(tx.KnownLand(), c.next) {
			c.State = State{Sign: c.next, At: min(c.mark, head), Called: true, Standing: true, Wait: c.nextWait(tx, t)}
			c.spot, _ = loco.Body().Forward()
			l.Arrive(tx, c.reader.Name)
		}
	}
}

// leave ends the wait of t.
func (c *Call) leave(t *locomotive.Engine) {
	if reversed := (t.Turns()-c.turns)%2 != 0; reversed {
		// Turning swaps the readings of the train's two ends.
		c.At = t.Trail().Head + t.Tail() - c.At
	}
	c.Standing, c.Wait, c.spot, c.signalled = false, 0, railphysics.Piece{}, false
	// No train has revision 0, so the next Plan searches afresh.
	c.revision, c.turns = 0, t.Turns()
}

// depart counts a tick of the wait of t, and reports whether it is free to go. If
// so, it has been turned as the sign asks.
func (c *Call) depart(tx *vehicle.Tx, t *locomotive.Engine, l Listener) bool {
	spot, _ := t.Locomotive().Body().Forward()
	if c.spot == (railphysics.Piece{}) {
		c.spot = spot
	}
	switch {
	case spot != c.spot:
		// Someone has turned or moved the train, and the sign must not turn it again.
		return l.MayDepart(tx, c.reader.Name)
	case !c.reader.read(tx.KnownLand(), c.Sign):
		return tx.KnownLand().Cell(c.Sign).Is(railphysics.Loaded)
	}
	c.Wait = min(c.Wait, c.reader.ticks())
	if guest(tx, t, c.Sign) {
		return c.departAsGuest(tx, t, l)
	}
	if c.Wait > 0 {
		c.Wait--
		c.unsure = c.Wait < lookTicks && c.mustLook(tx)
		return false
	}
	// Turning a parked train would take its locomotive off the rail that restarts it.
	if !t.Fire().Lit || c.held(tx, t) || !l.MayDepart(tx, c.reader.Name) {
		return false
	}
	return !c.reader.Turn || t.Turn(tx)
}
