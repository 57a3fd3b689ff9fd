// Package chunkloader keeps the land around running trains loaded, so that they need
// no player nearby.
package chunkloader

import (
	"math"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// radius is the chunks kept loaded on each side of a train of ordinary length.
	radius = 3
	// trailersPerChunk is the trailers for which one more chunk is needed.
	trailersPerChunk = 10
	// drift is how far a train goes from the middle of its land before that is moved
	// after it. The 36 blocks left ahead are enough to stop in from top speed.
	drift = 20
)

// Pool limits how many trains keep land loaded, over all worlds.
type Pool struct {
	// Freed is called, on any world's goroutine, when a place that a train was
	// refused may have come free.
	Freed func()

	used    atomic.Int32
	refused atomic.Bool
}

// Len returns the number of places taken.
func (p *Pool) Len() int { return int(p.used.Load()) }

func (p *Pool) take(limit int) bool {
	for {
		switch used := p.used.Load(); {
		case int(used) < limit:
			if p.used.CompareAndSwap(used, used+1) {
				return true
			}
		case p.refused.Load():
			return false
		default:
			// A place freed before this is noted wakes nobody, so look once more.
			p.refused.Store(true)
		}
	}
}

// Ticket is one train's place in a Pool.
type Ticket struct {
	loader *world.Loader
	centre mgl64.Vec3
	radius int
}

// Keep keeps the land around a train at pos loaded, and never waits for a chunk.
// t is the train's ticket, or nil. Keep returns the ticket that it has now: nil if
// all of the limit places are taken.
func (p *Pool) Keep(tx *world.Tx, t *Ticket, limit int, pos mgl64.Vec3, trailers int) *Ticket {
	switch r := radius + trailers/trailersPerChunk; {
	case t == nil:
		if !p.take(limit) {
			return nil
		}
		t = &Ticket{loader: world.NewLoader(r, tx.World(), world.NopViewer{}), radius: r}
		t.move(tx, pos)
	case p.Len() > limit:
		p.Release(tx, t)
		return nil
	case r != t.radius:
		t.radius = r
		t.loader.ChangeRadius(tx, r)
	}
	if math.Abs(pos[0]-t.centre[0]) >= drift || math.Abs(pos[2]-t.centre[2]) >= drift {
		t.move(tx, pos)
	}
	// This also asks again for any chunks that the world was too busy for.
	t.loader.Load(tx, (2*t.radius+1)*(2*t.radius+1))
	return t
}

// move centres the land of t on the chunk that holds pos.
func (t *Ticket) move(tx *world.Tx, pos mgl64.Vec3) {
	t.centre = mgl64.Vec3{math.Floor(pos[0]/16)*16 + 8, 0, math.Floor(pos[2]/16)*16 + 8}
	t.loader.Move(tx, t.centre)
}

// Release gives up the place of t. tx is nil if its world has closed.
func (p *Pool) Release(tx *world.Tx, t *Ticket) {
	if tx != nil {
		// Whatever is under way, such as an arrow's tick, may hold the list of a chunk's viewers.
		tx.Defer(t.loader.Close)
	}
	if p.used.Add(-1); p.refused.Swap(false) {
		p.Freed()
	}
}
