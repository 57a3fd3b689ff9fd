package sim_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

func TestHandlerTurnsATrainInMidMove(t *testing.T) {
	w := testkit.NewWorld(t)
	train := w.Train(w.Lay("E14 activator E1 plain E20")[6], cart.Minecart, cart.Chest)
	seat := train.Trailers()[0]
	w.Player(seat.Position(), world.GameModeCreative).Do(func(_ *world.Tx, p *player.Player) { seat.Board(p) })
	w.Trains.Handle(everyEvent(func(event string, tx *world.Tx, _ *cart.Cart) bool { return event == "leave" && train.Turn(tx) }))
	w.Until(100, func() bool { return seat.Rider() == nil })
	w.Step(5)
	if len(train.Trailers()) != 2 {
		t.Errorf("%d trailers are left", len(train.Trailers()))
	}
}

func TestHandlerThatMovesTheFuelDoublesNothing(t *testing.T) {
	for _, from := range []string{"hand", "tender"} {
		w := testkit.NewWorld(t)
		train := w.Train(w.Lay("E20")[6], cart.Chest)
		coal, tender := item.NewStack(item.Coal{}, 3), train.Trailers()[0]
		w.Player(mgl64.Vec3{100, 64, 100}, world.GameModeSurvival).Do(func(tx *world.Tx, p *player.Player) {
			train.SetFuel(tx, 0)
			if from == "tender" {
				_ = tender.Inventory().SetItem(0, coal)
			} else {
				p.SetHeldItems(coal, item.Stack{})
			}
		})
		var p *player.Player
		w.Trains.Handle(everyEvent(func(event string, tx *world.Tx, _ *cart.Cart) bool {
			if event == "refuel" && p != nil {
				p.Drop(coal)
				p.SetHeldItems(item.Stack{}, item.Stack{})
			} else if event == "refuel" {
				tender.Remove(tx)
			}
			return false
		}))
		if from == "tender" {
			w.Step(1)
		}
		w.Do(func(tx *world.Tx) {
			total := 0
			for e := range tx.Players() {
				if from == "hand" {
					p = e.(*player.Player)
					testkit.Feed(train, p)
					held, _ := p.HeldItems()
					total += held.Count()
				}
			}
			for e := range tx.Entities() {
				if e, ok := e.(*entity.Ent); ok {
					total += e.Behaviour().(*entity.ItemBehaviour).Item().Count()
				}
			}
			if train.Fire().Fuel > 0 {
				total++
			}
			if total != 3 {
				t.Errorf("from the %s: 3 coal became %d", from, total)
			}
		})
	}
}

func TestReaddedLocomotiveKeepsItsFuel(t *testing.T) {
	for _, ticksAway := range []int{0, 3} {
		w := testkit.NewWorld(t)
		other := testkit.Open(t, w.Trains, world.Config{Synchronous: true}, "")
		other.Lay("E20")
		loco := w.Train(w.Lay("E20")[3], cart.Minecart).Locomotive()
		w.Do(func(tx *world.Tx) { tx.RemoveEntity(loco) })
		w.Step(ticksAway)
		other.Do(func(tx *world.Tx) { tx.AddEntity(loco.H()) })
		other.Do(func(tx *world.Tx) {
			if got := w.Trains.List(tx); len(got) != 1 || got[0].Fuel != locomotive.MaxFuel || got[0].Trailers != 0 {
				t.Errorf("after %d ticks away: got %+v", ticksAway, got)
			}
		})
		if s := w.Stats(); s.Carts != 1 || s.Trains != 0 {
			t.Errorf("after %d ticks away: the first world has %+v, want only the trailer", ticksAway, s)
		}
	}
}

func TestFastHopperTrailerSweepsTheFirstCellOfAChunk(t *testing.T) {
	testkit.SkipShort(t)
	for start := 2; start < 22; start++ {
		w := testkit.NewWorld(t)
		c := w.Train(w.Lay("copper E170")[start], cart.Hopper).Trailers()[0]
		w.Do(func(tx *world.Tx) {
			pos := testkit.Origin.Add(cube.Pos{120}).Vec3().Add(mgl64.Vec3{0.2, 0, 0.5})
			tx.AddEntity(entity.NewItem(world.EntitySpawnOpts{Position: pos}, item.NewStack(block.Dirt{}, 1)))
		})
		w.Until(200, func() bool { return c.Position().X() > 140 })
		if c.Inventory().Empty() {
			t.Errorf("from rail %d: the stack was missed", start)
		}
	}
}

func TestRefusedFuelIsOfferedAgain(t *testing.T) {
	w := testkit.NewWorld(t)
	train, asked := w.Train(w.Lay("E60")[8], cart.Chest), 0
	w.Trains.Handle(everyEvent(func(event string, _ *world.Tx, _ *cart.Cart) bool {
		if event == "refuel" {
			asked++
		}
		return asked == 1
	}))
	w.Do(func(tx *world.Tx) {
		_, _ = train.Trailers()[0].Inventory().AddItem(item.NewStack(item.Coal{}, 9))
		train.SetFuel(tx, 0)
	})
	if ticks := w.Until(30, func() bool { return train.Fire().Lit }); asked != 2 || ticks < cart.TicksPerSecond {
		t.Errorf("lit after %d ticks and %d offers", ticks, asked)
	}
}
