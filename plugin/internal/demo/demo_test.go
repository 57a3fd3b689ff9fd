package demo_test

import (
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/biome"
	"github.com/df-mc/dragonfly/server/world/generator"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/demo"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// showcase is the demo in hand-stepped copies of Dragonfly's flat worlds.
type showcase struct {
	plugin.NopHandler
	*testkit.World
	t        *testing.T
	nether   *testkit.World
	railways [2]*demo.Railway
	// comet is the plain train.
	comet *locomotive.Train

	now int
	// calls holds the stations that each train has called at, and calledAt when it last did.
	calls    map[string][]string
	calledAt map[string]int
	// deliveries counts the arrivals of ore at the foundry, and flights the plain train's ticks in the air.
	deliveries, flights int
}

func build(t *testing.T, opts ...testkit.Option) *showcase {
	t.Helper()
	world.DefaultBlockRegistry.Finalize()
	s := &showcase{t: t, calls: map[string][]string{}, calledAt: map[string]int{}}
	folder := testkit.NewFolder(t, opts...)
	flat := func(dim world.Dimension, ground world.Block, beyond **testkit.World) *testkit.World {
		return folder.Start(world.Config{
			Synchronous: true, Dim: dim, Generator: generator.NewFlat(biome.Plains{}, []world.Block{ground, ground, ground, block.Bedrock{}}),
			PortalDestination: func(world.Dimension) *world.World {
				if *beyond == nil {
					return nil
				}
				return (*beyond).World
			},
		})
	}
	s.World = flat(world.Overworld, block.Dirt{}, &s.nether)
	s.nether = flat(world.Nether, block.Netherrack{}, &s.World)
	s.Trains.Handle(s)
	s.SetTickRange(0)

	var err error
	s.Do(func(tx *world.Tx) { s.railways[0], err = demo.Build(tx, s.Trains) })
	folder.Must(err)
	s.nether.Do(func(tx *world.Tx) { s.railways[1], err = demo.BuildNether(tx, s.Trains) })
	folder.Must(err)
	s.Do(func(tx *world.Tx) { s.comet = s.Trains.Loaded(tx)[0] })
	return s
}

func (s *showcase) HandleArrive(_ *world.Tx, t *locomotive.Train, station string, _ []*player.Player) {
	name := t.Summary().Name
	s.calls[name], s.calledAt[name] = append(s.calls[name], station), s.now
	if name == "Iron Mule" && station == "Foundry" && !t.Carts()[2].Inventory().Empty() {
		s.deliveries++
	}
}

func (s *showcase) HandleStuck(_ *world.Tx, t *locomotive.Train, p locomotive.Problem) {
	s.t.Errorf("in tick %d, %s is stuck: %v", s.now, t.Summary().Name, p.Err())
}

func (s *showcase) HandleUncouple(_ *world.Tx, t *locomotive.Train, _ *cart.Cart, why trailer.Reason) {
	s.t.Errorf("in tick %d, %s has come apart: %v", s.now, t.Summary().Name, why)
}

func (s *showcase) run(ticks int) {
	for range ticks {
		for i, w := range []*testkit.World{s.World, s.nether} {
			w.Step(1)
			if s.now%cart.TicksPerSecond == 0 {
				w.Do(s.railways[i].Tend)
			}
		}
		if !s.comet.Locomotive().OnRails() {
			s.flights++
		}
		s.now++
	}
}

func TestTrainsRunWithoutAJam(t *testing.T) {
	testkit.SkipShort(t)
	const longestRun = 90 * cart.TicksPerSecond
	s := build(t)
	for range testkit.Length(0, 2, 16) {
		s.deliveries, s.flights = 0, 0
		s.run(longestRun)
		all := append(s.List(), s.nether.List()...)
		for _, train := range all {
			if s.now-s.calledAt[train.Name] >= longestRun || train.Fuel == 0 {
				t.Fatalf("by tick %d, %+v last called in tick %d", s.now, train, s.calledAt[train.Name])
			}
		}
		if len(all) != 8 || s.deliveries == 0 || s.flights == 0 {
			t.Fatalf("by tick %d there are %d trains, %d new deliveries and %d more ticks of flight", s.now, len(all), s.deliveries, s.flights)
		}
	}
	if calls := strings.Join(s.calls["Ember"], " "); !strings.HasPrefix(calls, "Gatehouse Eastfield Gatehouse Fortress Gatehouse") {
		t.Errorf("the train from the Nether has called at %s", calls)
	}
}

func TestLeverParksThePlainTrain(t *testing.T) {
	testkit.SkipShort(t)
	s := build(t)
	visitor := s.Player(demo.Lever.Side(cube.FaceNorth).Vec3Middle(), world.GameModeCreative)
	flip := func(_ *world.Tx, p *player.Player) { p.UseItemOnBlock(demo.Lever, cube.FaceUp, demo.Lever.Vec3()) }

	visitor.Do(flip)
	s.Until(1000, func() bool { return s.comet.Summary().Status == locomotive.Parked })
	visitor.Do(flip)
	s.Until(1000, func() bool { return s.comet.Summary().Station == "Quarry" })
}

func TestAsBuilt(t *testing.T) {
	s := build(t)
	t.Run("tenders are topped up", s.tendersAreToppedUp)
	t.Run("land stays loaded", s.landStaysLoaded)
	t.Run("spawn is on a platform beside a sign", s.spawnIsBesideASign)
}

func (s *showcase) tendersAreToppedUp(t *testing.T) {
	tender := s.comet.Carts()[1].Inventory()
	s.Do(func(tx *world.Tx) {
		tender.Clear()
		s.railways[0].Tend(tx)
		s.railways[0].Tend(tx)
	})
	if coal := tender.Items(); len(coal) != 1 || coal[0].Count() != 64 {
		t.Errorf("the tender holds %v", coal)
	}
}

func (s *showcase) landStaysLoaded(t *testing.T) {
	s.Do(func(tx *world.Tx) {
		for _, corner := range demo.Bounds.Corners() {
			if len(tx.Viewers(corner)) == 0 {
				t.Errorf("nothing holds the chunk at %v", corner)
			}
		}
	})
}

func (s *showcase) spawnIsBesideASign(t *testing.T) {
	spawn := s.Spawn()
	if floor := s.Block(spawn.Side(cube.FaceDown)); floor != (block.StoneBricks{}) || s.Block(spawn) != (block.Air{}) || s.DefaultGameMode() != world.GameModeCreative {
		t.Errorf("players start on %#v at %v", floor, spawn)
	}
	if sign, _ := s.Block(spawn.Add(cube.Pos{2, 0, 1})).(block.Sign); !strings.HasPrefix(sign.Front.Text, "[station]\nCentral") {
		t.Errorf("the sign beside the spawn reads %q", sign.Front.Text)
	}
}

func TestTrainsFitTheSettings(t *testing.T) {
	testkit.SkipShort(t)
	for carts, opt := range map[int]testkit.Option{
		1: func(s *config.Settings) { s.Trains.Enabled = false },
		3: func(s *config.Settings) { s.Trains.MaxTrailers = 2 },
	} {
		if got := len(build(t, opt).comet.Carts()); got != carts {
			t.Errorf("the train has %d carts, want %d", got, carts)
		}
	}
}
