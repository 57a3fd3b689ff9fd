package vehicle

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/google/uuid"
)

// This file is what a lock keeps off besides clicks: blows, pushes, hoppers and other carts.

func (c *Cart) locked() bool { return c.Deed().Locked && c.registry.Owners().Enforced() }

// shielded reports whether a lock spares c the damage of src. Nobody knows who lit a blast or a
// fire, so those never hurt. A kind of damage that the host has made up always does.
func (c *Cart) shielded(tx *Tx, src world.DamageSource) bool {
	if !c.locked() {
		return false
	}
	var culprit world.Entity
	switch src := src.(type) {
	case entity.AttackDamageSource:
		culprit = src.Attacker
	case entity.ProjectileDamageSource:
		culprit = src.Owner
	case entity.ExplosionDamageSource:
		c.remindAll(tx, owner.Hurt)
	case block.DamageSource, block.LavaDamageSource, block.FireDamageSource:
	default:
		return false
	}
	p, ok := culprit.(*player.Player)
	return !ok || !c.Permit(p, owner.Hurt)
}

// refusePush tells a stranger who walks into c why it does not give way.
func (c *Cart) refusePush(tx *Tx, w walker) {
	if p, ok := w.Living.(*player.Player); ok && c.inTrain() && c.locked() {
		c.Remind(tx, p.UUID(), owner.Push)
	}
}

// tradesWith is AdmitsHopper, and reminds the placer of one that is refused.
func (c *Cart) tradesWith(tx *Tx, hopper cube.Pos) bool {
	if c.AdmitsHopper(hopper) {
		return true
	}
	if c.tradesAtStops() {
		// A station's own hoppers serve it all the same, as its timetable says.
		if s, ok := tx.stationOf(hopper); ok && s.Writer != uuid.Nil {
			return false
		}
	}
	placer, _ := tx.Carts.Hoppers.Placer(hopper)
	c.Remind(tx, placer, owner.Trade)
	return false
}

// feederOf returns where the hopper is that points into the cell at pos and has the inventory
// given. Dragonfly does not say.
func (tx *Tx) feederOf(pos cube.Pos, inv *inventory.Inventory) cube.Pos {
	for face := cube.FaceUp; face <= cube.FaceEast; face++ {
		at := pos.Side(face)
		b, _ := tx.BlockLoaded(at)
		if hopper, ok := b.(block.Hopper); ok && hopper.Inventory(tx.Tx, at) == inv {
			return at
		}
	}
	return pos
}

// MayPull reports whether no lock keeps the train of c from coupling the loose cart given.
func (c *Cart) MayPull(loose *Cart) bool {
	// A train that the server has locked has no owner to admit its own carts by.
	return c.Deed() == loose.deed || c.admits(loose.deed.Owner, owner.Couple) && loose.admits(c.Deed().Owner, owner.Couple)
}

// RefuseToPull tells whoever is the stranger why MayPull is false.
func (c *Cart) RefuseToPull(loose *Cart) {
	locked, stranger := c, loose.deed.Owner
	if c.admits(stranger, owner.Couple) {
		locked, stranger = loose, c.Deed().Owner
	}
	if err := locked.Check(c.registry.Owners().Absent(stranger), owner.Couple); err != nil {
		c.registry.Tell(stranger, lang.Refused(lang.Explain(err)))
	}
}
