package e2e_test

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// speedScenes have a cart meet one block while it covers more than a block a tick.
var speedScenes = []act{
	{"a detector sets the points right after it", playFastPoints},
	{"one powered rail slows a fast cart", playFastPoweredRail},
	{"a cactus breaks a fast cart", playFastCactus},
}

// fullSpeed is 40 blocks a second, in blocks a tick.
const fullSpeed = 2

func playFastPoints(s *site) {
	g := s.join("Ann", world.GameModeCreative, s.at(10, 0, 3))
	track := s.lay("copper E14 detector E1 plain E0 S2")
	s.Overworld.Wall(s.Overworld.LayAt(track[15].Pos().Side(cube.FaceNorth), "N8"))
	train, carts := s.coldTrain(track[6], testkit.Minecarts(3)...)
	last := g.idOf(carts[3])
	s.Overworld.Do(func(tx *world.Tx) {
		train.SetFuel(tx, locomotive.MaxFuel)
		carts[0].SetSpeed(fullSpeed)
	})
	g.seesEntity(last, "the last trailer on the north arm", func(e bot.Entity) bool { return e.Position.Z() < float64(s.origin.Z()-1) })
}

func playFastPoweredRail(s *site) {
	g := s.join("Ann", world.GameModeCreative, s.at(10, 0, 3))
	track := s.layToWall("copper E4 boost E1 plain E16")
	c := s.Overworld.Cart(cart.Minecart, track[1])
	id := g.idOf(c)
	var start int64
	s.Overworld.Do(func(*world.Tx) {
		start = testkit.Ticks(c)
		c.SetSpeed(fullSpeed)
	})
	g.seesPast(id, 18)
	s.Overworld.Do(func(*world.Tx) {
		// At 8 blocks a second. The end of the wait may be late, but never early.
		if took := testkit.Ticks(c) - start; took < 30 {
			s.t.Errorf("it covered 17 blocks in %d ticks", took)
		}
	})
}

func playFastCactus(s *site) {
	g := s.join("Ann", world.GameModeCreative, s.at(10, 0, 6))
	track := s.lay("copper E8")
	// A cactus stands only with air on every side.
	s.Overworld.Fill(s.at(8, -2, 0), s.at(9, -1, 0), block.Stone{})
	s.Overworld.Set(s.at(9, -1, 0), block.Sand{})
	s.Overworld.Set(s.at(9, 0, 0), block.Cactus{})
	c := s.Overworld.Cart(cart.Minecart, track[1])
	id := g.idOf(c)
	s.Overworld.Do(func(*world.Tx) { c.SetSpeed(fullSpeed) })
	g.Expect("the cart gone", func(v *bot.View) bool {
		_, there := v.Entity(id)
		return !there
	})
	s.until("the cart to be broken", c.Dead)
}
