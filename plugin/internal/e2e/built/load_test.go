package built_test

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/biome"
	"github.com/df-mc/dragonfly/server/world/generator"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

var loadFor = flag.Duration("load", 0, "run TestLoad for this long")

// TestLoad runs the built server with a crowd of players amid a crowd of trains, and
// logs its tick rate. It is a measurement, so it runs only when asked.
func TestLoad(t *testing.T) {
	if *loadFor == 0 {
		t.Skip("give -load a duration")
	}
	const players, trains = 20, 250
	dir := folder(t, fmt.Sprintf("[Railway]\nMaxUnattended = %d\n", trains))
	layLoops(t, dir+"/world", trains)
	p := serve(t, dir)

	bots := make([]*bot.Bot, players)
	for i := range bots {
		b, err := bot.Config{ChunkRadius: 8}.Dial(patiently(t), p.addr, fmt.Sprint("Player", i))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = b.Close() }()
		bots[i] = b
	}

	// The world sends its time once in every 20 ticks.
	clock := bots[0].Record(packet.IDSetTime)
	select {
	case <-time.After(*loadFor):
	case <-p.exited:
		t.Fatal("the server stopped")
	}
	times := clock.Stop()
	if len(times) < 2 {
		t.Fatal("the run was too short to time")
	}
	rate := func(from, to bot.Arrival) float64 {
		return float64(to.Packet.(*packet.SetTime).Time-from.Packet.(*packet.SetTime).Time) / to.Time.Sub(from.Time).Seconds()
	}
	slowest := rate(times[0], times[1])
	for i := range times[1:] {
		slowest = min(slowest, rate(times[i], times[i+1]))
	}

	for i, b := range bots {
		if err := b.Sync(patiently(t)); err != nil || len(b.Faults()) > 0 {
			t.Errorf("player %d: error %v, faults %q", i, err, b.Faults())
		}
	}
	for page := range trains / 10 {
		p.console(fmt.Sprint("train list ", page+1))
		for range 10 {
			if line := p.await(`Train \d+: .*, (\d+) carts, .*, (.*)\n`); line[1] != "8" || line[2] != "running" {
				t.Errorf("not a whole, running train: %s", line[0])
			}
		}
	}
	p.console("train stats")
	t.Log(p.await(`Overworld: .*`)[0])
	t.Logf("%.2f ticks a second, and %.1f over the slowest 20; a player sees %d carts",
		rate(times[0], times[len(times)-1]), slowest, len(bots[0].View().Entities("minecraft:minecart")))
	p.stop(os.Interrupt)
}

// layLoops makes a world in dir with a full, lit train on each of n loops round the spawn.
func layLoops(t *testing.T, dir string, n int) {
	db, err := mcdb.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	trains, err := plugin.Config{Settings: config.Default()}.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	flat := generator.NewFlat(biome.Plains{}, []world.Block{block.Grass{}, block.Dirt{}, block.Dirt{}, block.Bedrock{}})
	w, err := trains.NewWorld(world.Config{Provider: db, Generator: flat, Synchronous: true}, dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	w.SetSpawn(cube.Pos{-2, -60, -1})
	w.Do(func(tx *world.Tx) {
		const across = 13
		for i := range n {
			corner := cube.Pos{(i%across - across/2) * 22, -60, (i/across - n/across/2) * 14}
			track, err := layout.Lay(tx, corner, "copper E19 S4 W1 S1 W1 S6 W3 U2 W4 D2 W6 N11")
			if err != nil {
				t.Error(err)
				return
			}
			train, err := trains.SpawnTrain(tx, track[12].Pos(), cube.East, make([]cart.Kind, 7)...)
			if err != nil {
				t.Error(err)
				return
			}
			train.SetFuel(tx, locomotive.MaxFuel)
		}
	})
}
