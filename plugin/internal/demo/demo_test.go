package demo_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/biome"
	"github.com/df-mc/dragonfly/server/world/generator"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/demo"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// showcase is the demo in a hand-stepped copy of Dragonfly's flat world.
type showcase struct {
	*testkit.World
	*demo.Railway
	trains []*locomotive.Train
}

func build(t *testing.T, opts ...testkit.Option) (s showcase) {
	t.Helper()
	world.DefaultBlockRegistry.Finalize()
	flat := generator.NewFlat(biome.Plains{}, []world.Block{block.Grass{}, block.Dirt{}, block.Dirt{}, block.Bedrock{}})
	s.World = testkit.Open(t, testkit.NewTrains(t, opts...), world.Config{Synchronous: true, Generator: flat}, "")
	var err error
	s.Do(func(tx *world.Tx) {
		s.Railway, err = demo.Build(tx, s.World.Trains)
		if err == nil {
			s.trains = s.Railway.Trains(tx)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// run checks that for some ticks both trains stay whole and within bounds, and that
// they go on lapping: each lap has one jump and a call at each station.
func (s showcase) run(t *testing.T, ticks int) {
	t.Helper()
	const longestLap = 60 * cart.TicksPerSecond
	lengths := [...]int{8, 5}
	var lastJump [len(lengths)]int
	var lastCall [len(lengths)][len(demo.Stations)]int

	for tick := range ticks {
		s.Step(1)
		if tick%cart.TicksPerSecond == 0 {
			s.Do(s.Tend)
		}
		for i, train := range s.trains {
			now := train.Summary()
			if len(train.Carts()) != lengths[i] || !demo.Bounds.Vec3Within(now.Position) || now.Fuel == 0 {
				t.Fatalf("in tick %d a train came to %+v", tick, now)
			}
			if !train.Locomotive().OnRails() {
				lastJump[i] = tick
			}
			for j, station := range demo.Stations {
				if now.Status == locomotive.AtStation && cube.PosFromVec3(now.Position) == station.Stop {
					lastCall[i][j] = tick
				}
				if tick-min(lastCall[i][j], lastJump[i]) > longestLap {
					t.Fatalf("by tick %d, %+v last called at %s in tick %d and jumped in %d", tick, now, station.Name, lastCall[i][j], lastJump[i])
				}
			}
		}
	}
}

func TestTrainsKeepLapping(t *testing.T) { build(t).run(t, testkit.Length(2000, 5000, 20_000)) }

func TestLeverParksTrains(t *testing.T) {
	s := build(t)
	visitor := s.Player(demo.Lever.Side(cube.FaceNorth).Vec3Middle(), world.GameModeCreative)
	flip := func(_ *world.Tx, p *player.Player) { p.UseItemOnBlock(demo.Lever, cube.FaceUp, demo.Lever.Vec3()) }

	visitor.Do(flip)
	s.Until(2000, func() bool {
		first, second := s.trains[1].Summary(), s.trains[0].Summary()
		return first.Status == locomotive.Parked && second.Status == locomotive.Following && second.Speed < 0.01
	})
	// They now leave nose to tail, and must be apart again by the jump.
	visitor.Do(flip)
	s.run(t, testkit.Length(1500, 4000, 4000))
}

func TestTendersAreToppedUp(t *testing.T) {
	s := build(t)
	tender := s.trains[0].Carts()[1].Inventory()
	s.Do(func(tx *world.Tx) {
		tender.Clear()
		s.Tend(tx)
		s.Tend(tx)
	})
	if coal := tender.Items(); len(coal) != 1 || coal[0].Count() != 64 {
		t.Errorf("the tender holds %v", coal)
	}
}

func TestLandStaysLoadedWithoutTrains(t *testing.T) {
	s := build(t)
	s.Do(func(tx *world.Tx) {
		for _, train := range s.trains {
			train.Locomotive().Remove(tx)
		}
		s.Tend(tx)
		if got := s.Status(tx); got != "the demo's trains have been removed" {
			t.Errorf("the status is %q", got)
		}
		for _, corner := range demo.Bounds.Corners() {
			if len(tx.Viewers(corner)) == 0 {
				t.Errorf("nothing holds the chunk at %v", corner)
			}
		}
	})
}

func TestSpawnIsOnAPlatform(t *testing.T) {
	s := build(t)
	spawn := s.Spawn()
	if floor := s.Block(spawn.Side(cube.FaceDown)); floor != (block.StoneBricks{}) || s.Block(spawn) != (block.Air{}) || s.DefaultGameMode() != world.GameModeCreative {
		t.Errorf("players start on %#v at %v", floor, spawn)
	}
}

func TestTrainsFitTheSettings(t *testing.T) {
	for carts, opt := range map[int]testkit.Option{
		1: func(s *config.Settings) { s.Trains.Enabled = false },
		3: func(s *config.Settings) { s.Trains.MaxTrailers = 2 },
	} {
		if got := len(build(t, opt).trains[0].Carts()); got != carts {
			t.Errorf("the train has %d carts, want %d", got, carts)
		}
	}
}
