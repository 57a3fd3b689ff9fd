package built_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/player/playerdb"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

var kills = flag.Int("kills", 5, "the `times` that TestKillLosesNothing kills the server")

// freight is a world in which hopper trains circle through four chunks each. They
// draw from chests over one half of a loop, and hoppers drain them on the other.
// Beside them is a depot, in which players work, and a dock at which a routed train trades.
type freight struct {
	t *testing.T
	// dir is the server's working folder.
	dir string
	// sources and sinks are the chests and the hoppers.
	sources, sinks []cube.Pos
}

func (f *freight) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// open returns the server's providers, and settings under which trains load no land and so stand still.
func (f *freight) open() (plugin.Config, *mcdb.DB, *playerdb.Provider) {
	f.t.Helper()
	railway := plugin.Config{Settings: config.Default(), Folder: filepath.Join(f.dir, "world")}
	railway.Settings.Railway.Unattended = false
	db, err := mcdb.Open(railway.Folder)
	f.must(err)
	players, err := playerdb.NewProvider(filepath.Join(f.dir, "players"))
	f.must(err)
	return railway, db, players
}

// visit opens the world and the players while no server has them, and runs do.
func (f *freight) visit(do func(tx *world.Tx, trains *plugin.Trains, players player.Provider) error) {
	f.t.Helper()
	railway, db, players := f.open()
	defer func() { f.must(players.Close()) }()
	trains, err := railway.New(slog.Default())
	f.must(err)
	w, err := trains.NewWorld(world.Config{Log: slog.New(slog.DiscardHandler), Provider: db, Synchronous: true}, railway.Folder)
	f.must(err)
	defer func() { f.must(w.Close()) }()
	w.StopWeatherCycle()
	_, err = world.Call(context.Background(), w, func(tx *world.Tx) (bool, error) { return true, do(tx, trains, players) })
	f.must(err)
}

// recover starts a server that nobody can join and in which nothing moves, and stops
// it. That finishes any save that a kill has cut short.
func (f *freight) recover() {
	f.t.Helper()
	railway, db, players := f.open()
	var logged strings.Builder
	srv, _, err := railway.NewServer(server.Config{
		Log:           slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelError})),
		WorldProvider: db, PlayerProvider: players, AuthDisabled: true, DisableResourceBuilding: true,
	})
	f.must(err)
	srv.Listen()
	f.must(srv.Close())
	if strings.Contains(logged.String(), "ERROR") {
		f.t.Fatalf("recovery logged:\n%s", &logged)
	}
}

func (f *freight) build(tx *world.Tx, trains *plugin.Trains, players player.Provider) error {
	for _, corner := range []cube.Pos{{-8, 64, -4}, {24, 64, -4}, {-8, 64, 28}} {
		track, err := layout.Lay(tx, corner, "copper E16 S8 W16 N8")
		if err != nil {
			return err
		}
		for _, p := range track[1:16] {
			f.sources = append(f.sources, p.Pos().Side(cube.FaceUp))
			tx.SetBlock(p.Pos().Side(cube.FaceUp), block.NewChest(), terrain.Quiet)
		}
		for _, p := range track[25:40] {
			f.sinks = append(f.sinks, p.Pos().Side(cube.FaceDown))
			tx.SetBlock(p.Pos().Side(cube.FaceDown), block.NewHopper(), terrain.Quiet)
		}
		for _, p := range []int{10, 34} {
			if _, err := trains.SpawnTrain(tx, track[p].Pos(), track[p].Out(), cart.Hopper, cart.Chest, cart.Hopper); err != nil {
				return err
			}
		}
	}
	for _, p := range porters {
		if err := players.Save(bot.UUID(p.name), p.data(), tx.World()); err != nil {
			return err
		}
	}
	return errors.Join(buildDepot(tx, trains), buildDock(tx, trains), f.restock(tx, trains, players))
}

// restock fills the chests and the furnaces, and makes room for more trade.
func (f *freight) restock(tx *world.Tx, trains *plugin.Trains, _ player.Provider) error {
	for _, pos := range slices.Concat(f.sources, f.sinks, dockSources, dockSinks) {
		b := tx.Block(pos)
		inv := b.(block.Container).Inventory(tx, pos)
		inv.Clear()
		if slices.Contains(f.sources, pos) || pos == dockSources[0] {
			_, _ = inv.AddItem(item.NewStack(item.Diamond{}, 640))
		}
		// Dragonfly would not know that the chunk has changed.
		tx.SetBlock(pos, b, terrain.Quiet)
	}
	for _, train := range trains.Loaded(tx) {
		train.SetFuel(tx, locomotive.MaxFuel)
		for _, c := range train.Trailers() {
			c.Inventory().Clear()
			_, _ = c.Inventory().AddItem(item.NewStack(item.Diamond{}, 100))
		}
	}
	return nil
}

// goods is a number of diamonds and of carts.
type goods struct{ diamonds, carts int }

func (g *goods) add(stacks ...item.Stack) {
	for _, s := range stacks {
		switch s.Item() {
		case item.Diamond{}:
			g.diamonds += s.Count()
		case cart.Chest.Item():
			g.carts += s.Count()
		}
	}
}

// stocktake is where everything is. A crash must leave the trains and the total alone.
type stocktake struct {
	trains                                                                         string
	sources, sinks, dockSources, dockSinks, coupled, loose, chest, ground, pockets goods
}

func (s stocktake) total() (sum goods) {
	for _, g := range []goods{s.sources, s.sinks, s.dockSources, s.dockSinks, s.coupled, s.loose, s.chest, s.ground, s.pockets} {
		sum.diamonds += g.diamonds
		sum.carts += g.carts
	}
	return sum
}

