package vehicle

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/google/uuid"
)

// Owners returns the players of the server that r is in.
func (r *Registry) Owners() *owner.Registry { return r.conf.Owners }

// holder returns the cart whose deed and name count for c: its locomotive, or else itself.
func (c *Cart) holder() *Cart {
	if c.head != nil {
		return c.head
	}
	return c
}

// Deed returns that of the train of c. A loose cart belongs to whoever placed it, unless it
// has come off a locked train, whose deed it keeps.
func (c *Cart) Deed() owner.Deed { return c.holder().deed }

// Check returns why who may not do act to c or its train, or nil if they may.
func (c *Cart) Check(who owner.Actor, act owner.Action) error {
	return c.registry.Owners().Check(who, c.Deed(), act)
}

// Permit is Check for a player, who is told of a refusal.
func (c *Cart) Permit(p *player.Player, act owner.Action) bool {
	err := c.Check(c.registry.Owners().Meet(p), act)
	if err != nil {
		p.Message(lang.Refused(lang.Explain(err)).For(p))
	}
	return err == nil
}

// AdmitsHopper reports whether the hopper block at pos may fill or empty c. One that no
// player is known to have placed may.
func (c *Cart) AdmitsHopper(pos cube.Pos) bool {
	if !c.Deed().Locked {
		return true
	}
	placer, known := c.registry.Hoppers.Placer(pos)
	return !known || c.admits(placer, owner.Trade)
}

// admits reports whether something that a player left may do act to c.
func (c *Cart) admits(id uuid.UUID, act owner.Action) bool {
	d, owners := c.Deed(), c.registry.Owners()
	return !d.Locked || owners.Allows(owners.Absent(id), d, act)
}

// SetLocked locks or unlocks the train of c, if who may. One with no owner becomes theirs
// as they lock it.
func (c *Cart) SetLocked(who owner.Actor, locked bool) error {
	if err := c.Check(who, owner.Lock); err != nil {
		return err
	}
	if !locked {
		c.holder().deed.Locked = false
		return nil
	}
	if !c.registry.Owners().Enforced() {
		return lang.LocksOff.Err()
	}
	c.lock(who.ID)
	return nil
}

// TimetableGiven locks the train of c, if who is a player and locks count.
func (c *Cart) TimetableGiven(who owner.Actor) {
	if who.ID != uuid.Nil && c.registry.Owners().Enforced() {
		c.lock(who.ID)
	}
}

func (c *Cart) lock(by uuid.UUID) {
	d := &c.holder().deed
	if d.Owner == uuid.Nil {
		d.Owner = by
	}
	d.Locked = true
}

// TrainName returns the name of the train of c, or "". It is the locomotive's name tag, which an
// anvil or a host may have made anything.
func (c *Cart) TrainName() string { return owner.Shorten(c.holder().name) }

// RenameTrain gives the train of c the name that who typed, if they may. An empty one takes its
// name away.
func (c *Cart) RenameTrain(tx *Tx, who owner.Actor, typed string) error {
	if err := c.Check(who, owner.Rename); err != nil {
		return err
	}
	name, err := owner.ParseName(typed)
	if err == nil {
		c.holder().SetName(tx, name)
	}
	return err
}

// passDeed is called as c goes from its train, if any, to that of head, if any. Without it,
// breaking a rail would lay a locked train's carts open.
func (c *Cart) passDeed(head *Cart) {
	if head != nil {
		c.deed.Locked = false
	} else if d := c.Deed(); d.Locked {
		c.deed = d
	}
}

// claim makes the cart that s describes that of p, unless they may not place it there.
func (tx *Tx) claim(s *State, p *player.Player) error {
	who, railway := tx.Carts.Owners().Meet(p), &tx.Rules.Railway
	s.Deed = owner.Deed{Owner: who.ID, Locked: s.Kind == Furnace && railway.Locks && railway.LockNewTrains}
	if loco := tx.Approaching(who, s.Body.Piece.Pos()); loco != nil {
		return loco.Check(who, owner.Block)
	}
	return nil
}
