package vehicle

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// This file keeps the way of a locked train clear.

// clearAhead is the rails before a locked train that strangers have to leave alone.
const clearAhead = 16

// Approaching returns a locked locomotive that is heading for the rail at pos and does not
// let who stand in its way, or nil.
func (tx *Tx) Approaching(who owner.Actor, pos cube.Pos) *Cart {
	for _, c := range tx.Carts.Within(cellBox(pos).Grow(clearAhead)) {
		if c.head == c && !tx.Carts.Owners().Allows(who, c.deed, owner.Block) && c.headsFor(tx, pos) {
			return c
		}
	}
	return nil
}

// Occupying is Approaching for a train that is on the rail.
func (tx *Tx) Occupying(who owner.Actor, pos cube.Pos) *Cart {
	for _, c := range tx.Carts.Within(cellBox(pos)) {
		if c.head != nil && c.OnRails() && !tx.Carts.Owners().Allows(who, c.Deed(), owner.Block) {
			return c.head
		}
	}
	return nil
}

func cellBox(pos cube.Pos) cube.BBox { return cube.Box(0, 0, 0, 1, 1, 1).Translate(pos.Vec3()) }

// headsFor reports whether pos is among the next clearAhead rails of c, as the points lie.
func (c *Cart) headsFor(tx *Tx, pos cube.Pos) bool {
	if !c.OnRails() {
		return false
	}
	p, _ := c.body.Forward()
	for range clearAhead {
		next, _, stop := railphysics.Follow(tx.KnownLand(), p)
		if stop != railphysics.Clear {
			return false
		}
		if next.Pos() == pos {
			return true
		}
		p = next
	}
	return false
}

// Outranks reports whether c is locked against the player given, and so need not wait for what
// they have left. What no player is known to have left is never outranked.
func (c *Cart) Outranks(id uuid.UUID) bool { return id != uuid.Nil && !c.admits(id, owner.Block) }

// clearWay has the lit locomotive c put aside a stranger's loose cart that it has run into.
func (c *Cart) clearWay(tx *Tx, other *Cart) {
	if f, ok := c.behaviour.(*furnace); !ok || !f.lit || other.head != nil || other.Dead() {
		return
	}
	stranger := other.deed.Owner
	if rider := other.Rider(); rider != nil {
		if c.Speed() > 0 {
			// Somebody who only shares the line is pushed along it.
			return
		}
		stranger = rider.UUID()
	}
	if c.Outranks(stranger) && c.PutAside(tx, other) {
		c.TellCleared(tx, stranger, other)
	}
}

// FoulsLine reports whether c runs on a rail or lies across one.
func (c *Cart) FoulsLine(tx *Tx) bool {
	_, _, ok := c.railUnder(tx)
	return ok
}

// railUnder returns a rail that c runs on or lies across, and a way along it.
func (c *Cart) railUnder(tx *Tx) (cell cube.Pos, ahead cube.Direction, ok bool) {
	if c.OnRails() {
		return c.body.Piece.Pos(), c.body.Piece.Out(), true
	}
	box := railphysics.Box(c.body.Pos)
	for pos := range cube.Range3D(cube.PosFromVec3(box.Min()), cube.PosFromVec3(box.Max())) {
		if r := tx.Carts.land.Cell(pos).Rail; r.Kind != railphysics.None {
			end, _ := r.Shape.Ends()
			return pos, end, true
		}
	}
	return cube.Pos{}, 0, false
}

// PutAside has c put another cart down beside the track. With no room there, it breaks it as a
// blow would, which a lock prevents. The host can prevent both. It reports whether it has done
// either: a cart that is clear of the rails is left alone.
func (c *Cart) PutAside(tx *Tx, other *Cart) bool {
	cell, ahead, onLine := other.railUnder(tx)
	if !onLine {
		return false
	}
	pos, ok := other.roomBeside(tx, cell, ahead)
	blow := entity.AttackDamageSource{Attacker: c.public()}
	if !ok && other.locked() || other.spared(tx, blow) {
		return false
	}
	// TNT that is broken on the move goes off.
	other.body.SetVelocity(mgl64.Vec3{})
	if !ok {
		other.takeDamage(tx, cactusDamage, blow)
		return true
	}
	other.saveWithChunks(tx)
	other.Teleport(tx, pos)
	return true
}

// TellCleared tells a stranger that c has put their cart aside.
func (c *Cart) TellCleared(tx *Tx, stranger uuid.UUID, other *Cart) {
	notice := lang.CartPutAside
	if other.Dead() {
		notice = lang.CartBrokenUp
	}
	place := lang.Place(lang.Dimension(tx.World().Dimension()), cube.PosFromVec3(other.body.Pos))
	tx.Carts.Tell(stranger, notice(tx.Carts.Owners().Called(c.deed.Owner), place))
}

// roomBeside returns a free floor for c next to a rail, where no train would touch it and nothing
// would carry off it or its cargo.
func (c *Cart) roomBeside(tx *Tx, cell cube.Pos, ahead cube.Direction) (mgl64.Vec3, bool) {
	land := &tx.Carts.land
	for _, dy := range [...]int{0, -1, 1} {
		for _, side := range [...]cube.Direction{ahead.RotateRight(), ahead.RotateLeft()} {
			pos := cell.Side(side.Face()).Add(cube.Pos{0, dy})
			// Trains cut the inside of a bend.
			line := []cube.Pos{pos, pos.Side(ahead.Face()), pos.Side(ahead.Opposite().Face())}
			y, ok := land.Floor(pos)
			if !ok || slices.ContainsFunc(line, func(p cube.Pos) bool { return land.Cell(p).Kind != railphysics.None }) {
				continue
			}
			if f := land.Feature(pos); f == terrain.NetherPortal || f == terrain.EndPortal || land.Feature(pos.Side(cube.FaceDown)) == terrain.Hopper {
				continue
			}
			at := mgl64.Vec3{float64(pos[0]) + 0.5, y, float64(pos[2]) + 0.5}
			if !slices.ContainsFunc(tx.Carts.Within(railphysics.Box(at)), func(o *Cart) bool { return o != c }) {
				return at, true
			}
		}
	}
	return mgl64.Vec3{}, false
}
