package sim_test

import (
	"fmt"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
)

// valuables is a number of diamonds and of carts.
type valuables struct{ diamonds, carts int }

func valuablesIn(stacks ...item.Stack) valuables {
	v := valuables{diamonds: diamondsIn(stacks)}
	for _, s := range stacks {
		for _, kind := range cart.Kinds() {
			if s.Item() == kind.Item() {
				v.carts += s.Count()
			}
		}
	}
	return v
}

func (v *valuables) add(more valuables) {
	v.diamonds += more.diamonds
	v.carts += more.carts
}

// lastSeen is where a cart was when it was last in the world, and what it held.
type lastSeen struct {
	pos   cube.Pos
	cargo valuables
}

// books follow the valuables of a world through its handler and the plugin's.
type books struct {
	world.NopHandler
	// made have been put in, taken have been swept up or carried off, and blasted have
	// been destroyed.
	made, taken, blasted valuables
	// carts holds every cart that there has been, by ID. A broken one holds nothing.
	carts map[int64]lastSeen
	// events counts what has happened, by name.
	events map[string]int
}

func (b *books) see(c *cart.Cart) {
	seen := lastSeen{pos: cube.PosFromVec3(c.Position())}
	if c.Inventory() != nil {
		seen.cargo = valuablesIn(c.Inventory().Items()...)
	}
	b.carts[c.ID()] = seen
}

func (b *books) HandleEntityDespawn(_ *world.Tx, e world.Entity) {
	if c, ok := e.(*cart.Cart); ok {
		b.see(c)
	}
}

func (b *books) HandleExplosion(_ *world.Context, src world.ExplosionSource, entities *[]world.Entity, _ *[]cube.Pos, _ *float64, _ *bool) {
	blast, _ := src.(world.EntityExplosionSource)
	if _, ok := blast.Entity.(*cart.Cart); ok {
		b.blasted.carts++
		b.events["a TNT cart's blast"]++
	}
	for i, e := range *entities {
		if e.H().Type() == entity.ItemType {
			(*entities)[i] = dropInBlast{e.(*entity.Ent), b}
		}
	}
}

// dropInBlast is a dropped stack that is written off if a blast destroys it.
type dropInBlast struct {
	*entity.Ent
	books *books
}

func (d dropInBlast) Explode(src world.ExplosionSource, impact float64) {
	if d.H().Closed() {
		return
	}
	d.Ent.Explode(src, impact)
	if d.H().Closed() {
		d.books.blasted.add(valuablesOf(d.Ent))
	}
}

func valuablesOf(drop *entity.Ent) valuables {
	return valuablesIn(drop.Behaviour().(*entity.ItemBehaviour).Item())
}

// casualties counts what hurts carts.
type casualties struct {
	plugin.NopHandler
	events map[string]int
}

func (h casualties) HandleHurt(_ *world.Context, _ *cart.Cart, src world.DamageSource) {
	switch src := src.(type) {
	case entity.ProjectileDamageSource:
		h.events[src.Projectile.H().Type().EncodeEntity()]++
		if _, ok := src.Owner.(*cart.Cart); ok {
			h.events["a dispenser cart's shot"]++
		}
	case entity.ExplosionDamageSource:
		h.events["a blast"]++
	case block.LavaDamageSource:
		h.events["lava"]++
	case block.FireDamageSource:
		h.events["fire"]++
	case block.DamageSource:
		h.events["a falling block"]++
	default:
		h.events[fmt.Sprintf("%T", src)]++
	}
}
