package station_test

import (
	"fmt"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestStationHoldsOnRedstone(t *testing.T) {
	for name, offset := range map[string]cube.Pos{"beside the sign": {0, 0, 1}, "on the block under it": {0, -1, 1}} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t)
			track := w.Lay("E60")
			pos := w.OpenStation(track[20], "Harbour\n1").Add(offset)
			lever := block.Lever{Powered: true, Facing: cube.FaceSouth}
			if offset.Y() == 0 {
				lever.Facing = cube.FaceUp
				w.Set(pos.Side(cube.FaceDown), block.Stone{})
			}
			w.Set(pos, lever)
			train := w.Train(track[5], testkit.Minecarts(2)...)
			untilCalling(t, w, train, track[20])
			fuel := train.Fire().Fuel
			w.Step(300)
			if !testkit.Calling(train) || train.Fire().Fuel != fuel {
				t.Fatalf("a held train that had %v is now %+v", fuel, train.Summary())
			}
			lever.Powered = false
			w.Set(pos, lever)
			w.Until(3, func() bool { return train.Locomotive().Speed() > 0 })
		})
	}
}

func TestStationHoldsOnWireFromADetector(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E60")
	sign := w.OpenStation(track[20], "Harbour\n1")
	for z := 1; z <= 3; z++ {
		w.Set(sign.Add(cube.Pos{0, -1, z}), block.Stone{})
		w.Set(sign.Add(cube.Pos{0, 0, z}), block.RedstoneWire{})
	}
	// The wire is fed through the detector's bed.
	occupant := w.Cart(cart.Minecart, w.LayAt(sign.Add(cube.Pos{0, 1, 4}), "detector E1")[0])
	train := w.Train(track[5], cart.Minecart)
	untilCalling(t, w, train, track[20])
	w.Step(100)
	if !testkit.Calling(train) {
		t.Fatalf("it has left: %+v", train.Summary())
	}
	w.Do(occupant.Remove)
	w.Until(25, func() bool { return train.Locomotive().Speed() > 0 })
}

func TestStationIgnoresTheTrainsOwnSignal(t *testing.T) {
	// Places are from the sign, which is south of rail 20. Each block gets stone under it.
	type circuit map[cube.Pos]world.Block
	wire, torch := block.RedstoneWire{}, block.RedstoneTorch{Facing: cube.FaceWest, Lit: true}
	const underLocomotive, underTrailer = "E20 detector E1 plain E40", "E17 detector E1 plain E40"
	for name, c := range map[string]struct {
		line    string
		circuit circuit
		lever   cube.Pos
	}{
		"beside the sign": {underLocomotive, nil, cube.Pos{0, 0, 1}},
		"by wire":         {underTrailer, circuit{{-3, 0, 0}: wire, {-3, 0, 1}: wire, {-3, 0, 2}: wire, {-2, 0, 2}: wire, {-1, 0, 2}: wire, {0, 0, 2}: wire, {0, 0, 1}: wire}, cube.Pos{-2, 0, 3}},
		"through its bed": {underTrailer, circuit{{-3, -1, 0}: wire, {-3, -1, 1}: wire, {-3, -1, 2}: wire, {-2, -1, 2}: wire, {-1, -1, 2}: wire, {0, -1, 2}: wire, {0, -1, 1}: wire}, cube.Pos{-2, -1, 3}},
		"through two torches": {"E14 detector E1 plain E40", circuit{
			{-6, 0, 0}: wire, {-6, 0, 1}: wire, {-6, 0, 2}: block.Stone{}, {-5, 0, 2}: torch,
			{-4, 0, 2}: wire, {-3, 0, 2}: wire, {-2, 0, 2}: block.Stone{}, {-1, 0, 2}: torch, {0, 0, 2}: wire, {0, 0, 1}: wire,
		}, cube.Pos{-7, 0, 2}},
	} {
		for _, held := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", lever ", held), func(t *testing.T) {
				w := testkit.NewWorld(t)
				track := w.Lay(c.line)
				sign := w.OpenStation(track[20], "Harbour\n2")
				build := func(at cube.Pos, b world.Block) {
					w.Set(sign.Add(at).Side(cube.FaceDown), block.Stone{})
					w.Set(sign.Add(at), b)
				}
				for at, b := range c.circuit {
					build(at, b)
				}
				lever := block.Lever{Powered: held, Facing: cube.FaceUp}
				if _, onStone := c.circuit[c.lever.Side(cube.FaceEast)].(block.Stone); onStone {
					lever.Facing = cube.FaceWest
				}
				build(c.lever, lever)

				train := w.Train(track[8], testkit.Minecarts(4)...)
				untilCalling(t, w, train, track[20])
				w.Step(30)
				w.Do(func(tx *world.Tx) {
					if !redstone.Signalled(tx, sign) {
						t.Error("no signal reaches the sign")
					}
				})
				w.Step(15)
				if testkit.Calling(train) != held {
					t.Fatalf("after its wait the train is %v", train.Summary().Status)
				}
				lever.Powered = false
				build(c.lever, lever)
				w.Until(3, func() bool { return train.Locomotive().Speed() > 0 })
			})
		}
	}
}

func TestStationHoldsForAnotherTrainBesidesItsOwnDetector(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E20 detector E1 plain E40")
	sign := w.OpenStation(track[20], "Harbour\n1")
	other := w.Train(w.LayAt(sign.Side(cube.FaceSouth), "detector E1")[0])
	w.Do(other.Stop)
	train := w.Train(track[5], cart.Minecart)
	untilCalling(t, w, train, track[20])
	w.Step(100)
	if !testkit.Calling(train) {
		t.Fatalf("it has left: %+v", train.Summary())
	}
	w.Do(other.Locomotive().Remove)
	w.Until(25, func() bool { return train.Locomotive().Speed() > 0 })
}
