package chunkloader

import (
	"slices"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

const (
	// A train gives up its place after briefTicks for one that has not had one yet, and after
	// turnTicks for any. Passing a detector takes less than the former.
	briefTicks, turnTicks = 100, 600
	// lingerTicks is the time for a detector to go off behind a train, and its signal to end.
	lingerTicks = 45
)

// area is a square of chunks that a train wants loaded.
type area struct {
	centre world.ChunkPos
	radius int
	// lingers keeps it loaded for a while after it was last wanted.
	lingers bool
}

// loadedArea is an area that a Ticket holds.
type loadedArea struct {
	area
	loader *world.Loader
	// wanted is the last tick in which it was.
	wanted int64
}

// Ticket is one train's hold on land. Its zero value holds none.
type Ticket struct {
	// granted and queued are written under the pool's lock, on any world's goroutine.
	granted, queued atomic.Bool

	areas []loadedArea
	// since is the tick from which it has held areas.
	since int64
	// spare is set if the train could do without its place, and displaced if it has had to.
	spare, displaced bool
}

// Held reports whether t has a place.
func (t *Ticket) Held() bool { return t.granted.Load() }

// Idle reports whether t neither has a place nor waits for one.
func (t *Ticket) Idle() bool { return !t.queued.Load() && !t.granted.Load() }

// Keep has t hold what n last asked for, as far as the places go. It never waits for a chunk.
func (p *Pool) Keep(tx *vehicle.Tx, t *Ticket, n *Needs) {
	switch {
	case len(n.areas) == 0 && t.Idle():
		t.displaced = false
		return
	case !t.Idle():
	case n.optional:
		p.request(t, nil)
	case t.displaced:
		p.request(t, &p.displaced)
	default:
		p.request(t, &p.fresh)
	}
	if t.Held() {
		if len(t.areas) == 0 {
			t.since, t.spare = tx.Tick(), n.optional
		}
		if p.wantsBack(t, tx.Tick()) {
			t.displaced = !t.spare
			p.Release(tx.Tx, t)
			return
		}
		t.load(tx, n.areas)
	}
	if len(n.areas)+len(t.areas) == 0 {
		p.release(t)
	}
}

func (p *Pool) wantsBack(t *Ticket, tick int64) bool {
	held := tick - t.since
	return p.used.Load() > p.limit.Load() ||
		p.fresh.waiting.Load() && (t.spare || held >= briefTicks) || p.displaced.waiting.Load() && (t.spare || held >= turnTicks)
}

// load has t hold the areas wanted, and those that linger.
func (t *Ticket) load(tx *vehicle.Tx, wanted []area) {
	now := tx.Tick()
	for i := range t.areas {
		if a := &t.areas[i]; slices.Contains(wanted, a.area) {
			a.wanted = now
		}
	}
	for _, w := range wanted {
		if !slices.ContainsFunc(t.areas, func(a loadedArea) bool { return a.area == w }) {
			t.add(tx, w)
		}
	}
	t.areas = slices.DeleteFunc(t.areas, func(a loadedArea) bool {
		if a.expired(now) {
			a.loader.Close(tx.Tx)
			return true
		}
		// This also asks again for any chunks that the world was too busy for.
		a.loader.Load(tx.Tx, (2*a.radius+1)*(2*a.radius+1))
		return false
	})
}

func (a *loadedArea) expired(now int64) bool {
	return a.wanted != now && (!a.lingers || now-a.wanted > lingerTicks)
}

// add starts to hold w, with the loader of a like area that the train has left if there is one.
func (t *Ticket) add(tx *vehicle.Tx, w area) {
	i := slices.IndexFunc(t.areas, func(a loadedArea) bool { return a.radius == w.radius && a.expired(tx.Tick()) })
	if i < 0 {
		i, t.areas = len(t.areas), append(t.areas, loadedArea{loader: world.NewLoader(w.radius, tx.World(), world.NopViewer{})})
	}
	a := &t.areas[i]
	a.area, a.wanted = w, tx.Tick()
	a.loader.Move(tx.Tx, terrain.Corner(tx.Tx, w.centre).Vec3())
}

// Release gives up all that t holds. tx is nil if its world has closed.
func (p *Pool) Release(tx *world.Tx, t *Ticket) {
	for _, a := range t.areas {
		if tx != nil {
			// Whatever is under way, such as an arrow's tick, may hold the list of a chunk's viewers.
			tx.Defer(a.loader.Close)
		}
	}
	t.areas = nil
	p.release(t)
}
