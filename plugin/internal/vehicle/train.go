package vehicle

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
)

// Train is what a cart needs of the train that it is in.
type Train interface {
	// Carts returns the locomotive and then its trailers.
	Carts() []*Cart
	// Click handles a player's click on the locomotive.
	Click(tx *Tx, p *player.Player)
	// Part separates c from the other carts. A locomotive's are left standing.
	Part(tx *Tx, c *Cart)
	// Lose is called when c has left the registry.
	Lose(tx *Tx, c *Cart)
	// Wake is called when the train has been lit or moved outside the tick, or given entities.
	Wake(tx *Tx)
	// Straddles reports whether the locomotive has entered the cell at pos, and the last
	// cart has not.
	Straddles(pos cube.Pos) bool
	// TradesAtStops reports whether the train's timetable does its trading, so that hoppers may not.
	TradesAtStops() bool
}

// Locomotive returns the furnace cart at the head of the train that c is in, or nil if c
// is loose. A furnace cart is its own locomotive.
func (c *Cart) Locomotive() *Cart { return c.head }

// Train returns the train that c is in, or nil.
func (c *Cart) Train() Train {
	if c.head == nil {
		return nil
	}
	return c.head.behaviour.(*furnace).train
}

// SetLocomotive makes c a trailer of the furnace cart given, or loose again if that is nil.
func (c *Cart) SetLocomotive(head *Cart) {
	c.passDeed(head)
	c.countLoose(-1)
	c.head, c.registry.listsStale = head, true
	c.countLoose(1)
	if head == nil {
		c.SetRole(Freight)
	}
	c.needSync()
}

// withTrain returns the carts of the train of c, or c alone.
func (c *Cart) withTrain() []*Cart {
	if t := c.Train(); t != nil {
		return t.Carts()
	}
	return []*Cart{c}
}

func (c *Cart) leaveTrain(tx *Tx) {
	if t := c.Train(); t != nil {
		t.Part(tx, c)
	}
}

func (c *Cart) inTrain() bool { return c.head == c || c.tags&trainBit != 0 }

// Leash is the leash that a cart is on.
type Leash struct {
	// Holder is the cart at its other end, or nil if there is no leash.
	Holder *Cart
	// Knot is set if it ends in a knot that rides Holder.
	Knot bool
	// Shown is the tick in which it was last set.
	Shown int64
}

// Leash returns the leash that c is on.
func (c *Cart) Leash() Leash { return c.leash }

// SetLeash puts c on a leash, or has viewers sent it again if it is on that one already.
func (c *Cart) SetLeash(l Leash) {
	same := l.Holder == c.leash.Holder && l.Knot == c.leash.Knot
	c.leash = l
	if !same {
		c.redraw()
	} else if l.Holder != nil && c.Attached() && c.chunk.Data.watched {
		c.registry.broadcaster.ResendLeash(&c.entity.actor)
	}
}
