package sim_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"
)

const (
	// heathLevel is the height of the track, which lies on earth over bedrock.
	heathLevel = -62
	// Neither falls on the instant of a tick, so the books are checked between any
	// tick and the unloading that follows it.
	heathUnloads, heathSaves = 503*time.Millisecond + time.Microsecond, 1709*time.Millisecond + time.Microsecond
	// dropLife is how long a drop is left lying.
	dropLife = 3 * time.Second
	// settleTicks is ample for land to load or unload, and for carts to follow.
	settleTicks = 200
)

// heath is a flat world on default settings that ticks, saves and unloads by itself, on
// the clock of a synctest bubble.
type heath struct {
	*rand.Rand
	tb    rapidTB
	dir   string
	w     *testkit.World
	loops []*heathLoop
	books *books
	// visitors are the players and the viewers.
	visitors []visitor
	// journal names what has been played. Dragonfly ticks entities in no fixed order,
	// so a failure may not come again for rapid to print.
	journal []string
}

// heathland generates the ground. It costs far less than Dragonfly's flat generator,
// which sets the biome of every cell.
type heathland struct{ world.NopGenerator }

func (heathland) GenerateChunk(_ world.ChunkPos, c *chunk.Chunk) {
	for depth, b := range []world.Block{block.Dirt{}, block.Bedrock{}} {
		id := world.DefaultBlockRegistry.BlockRuntimeID(b)
		for i := range 256 {
			c.SetBlock(uint8(i/16), int16(heathLevel-1-depth), uint8(i%16), 0, id)
		}
	}
}

// rapidTB has testkit report to one run of a property.
type rapidTB struct {
	testing.TB
	run *rapid.T
}

func (tb rapidTB) Cleanup(f func())                  { tb.run.Cleanup(f) }
func (tb rapidTB) Fatal(args ...any)                 { tb.run.Fatal(args...) }
func (tb rapidTB) Fatalf(format string, args ...any) { tb.run.Fatalf(format, args...) }
func (tb rapidTB) Errorf(format string, args ...any) { tb.run.Errorf(format, args...) }

func newHeath(tb rapidTB, seed uint64, events map[string]int) *heath {
	h := &heath{Rand: rand.New(rand.NewPCG(seed, 0)), tb: tb, dir: tb.TempDir(), books: &books{carts: map[int64]lastSeen{}, events: events}}
	tb.Cleanup(func() {
		// LevelDB's goroutines outlast its Close.
		time.Sleep(2 * time.Second)
		_ = os.RemoveAll(h.dir)
	})
	h.open(testkit.NewTrains(tb))
	// Two loops may cross. The third is out of their sight.
	for _, x := range []int{-20, -12, 110} {
		h.loops = append(h.loops, newHeathLoop(h.Rand, x))
		h.w.Do(h.loops[len(h.loops)-1].lay)
	}
	return h
}

func (h *heath) must(err error) {
	h.tb.run.Helper()
	if err != nil {
		h.tb.Fatalf("%v\nafter: %s", err, strings.Join(h.journal[max(0, len(h.journal)-12):], ", "))
	}
}

func (h *heath) open(trains *plugin.Trains) {
	db, err := mcdb.Config{Log: testkit.Log(h.tb)}.Open(h.dir)
	h.must(err)
	trains.Handle(casualties{events: h.books.events})
	h.w = testkit.Open(h.tb, trains, world.Config{
		Provider: db, Generator: heathland{}, SaveInterval: heathSaves, ChunkUnloadInterval: heathUnloads,
	}, h.dir)
	h.w.Do(func(tx *world.Tx) { tx.World().Handle(h.books) })
}

// restart closes the world as a server does, and opens it with trains.
func (h *heath) restart(trains *plugin.Trains) {
	h.w.Do(func(tx *world.Tx) {
		h.dismissAll(tx)
		h.sweep(tx, 0)
	})
	h.must(h.w.Close())
	h.open(trains)
}

// visitor keeps land in view. One who is a player has it follow them.
type visitor struct {
	loader *world.Loader
	player *world.EntityHandle
}

func (h *heath) watch(tx *world.Tx, pos mgl64.Vec3, radius int, p *world.EntityHandle) {
	l := world.NewLoader(radius, tx.World(), world.NopViewer{})
	l.Move(tx, pos)
	h.visitors = append(h.visitors, visitor{l, p})
}

func (h *heath) dismiss(tx *world.Tx, i int) {
	v := h.visitors[i]
	h.visitors = slices.Delete(h.visitors, i, i+1)
	v.loader.Close(tx)
	if p, ok := v.player.Entity(tx); ok {
		_ = p.Close()
	}
}

func (h *heath) dismissAll(tx *world.Tx) {
	for len(h.visitors) > 0 {
		h.dismiss(tx, 0)
	}
}

// survivor is the handler of a player who is hit but never dies.
type survivor struct {
	player.NopHandler
	books *books
}

func (survivor) HandleHurt(_ *player.Context, damage *float64, _ bool, _ *time.Duration, _ world.DamageSource) {
	*damage = 0
}

func (s survivor) HandleQuit(p *player.Player) {
	s.books.taken.add(valuablesIn(p.Inventory().Clear()...))
}

// sweep takes the drops of an age, and those that could unload and go uncounted.
func (h *heath) sweep(tx *world.Tx, age time.Duration) {
	for e := range tx.Entities() {
		if e.H().Type() != entity.ItemType {
			continue
		}
		drop := e.(*entity.Ent)
		// Dragonfly lists an entity in the chunk that it was in a tick ago.
		unviewed := slices.ContainsFunc(cube.Box(-2, 0, -2, 2, 0, 2).Translate(e.Position()).Corners(), func(corner mgl64.Vec3) bool {
			return len(tx.Viewers(corner)) == 0
		})
		if unviewed || drop.Age() >= age {
			h.books.taken.add(valuablesOf(drop))
			_ = drop.Close()
		}
	}
}

