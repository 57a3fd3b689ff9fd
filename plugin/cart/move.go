package cart

import (
	"math"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// safeFall is the height that a cart can drop without harm to what it carries.
	safeFall = 3
	// voidDepth is how far below the world a cart is gone for good.
	voidDepth = 64

	lavaDamage, fireDamage = 4, 1
	// cactusDamage breaks a cart at one touch, so that its speed does not matter.
	cactusDamage = breakAbove/damageScale + 1
)

// Body returns the place and motion of c, for the packages that run trains. Its
// position must be changed through Step and Place only.
func (c *Cart) Body() *railphysics.Body { return &c.body }

// Join makes c a trailer of the furnace cart head, or loose again if head is nil.
func (c *Cart) Join(head *Cart) { c.head, c.yard.shuffled = head, true }

// Drive returns what acts on c by its kind, tags and load. The caller may add to
// it before passing it to Step; the next call reuses it.
func (c *Cart) Drive() *railphysics.Drive {
	d := &c.yard.drive
	*d = railphysics.Drive{Drag: railphysics.EmptyDrag, Furnace: c.kind == Furnace, Trailer: c.tags&trainBit != 0}
	switch {
	case d.Furnace:
		d.Drag = railphysics.FurnaceDrag
	case c.seat != nil:
		d.Drag, d.Input = railphysics.RiddenDrag, c.seat.Push()
	case c.cargo != nil:
		d.Drag = railphysics.CargoDrag(c.cargo.level())
	}
	return d
}

// Step moves c through one tick by its own physics.
func (c *Cart) Step(d *railphysics.Drive) railphysics.Result {
	y := c.yard
	before := c.body.Pos
	y.traffic = traffic{cart: c, walkers: c.chunk.Data.walkers}
	res := y.mover.Step(&c.body, d)
	if c.removed {
		return res
	}
	if c.body.Pos != before {
		c.settle()
	}
	if !c.body.OnRails {
		c.fall(res.Fell)
	}
	if res.Crashed || res.Bumped && y.traffic.hit != nil {
		c.crash()
	}
	if res.Pricked {
		c.Hurt(cactusDamage, block.DamageSource{Block: block.Cactus{}})
	}
	if res.Bumped && !c.removed {
		y.traffic.bump()
	}
	return res
}

// fall applies what comes of being off the rails, and of a drop that has just ended.
func (c *Cart) fall(height float64) {
	y := c.yard
	if c.inTrain() && y.rules.NoTrainFallDamage {
		c.body.Fall, height = 0, 0
	}
	switch {
	case c.body.Pos[1] < float64(y.tx.Range()[0]-voidDepth):
		y.discard(c)
	case height < safeFall:
	case c.kind == TNT:
		c.explode(height / 10)
	default:
		if p, ok := c.FindRider(); ok && height > safeFall {
			p.Hurt(math.Ceil(height-safeFall), entity.FallDamageSource{})
		}
	}
}

// Place puts c on the track at the speed given. It does not visit the cell.
func (c *Cart) Place(p railphysics.Piece, along, speed float64) {
	b := &c.body
	if b.Speed = speed; b.Along != along || b.Piece != p || b.Reversed || !b.OnRails {
		b.Place(p, along)
		c.settle()
	}
}

// Jump has viewers put the train that c leads in its next place at once.
func (c *Cart) Jump() { c.jumped, c.moved = true, true }

// Minds reports whether a cell whose rail is r can act on c, and so needs a Visit.
func (c *Cart) Minds(r railphysics.Rail) bool { return r.Kind != railphysics.Plain || c.kind == Hopper }

// Visit lets the cell at pos, whose rail is r, act on c as it passes. It reports
// whether c may go on.
func (c *Cart) Visit(pos cube.Pos, r railphysics.Rail) bool {
	at := c.body.Pos
	switch r.Kind {
	case railphysics.None:
		c.stray(pos)
	case railphysics.Powered:
		c.boosted = c.boosted || r.On
	case railphysics.Detector:
		if !r.On {
			rail.Press(c.yard.tx, pos)
		}
	case railphysics.Activator:
		c.activate(pos, r)
	}
	if c.kind == Hopper && !c.removed {
		c.intake(pos)
	}
	// A handler may have teleported it.
	return !c.removed && !c.waiting && c.body.Pos == at
}

// stray lets a cell with no rail act on c.
func (c *Cart) stray(pos cube.Pos) {
	switch c.yard.land.Feature(pos) {
	case terrain.Lava:
		c.Hurt(lavaDamage, block.LavaDamageSource{})
	case terrain.Fire:
		c.Hurt(fireDamage, block.FireDamageSource{})
	case terrain.NetherPortal:
		c.enterPortal(world.Nether)
	case terrain.EndPortal:
		c.enterPortal(world.End)
	case terrain.Water:
		c.body.Fall = 0
		fallthrough
	default:
		c.meetHoppers(pos)
	}
}

// activate applies the activator rail at pos to c.
func (c *Cart) activate(pos cube.Pos, r railphysics.Rail) {
	switch {
	case c.kind == Hopper:
		c.cargo.locked = r.On
	case !r.On:
	case c.kind == Minecart:
		c.Eject(c.yard.tx)
		if c.shake == 0 {
			c.wobble()
		}
	case c.kind == TNT:
		c.light(fullFuse)
	case c.kind == Dispenser:
		c.dispense(pos, r.Shape)
	}
}

func (c *Cart) inTrain() bool { return c.kind == Furnace || c.tags&trainBit != 0 }
