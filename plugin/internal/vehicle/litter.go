package vehicle

import (
	"iter"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl64"
)

// litterBox is the box of a dropped stack, about its position.
var litterBox = entity.ItemType.BBox(nil)

// droppedStack is an item entity. Its stack never changes: Dragonfly replaces the
// entity instead.
type droppedStack struct {
	// since is the tick from which it has lain at pos.
	since int64
	// next is the place, from 1, of the next stack of its column, or 0.
	next   int32
	pos    mgl64.Vec3
	name   string
	handle *world.EntityHandle
	stack  item.Stack
}

// litter is the dropped stacks of one chunk, filed by column. It is listed anew each
// tick, over the list of the tick before, which tells it which stacks lie still.
type litter struct {
	stacks []droppedStack
	// listed counts the stacks of this tick, and newest is the latest since of any.
	listed int
	newest int64
	// columns holds the place, from 1, of the first stack of each column, or 0.
	columns *[16][16]int32
}

// restart begins the list of a new tick.
func (l *litter) restart() {
	if len(l.stacks) == 0 {
		return
	}
	clear(l.stacks[l.listed:])
	*l.columns = [16][16]int32{}
	l.stacks, l.listed, l.newest = l.stacks[:l.listed], 0, 0
}

// add lists the item entity e.
func (l *litter) add(e *entity.Ent, tick int64) {
	if l.columns == nil {
		l.columns = new([16][16]int32)
	}
	if l.listed == len(l.stacks) {
		l.stacks = append(l.stacks, droppedStack{})
	}
	d, pos := &l.stacks[l.listed], e.Position()
	if d.handle != e.H() || d.pos != pos {
		stack := e.Behaviour().(*entity.ItemBehaviour).Item()
		*d = droppedStack{since: tick, pos: pos, name: itemName(stack), handle: e.H(), stack: stack}
	}
	l.listed++
	l.newest = max(l.newest, d.since)
	first := &l.columns[floor(pos[0])&15][floor(pos[2])&15]
	d.next, *first = *first, int32(l.listed)
}

// litterNear yields the stacks, at any height, that may overlap box and that have
// appeared or moved after the tick given.
func (r *Registry) litterNear(box cube.BBox, after int64) iter.Seq[*droppedStack] {
	return func(yield func(*droppedStack) bool) {
		low, high := box.Min().Sub(litterBox.Max()), box.Max().Sub(litterBox.Min())
		x0, x1, z0, z1 := floor(low[0]), floor(high[0]), floor(low[2]), floor(high[2])
		for cx := x0 >> 4; cx <= x1>>4; cx++ {
			for cz := z0 >> 4; cz <= z1>>4; cz++ {
				l := &r.land.At(cx, cz).Data.litter
				if l.newest <= after {
					continue
				}
				for x := max(x0, cx<<4); x <= min(x1, cx<<4+15); x++ {
					for z := max(z0, cz<<4); z <= min(z1, cz<<4+15); z++ {
						for i := l.columns[x&15][z&15]; i != 0; i = l.stacks[i-1].next {
							if d := &l.stacks[i-1]; d.since > after && !yield(d) {
								return
							}
						}
					}
				}
			}
		}
	}
}

// itemName returns the name of the item in s, or "" if s is empty.
func itemName(s item.Stack) string {
	if s.Empty() {
		return ""
	}
	name, _ := s.Item().EncodeItem()
	return name
}
