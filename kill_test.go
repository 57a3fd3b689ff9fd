package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

var kills = flag.Int("kills", 5, "the `times` that TestKillLosesNothing kills the server")

// freight is a world in which hopper trains circle through four chunks each. They
// draw from chests over one half of a loop, and hoppers drain them on the other.
type freight struct {
	t      *testing.T
	folder string
	// sources and sinks are the chests and the hoppers.
	sources, sinks []cube.Pos
}

// visit opens the world while no server has it, and runs do in it.
func (f *freight) visit(readOnly bool, do func(tx *world.Tx, trains *plugin.Trains) error) {
	f.t.Helper()
	check := func(err error) {
		f.t.Helper()
		if err != nil {
			f.t.Fatal(err)
		}
	}
	db, err := mcdb.Open(f.folder)
	check(err)
	trains, err := plugin.Config{Settings: config.Default()}.New(slog.Default())
	check(err)
	w, err := trains.NewWorld(world.Config{Provider: db, Synchronous: true, ReadOnly: readOnly}, f.folder)
	check(err)
	defer func() { check(w.Close()) }()
	w.StopWeatherCycle()
	_, err = world.Call(context.Background(), w, func(tx *world.Tx) (bool, error) { return true, do(tx, trains) })
	check(err)
}

func (f *freight) build(tx *world.Tx, trains *plugin.Trains) error {
	for _, corner := range []cube.Pos{{-8, 64, -4}, {24, 64, -4}, {-8, 64, 28}} {
		track, err := layout.Lay(tx, corner, "copper E16 S8 W16 N8")
		if err != nil {
			return err
		}
		for _, p := range track[1:16] {
			f.sources = append(f.sources, p.Pos().Side(cube.FaceUp))
			tx.SetBlock(p.Pos().Side(cube.FaceUp), block.NewChest(), layout.Quiet)
		}
		for _, p := range track[25:40] {
			f.sinks = append(f.sinks, p.Pos().Side(cube.FaceDown))
			tx.SetBlock(p.Pos().Side(cube.FaceDown), block.NewHopper(), layout.Quiet)
		}
		for _, p := range []int{10, 34} {
			if _, err := trains.SpawnTrain(tx, track[p].Pos(), track[p].Out(), cart.Hopper, cart.Chest, cart.Hopper); err != nil {
				return err
			}
		}
	}
	return f.restock(tx, trains)
}

// restock fills the chests and the furnaces, and makes room for more trade.
func (f *freight) restock(tx *world.Tx, trains *plugin.Trains) error {
	for _, pos := range slices.Concat(f.sources, f.sinks) {
		b := tx.Block(pos)
		inv := b.(block.Container).Inventory(tx, pos)
		if inv.Clear(); slices.Contains(f.sources, pos) {
			_, _ = inv.AddItem(item.NewStack(item.Diamond{}, 640))
		}
		// Dragonfly would not know that the chunk has changed.
		tx.SetBlock(pos, b, layout.Quiet)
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

// stocktake is what a crash must leave alone, and what shows that the trains ran.
type stocktake struct {
	kept      string
	delivered int
}

func (f *freight) count() (s stocktake) {
	f.visit(true, func(tx *world.Tx, trains *plugin.Trains) error {
		var kept strings.Builder
		total := 0
		add := func(inv *inventory.Inventory) {
			for _, stack := range inv.Items() {
				total += stack.Count()
			}
		}
		for _, pos := range slices.Concat(f.sinks, f.sources) {
			if add(tx.Block(pos).(block.Container).Inventory(tx, pos)); slices.Contains(f.sinks, pos) {
				s.delivered = total
			}
		}
		for _, train := range trains.Loaded(tx) {
			for _, c := range train.Carts() {
				if fmt.Fprint(&kept, c.ID(), c.Tags(), c.OnRails(), " "); c.Inventory() != nil {
					add(c.Inventory())
				}
			}
			kept.WriteString("\n")
		}
		s.kept = fmt.Sprintf("%s%d carts, %d items", &kept, len(trains.Carts(tx)), total)
		return nil
	})
	return s
}

func TestKillLosesNothing(t *testing.T) {
	dir := folder(t, "[Saving]\nAutosaveSeconds = 0.05\n")
	f := &freight{t: t, folder: filepath.Join(dir, "world")}
	f.visit(false, f.build)
	last, traded := f.count(), 0
	r := rand.New(rand.NewPCG(4, 4))
	// Kills that all came before the first save would prove nothing.
	for round := 0; round < *kills || traded == 0 && round < *kills+20; round++ {
		if round%10 == 9 {
			f.visit(false, f.restock)
			last = f.count()
		}
		p := execute(t, dir, "-offline")
		// From here on the store is open, and may be finishing what the last kill cut short.
		p.await("[Ll]istener running")
		if round%5 != 1 {
			p.await("server started")
			time.Sleep(time.Duration(r.Int64N(int64(time.Second))))
		}
		time.Sleep(time.Duration(r.Int64N(int64(50 * time.Millisecond))))
		if p.kill(); strings.Contains(p.output(), "ERROR") {
			t.Fatalf("the server logged an error in round %d", round)
		}

		now := f.count()
		if now.kept != last.kept {
			t.Fatalf("after kill %d the world has\n%s\nwant\n%s", round+1, now.kept, last.kept)
		}
		if now.delivered != last.delivered {
			traded++
		}
		last = now
	}
	if t.Logf("items had changed hands in %d rounds", traded); traded == 0 {
		t.Error("no trade was ever saved")
	}
}