// count takes stock of a copy of f, which leaves the next server to recover f itself.
func (f *freight) count() (s stocktake) {
	f.t.Helper()
	copied := &freight{t: f.t, dir: f.t.TempDir()}
	defer os.RemoveAll(copied.dir)
	f.must(os.CopyFS(copied.dir, os.DirFS(f.dir)))
	copied.recover()
	copied.visit(func(tx *world.Tx, trains *plugin.Trains, players player.Provider) error {
		for g, containers := range map[*goods][]cube.Pos{
			&s.sources: f.sources, &s.sinks: f.sinks, &s.dockSources: dockSources, &s.dockSinks: dockSinks, &s.chest: {depotChest},
		} {
			for _, pos := range containers {
				g.add(tx.Block(pos).(block.Container).Inventory(tx, pos).Items()...)
			}
		}
		for _, train := range trains.Loaded(tx) {
			for _, c := range train.Carts() {
				s.trains += fmt.Sprint(c.ID(), c.Tags(), c.OnRails(), " ")
			}
			s.trains += "\n"
		}
		for _, c := range trains.Carts(tx) {
			g := &s.loose
			if c.Locomotive() != nil {
				g = &s.coupled
			}
			g.carts++
			if c.Inventory() != nil {
				g.add(c.Inventory().Items()...)
			}
		}
		for _, p := range porters {
			data, _, err := players.Load(bot.UUID(p.name), func(world.Dimension) *world.World { return tx.World() })
			if err != nil {
				return err
			}
			s.pockets.add(slices.Concat(data.Inventory.Items(), data.OffHand.Items())...)
			for _, pos := range p.rails() {
				// This loads the drops there.
				tx.Block(pos)
			}
		}
		for e := range tx.Entities() {
			if e.H().Type() == entity.ItemType {
				s.ground.add(e.(*entity.Ent).Behaviour().(*entity.ItemBehaviour).Item())
			}
		}
		return nil
	})
	return s
}

// play has the porters work on p, and kills it some time after the first has joined.
func (f *freight) play(p *process, r *rand.Rand, lasting time.Duration) {
	f.t.Helper()
	ctx, cancel := context.WithCancel(patiently(f.t))
	defer cancel()
	var (
		working sync.WaitGroup
		killed  atomic.Bool
	)
	started, start := context.WithCancel(ctx)
	defer start()
	for _, porter := range porters {
		s := &shift{porter: porter, Rand: rand.New(rand.NewPCG(r.Uint64(), 0)), joined: start}
		working.Go(func() {
			faults, err := s.work(ctx, p.addr)
			if !killed.Load() {
				f.t.Errorf("%s had to stop: %v", s.name, err)
			}
			if len(faults) > 0 {
				f.t.Errorf("%s was sent faults: %q", s.name, faults)
			}
		})
	}
	<-started.Done()
	time.Sleep(lasting)
	killed.Store(true)
	p.kill()
	cancel()
	working.Wait()
}

// turnover counts the rounds in which each kind of trade was saved.
type turnover struct{ deliveries, dockLoads, dockUnloads, playersDiamonds, playersCarts int }

func (t *turnover) add(before, after stocktake) {
	if after.sinks != before.sinks {
		t.deliveries++
	}
	if after.dockSources != before.dockSources {
		t.dockLoads++
	}
	if after.dockSinks != before.dockSinks {
		t.dockUnloads++
	}
	if after.pockets.diamonds != before.pockets.diamonds && after.loose.diamonds != before.loose.diamonds {
		t.playersDiamonds++
	}
	if after.pockets.carts != before.pockets.carts {
		t.playersCarts++
	}
}

func (t *turnover) complete() bool {
	return min(t.deliveries, t.dockLoads, t.dockUnloads, t.playersDiamonds, t.playersCarts) > 0
}

func TestKillLosesNothing(t *testing.T) {
	t.Parallel()
	f := &freight{t: t, dir: folder(t, "[Saving]\nAutosaveSeconds = 0.05\n")}
	f.visit(f.build)
	last, saved := f.count(), turnover{}
	r := rand.New(rand.NewPCG(4, 4))
	upTo := func(d time.Duration) time.Duration { return time.Duration(r.Int64N(int64(d))) }
	// Kills that all came before the first save would prove nothing.
	for round := 0; round < *kills || !saved.complete() && round < *kills+20; round++ {
		if round%10 == 9 {
			f.recover()
			f.visit(f.restock)
			last = f.count()
		}
		p := execute(t, f.dir, "-offline")
		switch round % 5 {
		case 1:
			// From here on the store is open, and may be finishing what the last kill cut short.
			p.await("[Ll]istener running")
			time.Sleep(upTo(50 * time.Millisecond))
			p.kill()
		case 2:
			// This leaves time to pick drops up, and to quit and come back.
			f.play(p.ready(), r, time.Second+upTo(time.Second/2))
		default:
			f.play(p.ready(), r, upTo(700*time.Millisecond))
		}
		if t.Failed() || strings.Contains(p.output(), "ERROR") {
			t.Fatalf("round %d went wrong before the kill", round+1)
		}

		now := f.count()
		if now.trains != last.trains || now.total() != last.total() {
			t.Fatalf("after kill %d the world has %+v:\n%+v\nwant %+v:\n%+v", round+1, now.total(), now, last.total(), last)
		}
		saved.add(last, now)
		last = now
	}
	t.Logf("rounds in which trades were saved: %+v", saved)
	if !saved.complete() {
		t.Error("some kind of trade was never saved")
	}
}
