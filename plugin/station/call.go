package station

import (
	"math"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player/title"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/route"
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

// beside lists where a sign may be, from its rail: next to it, on the side of its
// bed, or on a post.
var beside = [...]cube.Pos{
	{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1},
	{1, 1, 0}, {-1, 1, 0}, {0, 1, 1}, {0, 1, -1},
	{1, -1, 0}, {-1, -1, 0}, {0, -1, 1}, {0, -1, -1},
}

// State is what is saved of a Call.
type State struct {
	// Sign is the station that the train stands at or last left, and At the reading
	// of its odometer there. Neither means anything until Called is set.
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
	// read is the reading up to which the route has been searched for signs.
	read     float64
	revision int
	// spot is the track that the locomotive stands on at the station, once known.
	spot   railphysics.Piece
	reader reader
}

// Plan limits o so that t stops at the first station on r, or stays at the one it
// has reached. The train then needs no more of r than that.
func (c *Call) Plan(t *locomotive.Train, r *route.Route, o *locomotive.Orders) {
	land, head := t.Locomotive().Yard().Land(), t.Trail().Head
	if c.Standing {
		o.Limit(0, locomotive.AtStation)
		r.Until = head
		return
	}
	if c.revision != t.Revision() || r.Kept <= max(c.read, head) || c.due && (r.Kept <= c.mark || !c.reader.read(land, c.next)) {
		c.revision, c.read, c.due = t.Revision(), head, false
		c.lookBack(land, t)
	}
	// One level with the locomotive does not count, so a train that is placed at a station just leaves.
	c.search(land, r.Spans, max(c.read, head+arrived))
	if c.due {
		o.Limit(route.Approach(c.mark-head), locomotive.Approaching)
		if !t.Jumping() {
			r.Until = min(r.Until, max(c.mark, head)+route.Margin)
		}
	}
}

// lookBack finds a station that t has had to overrun because its tail has yet to land.
func (c *Call) lookBack(land cart.Land, t *locomotive.Train) {
	after := math.Inf(-1)
	if c.Called {
		after = c.At + arrived
	}
	c.search(land, t.Trail().Landing(t.Tail()), after)
}

// search looks for a station beside those of spans whose middles lie after a reading.
func (c *Call) search(land cart.Land, spans []railphysics.Span, after float64) {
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
		if sure = sure && loadedAround(land, pos, 1); sure {
			c.read = at
		}
		if !land.Furnished(pos) {
			continue
		}
		for _, offset := range beside {
			sign := pos.Add(offset)
			if served := c.Called && sign == c.Sign && at-c.At < sameCall; !served && c.reader.read(land, sign) {
				c.next, c.mark, c.due = sign, at, true
				return
			}
		}
	}
}

// loadedAround reports whether the other chunks within reach of pos are all loaded.
func loadedAround(land cart.Land, pos cube.Pos, reach int) bool {
	for x := (pos[0] - reach) >> 4; x <= (pos[0]+reach)>>4; x++ {
		for z := (pos[2] - reach) >> 4; z <= (pos[2]+reach)>>4; z++ {
			// Above the world there is no block to fetch from memory.
			if own := x == pos[0]>>4 && z == pos[2]>>4; !own && !land.Cell(cube.Pos{x << 4, math.MaxInt16, z << 4}).Is(railphysics.Loaded) {
				return false
			}
		}
	}
	return true
}

// Serve starts, counts down and ends the wait of t, once it has moved.
func (c *Call) Serve(t *locomotive.Train) {
	loco, head := t.Locomotive(), t.Trail().Head
	switch short := c.mark - head; {
	case c.Standing:
		if c.depart(t) {
			c.Standing, c.Wait, c.spot = false, 0, railphysics.Piece{}
		}
	case c.due && t.Jumping() && loco.Speed() > 0:
		// It cannot stop until its tail has landed.
	case c.due && (short < arrived || short < nearEnough && loco.Speed() == 0 && t.Summary().Status == locomotive.Blocked):
		if c.due = false; c.reader.read(loco.Yard().Land(), c.next) {
			c.State = State{Sign: c.next, At: head, Called: true, Standing: true, Wait: c.reader.ticks()}
			c.spot, _ = loco.Body().Forward()
			announce(t, c.reader.Name)
		}
	}
}

// depart counts a tick of the wait of t, and reports whether it is free to go. If
// so, it has been turned as the sign asks.
func (c *Call) depart(t *locomotive.Train) bool {
	y := t.Locomotive().Yard()
	spot, _ := t.Locomotive().Body().Forward()
	if c.spot == (railphysics.Piece{}) {
		c.spot = spot
	}
	switch {
	case spot != c.spot:
		// Someone has turned or moved the train, and the sign must not turn it again.
		return true
	case !c.reader.read(y.Land(), c.Sign):
		return y.Land().Cell(c.Sign).Is(railphysics.Loaded)
	}
	if c.Wait = min(c.Wait, c.reader.ticks()); c.Wait > 0 {
		c.Wait--
		return false
	}
	// Turning a parked train would take its locomotive off the rail that restarts it.
	if !t.Fire().Lit || !loadedAround(y.Land(), c.Sign, rail.SignalReach) || rail.Signalled(y.Tx(), c.Sign) {
		return false
	}
	return !c.reader.Turn || t.Turn(y.Tx())
}

// announce shows the riders of t the name of the station.
func announce(t *locomotive.Train, name string) {
	for _, c := range t.Carts() {
		if p, ok := c.FindRider(); ok {
			p.SendTitle(title.New(name))
		}
	}
}
