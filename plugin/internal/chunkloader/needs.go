package chunkloader

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// nearRadius is the chunks on each side of a place that a train acts on, for the redstone
	// and the hoppers around it. farmRadius is the same for a train that keeps all of its land.
	nearRadius, farmRadius = 1, 3
	// trailersPerChunk is the trailers for which farmRadius grows by one.
	trailersPerChunk = 10
	// reach is how far from its centre a cart acts on a cell's, in blocks.
	reach = 1.5
	// flightTicks is how far ahead land is loaded for a train that is off the rails.
	flightTicks = 8
	// settleTicks is how long a train stands, and trades nothing, before it lets go of its
	// land. It is twice the time that a furnace takes over an item.
	settleTicks = 400
)

// Verdict is how a train may run in one tick.
type Verdict uint8

const (
	// OnKnownLand lets it run on any land that is loaded or remembered.
	OnKnownLand Verdict = iota
	// InView lets it run only where the land has a viewer.
	InView
	// Wait halts it until land has loaded.
	Wait
	// Blocked keeps it standing against a block whose shape is not remembered, such as a fence.
	Blocked
)

// Needs finds the land that one train needs loaded. Its zero value has looked at nothing.
type Needs struct {
	// cells are those under the train and ahead of it that it acts on, as far as the
	// reading scanned.
	cells    []cell
	scanned  float64
	revision int
	// trades is set if the train has a container cart, and collects if it has a hopper cart.
	trades, collects bool
	// tradesAtStops is the Scene's, as it was for the cells.
	tradesAtStops bool
	// placed is set once the land under all of the train has been known.
	placed bool
	// seen is set if the locomotive was in view at the last scan, blocked if Blocked
	// was the last verdict, and obstructed while a loose cart is known to stand ahead.
	seen, blocked, obstructed bool

	// still counts the ticks for which the train's reading and its count of cargo changes
	// have been head and changes.
	still, changes int
	head           float64

	// areas is what it wants loaded in this tick. optional is set if it could do without.
	areas    []area
	optional bool
}

// cell is a place on the way of a train, at a reading of its odometer.
type cell struct {
	chunk world.ChunkPos
	at    float64
}

// Scene is what Needs looks at.
type Scene struct {
	Train  *locomotive.Engine
	Ahead  *headway.Lookahead
	Ticket *Ticket
	Track  *track.Keeper
	// Forgetful is set if the world may lose a chunk's blocks when it unloads.
	Forgetful bool
	// TradesAtStops is set if the train has nothing to do with the hoppers that it passes.
	TradesAtStops bool
}

// Clear has n ask for nothing.
func (n *Needs) Clear() { n.areas, n.optional, n.revision = n.areas[:0], true, 0 }

// Add asks for the land around pos, besides what Update has in this tick.
func (n *Needs) Add(tx *vehicle.Tx, pos cube.Pos) {
	n.want(tx, area{terrain.ChunkOf(pos), nearRadius, false})
}

func (n *Needs) want(tx *vehicle.Tx, a area) {
	if !slices.Contains(n.areas, a) {
		n.areas, n.optional = append(n.areas, a), n.optional && tx.ChunkInView(a.centre)
	}
}

// Update works out what the train needs in this tick, and how it may run.
func (n *Needs) Update(tx *vehicle.Tx, s Scene) Verdict {
	t := s.Train
	n.areas, n.optional = n.areas[:0], true
	if !n.findPlace(s) {
		return Wait
	}
	surveyed := n.scan(tx, s)
	n.noteActivity(t)
	if n.still >= settleTicks {
		if n.collects || s.Forgetful {
			n.wantFarm(tx, t)
		}
		n.optional = true
		return n.rest(tx, s)
	}
	n.blocked = false

	verdict := OnKnownLand
	if s.Forgetful || !n.placed || t.NeedsLand() || !onItsRail(tx, t.Locomotive()) {
		n.wantTrain(tx, s)
		verdict = InView
		if !t.InView() {
			verdict = Wait
		}
	}
	if t.Bumped() {
		// It may have met a cart that is beside its track, and that gives way only in view.
		n.want(tx, area{terrain.ChunkOf(cube.PosFromVec3(t.Locomotive().Position())), nearRadius, true})
		if s.Ticket.queued.Load() {
			// It must not settle before it has had its turn.
			n.still = 0
		}
	}
	if near(t, surveyed) {
		verdict = Wait
	}
	for _, c := range n.cells {
		verdict = max(verdict, n.require(tx, s, c, OnKnownLand))
	}
	verdict = max(verdict, n.requireLoose(tx, s), n.requireEnd(tx, s))
	// What others keep in view may reach the middle of each area, and still not be enough.
	n.optional = n.optional && verdict != Wait && !t.MetEdge()
	return verdict
}

// rest returns the verdict for a train that has settled.
func (n *Needs) rest(tx *vehicle.Tx, s Scene) Verdict {
	end, open := openEnd(tx, s)
	unseen := open && near(s.Train, end.at) && !tx.ChunkInView(end.chunk)
	n.blocked = unseen && (n.blocked || s.Train.Summary().Status == locomotive.Blocked)
	if n.blocked {
		return Blocked
	}
	return OnKnownLand
}

