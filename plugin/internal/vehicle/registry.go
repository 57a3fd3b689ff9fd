package vehicle

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/table"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// TicksPerSecond converts between the ticks of the rules and the seconds of people.
const TicksPerSecond = 20

// Config describes a Registry.
type Config struct {
	Hub    *wire.Hub
	Owners *owner.Registry
	// Synchronous is set for a world that ticks every chunk and unloads none.
	Synchronous bool
	// Rules returns the rules in force.
	Rules func() *Rules
	// NextID returns a number that no cart has had.
	NextID func() int64
	// Reserved returns the places that are kept for carts on their way from other worlds.
	Reserved func() []mgl64.Vec3
	// Entity returns a cart as Dragonfly and hosts see it.
	Entity func(*Cart) world.Entity
	// NewTrain returns the train that a new furnace cart leads.
	NewTrain func(*Cart) Train
	// Tick is called once after each tick of the world in which a cart was in view.
	Tick func(*world.Tx)
}

// Registry is every cart of one world. It belongs to that world's goroutine.
type Registry struct {
	// Hoppers is who placed the hopper blocks of the world.
	Hoppers owner.Hoppers

	conf        Config
	w           *world.World
	broadcaster *wire.Broadcaster
	rand        *rand.Rand
	land        knownLand
	// tx is the latest transaction, and due the latest in which Dragonfly ticked a cart.
	tx  Tx
	due *world.Tx
	// tick counts from 1. A world's own count stands still in the Nether while the
	// Overworld is empty.
	tick int64

	carts table.Table[Cart]
	// attached holds the carts that have entities, oldest first, and loose those of them
	// that are in no train. Only StartTick takes a cart off either, so that handlers can
	// do anything while a phase goes through them.
	attached, loose []*Cart
	listsStale      bool
	// entities counts the carts with entities, ticked those that Dragonfly has ticked in
	// this tick, and hoppers the hopper carts among the former.
	entities, ticked, hoppers int
	// unsynced holds the carts that may have to gain or lose their entities, from the index synced on.
	unsynced []*Cart
	synced   int
	// busy holds the carts that need upkeep.
	busy   []*Cart
	riders map[uuid.UUID]*Cart
	// reminded holds the tick from which each reminder may be given again.
	reminded  map[reminder]int64
	signsRead map[[2]string]access

	// walkers are those near carts in this tick, and filed the chunks that know of one or of dropped items.
	walkers []walker
	filed   []*area
	// watchedTick is the last tick in which any cart had a viewer who can see.
	watchedTick int64
	// These are what carts have met in this tick. pressed holds detectors that only a nose has reached.
	pressed   []cube.Pos
	crossings []crossing
	outcomes  []outcome
	portals   []PortalEntry

	// The rest is kept only to spare allocations.
	mover        railphysics.Mover
	traffic      traffic
	drive        railphysics.Drive
	found        []*Cart
	spareColumns []*columns
}

// New returns an empty Registry, which must be bound to a world before use.
func (conf Config) New() *Registry {
	r := &Registry{
		conf: conf, broadcaster: conf.Hub.NewBroadcaster(), tick: 1, riders: map[uuid.UUID]*Cart{},
		reminded: map[reminder]int64{}, signsRead: map[[2]string]access{},
		// A fixed seed, so that the same world gives the same result.
		rand: rand.New(rand.NewPCG(1, 1)),
	}
	r.land.Synchronous = conf.Synchronous
	r.mover.Traffic = &r.traffic
	return r
}

// Bind makes w the world of r, and returns the empty memory of its track.
func (r *Registry) Bind(w *world.World) *track.Memory {
	l := &r.land
	r.w, l.States = w, terrain.NewStates(w.BlockRegistry())
	l.track = track.NewMemory(l.States)
	l.Remembered = func(pos world.ChunkPos) *terrain.Sparse {
		if c := l.track.Chunk(pos); c != nil {
			return &c.Cells
		}
		return nil
	}
	l.track.Watch(func(pos world.ChunkPos, _, _ *track.Chunk) { l.Remember(pos) })
	return l.track
}

// World returns the world of r. Any goroutine may call it.
func (r *Registry) World() *world.World { return r.w }

// Len returns the number of carts in r.
func (r *Registry) Len() int { return r.carts.Len() }

// Entities returns the number of carts that have entities.
func (r *Registry) Entities() int { return r.entities }

// All yields every cart of r.
func (r *Registry) All() iter.Seq[*Cart] { return r.carts.All() }

// Attached yields the carts that have entities, oldest first.
func (r *Registry) Attached() iter.Seq[*Cart] {
	return func(yield func(*Cart) bool) {
		for _, c := range r.attached {
			if c.Attached() && !c.Dead() && !yield(c) {
				return
			}
		}
	}
}

// Loose returns the carts that had entities and were in no train as the tick began.
func (r *Registry) Loose() []*Cart { return r.loose }

// ChunkStored tells r that its world has stored a chunk.
func (r *Registry) ChunkStored() { r.land.Stored() }

// ChunkLoading tells r, from any goroutine, that its world is reading a chunk anew.
func (r *Registry) ChunkLoading(pos world.ChunkPos) { r.land.Reloaded(pos) }

func (r *Registry) compactLists() {
	if !r.listsStale {
		return
	}
	r.listsStale = false
	r.attached = slices.DeleteFunc(r.attached, func(c *Cart) bool {
		c.listed = c.Attached()
		return !c.listed
	})
	clear(r.loose)
	r.loose = r.loose[:0]
	for _, c := range r.attached {
		if c.head == nil {
			r.loose = append(r.loose, c)
		}
	}
}
