package sim

import (
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// This file keeps strangers' trains and strangers' building out of the way of locked trains.

// clearAfter is how long a locked train is stuck behind a stranger's before it clears that away, in seconds.
const clearAfter = 30

// mayClear reports whether t may put another train beside the track. Anyone could break one that is not locked.
func (t *train) mayClear(other *train) bool {
	deed := other.Locomotive().Deed()
	return !deed.Locked && t.Locomotive().Outranks(deed.Owner)
}

// clearWay puts the obstacle of t aside, once the land there is loaded. Handlers run here.
func (t *train) clearWay(tx *vehicle.Tx) {
	other := t.obstacle
	if other == nil || t.Locomotive().Dead() || other.Locomotive().Dead() || !t.mayClear(other) {
		return
	}
	loco, carts := t.Locomotive(), other.Carts()
	if !other.InView() {
		for _, c := range carts {
			t.needs.Add(tx, cube.PosFromVec3(c.Position()))
		}
		return
	}
	t.obstacle = nil
	stranger := carts[0].Deed().Owner
	// The stranger hears once of the carts that stand, and once of those that are broken.
	told := map[bool]bool{}
	for _, c := range slices.Backward(carts) {
		if c.Dead() || !c.FoulsLine(tx) {
			continue
		}
		if !loco.PutAside(tx, c) {
			return
		}
		if train := c.Train(); train != nil {
			train.Part(tx, c)
		}
		if c == carts[0] {
			other.Train().Stop(tx.Tx)
		}
		if !told[c.Dead()] {
			told[c.Dead()] = true
			loco.TellCleared(tx, stranger, c)
		}
	}
}

// checkWay returns why p may not make e, if it would break the track of a locked train or work its points.
func (w *World) checkWay(worldTx *world.Tx, p *player.Player, e wire.Edit) error {
	tx, who := w.enter(worldTx), w.server.Owners.Meet(p)
	if e.Kind == wire.Break {
		// A rail comes up with the block under it.
		for _, pos := range [...]cube.Pos{e.Pos, e.Pos.Side(cube.FaceUp)} {
			if t := w.guardian(tx, who, pos); t != nil {
				return t.Locomotive().Check(who, owner.Undermine)
			}
		}
	}
	source, ok := sourceAtStake(tx, e)
	if !ok {
		return nil
	}
	reach := cube.Pos{redstone.Reach, redstone.Reach, redstone.Reach}
	for pos := range cube.Range3D(source.Sub(reach), source.Add(reach)) {
		if !redstone.InReach(source, pos) || !isPoints(tx.KnownLand(), pos) {
			continue
		}
		if t := w.guardian(tx, who, pos); t != nil && t.Fire().Lit {
			return t.Locomotive().Check(who, owner.Divert)
		}
	}
	return nil
}

// guardian returns the locked train that keeps who from the rail at pos, or nil. One that has long
// held up a train of theirs does not, or anyone could close a line for good by parking on it.
func (w *World) guardian(tx *vehicle.Tx, who owner.Actor, pos cube.Pos) *train {
	if tx.KnownLand().Cell(pos).Kind == railphysics.None {
		return nil
	}
	loco := tx.Occupying(who, pos)
	if loco == nil {
		loco = tx.Approaching(who, pos)
	}
	if loco == nil {
		return nil
	}
	for t := range w.liveTrains {
		if !w.server.Owners.Allows(who, t.Locomotive().Deed(), owner.Command) {
			continue
		}
		if s := t.Summary(); s.WaitingFor == loco.ID() && s.Waited >= reportAfter*time.Second {
			return nil
		}
	}
	return trainOf(loco)
}

// sourceAtStake returns where e would work, place or break a source of redstone power.
func sourceAtStake(tx *vehicle.Tx, e wire.Edit) (cube.Pos, bool) {
	b, _ := tx.BlockLoaded(e.Pos)
	_, source := b.(world.RedstonePowerSource)
	_, works := b.(block.Activatable)
	if source && (e.Kind == wire.Break || works) {
		return e.Pos, true
	}
	_, places := e.Held.Item().(world.RedstonePowerSource)
	return e.Pos.Side(e.Face), places
}

// isPoints reports whether three lines meet at pos.
func isPoints(land vehicle.Land, pos cube.Pos) bool {
	arms := 0
	for _, face := range cube.HorizontalFaces() {
		if beside := pos.Side(face); land.Cell(beside).Kind != railphysics.None || land.Cell(beside.Side(cube.FaceDown)).Shape.Sloped() {
			arms++
		}
	}
	return arms >= 3 && land.Cell(pos).Kind == railphysics.Plain
}

// checkOneWay returns why p may not have written s at pos, if it is a one-way sign that would bind a locked train.
func (w *World) checkOneWay(worldTx *world.Tx, p *player.Player, pos cube.Pos, s block.Sign) error {
	if !sign.OneWay(s.Front.Text) && !sign.OneWay(s.Back.Text) {
		return nil
	}
	return w.routing.CheckOneWay(w.enter(worldTx), w.server.Owners.Meet(p), pos)
}