// findPlace has the land under a train surveyed if it is unknown, and reports whether that is over.
func (n *Needs) findPlace(s Scene) (done bool) {
	if n.placed {
		return true
	}
	n.placed, done = true, true
	for _, c := range s.Train.Carts() {
		pos := terrain.ChunkOf(cube.PosFromVec3(c.Position()))
		s.Track.Want(pos)
		if !c.OnKnownLand() {
			n.placed, done = false, done && !s.Track.Surveying(pos)
		}
	}
	return done
}

func onItsRail(tx *vehicle.Tx, c *vehicle.Cart) bool {
	p := c.Body().Piece
	return tx.KnownLand().Cell(p.Pos()).Carries(p)
}

// noteActivity starts the count of still ticks afresh if the train has moved or traded.
func (n *Needs) noteActivity(t *locomotive.Engine) {
	if head := t.Trail().Head; head != n.head || !t.Locomotive().OnRails() {
		n.head, n.still = head, 0
		return
	}
	changes := 0
	for _, c := range t.Carts() {
		if c.Kind().Slots() > 0 {
			changes += c.CargoChanges()
		}
	}
	if changes != n.changes {
		n.changes, n.still = changes, 0
	}
}

// Ran is called for each tick in which the train has run.
func (n *Needs) Ran() { n.still++ }

// wantTrain asks for the land around all of a train.
func (n *Needs) wantTrain(tx *vehicle.Tx, s Scene) {
	t, loco := s.Train, s.Train.Locomotive()
	farm := n.collects || s.Forgetful
	if farm {
		n.wantFarm(tx, t)
	} else {
		n.Add(tx, cube.PosFromVec3(loco.Position().Add(loco.Body().Velocity().Mul(flightTicks))))
	}
	for _, c := range t.Carts() {
		// A straggler can fall behind any farm.
		if !farm || c.Position().Sub(loco.Position()).Len() > 16*(farmRadius-1) {
			n.Add(tx, cube.PosFromVec3(c.Position()))
		}
	}
}

func (n *Needs) wantFarm(tx *vehicle.Tx, t *locomotive.Engine) {
	centre := terrain.ChunkOf(cube.PosFromVec3(t.Locomotive().Position()))
	n.want(tx, area{centre, farmRadius + (len(t.Carts())-1)/trailersPerChunk, false})
}

// near reports whether the train could act, in this tick, on what lies at a reading.
func near(t *locomotive.Engine, at float64) bool {
	// A tick in which it makes up time covers twice the distance.
	return at <= t.Trail().Head+2*(t.Locomotive().Speed()+railphysics.Thrust)+reach
}

// require asks for the land around c. If the train is about to get there, it returns Wait
// until that is loaded and the verdict given from then on.
func (n *Needs) require(tx *vehicle.Tx, s Scene, c cell, then Verdict) Verdict {
	n.want(tx, area{c.chunk, nearRadius, true})
	if !near(s.Train, c.at) {
		return OnKnownLand
	}
	// With no place of its own, a train makes do with what others keep in view.
	var radius int32
	if s.Ticket.Held() {
		radius = nearRadius
	}
	for dx := -radius; dx <= radius; dx++ {
		for dz := -radius; dz <= radius; dz++ {
			if !tx.ChunkInView(world.ChunkPos{c.chunk[0] + dx, c.chunk[1] + dz}) {
				return Wait
			}
		}
	}
	return then
}

// requireLoose is require for the first loose cart on the track ahead.
func (n *Needs) requireLoose(tx *vehicle.Tx, s Scene) Verdict {
	spans := s.Ahead.Spans
	if !n.obstructed && math.IsInf(s.Ahead.Kept, 1) {
		spans = spans[:s.Ahead.Reread]
	}
	span, found := tx.Carts.LooseOn(spans)
	n.obstructed = found
	if !found {
		return OnKnownLand
	}
	return n.require(tx, s, cellOf(span), OnKnownLand)
}

// openEnd returns the cell beyond the end of the track ahead, unless a wall closes it. There
// may lie a jump, a portal or a hazard.
func openEnd(tx *vehicle.Tx, s Scene) (end cell, open bool) {
	stop := s.Ahead.Stop
	if stop != railphysics.End && stop != railphysics.Unloaded {
		return cell{}, false
	}
	last := &s.Ahead.Spans[len(s.Ahead.Spans)-1]
	beyond := last.Beyond()
	return cell{terrain.ChunkOf(beyond), last.End()}, !tx.KnownLand().Cell(beyond).Is(railphysics.Solid)
}

// requireEnd is require for an open end of the track ahead.
func (n *Needs) requireEnd(tx *vehicle.Tx, s Scene) Verdict {
	end, open := openEnd(tx, s)
	if !open {
		return OnKnownLand
	}
	if survey(tx, s.Track, end.chunk) {
		return n.require(tx, s, end, InView)
	}
	if near(s.Train, end.at) {
		return Wait
	}
	return OnKnownLand
}
