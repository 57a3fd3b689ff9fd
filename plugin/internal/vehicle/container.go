package vehicle

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// container is the behaviour of a chest cart, on which hopper and dispenser carts build.
type container struct {
	inert
	inv     *inventory.Inventory
	windows []*wire.Window
	sealed  []map[string]any
	// copied is the slots as the last State has them, until one changes.
	copied []item.Stack
	// fullness is the sum over the slots of how full each is, from 0 to 1.
	fullness              float64
	filled, size, changes int
	role                  Role
}

// newContainer returns a container with the cargo of s. changed, if not nil, is told of
// each stack that is put in a slot.
func newContainer(s *State, changed func(slot int, now item.Stack)) *container {
	b := &container{size: s.Kind.Slots(), sealed: s.Sealed}
	b.inv = inventory.New(b.size, func(slot int, before, after item.Stack) {
		b.copied = nil
		b.weigh(before, -1)
		b.weigh(after, 1)
		if changed != nil {
			changed(slot, after)
		}
		for _, w := range b.windows {
			w.ShowSlot(slot, after)
		}
	})
	for slot, stack := range s.Cargo {
		if !stack.Empty() {
			_ = b.inv.SetItem(slot, stack)
		}
	}
	return b
}

// Inventory returns the inventory of c, or nil if it has none.
func (c *Cart) Inventory() *inventory.Inventory {
	if b := c.behaviour.cargo(); b != nil {
		return b.inv
	}
	return nil
}

// CargoChanges returns a count that goes up whenever the inventory of the container cart c changes.
func (c *Cart) CargoChanges() int { return c.behaviour.cargo().changes }

func (b *container) cargo() *container { return b }

// weigh adds s to the load, or with a sign of -1 takes it off.
func (b *container) weigh(s item.Stack, sign int) {
	if !s.Empty() {
		b.filled += sign
		b.fullness += float64(sign*s.Count()) / float64(s.MaxCount())
		b.changes++
	}
}

// level returns what a comparator would read: 0 when empty, up to 15 when full.
func (b *container) level() int {
	if b.filled == 0 {
		return 0
	}
	const rounding = 1e-9
	return 1 + int(14*b.fullness/float64(b.size)+rounding)
}

func (b *container) drive(d *railphysics.Drive) { d.Drag = railphysics.CargoDrag(b.level()) }

func (b *container) cross(tx *Tx, x *crossing) {
	if x.rail.Kind == railphysics.None {
		b.meetHoppers(tx, x)
	}
}

func (b *container) save(s *State) {
	if b.copied == nil && b.filled > 0 {
		b.copied = b.inv.Slots()
	}
	s.Cargo, s.Sealed = b.copied, b.sealed
}

func (*container) prompt(*Tx, *Cart, *player.Player) wire.Prompt { return wire.Open }

// click shows p the inventory.
func (b *container) click(tx *Tx, c *Cart, p *player.Player) {
	client := tx.Carts.conf.Hub.Bind(p)
	if !c.Permit(p, owner.Open) || client == nil {
		return
	}
	if w := client.Open(tx.Tx, &c.entity.actor, b.inv, cube.PosFromVec3(p.Position())); w != nil {
		b.windows = append(b.windows, w)
		c.needUpkeep()
	}
}

// upkeep shuts the windows of players who can no longer reach the cart, or have been locked out.
func (b *container) upkeep(tx *Tx, c *Cart) bool {
	if len(b.windows) > 0 {
		// A player may drop something out of the window.
		c.saveWithChunks(tx)
		b.windows = slices.DeleteFunc(b.windows, func(w *wire.Window) bool {
			if !c.admits(w.Player(), owner.Open) {
				w.Close()
			}
			return !w.Check(tx.Tx)
		})
	}
	return len(b.windows) > 0
}

func (b *container) dismiss(*Tx, *Cart) {
	for _, w := range b.windows {
		w.Close()
	}
	b.windows = nil
}
