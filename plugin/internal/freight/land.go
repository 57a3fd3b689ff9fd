package freight

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/chunkloader"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

const (
	// reach is how far from a cart the far half of a chest behind a hopper may be, in blocks.
	reach = 4
	// lookTicks is the time between looks at a stop whose land a waiting train has let go of.
	lookTicks = 60 * vehicle.TicksPerSecond
	// tendTicks is the longest that furnaces are kept at work behind a train. A stack takes 640 s.
	tendTicks = 15 * 60 * vehicle.TicksPerSecond
	// maxSmelteries is the most chunks around which one train does that.
	maxSmelteries = 4
)

// smeltery is a place where a train has stood, with furnaces at work around it.
type smeltery struct {
	chunk world.ChunkPos
	// until is the tick in which it is given up.
	until int64
}

// Smelteries are the places whose furnaces one train keeps at work, oldest first.
type Smelteries []smeltery

// Add adds others, in the place of any that are the same.
func (s *Smelteries) Add(others Smelteries) {
	for _, o := range others {
		*s = append(slices.DeleteFunc(*s, func(old smeltery) bool { return old.chunk == o.chunk }), o)
	}
	*s = slices.Delete(*s, 0, max(len(*s)-maxSmelteries, 0))
}

// landInView reports whether all that t could trade with is loaded and ticking.
func landInView(tx *vehicle.Tx, t *locomotive.Engine) bool {
	for _, c := range t.Carts() {
		pos := cube.PosFromVec3(c.Position())
		for _, corner := range [...]cube.Pos{{-reach, 0, -reach}, {-reach, 0, reach}, {reach, 0, -reach}, {reach, 0, reach}} {
			if !tx.ChunkInView(terrain.ChunkOf(pos.Add(corner))) {
				return false
			}
		}
	}
	return true
}

// KeepStop asks for the land around a train that is in the middle of a step. One that has
// waited in vain for a while lets go, and looks again now and then.
func (t *Trade) KeepStop(tx *vehicle.Tx, train *locomotive.Engine, needs *chunkloader.Needs) {
	if t.quiet > smeltingTicks && tx.Tick() < t.lookAt {
		return
	}
	for _, c := range train.Carts() {
		needs.Add(tx, cube.PosFromVec3(c.Position()))
	}
}

// Keep asks for the land of those whose furnaces are still at work, and drops the rest. Unloaded,
// they would smelt nothing until the train came back.
func (s *Smelteries) Keep(tx *vehicle.Tx, needs *chunkloader.Needs) {
	if len(*s) > 0 && tx.Tick()%vehicle.TicksPerSecond == 0 {
		*s = slices.DeleteFunc(*s, func(at smeltery) bool { return tx.Tick() > at.until || !smelting(tx, at.chunk) })
	}
	for _, at := range *s {
		needs.Add(tx, terrain.Corner(tx.Tx, at.chunk))
	}
}

// noteSmelteries notes the places along train with furnaces at work, and reports whether there are any.
func (t *Trade) noteSmelteries(tx *vehicle.Tx, train *locomotive.Engine) (found bool) {
	var last world.ChunkPos
	for i, c := range train.Carts() {
		chunk := terrain.ChunkOf(cube.PosFromVec3(c.Position()))
		repeated := i > 0 && chunk == last
		last = chunk
		if repeated || !smelting(tx, chunk) {
			continue
		}
		found = true
		// Dragonfly does not notice what a furnace does to its slots.
		terrain.MarkAround(tx.Tx, terrain.Corner(tx.Tx, chunk))
		t.Smelteries.Add(Smelteries{{chunk, tx.Tick() + tendTicks}})
	}
	return found
}

// smelting reports whether a furnace in or next to a chunk is at work, or may be about to be fed.
func smelting(tx *vehicle.Tx, middle world.ChunkPos) bool {
	var furnace, feeding bool
	for dx := int32(-1); dx <= 1; dx++ {
		for dz := int32(-1); dz <= 1; dz++ {
			for pos, b := range tx.BlockEntitiesIn(world.ChunkPos{middle[0] + dx, middle[1] + dz}) {
				if h, ok := b.(block.Hopper); ok && h.TransferCooldown > 0 {
					feeding = true
				}
				lit, ok := fire(b)
				if lit && hasWork(b.(block.Container).Inventory(tx.Tx, pos)) {
					return true
				}
				furnace = furnace || ok
			}
		}
	}
	return furnace && feeding
}

// fire reports whether b is any kind of furnace, and if so whether it is lit.
func fire(b world.Block) (lit, ok bool) {
	switch b := b.(type) {
	case block.Furnace:
		return b.Lit, true
	case block.BlastFurnace:
		return b.Lit, true
	case block.Smoker:
		return b.Lit, true
	}
	return false, false
}

// hasWork reports whether a furnace holds more than fuel. It burns on for a while with nothing to smelt.
func hasWork(furnace *inventory.Inventory) bool {
	const inputSlot, productSlot = 0, 2
	input, _ := furnace.Item(inputSlot)
	product, _ := furnace.Item(productSlot)
	return !input.Empty() || !product.Empty()
}
