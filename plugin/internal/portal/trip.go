package portal

import (
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// retryTicks is the ticks between two looks for room at an exit that had none.
	retryTicks = 20
	// linesPerTurn and cartsPerTurn are the most that a world is asked about in one tick.
	linesPerTurn, cartsPerTurn = 32, 8
)

// Gateway takes the carts of one world through its portals, and takes in those of others. The
// far side is found first, while a cart waits, and only then does it change worlds, in one
// step. Dragonfly's own way leaves an entity in neither world for a while, where a save
// would miss it.
type Gateway struct {
	World *world.World
	// Enter returns the Tx for a transaction of World, with every cart that has come to it.
	Enter func(*world.Tx) *vehicle.Tx
	// Destination returns the gateway that a portal to a dimension leads to, or nil.
	Destination func(world.Dimension) *Gateway
	// Transfer takes a cart out of World and brings it back, as body, beyond another gateway.
	Transfer func(tx *vehicle.Tx, c *vehicle.Cart, to *Gateway, body railphysics.Body)

	// crossings hold the carts that wait to leave for each other world.
	crossings []*crossing
	// finder and berths serve those that come from other worlds.
	finder Finder
	berths []*berth
}

// trip is a cart's wait in a portal.
type trip struct {
	cart  *vehicle.Cart
	body  railphysics.Body
	ended bool
}

// over reports whether the cart no longer waits for t.
func (t *trip) over() bool { return t.ended || !t.cart.InPortal() || t.cart.Position() != t.body.Pos }

// end lets the cart move again.
func (t *trip) end() {
	if !t.over() {
		t.ended = true
		t.cart.LeavePortal()
	}
}

// line is the carts that wait for one link, first come first. They share a search.
type line struct {
	link  Link
	trips []*trip
	// resume is the tick before which the far side is not asked again.
	resume int64
	// search belongs to the far world's goroutine.
	search Search
}

// crossing is all that waits to go from one world to another. The far world may
// have no ticks, so the near one gives it a short turn of work in each of its own.
type crossing struct {
	dest  *Gateway
	lines []*line
	// requests belong to the far world's goroutine until turn is done.
	turn     *world.Task
	requests []request
}

// request asks for room for the first carts of a line, and holds the answer.
type request struct {
	line  *line
	trips []*trip

	outcome Outcome
	// berths are for the first of trips. full is set if the next found no room.
	berths []*berth
	full   bool
}

// Tick takes on the carts that have entered portals, and sends through those that can go.
func (g *Gateway) Tick(tx *vehicle.Tx) {
	for _, e := range tx.Carts.TakePortalEntries() {
		g.begin(e)
	}
	for _, x := range g.crossings {
		x.collect(tx, g)
		x.prune(tx)
		if x.turn == nil {
			x.ask(tx.Tick())
			// A synchronous world has answered already.
			x.collect(tx, g)
		}
	}
	g.crossings = slices.DeleteFunc(g.crossings, func(x *crossing) bool { return len(x.lines) == 0 && x.turn == nil })
}

func (g *Gateway) begin(e vehicle.PortalEntry) {
	t, dest := &trip{cart: e.Cart, body: *e.Cart.Body()}, g.Destination(e.To)
	if dest == nil {
		t.end()
		return
	}
	i := slices.IndexFunc(g.crossings, func(x *crossing) bool { return x.dest == dest })
	if i < 0 {
		i, g.crossings = len(g.crossings), append(g.crossings, &crossing{dest: dest})
	}
	g.crossings[i].join(t, LinkFrom(cube.PosFromVec3(t.body.Pos), g.World.Dimension(), dest.World.Dimension()))
}

// touchesPortal reports whether c is in a portal block or next to one.
func touchesPortal(land vehicle.Land, c *vehicle.Cart) bool {
	at, reach := cube.PosFromVec3(c.Position()), cube.Pos{1, 1, 1}
	for pos := range cube.Range3D(at.Sub(reach), at.Add(reach)) {
		if f := land.Feature(pos); f == terrain.NetherPortal || f == terrain.EndPortal {
			return true
		}
	}
	return false
}

// join puts t at the back of the line for link.
func (x *crossing) join(t *trip, link Link) {
	// A line that all have left may hold an answer of any age.
	i := slices.IndexFunc(x.lines, func(l *line) bool {
		return l.link == link && slices.ContainsFunc(l.trips, func(t *trip) bool { return !t.over() })
	})
	if i < 0 {
		i, x.lines = len(x.lines), append(x.lines, &line{link: link, search: Search{Link: link}})
	}
	x.lines[i].trips = append(x.lines[i].trips, t)
}

// prune drops the trips that are over, and the lines that have no others.
func (x *crossing) prune(tx *vehicle.Tx) {
	x.lines = slices.DeleteFunc(x.lines, func(l *line) bool {
		for _, t := range l.trips {
			// The wait may be long, and the portal be put out meanwhile.
			if (tx.Tick()+t.cart.ID())%retryTicks == 0 && t.cart.InView() && !touchesPortal(tx.Land(), t.cart) {
				t.end()
			}
		}
		l.trips = slices.DeleteFunc(l.trips, (*trip).over)
		return len(l.trips) == 0
	})
}

// ask gives the far world a turn for the lines that are due.
func (x *crossing) ask(tick int64) {
	var requests []request
	for _, l := range x.lines {
		if l.resume <= tick && len(requests) < linesPerTurn {
			requests = append(requests, request{line: l, trips: slices.Clone(l.trips[:min(len(l.trips), cartsPerTurn)])})
		}
	}
	if len(requests) == 0 {
		return
	}
	x.requests, x.turn = requests, x.dest.World.Do(func(tx *world.Tx) { x.dest.receive(tx, requests) })
	// The first line has the first call on a turn, so each gets to be first.
	first := slices.Index(x.lines, requests[0].line)
	x.lines = append(slices.Delete(x.lines, first, first+1), requests[0].line)
}

// collect acts on the far world's answers, if it has given them.
func (x *crossing) collect(tx *vehicle.Tx, from *Gateway) {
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
				t.end()
				from.Transfer(tx, t.cart, x.dest, b.body)
			}
			b.release()
		}
		if r.full {
			r.line.resume = tx.Tick() + retryTicks
		}
		if failed || r.outcome == Nowhere {
			for _, t := range r.line.trips {
				t.end()
			}
		}
	}
}
