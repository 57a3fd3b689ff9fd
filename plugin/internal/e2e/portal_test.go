package e2e_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// netherShortcut lays a line from Home through the Nether to Away, and returns its first part.
func (s *site) netherShortcut() []railphysics.Piece {
	for _, x := range []int{0, 16} {
		s.Nether.Portal(s.at(x, 0, 0), cube.Z)
	}
	s.Overworld.Portal(s.at(16, 0, 0), cube.Z)
	s.Overworld.Portal(s.at(184, 0, 0), cube.Z)
	s.Nether.LayAt(s.at(1, 0, 0), "copper E15")
	home, away := s.lay("copper E16"), s.Overworld.LayAt(s.at(185, 0, 0), "copper E16")
	s.Overworld.OpenStation(home[1], "Home\n1")
	s.Overworld.OpenStation(away[14], "Away\n1")
	return home
}

// seesWholeTrain reports whether v has a train of 1+7, with a leash on each trailer.
func seesWholeTrain(v *bot.View) bool {
	carts, leashed := 0, 0
	for _, e := range v.Entities() {
		if !strings.HasSuffix(e.Type, "minecart") {
			continue
		}
		carts++
		holder, _ := e.LeashHolder()
		if _, ok := v.Entity(holder); ok {
			leashed++
		}
	}
	return carts == 8 && leashed == 7
}

// seatedIn is true of a bot that is unhurt and rides a whole train, east of some cell of a dimension.
func seatedIn(dim world.Dimension, from cube.Pos) func(*bot.View) bool {
	return func(v *bot.View) bool {
		return v.Dimension == dim && v.Self.Riding() && v.Self.Position.X() > float64(from.X()) && v.Health == 20 && seesWholeTrain(v)
	}
}

// callCounter hears how many riders each call has, and of any who gets off.
type callCounter struct {
	plugin.NopHandler
	riders []int
	left   atomic.Int32
}

func (h *callCounter) HandleArrive(_ *world.Tx, _ *locomotive.Train, _ string, riders []*player.Player) {
	h.riders = append(h.riders, len(riders))
}

func (h *callCounter) HandleLeave(*world.Context, *cart.Cart, *player.Player) { h.left.Add(1) }

func TestRiderStaysSeatedThroughTheNetherAndBack(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s, heard := newSite(t), &callCounter{}
	s.Trains.Handle(heard)
	rider := s.join("Rider", world.GameModeSurvival, s.at(3, 0, 2))
	away, below := s.join("Away", world.GameModeSurvival, s.at(194, 0, 4)), s.join("Below", world.GameModeSurvival, s.at(8, 0, 4))
	below.Do(func(tx *world.Tx, p *player.Player) {
		h := tx.RemoveEntity(p)
		s.Nether.World.Do(func(tx *world.Tx) { portal.Stand(tx, h, s.at(8, 0, 4).Vec3Middle()) })
	})
	below.Expect("the Nether", func(v *bot.View) bool { return v.Dimension == world.Nether && v.Chunks() > 9 })
	train, carts := s.coldTrain(s.netherShortcut()[13], testkit.Minecarts(7)...)
	// Writing a sign is how track that no train stands on gets known at once.
	away.Must(away.WriteSign(s.ctx(), s.at(199, 0, 1), "[station]", "Away", "1 s"))
	rider.board(carts[7])

	expectations := []func(){
		below.WatchFor("the whole train in the Nether", seesWholeTrain),
		away.WatchFor("the whole train beyond it", seesWholeTrain),
		rider.WatchFor("a seat in the Nether", seatedIn(world.Nether, s.at(0, 0, 0))),
		rider.WatchFor("a seat beyond it", seatedIn(world.Overworld, s.at(185, 0, 0))),
	}
	s.Overworld.Await("the timetable to be taken", func(tx *world.Tx) bool { return s.Trains.SetTimetable(tx, train.ID(), "Away; Home: 600") == nil })
	s.light(train)
	for _, expect := range expectations {
		expect()
	}
	s.until("the call at Away", func() bool { return len(heard.riders) > 0 })
	s.until("the call at Home", func() bool { return len(heard.riders) > 1 })
	rider.Expect("a seat at home", func(v *bot.View) bool {
		return seatedIn(world.Overworld, s.origin)(v) && v.Self.Position.X() < float64(s.at(16, 0, 0).X())
	})
	if heard.riders[0] != 1 || heard.riders[1] != 1 || heard.left.Load() > 0 {
		t.Errorf("the calls had %v riders, and %d got off", heard.riders, heard.left.Load())
	}
}

func TestRidersWhoQuitOrLoadSlowlyAreLeftStanding(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	if err := s.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Railway.WholeThroughPortals = true })); err != nil {
		t.Fatal(err)
	}
	train, carts := s.coldTrain(s.netherShortcut()[13], testkit.Minecarts(2)...)
	var riders []guest
	for i, name := range []string{"Quitter", "Slow"} {
		s.roster.saved.Store(bot.UUID(name), player.Config{Position: s.at(11, 0, 2).Vec3Middle(), GameMode: world.GameModeSurvival})
		riders = append(riders, guest{s.JoinWith(name, bot.Config{StaysLoading: true}), s, name})
		riders[i].board(carts[i+1])
	}
	quitter, slow := riders[0], riders[1]
	s.light(train)

	standsSafely := func(who string, pos mgl64.Vec3) {
		t.Helper()
		feet := cube.PosFromVec3(pos)
		if s.Nether.Block(feet) != (block.Air{}) || s.Nether.Block(feet.Side(cube.FaceDown)) != (block.Stone{}) || feet.X() > s.at(6, 0, 0).X() {
			t.Errorf("%s is at %.2f", who, pos)
		}
	}
	quitter.Expect("the Nether", func(v *bot.View) bool { return v.Dimension == world.Nether })
	_ = quitter.Close()
	standsSafely("the one who quit", quitter.gone())

	s.Nether.Await("the train to wait", func(tx *world.Tx) bool {
		list := s.Trains.List(tx)
		return len(list) == 1 && list[0].Status == locomotive.AtPortal && list[0].Speed == 0
	})
	s.Nether.Await("the train to give up", func(tx *world.Tx) bool {
		// It is soon out of the Nether again.
		list := s.Trains.List(tx)
		return len(list) == 0 || list[0].Speed > 0
	})
	slow.standing()
	var pos mgl64.Vec3
	slow.Do(func(tx *world.Tx, p *player.Player) {
		pos = p.Position()
		if _, riding := s.Trains.Riding(p); riding || tx.World() != s.Nether.World || p.Health() < 20 {
			t.Errorf("the slow one rides: %v, in the %v, with %v health", riding, tx.World().Dimension(), p.Health())
		}
	})
	standsSafely("the slow one", pos)
}

func TestRidersAreToldWhenTheirTrainBreaksAtAPortal(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	rider := s.join("Rider", world.GameModeSurvival, s.at(11, 0, 2))
	train, carts := s.coldTrain(s.netherShortcut()[13], cart.Minecart)
	id := rider.board(carts[1])
	expect := rider.WatchFor("word of it", func(v *bot.View) bool {
		return v.Told("without its train") && v.Dimension == world.Overworld && v.Self.Vehicle == id
	})
	s.light(train)
	expect()
}
