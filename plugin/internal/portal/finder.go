// Package portal takes carts through portals. It finds where one comes out without holding
// up the world that it leads to: it picks the place that Dragonfly picks for a player, but a few
// chunks at a time, and it remembers what it has read from the save.
package portal

import (
	"iter"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

const (
	// readsPerTurn is how many chunks a turn may read from the save or have loaded.
	readsPerTurn = 8
	// looksPerTurn is how many chunks a turn may consider, read or not.
	looksPerTurn = 1024
	// memoryLife is how long what was read of an unloaded chunk is trusted. It is
	// real time, because a world with nobody in it has no ticks.
	memoryLife = 30 * time.Second
	// memorySize is the most chunks that are remembered.
	memorySize = 8192
	// askAgain is the turns after which a chunk that has not come is asked for again.
	askAgain = 100
)

// Finder does the searches that lead into one world, and belongs to that world's
// goroutine. The zero value is ready for Begin.
//
// It remembers chunks rather than pairs of portals. Searches from any cell of any
// portal then share their reads, and since a loaded chunk is always looked at
// afresh, a portal that is built or broken there counts at once.
type Finder struct {
	tx           *world.Tx
	turn         int
	reads, looks int

	since time.Time
	// saved tells whether a chunk that is not loaded has portal blocks.
	saved map[world.ChunkPos]bool
	// asked holds the turn in which each chunk on its way was asked for.
	asked map[world.ChunkPos]int
}

// Begin starts a turn: a small allowance of work, which all that f does in tx
// shares. tx must not be one in which entities are being ticked.
func (f *Finder) Begin(tx *world.Tx) {
	f.tx, f.reads, f.looks = tx, readsPerTurn, looksPerTurn
	f.turn++
	if time.Since(f.since) > memoryLife || len(f.saved)+len(f.asked) > memorySize-readsPerTurn {
		f.since, f.saved, f.asked = time.Now(), map[world.ChunkPos]bool{}, map[world.ChunkPos]int{}
	}
}

// Load reports whether the chunk that holds pos is loaded. If it is not, the world
// is asked to load it in the background, as far as the turn allows.
func (f *Finder) Load(pos cube.Pos) bool {
	chunk := terrain.ChunkOf(pos)
	if terrain.Loaded(f.tx, chunk) {
		delete(f.asked, chunk)
		return true
	}
	if turn, ok := f.asked[chunk]; f.reads == 0 || ok && f.turn < turn+askAgain {
		return false
	}
	f.reads--
	f.asked[chunk] = f.turn
	// The request outlives the loader, so there is none to leak if a search is dropped.
	l := world.NewLoader(0, f.tx.World(), world.NopViewer{})
	defer l.Close(f.tx)
	l.Move(f.tx, pos.Vec3())
	l.Load(f.tx, 1)
	return terrain.Loaded(f.tx, chunk)
}

// loadBetween is Load for all the chunks between two corners.
func (f *Finder) loadBetween(low, high cube.Pos) bool {
	all := true
	for x := low[0] >> 4; x <= high[0]>>4; x++ {
		for z := low[2] >> 4; z <= high[2]>>4; z++ {
			all = f.Load(cube.Pos{x << 4, 0, z << 4}) && all
		}
	}
	return all
}

// readSave spends a read, if it must, to learn whether a chunk is bare: unloaded, and saved
// with no portal blocks. ok is false if the turn has no read left to tell.
func (f *Finder) readSave(chunk world.ChunkPos) (bare, ok bool) {
	if terrain.Loaded(f.tx, chunk) {
		delete(f.saved, chunk)
		return false, true
	}
	has, known := f.saved[chunk]
	if !known {
		if f.reads == 0 {
			return false, false
		}
		f.reads--
		for range f.portalBlocks(chunk) {
			has = true
			break
		}
		f.saved[chunk] = has
	}
	return !has, true
}

// portalBlocks yields the Nether portal blocks of a chunk. One that is not loaded is
// read from the save, and never generated.
func (f *Finder) portalBlocks(chunk world.ChunkPos) iter.Seq[cube.Pos] {
	const half = 8
	middle := terrain.Corner(f.tx, chunk).Add(cube.Pos{half, 0, half})
	return f.tx.BlocksWithin(middle, half, block.Portal{Axis: cube.X}, block.Portal{Axis: cube.Z})
}
