package cart

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	portals "github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// portalCooldown is the ticks that a cart must spend outside portals between trips.
	portalCooldown = 300
	// portalRetry is the ticks between two looks for room at an exit that had none.
	portalRetry = 20
	// linesPerTurn and cartsPerTurn are the most that a world is asked about in one tick.
	linesPerTurn, cartsPerTurn = 32, 8
)

// portal is a cart's dealings with portals. The far side is found first, while the
// cart waits, and only then does it change worlds, in one step. Dragonfly's own way
// leaves an entity in neither world for a while, where a save would miss it.
type portal struct {
	portalAfter int64
	trip        *trip
}

// portalExits is what a Yard keeps about the portals that carts come out of.
type portalExits struct {
	// crossings hold the carts that wait to leave for each other world.
	crossings map[*world.World]*crossing
	// finder and berths serve those that come from other worlds.
	finder portals.Finder
	berths []*berth
}

// trip is a cart's wait in a portal.
type trip struct {
	cart     *Cart
	body     railphysics.Body
	crossing *crossing
}

// over reports whether the cart no longer waits for t.
func (t *trip) over() bool { return t.cart.trip != t || t.cart.removed }

// line is the carts that wait for one link, first come first. They share a search.
type line struct {
	link  portals.Link
	trips []*trip
	// resume is the tick before which the far side is not asked again.
	resume int64
	// search belongs to the far world's goroutine.
	search portals.Search
}

// crossing is all that waits to go from one world to another. The far world may
// have no ticks, so the near one gives it a short turn of work in each of its own.
type crossing struct {
	dest   *world.World
	lines  []*line
	ticked int64
	// requests belong to the far world's goroutine until turn is done.
	turn     *world.Task
	requests []request
}

// request asks for room for the first carts of a line, and holds the answer.
type request struct {
	line  *line
	trips []*trip

	outcome portals.Outcome
	// berths are for the first of trips. full is set if the next found no room.
	berths []*berth
	full   bool
}

// enterPortal is called while c is in a portal to dim.
func (c *Cart) enterPortal(dim world.Dimension) {
	y := c.yard
	ready := y.ticks >= c.portalAfter
	c.portalAfter = y.ticks + portalCooldown
	if !ready {
		return
	}
	dest := y.host.Destination(dim)
	if dest == nil {
		return
	}
	x := y.exits.crossings[dest]
	if x == nil {
		if y.exits.crossings == nil {
			y.exits.crossings = map[*world.World]*crossing{}
		}
		x = &crossing{dest: dest}
		y.exits.crossings[dest] = x
	}
	c.trip, c.waiting = &trip{cart: c, body: c.body, crossing: x}, true
	x.join(c.trip, portals.LinkFrom(cube.PosFromVec3(c.body.Pos), y.w.Dimension(), dest.Dimension()))
	c.engage()
}

// travel is the upkeep of a cart that waits in a portal. The first of a crossing to
// come here in a tick does the work for all.
func (c *Cart) travel() {
	if !c.waiting {
		return
	}
	y, x := c.yard, c.trip.crossing
	// The wait may be long, and the portal be put out meanwhile.
	if (y.ticks+c.id)%portalRetry == 0 && !c.touchesPortal() {
		c.endTrip()
	}
	if x.ticked == y.ticks {
		return
	}
	x.ticked = y.ticks
	x.collect(y)
	x.prune()
	if x.turn == nil {
		x.ask(y)
		// A synchronous world has answered already.
		x.collect(y)
		x.prune()
	}
	if len(x.lines) == 0 {
		delete(y.exits.crossings, x.dest)
	}
}

// touchesPortal reports whether c is in a portal block or next to one.
func (c *Cart) touchesPortal() bool {
	at, reach := cube.PosFromVec3(c.body.Pos), cube.Pos{1, 1, 1}
	for pos := range cube.Range3D(at.Sub(reach), at.Add(reach)) {
		if f := c.yard.land.Feature(pos); f == terrain.NetherPortal || f == terrain.EndPortal {
			return true
		}
	}
	return false
}

// endTrip lets c move again.
func (c *Cart) endTrip() {
	c.trip, c.waiting, c.portalAfter = nil, false, c.yard.ticks+portalCooldown
}

// join puts t at the back of the line for link.
func (x *crossing) join(t *trip, link portals.Link) {
	// A line that all have left may hold an answer of any age.
	i := slices.IndexFunc(x.lines, func(l *line) bool {
		return l.link == link && slices.ContainsFunc(l.trips, func(t *trip) bool { return !t.over() })
	})
	if i < 0 {
		i, x.lines = len(x.lines), append(x.lines, &line{link: link, search: portals.Search{Link: link}})
	}
	x.lines[i].trips = append(x.lines[i].trips, t)
}

// prune drops the trips that are over, and the lines that have no others.
func (x *crossing) prune() {
	x.lines = slices.DeleteFunc(x.lines, func(l *line) bool {
		l.trips = slices.DeleteFunc(l.trips, (*trip).over)
		return len(l.trips) == 0
	})
}

// ask gives the far world a turn for the lines that are due.
func (x *crossing) ask(y *Yard) {
	var requests []request
	for _, l := range x.lines {
		if l.resume <= y.ticks && len(requests) < linesPerTurn {
			requests = append(requests, request{line: l, trips: slices.Clone(l.trips[:min(len(l.trips), cartsPerTurn)])})
		}
	}
	if len(requests) == 0 {
		return
	}
	x.requests, x.turn = requests, x.dest.Do(func(tx *world.Tx) { YardOf(tx).receive(requests) })
	// The first line has the first call on a turn, so each gets to be first.
	first := slices.Index(x.lines, requests[0].line)
	x.lines = append(slices.Delete(x.lines, first, first+1), requests[0].line)
}

// collect acts on the far world's answers, if it has given them.
func (x *crossing) collect(y *Yard) {
	if x.turn == nil {
		return
	}
	select {
	case <-x.turn.Done():
	default:
		return
	}
	requests, failed := x.requests, x.turn.Err() != nil
	x.requests, x.turn = nil, nil
	for _, r := range requests {
		for i, b := range r.berths {
			if t := r.trips[i]; !failed && !t.over() && b.claim() {
				t.cart.endTrip()
				y.host.Send(t.cart, x.dest, b.body)
			}
			b.release()
		}
		if r.full {
			r.line.resume = y.ticks + portalRetry
		}
		if failed || r.outcome == portals.Nowhere {
			for _, t := range r.line.trips {
				if !t.over() {
					t.cart.endTrip()
				}
			}
		}
	}
}
