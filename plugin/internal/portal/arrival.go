package portal

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// maxSkipped is how many cells of standing carts an arrival may be put beyond.
	maxSkipped = 64
	// maxPile is the most carts that may stand at an exit with no rails. Each of them
	// is tested against all the others in every tick.
	maxPile = 32
	// reservationLife is how long a reservation is kept for a world that may have stopped ticking.
	reservationLife = 5 * time.Second
)

// reservation is room that is kept for a cart from another world, until it has arrived.
// Both worlds use it, each from its own goroutine.
type reservation struct {
	body  railphysics.Body
	given time.Time
	// claimed is set by whichever comes first: the cart, or the end of reservationLife.
	claimed, released atomic.Bool
}

func (r *reservation) claim() bool { return r.claimed.CompareAndSwap(false, true) }
func (r *reservation) release()    { r.released.Store(true) }

func chunkAt(pos mgl64.Vec3) world.ChunkPos { return terrain.ChunkOf(cube.PosFromVec3(pos)) }

// reserve keeps room for a cart that is to arrive as body.
func (g *Gateway) reserve(body railphysics.Body) *reservation {
	r := &reservation{body: body, given: time.Now()}
	g.reservations = append(g.reservations, r)
	return r
}

// Expire drops the reservations that are over. It comes before arrivals are taken in, so that
// a cart on its way is never missed by both counts.
func (g *Gateway) Expire() {
	if len(g.reservations) == 0 {
		return
	}
	g.reservations = slices.DeleteFunc(g.reservations, func(r *reservation) bool {
		return r.released.Load() || time.Since(r.given) > reservationLife && r.claim()
	})
	g.holds = slices.DeleteFunc(g.holds, func(h *hold) bool {
		over := !slices.Contains(g.reservations, h.lead)
		if over {
			g.Line.Release(&h.claims)
		}
		return over
	})
}

// receive answers requests from another world, as far as one turn allows.
func (g *Gateway) receive(worldTx *world.Tx, requests []request) {
	tx := g.Enter(worldTx)
	g.finder.Begin(worldTx)
	left := cartsPerTurn
	for i := 0; i < len(requests) && left > 0; i++ {
		r := &requests[i]
		var exit Exit
		exit, r.outcome = g.finder.Find(&r.queue.search)
		if r.outcome != Found {
			continue
		}
		tx.KnownLand().Recheck()
		for _, t := range r.trips[:min(len(r.trips), left)] {
			body, ok := g.room(tx, exit.Arrive(t.body))
			if !ok {
				r.full = true
				break
			}
			r.reservations = append(r.reservations, g.reserve(body))
			left--
		}
		if len(r.reservations) > 0 {
			exit.Prepare(worldTx)
		}
	}
}

// Reserved returns the places that are kept for carts on their way from other worlds.
func (g *Gateway) Reserved() (places []mgl64.Vec3) {
	for _, r := range g.reservations {
		places = append(places, r.body.Pos)
	}
	return places
}

// room returns where a cart that comes out of a portal as b can be put, if anywhere.
func (g *Gateway) room(tx *vehicle.Tx, b railphysics.Body) (railphysics.Body, bool) {
	if !tx.WorldTakes(1) {
		return b, false
	}
	if !b.OnRails {
		pile := tx.Carts.InColumn(b.Pos)
		for _, r := range g.reservations {
			if r.body.Pos == b.Pos {
				pile++
			}
		}
		return b, pile < maxPile && tx.ChunkTakes(chunkAt(b.Pos), 1)
	}
	b, ok := firstFree(tx.LoadedLand(g.finder.Load), b, tx.Occupied)
	return b, ok && tx.ChunkTakes(chunkAt(b.Pos), 1)
}

// firstFree moves b along its track to the first place that is not taken.
func firstFree(land railphysics.World, b railphysics.Body, taken func(cube.BBox) bool) (railphysics.Body, bool) {
	for range maxSkipped {
		if !taken(railphysics.Box(b.Pos)) {
			return b, true
		}
		next, _, stop := railphysics.Follow(land, b.Piece)
		if stop != railphysics.Clear {
			break
		}
		b.Place(next, next.Length()/2)
	}
	return b, false
}

// Emerge moves c, which has just come out of a portal, to the first free rail further on
// if another cart has rolled into its reservation.
func (g *Gateway) Emerge(tx *vehicle.Tx, c *vehicle.Cart) {
	if !c.OnRails() {
		return
	}
	b, ok := firstFree(tx.KnownLand(), *c.Body(), func(box cube.BBox) bool {
		return slices.ContainsFunc(tx.Carts.Within(box), func(other *vehicle.Cart) bool { return other != c })
	})
	if pos := chunkAt(b.Pos); ok && b.Pos != c.Position() && (pos == chunkAt(c.Position()) || tx.ChunkTakes(pos, 1)) {
		c.Place(b.Piece, b.Along, b.Speed)
	}
}
