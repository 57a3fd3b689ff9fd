package e2e_test

import (
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

// sighting checks each step that a client is shown of the carts of one train of 1+3.
type sighting struct {
	t    *testing.T
	last map[uint64]bot.Entity
	// interval is the most ticks that the client can be left without a move.
	interval int
}

// whole reports whether v has all of the train, leashed and under way.
func (s *sighting) whole(v *bot.View) bool {
	const topSpeed = 2.0 // blocks a tick
	longestStep := topSpeed * float64(s.interval)
	carts, leashed := v.Entities(cartTypes...), 0
	for _, c := range carts {
		was, seen := s.last[c.ID]
		if step := c.Position.Sub(was.Position).Len(); seen && (step > longestStep*float64(c.Moves-was.Moves) || c.Forced) {
			s.t.Errorf("a cart jumped from %v to %v", was.Position, c.Position)
		}
		s.last[c.ID] = c
		if _, ok := c.LeashHolder(); ok && c.Moves > 5 {
			leashed++
		}
	}
	return len(carts) == 4 && leashed == 3
}

var cartTypes = []string{"minecraft:minecart", "minecraft:chest_minecart"}

func TestTrainComesIntoViewWholeAndWithoutAJump(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.ServerConfig{Folder: t.TempDir(), Adjust: func(conf *server.Config, _ *plugin.Config) {
		conf.MaxChunkRadius, conf.ChunkUnloadInterval = 2, time.Second
	}}.Start(t)
	w, watcher := s.Overworld, s.Join("Watcher")
	w.Train(w.Lay("copper E170 S4 W170 N4")[6], cart.Minecart, cart.Chest, cart.Minecart)
	// From the edge of this view, every other move is sent.
	seen := &sighting{t, map[uint64]bot.Entity{}, 2}
	gone := func(v *bot.View) bool { return !seen.whole(v) && len(v.Entities(cartTypes...)) == 0 }
	awaitUnloaded := func() {
		w.Await("the train to run with no entities", func(tx *world.Tx) bool { return s.Trains.Stats(tx).Unloaded == 4 })
	}

	watcher.Expect("the train leave", seen.whole)
	watcher.Expect("the train gone", gone)
	awaitUnloaded()
	watcher.Expect("the train come back", seen.whole)
	watcher.Expect("the train gone again", gone)

	awaitUnloaded()
	s.AwaitConsole("train list", `4 carts, [23]\d\.\d blocks/s.* running`)
	// While its inputs still come from where it was, the client counts as far away.
	seen.interval = 6
	watcher.Teleport(w.List()[0].Position.Add(mgl64.Vec3{10, 0, -4}))
	watcher.Expect("the train from close by", seen.whole)
}
