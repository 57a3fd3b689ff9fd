package freight

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/transfer"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// turn is one round of the hoppers along a train, in which each moves a stack at most.
type turn struct {
	task
	tx   *vehicle.Tx
	stop Stop
	// revision is the train's when the turn began. upset is set once a handler has changed the
	// train, its timetable or a hopper, after which nothing more moves.
	revision int
	upset    bool

	// hoppers counts those that are built for the point of the task, and locked those of them that are.
	hoppers, locked int
	// surplus is set if there were items to load that did not fit, and foreign if the train's
	// lock kept a hopper out.
	moved, surplus, foreign, untrusted, vetoed bool
}

// serve gives d its turn.
func (t *turn) serve(d dock) {
	if t.upset {
		return
	}
	if !t.stop.Admits(t.tx, d.pos) {
		t.foreign = t.foreign || d.loads == t.loads()
		return
	}
	if d.loads == t.loads() {
		t.hoppers++
		if d.locked {
			t.locked++
		}
	}
	moved := false
	switch {
	case !d.loads:
		moved = t.unload(d)
	case !t.loads():
	case t.stop.MayLoad(t.tx) && t.stop.Offers(t.tx, d.pos):
		moved = t.load(d)
	default:
		t.untrusted = true
	}
	if moved {
		// Dragonfly would not store the chunks, and the carts would be saved without them.
		terrain.MarkAround(t.tx.Tx, d.pos)
		t.moved = true
	}
}

// load moves the first stack that it can from d to the train, and reports whether there was one.
func (t *turn) load(d dock) bool {
	for _, from := range d.stores(t.tx) {
		for slot := 0; from != nil && slot < from.Size(); slot++ {
			s, _ := from.Item(slot)
			if !t.covers(s) {
				continue
			}
			room := 0
			for _, c := range t.train.Carts() {
				room += t.room(c, s)
			}
			t.surplus = t.surplus || room == 0
			agreed := t.agree(d, from, slot, room)
			left := agreed
			for _, c := range t.train.Carts() {
				if left > 0 && t.fills(c) {
					left -= transfer.Stack(from, slot, c.Inventory(), min(left, t.room(c, s)))
				}
			}
			if left < agreed {
				return true
			}
		}
	}
	return false
}

// unload is load the other way.
func (t *turn) unload(d dock) bool {
	stores := d.stores(t.tx)
	for _, c := range t.train.Carts() {
		for slot := range c.Kind().Slots() {
			s, _ := c.Inventory().Item(slot)
			if !t.gives(c, s) {
				continue
			}
			agreed := t.agree(d, c.Inventory(), slot, roomIn(stores[0], s)+roomIn(stores[1], s))
			left := agreed
			for _, to := range stores {
				if to != nil {
					left -= transfer.Stack(c.Inventory(), slot, to, left)
				}
			}
			if left < agreed {
				return true
			}
		}
	}
	return false
}

func roomIn(inv *inventory.Inventory, s item.Stack) int {
	if inv == nil {
		return 0
	}
	return transfer.Room(inv, s, inv.Size())
}

// agree offers the host as much of the stack in a slot as there is room for, and returns how
// many items may move.
func (t *turn) agree(d dock, from *inventory.Inventory, slot, room int) int {
	if room == 0 || t.upset {
		return 0
	}
	s, _ := from.Item(slot)
	n, stores := min(s.Count(), s.MaxCount(), room), d.stores(t.tx)
	allowed := t.stop.Allow(t.tx, locomotive.Transfer{Hopper: d.pos, Stack: s.Grow(n - s.Count()), Loading: d.loads})
	t.upset = !t.stop.Calling() || t.train.Revision() != t.revision || d.stores(t.tx) != stores
	t.vetoed = t.vetoed || !allowed
	if now, _ := from.Item(slot); !allowed || t.upset || !now.Comparable(s) {
		return 0
	}
	return n
}
