package cart

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	portals "github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// maxQueue is how many cells of standing carts an arrival may be put beyond.
	maxQueue = 64
	// maxPile is the most carts that may stand at an exit with no rails. Each of them
	// is tested against all the others in every tick.
	maxPile = 32
	// berthLife is how long a berth is kept for a world that may have stopped ticking.
	berthLife = 5 * time.Second
)

// berth is room that is kept for a cart from another world, until the host has it.
// Both worlds use it, each from its own goroutine.
type berth struct {
	body  railphysics.Body
	given time.Time
	// claimed is set by whichever comes first: the cart, or the end of berthLife.
	claimed, released atomic.Bool
}

func (b *berth) claim() bool { return b.claimed.CompareAndSwap(false, true) }
func (b *berth) release()    { b.released.Store(true) }

func chunkAt(pos mgl64.Vec3) world.ChunkPos { return terrain.ChunkOf(cube.PosFromVec3(pos)) }

// receive answers requests from another world, as far as one turn allows.
func (y *Yard) receive(requests []request) {
	e := &y.exits
	// Before the host is asked, so that a cart on its way is never missed by both counts.
	e.berths = slices.DeleteFunc(e.berths, func(b *berth) bool {
		return b.released.Load() || time.Since(b.given) > berthLife && b.claim()
	})
	e.finder.Begin(y.tx)
	left := cartsPerTurn
	for i := 0; i < len(requests) && left > 0; i++ {
		r := &requests[i]
		var exit portals.Exit
		if exit, r.outcome = e.finder.Find(&r.line.search); r.outcome != portals.Found {
			continue
		}
		y.land.Recheck()
		for _, t := range r.trips[:min(len(r.trips), left)] {
			body, ok := y.room(exit.Arrive(t.body))
			if !ok {
				r.full = true
				break
			}
			b := &berth{body: body, given: time.Now()}
			r.berths, e.berths = append(r.berths, b), append(e.berths, b)
			left--
		}
		if len(r.berths) > 0 {
			exit.Prepare(y.tx)
		}
	}
	// A synchronous world brings back the carts of a chunk that has just loaded in its
	// next tick, and has none while it has no carts.
	if y.land.Synchronous && y.count == 0 && y.host.Unloaded() > 0 && slices.ContainsFunc(requests, func(r request) bool { return r.full }) {
		y.tx.Defer(y.step)
	}
}

// room returns where a cart that comes out of a portal as b can be put, if anywhere.
func (y *Yard) room(b railphysics.Body) (railphysics.Body, bool) {
	// The carts of a closed chunk are not loaded, so nobody knows where they stand.
	if y.count+y.host.Unloaded()+len(y.exits.berths) >= y.rules.MaxPerWorld || y.host.Closed(chunkAt(b.Pos)) {
		return b, false
	}
	if b.OnRails {
		b, ok := y.freeRail(fetching{unwatched{&y.land}, y}, b, nil)
		return b, ok && y.takes(chunkAt(b.Pos))
	}
	pile := len(y.near(b.Pos, b.Pos)) + y.expected(func(pos mgl64.Vec3) bool { return pos == b.Pos })
	return b, pile < maxPile && y.takes(chunkAt(b.Pos))
}

// takes reports whether the chunk at pos has room for one more cart.
func (y *Yard) takes(pos world.ChunkPos) bool {
	coming := y.expected(func(at mgl64.Vec3) bool { return chunkAt(at) == pos })
	return !y.host.Closed(pos) && y.land.Chunk(pos).Data.carts+coming < y.rules.MaxPerChunk
}

// expected returns the number of berths at the places that match is true for.
func (y *Yard) expected(match func(mgl64.Vec3) bool) (n int) {
	for _, b := range y.exits.berths {
		if match(b.body.Pos) {
			n++
		}
	}
	return n
}

// freeRail moves b along its track to the first place that is clear of berths and
// of every cart but self.
func (y *Yard) freeRail(land railphysics.World, b railphysics.Body, self *Cart) (railphysics.Body, bool) {
	for range maxQueue {
		box := railphysics.Box(b.Pos)
		kept := self == nil && y.expected(func(pos mgl64.Vec3) bool { return railphysics.Box(pos).IntersectsWith(box) }) > 0
		if !kept && !slices.ContainsFunc(y.Within(box), func(c *Cart) bool { return c != self }) {
			return b, true
		}
		next, _, stop := railphysics.Follow(land, b.Piece)
		if stop != railphysics.Clear {
			break
		}
		speed := b.Speed
		b.Place(next, next.Length()/2)
		b.Speed = speed
	}
	return b, false
}

// fetching is the land beyond an exit. A chunk that it lacks is loaded in the background.
type fetching struct {
	railphysics.World
	y *Yard
}

func (f fetching) Cell(pos cube.Pos) railphysics.Cell {
	if land := &f.y.land; land.Chunk(terrain.ChunkOf(pos)).Column == nil {
		if !f.y.exits.finder.Load(pos) {
			return railphysics.Cell{}
		}
		land.Recheck()
	}
	return f.World.Cell(pos)
}

// Emerge moves a cart that has just come out of a portal to the first free rail
// further on, if another has rolled into its berth. It does nothing to any other cart.
func (c *Cart) Emerge() {
	y := c.yard
	if !c.body.OnRails || c.portalAfter != y.ticks+portalCooldown {
		return
	}
	b, ok := y.freeRail(unwatched{&y.land}, c.body, c)
	if pos := chunkAt(b.Pos); ok && b.Pos != c.body.Pos && (pos == c.chunk.Pos || y.takes(pos)) {
		c.Place(b.Piece, b.Along, b.Speed)
	}
}
