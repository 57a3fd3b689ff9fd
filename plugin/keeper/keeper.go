// Package keeper keeps the land around running trains loaded, so that they need
// no player nearby.
package keeper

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
	// drift is how far a train goes before its land is moved after it. What is left
	// ahead is still more than it needs to stop from top speed.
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
		used := p.used.Load()
		if int(used) >= limit {
			if !p.refused.Load() {
				p.refused.Store(true)
			}
			return false
		}
		if p.used.CompareAndSwap(used, used+1) {
			return true
		}
	}
}

// Ticket is one train's place in a Pool. Its zero value holds none.
type Ticket struct {
	loader *world.Loader
	centre mgl64.Vec3
	radius int
}

// Held reports whether t holds a place.
func (t *Ticket) Held() bool { return t.loader != nil }

// Keep keeps the land around a train at pos loaded, if t holds one of the limit
// places in p or can get one. It never waits for a chunk.
func (p *Pool) Keep(tx *world.Tx, t *Ticket, limit int, pos mgl64.Vec3, trailers int) {
	if t.Held() && p.Len() > limit {
		p.Release(tx, t)
	}
	r := radius + trailers/trailersPerChunk
	switch {
	case !t.Held():
		if !p.take(limit) {
			return
		}
		t.loader, t.radius = world.NewLoader(r, tx.World(), world.NopViewer{}), r
	case r != t.radius:
		t.radius = r
		t.loader.ChangeRadius(tx, r)
	case math.Abs(pos[0]-t.centre[0]) < drift && math.Abs(pos[2]-t.centre[2]) < drift:
		// Chunks that the world was too busy for are asked for again.
		t.loader.Load(tx, 1)
		return
	}
	t.centre = mgl64.Vec3{math.Floor(pos[0]/16)*16 + 8, 0, math.Floor(pos[2]/16)*16 + 8}
	t.loader.Move(tx, t.centre)
	t.loader.Load(tx, (2*r+1)*(2*r+1))
}

// Release gives up the place of t, if it holds one. tx is nil if its world has closed.
func (p *Pool) Release(tx *world.Tx, t *Ticket) {
	if !t.Held() {
		return
	}
	if tx != nil {
		t.loader.Close(tx)
	}
	*t = Ticket{}
	if p.used.Add(-1); p.refused.Swap(false) {
		p.Freed()
	}
}
