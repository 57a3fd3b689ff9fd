package vehicle

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

// This file is what a lock keeps off besides clicks: blows, hoppers and other carts.

// clearAhead is the rails before a locked train on which strangers may place no cart.
const clearAhead = 16

func (c *Cart) locked() bool { return c.Deed().Locked && c.registry.Owners().Enforced() }

// shielded reports whether a lock spares c the damage of src. Nobody knows who lit a blast or a
// fire, so those never hurt. A kind of damage that the host has made up always does.
func (c *Cart) shielded(src world.DamageSource) bool {
	if !c.locked() {
		return false
	}
	var culprit world.Entity
	switch src := src.(type) {
	case entity.AttackDamageSource:
		culprit = src.Attacker
	case entity.ProjectileDamageSource:
		culprit = src.Owner
	case entity.ExplosionDamageSource, block.DamageSource, block.LavaDamageSource, block.FireDamageSource:
	default:
		return false
	}
	p, ok := culprit.(*player.Player)
	return !ok || !c.Permit(p, owner.Hurt)
}

// admitsFeeder is AdmitsHopper for the hopper that points into the cell at pos and has the
// inventory given. Dragonfly does not say where that is.
func (c *Cart) admitsFeeder(tx *Tx, pos cube.Pos, inv *inventory.Inventory) bool {
	return !c.locked() || !slices.ContainsFunc(cube.Faces(), func(face cube.Face) bool {
		at := pos.Side(face)
		b, _ := tx.BlockLoaded(at)
		hopper, ok := b.(block.Hopper)
		return ok && hopper.Inventory(tx.Tx, at) == inv && !c.AdmitsHopper(at)
	})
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

// Tell shows a player a message soon, if they are online in any world.
func (r *Registry) Tell(id uuid.UUID, text lang.Text) {
	find := r.conf.Hub.Player
	if find == nil {
		return
	}
	if h, online := find(id); online {
		player.Do(h, func(_ *world.Tx, p *player.Player) { p.Message(text.For(p)) })
	}
}

// checkWay returns why who may not place a cart on piece, if a locked train is heading for it.
func (tx *Tx) checkWay(who owner.Actor, piece railphysics.Piece) error {
	for _, p := range [...]railphysics.Piece{piece, railphysics.NewPiece(piece.Pos(), piece.Shape, piece.Out(), piece.In())} {
		for range clearAhead {
			next, _, stop := railphysics.Follow(tx.KnownLand(), p)
			if stop != railphysics.Clear {
				break
			}
			p = next
			for _, c := range tx.Carts.On(p.Pos()) {
				if c.head != c || c.body.Piece.Out() != p.In() {
					continue
				}
				if err := c.Check(who, owner.Block); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
