package freight_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// yardRail and endRail are the rails at the signs of a yard.
	yardRail, endRail = 20, 34
	chestful          = 27 * 64
)

func ore(n int) item.Stack     { return item.NewStack(item.RawIron{}, n) }
func diamond(n int) item.Stack { return item.NewStack(item.Diamond{}, n) }

// yard is a short line with the stations Yard and End, and a train that is heading for them.
type yard struct {
	plugin.NopHandler
	*testkit.World
	t      *testing.T
	folder *testkit.Folder
	track  []railphysics.Piece
	sign   cube.Pos
	train  *locomotive.Train
	// departures holds the stations that the train has left.
	departures []string
	onTransfer func(*world.Context, locomotive.Transfer)
}

func newYard(t *testing.T, trailers []cart.Kind, opts ...testkit.Option) *yard {
	y := &yard{t: t, folder: testkit.NewFolder(t, opts...)}
	y.World = y.folder.Open()
	y.Trains.Handle(y)
	y.track = y.Wall(y.Lay("E36"))
	y.sign = y.OpenStation(y.track[yardRail], "Yard\n1")
	y.OpenStation(y.track[endRail], "End\n1")
	y.train = y.Train(y.track[10], trailers...)
	return y
}

// chests returns the kinds of a tender and some chest carts behind it.
func chests(cargo int) (kinds []cart.Kind) {
	for range 1 + cargo {
		kinds = append(kinds, cart.Chest)
	}
	return kinds
}

func (y *yard) HandleDepart(_ *world.Context, _ *locomotive.Train, station string) {
	y.departures = append(y.departures, station)
}

func (y *yard) HandleTransfer(ctx *world.Context, _ *locomotive.Train, t locomotive.Transfer) {
	if y.onTransfer != nil {
		y.onTransfer(ctx, t)
	}
}

// bay is a hopper and the chest behind it.
type bay struct {
	pos           cube.Pos
	hopper, chest *inventory.Inventory
}

func (b bay) items() []item.Stack { return append(b.hopper.Items(), b.chest.Items()...) }
func (b bay) total() int          { return testkit.ItemTotal(b.items()) }

// loader builds a bay that points into a rail from the north, and puts stacks in its chest.
func loader(w *testkit.World, rail railphysics.Piece, stacks ...item.Stack) bay {
	pos := rail.Pos().Side(cube.FaceNorth)
	return stocked(bay{pos, w.Container(pos, testkit.Hopper(cube.FaceSouth)), w.Container(pos.Side(cube.FaceUp), block.NewChest())}, stacks)
}

// unloader builds a bay under a rail, and puts stacks in its chest.
func unloader(w *testkit.World, rail railphysics.Piece, stacks ...item.Stack) bay {
	pos := rail.Pos().Side(cube.FaceDown)
	return stocked(bay{pos, w.Container(pos, testkit.Hopper(cube.FaceDown)), w.Container(pos.Side(cube.FaceDown), block.NewChest())}, stacks)
}

func stocked(b bay, stacks []item.Stack) bay {
	for _, s := range stacks {
		_, _ = b.chest.AddItem(s)
	}
	return b
}

// cargo returns the inventory of a trailer, of which the tender is 0.
func (y *yard) cargo(trailer int) *inventory.Inventory {
	return y.train.Trailers()[trailer].Inventory()
}

func (y *yard) fill(trailer int, stacks ...item.Stack) {
	y.Do(func(*world.Tx) {
		for _, s := range stacks {
			_, _ = y.cargo(trailer).AddItem(s)
		}
	})
}

func route(t *testing.T, w *testkit.World, id int64, timetable string) {
	t.Helper()
	var err error
	w.Do(func(tx *world.Tx) { err = w.Trains.SetTimetable(tx, id, timetable) })
	if err != nil {
		t.Fatal(err)
	}
}

// call sends the train to do steps at Yard, and runs until it is there.
func (y *yard) call(steps string) {
	y.t.Helper()
	route(y.t, y.World, y.train.ID(), "Yard: "+steps+"; End: 3600")
	y.Until(400, func() bool { return y.train.Summary().Station == "Yard" })
}

// leaves runs until the train leaves Yard, and returns the ticks that took.
func (y *yard) leaves(limit int) int {
	y.t.Helper()
	return y.Until(limit, func() bool { return len(y.departures) > 0 })
}

// waits checks that the train comes to say words, and stays.
func (y *yard) waits(words string) {
	y.t.Helper()
	y.Until(600, func() bool { return y.train.Summary().Holdup.Err() != nil })
	y.Step(100)
	if s := y.train.Summary(); s.Status != locomotive.AtStation || len(y.departures) > 0 || s.Holdup.Err() == nil || s.Holdup.Err().Error() != words {
		y.t.Fatalf("the train is %v, says %v and has left %v; want it %s", s.Status, s.Holdup.Err(), y.departures, words)
	}
}

// want checks that stacks add up to those wanted, each of which is of another item.
func (y *yard) want(what string, stacks []item.Stack, want ...item.Stack) {
	y.t.Helper()
	ok := testkit.ItemTotal(stacks) == testkit.ItemTotal(want)
	for _, s := range want {
		ok = ok && testkit.Count(stacks, s.Item()) == s.Count()
	}
	if !ok {
		y.t.Errorf("%s holds %v, want %v", what, stacks, want)
	}
}
