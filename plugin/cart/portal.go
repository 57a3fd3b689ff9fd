package cart

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	portals "github.com/df-mc/dragonfly/server/world/portal"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// portalCooldown is the ticks that a cart must spend outside portals between trips.
	portalCooldown = 300
	portalRadius   = 128
	netherScale    = 8
)

// portal is a cart's dealings with portals. The far side is found first, while the
// cart waits, and only then does it change worlds, in one step. Dragonfly's own way
// leaves an entity in neither world for a while, where a save would miss it.
type portal struct {
	portalAfter int64
	trip        *trip
}

// trip is a search for the far side of a portal.
type trip struct {
	dest   *world.World
	search *world.Task
	// body and found are the result, once search is done.
	body  railphysics.Body
	found bool
}

// enterPortal is called while c is in a portal to dim.
func (c *Cart) enterPortal(dim world.Dimension) {
	y := c.yard
	ready := y.ticks >= c.portalAfter
	c.portalAfter = y.ticks + portalCooldown
	if !ready {
		return
	}
	t := &trip{dest: y.host.Destination(dim), body: c.body}
	if t.dest == nil {
		return
	}
	from := y.w.Dimension()
	t.search = t.dest.Do(func(tx *world.Tx) { t.found = arrive(tx, from, &t.body) })
	c.trip, c.waiting = t, true
	c.engage()
}

// travel sends c through its portal once the far side is known, or lets it go on
// if there is none.
func (c *Cart) travel() {
	if !c.waiting {
		return
	}
	select {
	case <-c.trip.search.Done():
	default:
		return
	}
	t := c.trip
	if c.trip, c.waiting = nil, false; t.found {
		c.portalAfter = c.yard.ticks + portalCooldown
		c.yard.host.Send(c, t.dest, t.body)
	}
}

// arrive moves b to where it comes out in the world of tx, and reports whether
// there is such a place. Like any entity but a player, a cart builds no portal.
func arrive(tx *world.Tx, from world.Dimension, b *railphysics.Body) bool {
	b.Vel[1], b.Fall, b.Grounded = 0, 0, false
	switch {
	case tx.World().Dimension() == world.End:
		portals.GenerateEndSpawnPlatform(tx)
		// At any speed it would slide off the platform.
		b.Pos, b.Vel = portals.EndSpawnPosition(false), mgl64.Vec3{}
		return true
	case from == world.End:
		spawn := tx.World().Spawn()
		// The game leaves the height of a new world's spawn open. Looking also loads the chunk.
		if ground := tx.HighestBlock(spawn[0], spawn[2]); spawn.OutOfBounds(tx.Range()) {
			spawn[1] = ground + 1
		}
		b.Pos, b.Vel = spawn.Vec3Middle(), mgl64.Vec3{}
		return true
	}
	scale := 1.0 / netherScale
	if from == world.Nether {
		scale = netherScale
	}
	height := mgl64.Clamp(b.Pos[1], float64(tx.Range()[0]), float64(tx.Range()[1]))
	p, ok := portals.FindNetherPortal(tx, cube.PosFromVec3(mgl64.Vec3{b.Pos[0] * scale, height, b.Pos[2] * scale}), portalRadius)
	if ok {
		b.Pos = p.Spawn().Vec3Middle()
		leaveByRail(tx, p, b)
	}
	return ok
}

// leaveByRail puts b on the track that leads out of p most nearly its own way, if
// any does, so that a line carries on however the two portals stand.
func leaveByRail(tx *world.Tx, p portals.Nether, b *railphysics.Body) {
	speed, way, best := b.HorizontalSpeed(), b.Vel, math.Inf(-1)
	for _, inside := range p.Positions() {
		for _, d := range cube.Directions() {
			pos := inside.Side(d.Face())
			r, ok := tx.Block(pos).(rail.Block)
			if !ok || !r.Track().Shape.Joins(d.Opposite()) {
				continue
			}
			if agreement := way.Dot(pos.Sub(inside).Vec3()); agreement > best {
				best = agreement
				piece := railphysics.Facing(pos, r.Track().Shape, inside.Sub(pos).Vec3()).Reverse()
				b.Place(piece, piece.Length()/2)
				b.Speed = speed
			}
		}
	}
}

// maxQueue is how many cells of standing carts an arrival may be put beyond.
const maxQueue = 64

// Emerge moves a cart that has just come out of a portal inside another to the first
// free rail further on. It does nothing to any other cart.
func (c *Cart) Emerge() {
	y := c.yard
	if !c.body.OnRails || c.portalAfter != y.ticks+portalCooldown {
		return
	}
	p, along, stop := c.body.Piece, c.body.Along, railphysics.Clear
	for i := 0; i < maxQueue && stop == railphysics.Clear; i++ {
		if !slices.ContainsFunc(y.Within(railphysics.Box(p.At(along))), func(other *Cart) bool { return other != c }) {
			if i > 0 {
				c.Place(p, along, c.body.Speed)
			}
			return
		}
		p, _, stop = railphysics.Follow(unwatched{&y.land}, p)
		along = p.Length() / 2
	}
}

// portalExits is what a Yard keeps about the portals that carts come out of.
type portalExits struct{}
