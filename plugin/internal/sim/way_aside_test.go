package sim_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/go-gl/mathgl/mgl64"
)

func TestCartThatIsPutAsideKeepsItsCargo(t *testing.T) {
	// The right side is tried first.
	right, left := testkit.At(25, 0, 1), testkit.At(25, 0, -1)
	for name, spoil := range map[string]func(s *standoff){
		"a hopper for a floor": func(s *standoff) { s.Container(right.Side(cube.FaceDown), testkit.Hopper(cube.FaceDown)) },
		"a portal":             func(s *standoff) { s.Set(right, block.Portal{Axis: cube.X}) },
	} {
		s := newStandoff(t, testkit.NewWorld(t), true)
		chest := placeCart(s.World, s.stranger, vehicle.Chest, s.track[25])
		s.Stock(chest, item.NewStack(item.Diamond{}, 20))
		spoil(s)
		s.start("Harbour")
		s.Until(300, s.arrived)
		if n := testkit.ItemTotal(chest.Inventory().Items()); n != 20 || cube.PosFromVec3(chest.Position()) != left {
			t.Errorf("with %s, the cart is at %v with %d items", name, chest.Position(), n)
		}
	}
}

func TestCartHalfOffTheRailsIsPutAsideWhole(t *testing.T) {
	s := newStandoff(t, testkit.NewWorld(t), true)
	chest, beside := placeCart(s.World, s.stranger, vehicle.Chest, s.track[25]), testkit.At(25, 0, 1).Vec3Middle()
	s.Do(func(tx *world.Tx) {
		testkit.Vehicle(chest).Teleport(vehicle.Enter(tx), beside.Sub(mgl64.Vec3{0, 0, 0.4}))
	})
	s.start("Harbour")
	s.Until(300, s.arrived)
	if chest.Dead() || testkit.Body(chest).OnRails {
		t.Errorf("the cart is at %v, and broken: %v", chest.Position(), chest.Dead())
	}
}

// claim spares carts from one attacker.
type claim struct {
	plugin.NopHandler
	against world.Entity
}

func (h claim) HandleHurt(ctx *world.Context, _ *cart.Cart, src world.DamageSource) {
	if src == (entity.AttackDamageSource{Attacker: h.against}) {
		ctx.Cancel()
	}
}

func TestCartIsPushedThroughLandThatTheHostProtects(t *testing.T) {
	for _, ground := range []bool{true, false} {
		s := newStandoff(t, testkit.NewWorld(t), ground)
		chest := placeCart(s.World, s.stranger, vehicle.Chest, s.track[25])
		s.Trains.Handle(claim{against: s.train.Locomotive()})
		s.start("")
		s.Until(400, func() bool { return east(s.train.Summary()) > 30 })
		if chest.Dead() || !testkit.Body(chest).OnRails {
			t.Errorf("with ground %v, the cart was cleared away at %v", ground, chest.Position())
		}
	}
}

func TestTrainStaysOnLandThatTheHostProtects(t *testing.T) {
	s := newStandoff(t, testkit.NewWorld(t), true)
	theirs := s.trainOn(s.track[28], s.stranger.UUID(), false)
	s.Trains.Handle(claim{against: s.train.Locomotive()})
	s.start("Harbour")
	s.Step(900)
	if !testkit.Body(theirs.Locomotive()).OnRails {
		t.Fatal("it was put aside")
	}
	s.Trains.Handle(plugin.NopHandler{})
	s.Until(200, s.arrived)
}
