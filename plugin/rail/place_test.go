package rail

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

func TestPlacing(t *testing.T) {
	for name, c := range map[string]struct {
		ground world.Block
		face   cube.Face
		host   player.Handler
		laid   bool
	}{
		"stone":        {block.Stone{}, cube.FaceUp, nil, true},
		"top slab":     {block.Slab{Block: block.Stone{}, Top: true}, cube.FaceUp, nil, true},
		"upturned":     {block.Stairs{Block: block.Cobblestone{}, UpsideDown: true}, cube.FaceUp, nil, true},
		"stairs":       {block.Stairs{Block: block.Cobblestone{}}, cube.FaceUp, nil, false},
		"bottom slab":  {block.Slab{Block: block.Stone{}}, cube.FaceUp, nil, false},
		"fence":        {block.WoodFence{}, cube.FaceUp, nil, false},
		"over nothing": {block.Stone{}, cube.FaceWest, nil, false},
		"no such face": {block.Stone{}, 200, nil, false},
		"protected":    {block.Stone{}, cube.FaceUp, veto{pos: origin}, false},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t)
			y.put(at(1, 0, 0), plain(ns))
			y.set(at(0, -1, 0), c.ground)
			left := y.click(at(0, -1, 0), c.face, item.NewStack(Rail{}, 2), cube.North, c.host)

			here, neighbour, count := world.Block(block.Air{}), plain(ns), 2
			if c.laid {
				here, neighbour, count = plain(ew), plain(ew), 1
			}
			y.want(origin, here)
			y.want(at(1, 0, 0), neighbour)
			if left.Count() != count {
				t.Errorf("%d rails left in hand, want %d", left.Count(), count)
			}
		})
	}
}

func TestLosingSupportDropsTheRail(t *testing.T) {
	const slope = railphysics.AscendingEast
	for _, c := range []struct {
		rail    Block
		removed cube.Pos
		drop    world.Item
	}{
		{plain(ew), at(0, -1, 0), Rail{}},
		{plain(ne), at(0, -1, 0), Rail{}},
		{plain(slope), at(1, 0, 0), Rail{}},
		{Powered{Shape: slope}, at(1, 0, 0), Powered{}},
		{Detector{Shape: ew, On: true}, at(0, -1, 0), Detector{}},
		{Activator{Shape: ew}, at(0, -1, 0), Activator{}},
	} {
		y := newYard(t)
		y.set(at(1, 0, 0), block.Stone{})
		y.put(origin, c.rail)
		y.settle()
		y.want(origin, c.rail)

		y.set(c.removed, nil)
		y.settle()
		y.want(origin, block.Air{})
		var drops []world.Item
		y.do(func(tx *world.Tx) {
			for e := range tx.Entities() {
				drops = append(drops, e.(*entity.Ent).Behaviour().(*entity.ItemBehaviour).Item().Item())
			}
		})
		if !slices.Equal(drops, []world.Item{c.drop}) {
			t.Errorf("%#v dropped %#v", c.rail, drops)
		}
	}
}

func TestWaterlogging(t *testing.T) {
	y, water := newYard(t), block.Water{Depth: 8, Still: true}
	y.do(func(tx *world.Tx) { tx.SetLiquid(origin, water) })
	y.lay(origin, Powered{}, cube.North)
	y.lay(at(1, 0, 0), Rail{}, cube.North)
	y.set(at(0, 1, 0), block.RedstoneBlock{})
	y.tick(20)
	y.want(origin, Powered{Shape: ew, On: true})
	y.want(at(1, 0, 0), plain(ew))

	y.set(origin, nil)
	y.want(origin, water)
}

func TestCopperThroughRail(t *testing.T) {
	var (
		below   = at(0, -1, 0)
		comb    = item.NewStack(item.Honeycomb{}, 2)
		axe     = item.NewStack(item.Axe{Tier: item.ToolTierIron}, 1)
		exposed = block.Copper{Oxidation: block.ExposedOxidation()}
		waxed   = block.Copper{Waxed: true}
	)
	for name, c := range map[string]struct {
		before, after world.Block
		held, left    item.Stack
		host          player.Handler
	}{
		"wax":        {block.Copper{}, waxed, comb, comb.Grow(-1), nil},
		"wax again":  {waxed, waxed, comb, comb, nil},
		"unwax":      {waxed, block.Copper{}, axe, axe.Damage(1), nil},
		"scrape":     {exposed, block.Copper{}, axe, axe.Damage(1), nil},
		"protected":  {exposed, exposed, axe, axe, veto{pos: below}},
		"not copper": {block.Log{}, block.Log{}, axe, axe, nil},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t)
			y.set(below, c.before)
			y.set(origin, Rail{})
			if left := y.click(origin, cube.FaceUp, c.held, cube.North, c.host); !left.Equal(c.left) {
				t.Errorf("holding %v, want %v", left, c.left)
			}
			y.want(below, c.after)
		})
	}
}
