package station

import (
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/player/title"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/route"
)

const (
	// arrived is how close to its mark a locomotive has to be, in blocks.
	arrived = 1e-4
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
}

// Plan limits o so that t stops at the first station on r, or stays at the one it
// has reached. The train then needs no more of r than that.
func (c *Call) Plan(t *locomotive.Train, r *route.Route, o *locomotive.Orders) {
	head := t.Trail().Head
	if c.Standing {
		o.Limit(0, locomotive.AtStation)
		r.Until = head
		return
	}
	if c.revision != t.Revision() || r.Kept <= c.read {
		c.revision, c.read, c.due = t.Revision(), head, c.due && r.Kept > c.mark && c.revision == t.Revision()
	}
	if !c.due {
		c.search(t.Locomotive().Yard().Land(), r, head)
	}
	if c.due {
		o.Limit(route.Approach(c.mark-head), locomotive.Approaching)
		r.Until = min(r.Until, c.mark+route.Margin)
	}
}

// search looks for a station on the part of r that it has not seen. One level with
// the locomotive does not count, so a train that is placed at a station just leaves.
func (c *Call) search(land cart.Land, r *route.Route, head float64) {
	first := len(r.Spans)
	for first > 0 && r.Spans[first-1].Centre() > max(c.read, head+arrived) {
		first--
	}
	for i := first; i < len(r.Spans); i++ {
		s := &r.Spans[i]
		if c.read = s.Centre(); !land.Furnished(s.Pos) {
			continue
		}
		for _, offset := range beside {
			pos := s.Pos.Add(offset)
			if c.Called && pos == c.Sign && c.read-c.At < sameCall {
				continue
			}
			if _, ok := at(land, pos); ok {
				c.next, c.mark, c.due = pos, c.read, true
				return
			}
		}
	}
}

// at returns the station whose sign is at pos, if there is one.
func at(land cart.Land, pos cube.Pos) (Station, bool) {
	if land.Feature(pos) != terrain.Sign {
		return Station{}, false
	}
	sign, _ := land.Block(pos).(block.Sign)
	s, err := Read(sign)
	return s, err == nil
}

// Serve starts, counts down and ends the wait of t, once it has moved.
func (c *Call) Serve(t *locomotive.Train) {
	head := t.Trail().Head
	switch y := t.Locomotive().Yard(); {
	case c.Standing && c.Wait > 0 && y.Land().Feature(c.Sign) == terrain.Sign:
		c.Wait--
	case c.Standing:
		c.depart(t)
	case c.due && head > c.mark-arrived:
		c.due = false
		if s, ok := at(y.Land(), c.next); ok {
			c.State = State{Sign: c.next, At: head, Called: true, Standing: true, Wait: int(s.Wait * cart.TicksPerSecond / time.Second)}
			announce(t, s.Name)
		}
	}
}

// depart lets t go, unless a redstone signal at the sign holds it.
func (c *Call) depart(t *locomotive.Train) {
	y := t.Locomotive().Yard()
	if y.Land().Feature(c.Sign) == terrain.Sign && y.Tx().RedstonePower(c.Sign) > 0 {
		return
	}
	if s, ok := at(y.Land(), c.Sign); ok && s.Turn {
		t.Turn(y.Tx())
	}
	c.Standing, c.Wait = false, 0
}

// announce shows the riders of t the name of the station.
func announce(t *locomotive.Train, name string) {
	for _, c := range t.Carts() {
		if e, ok := c.Rider().Entity(c.Yard().Tx()); ok {
			e.(*player.Player).SendTitle(title.New(name))
		}
	}
}
