package vehicle

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// shove is the speed, in blocks a tick, at which touching bodies part.
	shove = 0.05
	// sidestep is the speed at which a train puts a walker out of its way.
	sidestep = 0.3
	// bumpKeep is the share of its own velocity that a cart keeps in a bump.
	bumpKeep = 0.2
)

// traffic is what one cart meets during its Step.
type traffic struct {
	tx      *Tx
	cart    *Cart
	walkers []walker
	// hit or hitWalker is the body that blocked it last.
	hit       *Cart
	hitWalker *walker
}

func (t *traffic) Visit(pos cube.Pos, r railphysics.Rail) bool { return t.cart.Visit(pos, r) }

func (t *traffic) Press(pos cube.Pos) { t.tx.Carts.pressed = append(t.tx.Carts.pressed, pos) }

func (t *traffic) Busy(pos cube.Pos) bool {
	cell := cube.Box(0, 0, 0, 1, 1, 1).Translate(pos.Vec3()).Grow(railphysics.Spacing)
	return slices.ContainsFunc(t.tx.Carts.near(cell.Min(), cell.Max()), func(c *Cart) bool {
		return c.head != nil && c.head != t.cart.head && c.Train().Straddles(pos)
	})
}

func (t *traffic) Sweep(from, delta mgl64.Vec3) float64 {
	free, hit := t.cart.Sweep(from, delta)
	if hit != nil {
		t.hit, t.hitWalker = hit, nil
	}
	if len(t.walkers) == 0 || t.cart.inTrain() {
		return free
	}
	for i := range t.walkers {
		if f := railphysics.Sweep(from, delta, t.walkers[i].box); f < free {
			free, t.hit, t.hitWalker = f, nil, &t.walkers[i]
		}
	}
	return free
}

// Sweep returns the share of delta that c could move from the position given
// before touching a cart of another train or of none, and that cart.
func (c *Cart) Sweep(from, delta mgl64.Vec3) (free float64, hit *Cart) {
	low, high := from, from
	for _, axis := range [...]int{0, 2} {
		if d := delta[axis]; d < 0 {
			low[axis] += d
		} else {
			high[axis] += d
		}
		low[axis] -= railphysics.Width
		high[axis] += railphysics.Width
	}
	free = 1
	for _, other := range c.registry.near(low, high) {
		if other == c || c.head != nil && other.head == c.head {
			continue
		}
		at := &other.body.Pos
		if at[0] < low[0] || at[0] > high[0] || at[2] < low[2] || at[2] > high[2] {
			continue
		}
		if f := railphysics.Sweep(from, delta, railphysics.Box(*at)); f < free && (from != c.body.Pos || !c.leaves(other, delta)) {
			free, hit = f, other
		}
	}
	return free, hit
}

// leaves reports whether delta takes c along the track away from other. Round a
// hairpin that can bring their boxes closer, and each would block the other for good.
func (c *Cart) leaves(other *Cart, delta mgl64.Vec3) bool {
	towards, _, ok := railphysics.Bearing(&c.registry.land.Map, &c.body, &other.body)
	return ok && towards.Dot(delta) < 0
}

// bump shares out the push of a blocked move.
func (t *traffic) bump() {
	c, other := t.cart, t.hit
	if w := t.hitWalker; w != nil && c.kind == Minecart {
		w.SetVelocity(w.Velocity().Add(apart(c.body.Pos, w.Position()).Mul(0.25)))
	}
	if other == nil {
		return
	}
	u, theirs := apart(c.body.Pos, other.body.Pos), level(other.body.Velocity())
	pushOther := other.push
	if towards, away, ok := railphysics.Bearing(&c.registry.land.Map, &c.body, &other.body); ok {
		// On one line, the push goes round the bend with the track.
		u, theirs = towards.Mul(u.Len()), towards.Mul(theirs.Dot(away))
		pushOther = func(v mgl64.Vec3) { other.push(away.Mul(v.Dot(towards))) }
	}
	switch {
	case c.kind == Furnace && other.kind != Furnace:
		pushOther(theirs.Mul(bumpKeep).Add(level(c.body.Velocity())).Add(u))
	case other.kind == Furnace && c.kind != Furnace:
		c.push(theirs.Sub(u))
	default:
		// The collision has taken the mover's own speed, so the mean is half theirs.
		mean := theirs.Mul(0.5)
		c.push(mean.Sub(u))
		pushOther(theirs.Mul(bumpKeep).Add(mean).Add(u))
	}
}

// push sets the level velocity of c, unless nothing may push it.
func (c *Cart) push(v mgl64.Vec3) {
	if !c.immune() {
		v[1] = c.body.Vel[1]
		c.body.SetVelocity(v)
	}
}

func (c *Cart) immune() bool {
	return c.inTrain() && (c.registry.tx.Rules.Physics.PushImmunity || c.locked())
}

// meet lets a walker push the carts that it overlaps, and has trains put it aside.
func (tx *Tx) meet(w walker) {
	own := w.Velocity()
	vel := own
	for _, c := range tx.Carts.Within(w.box) {
		u := apart(w.Position(), c.body.Pos)
		if c.inTrain() && c.Speed() >= shove {
			ahead := c.body.Facing()
			side := mgl64.Vec3{ahead[2], 0, -ahead[0]}
			vel = side.Mul(math.Copysign(sidestep, -side.Dot(u)))
			break
		}
		c.push(level(c.body.Velocity()).Add(u))
		c.refusePush(tx, w)
		vel = vel.Sub(u.Mul(0.25))
	}
	if vel != own {
		w.SetVelocity(vel)
	}
}

// apart returns the level shove that a body at from gives one at to.
func apart(from, to mgl64.Vec3) mgl64.Vec3 {
	d := level(to.Sub(from))
	dist := d.Len()
	if dist < 0.01 {
		return mgl64.Vec3{}
	}
	return d.Mul(shove * min(1, 1/dist) / dist)
}

func level(v mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{v[0], 0, v[2]} }
