package vehicle

import (
	"math"
	"math/bits"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/table"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

type chunk = terrain.Chunk[area]

// columns holds the first cart of each column of a chunk.
type columns [256]table.Index

// area is what a Registry keeps for one chunk. Its carts are filed by the column that
// their centre is in, because the world's own search looks at every entity of a
// chunk, and lags a tick behind those that cross a border.
type area struct {
	// occupied has a bit for each column that holds a cart, and crowded one for each
	// that holds several. They spare most reads of columns, which is rarely in cache.
	occupied, crowded [16]uint16
	// columns is nil while there are no carts.
	columns *columns
	// entities counts those of the carts that have one, and loose those that are in no train.
	carts, entities, loose int32

	surroundings
	marks terrain.Marks
}

func (a *area) column(x, z int32) *table.Index { return &a.columns[x&15<<4|z&15] }

func floor(v float64) int32 { return int32(math.Floor(v)) }

// refile records where the body of c now is.
func (c *Cart) refile() {
	pos := &c.body.Pos
	c.moved = uint32(c.registry.tick)
	if c.data != nil {
		// A part at a time, as they have just been written: see railphysics.Body.slideTo.
		data := &c.data.Pos
		data[0], data[1], data[2] = pos[0], pos[1], pos[2]
	}
	if x, z := floor(pos[0]), floor(pos[2]); x != c.x || z != c.z {
		c.unfile()
		c.file(x, z)
	}
}

func (c *Cart) file(x, z int32) {
	if c.chunk == nil || c.chunk.Pos[0] != x>>4 || c.chunk.Pos[1] != z>>4 {
		c.enterChunk(x>>4, z>>4)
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
	link, carts := head, &c.registry.carts
	for *link != c.slot {
		link = &carts.At(*link).next
	}
	*link, c.next = c.next, 0
	if carts.At(*head).next == 0 {
		a.crowded[c.x&15] &^= bit
	}
}

// enterChunk makes the chunk at x and z that of c, which must not be filed.
func (c *Cart) enterChunk(x, z int32) {
	r, from := c.registry, c.chunk
	if from != nil && from.Data.carts == 0 {
		r.spareColumns, from.Data.columns = append(r.spareColumns, from.Data.columns), nil
	}
	c.chunk = r.land.At(x, z)
	a := &c.chunk.Data
	if spare := len(r.spareColumns) - 1; a.columns == nil && spare >= 0 {
		a.columns, r.spareColumns = r.spareColumns[spare], r.spareColumns[:spare]
	} else if a.columns == nil {
		a.columns = new(columns)
	}
	if from != nil && c.head == nil {
		from.Data.loose--
		a.loose++
	}
	if from != nil && c.Attached() != (c.chunk.Column != nil) {
		c.needSync()
	}
	if c.Attached() {
		from.Data.entities--
		a.entities++
		if a.entities == 1 {
			r.around(c.chunk.Pos, func(*chunk) {})
		}
	}
}

// around calls f for the chunk at pos and its eight neighbours. Asking for a chunk
// is also what gets it surveyed.
func (r *Registry) around(pos world.ChunkPos, f func(*chunk)) {
	for dx := int32(-1); dx <= 1; dx++ {
		for dz := int32(-1); dz <= 1; dz++ {
			f(r.land.At(pos[0]+dx, pos[1]+dz))
		}
	}
}

// near returns the carts, at any height, whose centres are in the columns from low
// to high. The slice is good until the next search.
func (r *Registry) near(low, high mgl64.Vec3) []*Cart {
	found := r.found[:0]
	x0, x1, z0, z1 := floor(low[0]), floor(high[0]), floor(low[2]), floor(high[2])
	for cx := x0 >> 4; cx <= x1>>4; cx++ {
		for cz := z0 >> 4; cz <= z1>>4; cz++ {
			ch := r.land.Held(cx, cz)
			if ch == nil || ch.Data.carts == 0 {
				continue
			}
			a := &ch.Data
			wanted := uint16(0xffff) << (max(z0, cz<<4) & 15) & (uint16(0xffff) >> (15 - min(z1, cz<<4+15)&15))
			for x := max(x0, cx<<4); x <= min(x1, cx<<4+15); x++ {
				for row := a.occupied[x&15] & wanted; row != 0; row &= row - 1 {
					for c := r.carts.At(*a.column(x, int32(bits.TrailingZeros16(row)))); c != nil; c = r.carts.At(c.next) {
						found = append(found, c)
					}
				}
			}
		}
	}
	r.found = found
	return found
}

// Within returns the carts that overlap box. The slice is good until the next search.
func (r *Registry) Within(box cube.BBox) []*Cart {
	area := box.Grow(railphysics.HalfWidth)
	found := r.near(area.Min(), area.Max())
	inside := found[:0]
	for _, c := range found {
		if railphysics.Box(c.body.Pos).IntersectsWith(box) {
			inside = append(inside, c)
		}
	}
	return inside
}

// On returns the carts that stand on the rail at pos. The slice is good until the next search.
func (r *Registry) On(pos cube.Pos) []*Cart {
	// A cart at the very end of its piece is filed under the next column.
	const edge = 1e-6
	found := r.near(pos.Vec3().Sub(mgl64.Vec3{edge, 0, edge}), pos.Vec3().Add(mgl64.Vec3{1, 0, 1}))
	on := found[:0]
	for _, c := range found {
		if c.body.OnRails && c.body.Piece.Pos() == pos {
			on = append(on, c)
		}
	}
	return on
}

// LooseOn returns the first of spans on which a cart stands that is in no train.
func (r *Registry) LooseOn(spans []railphysics.Span) (*railphysics.Span, bool) {
	var ch *chunk
	for i := range spans {
		s := &spans[i]
		if ch == nil || ch.Pos[0] != s.X>>4 || ch.Pos[1] != s.Z>>4 {
			ch = r.land.At(s.X>>4, s.Z>>4)
		}
		if ch.Data.loose > 0 && slices.ContainsFunc(r.On(s.Pos()), func(c *Cart) bool { return c.head == nil }) {
			return s, true
		}
	}
	return nil, false
}

// countLoose adds n to the count of loose carts in the chunk of c, if it is one.
func (c *Cart) countLoose(n int32) {
	if c.head == nil && !c.removed {
		c.chunk.Data.loose += n
	}
}

// InColumn returns the number of carts, at any height, in the column that holds pos.
func (r *Registry) InColumn(pos mgl64.Vec3) int { return len(r.near(pos, pos)) }
