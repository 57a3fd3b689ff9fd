package cart

import (
	"math"
	"math/bits"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/table"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

type chunk = terrain.Chunk[area]

// area is what a Yard keeps for one chunk. Its carts are filed by the column that
// their centre is in, because the world's own search looks at every entity of a
// chunk, and lags a tick behind those that cross a border.
type area struct {
	// occupied has a bit for each column that holds a cart, and crowded one for each
	// that holds several. They spare most reads of columns, which is rarely in cache.
	occupied, crowded [16]uint16
	columns           *[256]table.Index
	carts             int

	// surveyed is the tick for which watched and plain hold.
	surveyed int64
	// watched is set if the stage has a viewer here, and plain holds the others.
	watched bool
	plain   []world.Viewer
	// walkers are the players and mobs in reach of here.
	walkers []walker
	litter  litter
	// littered is the last tick in which a stack that lies in or next to this chunk
	// appeared or moved, and derailed the last in which a laden cart in reach of here
	// was off the rails. They spare hopper carts most of their searches.
	littered, derailed int64

	// traded and entangled are the land's generation at the last exchange of items, with
	// the chunks around and with this one.
	traded, entangled uint64
}

func (a *area) column(x, z int32) *table.Index { return &a.columns[x&15<<4|z&15] }

func floor(v float64) int32 { return int32(math.Floor(v)) }

// settle records where the body of c now is.
func (c *Cart) settle() {
	// A part at a time, as they have just been written: see railphysics.Body.slideTo.
	pos, data := &c.body.Pos, &c.data.Pos
	data[0], data[1], data[2], c.moved = pos[0], pos[1], pos[2], true
	if x, z := floor(pos[0]), floor(pos[2]); x != c.x || z != c.z {
		c.unfile()
		c.file(x, z)
	}
}

func (c *Cart) file(x, z int32) {
	if c.chunk == nil || c.chunk.Pos[0] != x>>4 || c.chunk.Pos[1] != z>>4 {
		c.chunk = c.yard.occupy(world.ChunkPos{x >> 4, z >> 4})
	}
	c.x, c.z = x, z
	a, bit := &c.chunk.Data, uint16(1)<<(z&15)
	head := a.column(x, z)
	if a.occupied[x&15]&bit != 0 {
		c.next = *head
		a.crowded[x&15] |= bit
	}
	*head = c.slot
	a.occupied[x&15] |= bit
	a.carts++
}

func (c *Cart) unfile() {
	a, bit := &c.chunk.Data, uint16(1)<<(c.z&15)
	head := a.column(c.x, c.z)
	a.carts--
	if a.crowded[c.x&15]&bit == 0 {
		*head = 0
		a.occupied[c.x&15] &^= bit
		return
	}
	link, slots := head, &c.yard.slots
	for *link != c.slot {
		link = &slots.At(*link).next
	}
	if *link, c.next = c.next, 0; slots.At(*head).next == 0 {
		a.crowded[c.x&15] &^= bit
	}
}

// occupy returns the chunk at pos, ready to take a cart.
func (y *Yard) occupy(pos world.ChunkPos) *chunk {
	ch := y.land.Chunk(pos)
	if ch.Data.columns == nil {
		ch.Data.columns = new([256]table.Index)
	}
	if ch.Data.carts == 0 {
		y.around(pos, func(*chunk) {})
	}
	return ch
}

// around calls f for the chunk at pos and its eight neighbours. Asking for a chunk
// is also what gets it surveyed.
func (y *Yard) around(pos world.ChunkPos, f func(*chunk)) {
	for dx := int32(-1); dx <= 1; dx++ {
		for dz := int32(-1); dz <= 1; dz++ {
			f(y.land.Chunk(world.ChunkPos{pos[0] + dx, pos[1] + dz}))
		}
	}
}

// near returns the carts, at any height, whose centres are in the columns from low
// to high. The slice is good until the next search.
func (y *Yard) near(low, high mgl64.Vec3) []*Cart {
	found := y.found[:0]
	x0, x1, z0, z1 := floor(low[0]), floor(high[0]), floor(low[2]), floor(high[2])
	for cx := x0 >> 4; cx <= x1>>4; cx++ {
		for cz := z0 >> 4; cz <= z1>>4; cz++ {
			a := &y.land.At(cx, cz).Data
			if a.carts == 0 {
				continue
			}
			wanted := uint16(0xffff) << (max(z0, cz<<4) & 15) & (uint16(0xffff) >> (15 - min(z1, cz<<4+15)&15))
			for x := max(x0, cx<<4); x <= min(x1, cx<<4+15); x++ {
				for row := a.occupied[x&15] & wanted; row != 0; row &= row - 1 {
					for c := y.slots.At(*a.column(x, int32(bits.TrailingZeros16(row)))); c != nil; c = y.slots.At(c.next) {
						found = append(found, c)
					}
				}
			}
		}
	}
	y.found = found
	return found
}

// Within returns the carts that overlap box. The slice is good until y is next used.
func (y *Yard) Within(box cube.BBox) []*Cart {
	if y.count == 0 {
		return nil
	}
	area := box.Grow(railphysics.HalfWidth)
	found := y.near(area.Min(), area.Max())
	inside := found[:0]
	for _, c := range found {
		if railphysics.Box(c.body.Pos).IntersectsWith(box) {
			inside = append(inside, c)
		}
	}
	return inside
}

// On returns the carts that stand on the rail at pos. The slice is good until y is
// next used.
func (y *Yard) On(pos cube.Pos) []*Cart {
	// A cart at the very end of its piece is filed under the next column.
	const edge = 1e-6
	found := y.near(pos.Vec3().Sub(mgl64.Vec3{edge, 0, edge}), pos.Vec3().Add(mgl64.Vec3{1, 0, 1}))
	on := found[:0]
	for _, c := range found {
		if c.body.OnRails && c.body.Piece.Pos() == pos {
			on = append(on, c)
		}
	}
	return on
}

// Frozen reports whether, as of the last tick or Refresh, c stands where carts do
// not move, such as in a chunk that nobody views.
func (c *Cart) Frozen() bool { return !c.chunk.Running }

// Refresh looks again at where carts can move. No tick comes once none can.
func (y *Yard) Refresh() { y.land.All() }
