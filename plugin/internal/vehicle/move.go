package vehicle

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// This file is the move phase. It calls no handler and changes no block: it only notes, for
// Apply, what carts have met.

// crossing is a cell that a cart has been in, and that may act on it.
type crossing struct {
	cart *Cart
	cell cube.Pos
	rail railphysics.Rail
	// body is the cart at that moment. A trailer is already at the end of its move.
	body railphysics.Body
}

// outcome is how a cart's step ended, if that was eventful.
type outcome struct {
	cart *Cart
	// crashed is set if it ran into a wall or a cart at speed. fell is the height of a drop.
	crashed, pricked bool
	speed, fell      float64
	// hit is the cart that it ran into, if any.
	hit *Cart
}

// Drive returns what acts on c by its kind, tags and load. The caller may add to
// it before passing it to Step; the next call reuses it.
func (c *Cart) Drive() *railphysics.Drive {
	d := &c.registry.drive
	*d = railphysics.Drive{Drag: railphysics.EmptyDrag, Trailer: c.tags&trainBit != 0}
	c.behaviour.drive(d)
	return d
}

// Step moves c through one tick by its own physics.
func (c *Cart) Step(tx *Tx, land Land, d *railphysics.Drive) railphysics.Result {
	r, before := tx.Carts, c.body.Pos
	r.mover.World = land
	r.traffic = traffic{tx: tx, cart: c, walkers: c.chunk.Data.walkers}
	res := r.mover.Step(&c.body, d)
	if c.body.Pos != before {
		c.refile()
	}
	o := outcome{cart: c, crashed: res.Crashed || res.Bumped && r.traffic.hit != nil, pricked: res.Pricked}
	if !c.body.OnRails {
		o.fell = res.Fell
		if c.inTrain() && tx.Rules.Physics.NoTrainFallDamage {
			c.body.Fall, o.fell = 0, 0
		}
	}
	if o.crashed || o.pricked || o.fell >= safeFall || !c.body.OnRails && c.inVoid(tx) {
		o.speed, o.hit = c.Speed(), r.traffic.hit
		r.outcomes = append(r.outcomes, o)
	}
	if res.Bumped {
		r.traffic.bump()
	}
	return res
}

// Place puts c on the track at the speed given. It does not visit the cell.
func (c *Cart) Place(p railphysics.Piece, along, speed float64) {
	b := &c.body
	b.Speed = speed
	if b.Along != along || b.Piece != p || b.Reversed || !b.OnRails {
		b.Place(p, along)
		c.refile()
	}
}

// Visit notes that c is passing the cell at pos, whose rail is r, and reports whether it
// may go on.
func (c *Cart) Visit(pos cube.Pos, r railphysics.Rail) bool {
	// Kept this short, it is inlined for every plain rail under every trailer.
	return r.Kind == railphysics.Plain && c.kind != Hopper || c.visit(pos, r)
}

func (c *Cart) visit(pos cube.Pos, r railphysics.Rail) bool {
	acts := c.kind == Hopper
	switch r.Kind {
	case railphysics.None:
		feature := c.registry.land.Feature(pos)
		switch feature {
		case terrain.Water:
			c.body.Fall = 0
		case terrain.NetherPortal:
			c.enterPortal(world.Nether)
		case terrain.EndPortal:
			c.enterPortal(world.End)
		}
		acts = feature == terrain.Lava || feature == terrain.Fire || c.behaviour.cargo() != nil
	case railphysics.Detector:
		acts = acts || !r.On
	case railphysics.Activator:
		acts = true
	}
	if acts {
		c.registry.crossings = append(c.registry.crossings, crossing{c, pos, r, c.body})
	}
	return !c.inPortal
}

// Movable reports whether c may move in this tick in LandInView.
func (c *Cart) Movable() bool { return c.InView() && !c.inPortal && !c.Dead() }

// NeedsLand reports whether c has dealings with the world wherever it is, and so cannot run
// on remembered track.
func (c *Cart) NeedsLand() bool {
	return !c.body.OnRails || c.inPortal || c.holdsLand
}