// audit returns what is wrong with the world, if anything.
func (h *heath) audit(tx *world.Tx) error {
	h.sweep(tx, dropLife)
	if err := checkTrains(tx, h.w.Trains); err != nil {
		return err
	}
	stats, b := h.w.Trains.Stats(tx), h.books
	found, entities := valuables{carts: stats.Carts + stats.Unloaded}, 0
	for e := range tx.Entities() {
		if c, ok := e.(*cart.Cart); ok {
			b.see(c)
			entities++
		} else if p, ok := e.(*player.Player); ok {
			found.add(valuablesIn(p.Inventory().Items()...))
		} else if e.H().Type() == entity.ItemType {
			found.add(valuablesOf(e.(*entity.Ent)))
		}
	}
	for _, seen := range b.carts {
		found.add(seen.cargo)
	}
	found.add(b.taken)
	found.add(b.blasted)
	if stats.Unloaded > 0 {
		b.events["unloading"]++
	}
	if found != b.made || entities != stats.Carts {
		return fmt.Errorf("found %+v, want %+v, with %d cart entities and %+v", found, b.made, entities, stats)
	}
	return nil
}

// check audits the world once it has nothing left to do at this instant.
func (h *heath) check() {
	h.w.Do(func(tx *world.Tx) {
		for _, v := range h.visitors {
			v.loader.Load(tx, 25)
		}
	})
	synctest.Wait()
	var err error
	h.w.Do(func(tx *world.Tx) { err = h.audit(tx) })
	h.must(err)
}

func (h *heath) pass(ticks int) {
	for range ticks {
		time.Sleep(time.Second / cart.TicksPerSecond)
		synctest.Wait()
		// Any sooner after a teleport, and the player would unload with the chunk that they left.
		h.w.Do(h.follow)
		h.check()
	}
}

// follow moves the land that each player sees after them.
func (h *heath) follow(tx *world.Tx) {
	for _, v := range h.visitors {
		if p, ok := v.player.Entity(tx); ok {
			v.loader.Move(tx, p.Position())
		}
	}
}

// play has z happen, and lets some ticks pass.
func (h *heath) play(z hazard) {
	h.journal = append(h.journal, z.name)
	h.tb.run.Log(z.name)
	z.do(h)
	h.check()
	h.pass(h.IntN(8))
}

// await lets ticks pass until done is true.
func (h *heath) await(what string, done func(tx *world.Tx, stats plugin.Stats) bool) {
	var (
		ok    bool
		stats plugin.Stats
	)
	for ticks := 0; !ok; ticks++ {
		if ticks == settleTicks {
			h.must(fmt.Errorf("gave up waiting for %s, with %+v", what, stats))
		}
		h.pass(1)
		h.w.Do(func(tx *world.Tx) {
			stats = h.w.Trains.Stats(tx)
			ok = done(tx, stats)
		})
	}
}

// muster loads every cart, and checks that no cargo is missing from those that are left.
func (h *heath) muster() {
	watched := map[cube.Pos]bool{}
	h.await("every cart to load", func(tx *world.Tx, stats plugin.Stats) bool {
		for _, seen := range h.books.carts {
			if corner := (cube.Pos{seen.pos.X() &^ 15, 0, seen.pos.Z() &^ 15}); !watched[corner] {
				watched[corner] = true
				h.watch(tx, corner.Vec3(), 1, nil)
			}
		}
		if stats.Unloaded > 0 {
			return false
		}
		// The next audit counts only the cargo that is really there.
		clear(h.books.carts)
		return true
	})
	h.check()
}

// desert stops every train and sends everyone away, and checks that nothing then
// holds on to land or to an unattended place.
func (h *heath) desert() {
	h.muster()
	h.w.Do(h.dismissAll)
	h.check()
	lastTick := int64(-1)
	h.await("the world to stand empty and still", func(tx *world.Tx, stats plugin.Stats) bool {
		for _, train := range h.w.Trains.Loaded(tx) {
			train.Stop(tx)
		}
		// Their land may now unload before the next audit.
		h.sweep(tx, 0)
		// A world ticks for as long as it has any loader.
		still := tx.CurrentTick() == lastTick
		lastTick = tx.CurrentTick()
		return still && stats.Carts == 0 && stats.Unattended == 0
	})

	// With one place in all, a new train gets it only if no other has kept one.
	settings := testkit.Settings()
	settings.Railway.MaxUnattended = 1
	h.must(h.w.Trains.Apply(settings))
	siding := h.w.Wall(h.w.LayAt(cube.Pos{0, heathLevel, 1000}, "E8"))
	id := h.w.Train(siding[2], cart.Hopper).ID()
	h.books.made.carts += 2
	h.await("a free place", func(_ *world.Tx, stats plugin.Stats) bool { return stats.Unattended == 1 })
	h.w.Do(func(tx *world.Tx) {
		train, _ := h.w.Trains.Train(tx, id)
		for _, c := range train.Carts() {
			c.Remove(tx)
		}
	})
	h.books.made.carts -= 2
	h.must(h.w.Trains.Apply(testkit.Settings()))
}

// lit returns the loaded trains that are burning fuel.
func (h *heath) lit(tx *world.Tx) []*locomotive.Train {
	return slices.DeleteFunc(h.w.Trains.Loaded(tx), func(t *locomotive.Train) bool { return !t.Fire().Lit })
}
