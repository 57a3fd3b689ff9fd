package e2e_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

// cabVeto is a host that lets nobody use an entity.
type cabVeto struct{ player.NopHandler }

func (cabVeto) HandleItemUseOnEntity(ctx *player.Context, _ world.Entity) { ctx.Cancel() }

// cabRig is a sneaking player beside a stopped train of three carts, which faces east.
type cabRig struct {
	testkit.Bot
	t     *testing.T
	w     *testkit.World
	train *locomotive.Train
}

func newCabRig(t *testing.T, s *testkit.Server, b testkit.Bot) cabRig {
	w := s.Overworld
	// A wall at each end keeps the train within reach, wherever it gets to.
	track := w.LayAt(testkit.Origin.Add(cube.Pos{-4, 0, 0}), "E9")
	for _, x := range []int{-5, 5} {
		w.Set(testkit.Origin.Add(cube.Pos{x, 0, 0}), w.Block(testkit.Origin.Side(cube.FaceDown)))
	}
	r := cabRig{Bot: b, t: t, w: w}
	w.Do(func(tx *world.Tx) {
		for _, c := range s.Trains.Carts(tx) {
			c.Remove(tx)
		}
		var err error
		r.train, err = s.Trains.SpawnTrain(tx, track[4].Pos(), cube.East, cart.Chest, cart.Hopper)
		if err != nil {
			t.Error(err)
			return
		}
		r.train.Stop(tx)
		r.train.SetFuel(tx, 90*time.Second)
	})
	b.Must(b.MoveTo(testkit.Context(t), testkit.Spawn.Vec3Middle()))
	b.Must(b.Sneak(testkit.Context(t), true))
	b.Expect("one furnace cart", func(v *bot.View) bool { return len(v.Entities("minecraft:minecart")) == 1 })
	b.Forget()
	return r
}

// open clicks the locomotive, and returns the form on the screen or nil.
func (r cabRig) open() *bot.Form {
	r.Must(r.Click(testkit.Context(r.t), r.View().Entities("minecraft:minecart")[0].ID))
	return r.View().Form
}

func (r cabRig) press(label string) { r.Must(r.Press(testkit.Context(r.t), label)) }

func (r cabRig) expect(what string, is func(*locomotive.Train) bool) {
	r.t.Helper()
	r.w.Await(what, func(*world.Tx) bool { return is(r.train) })
}

func TestCabPlayed(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.NewServer(t)
	alex := s.Join("Alex")
	setCab := func(t *testing.T, on bool) {
		if err := s.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Railway.Cab = on })); err != nil {
			t.Fatal(err)
		}
	}

	t.Run("drives", func(t *testing.T) {
		r := newCabRig(t, s, alex)
		f := r.open()
		if f == nil || !strings.HasPrefix(f.Body, "Fuel: 1m30s left\nSpeed: 0.0 blocks a second\nCarts: 3\n") ||
			!slices.Equal(f.Buttons, []string{"Go", "Drive", "Go to", "Timetable", "Turn round", "Uncouple the last cart", "Name", "Lock", "Trust a friend"}) {
			t.Fatalf("the form is %+v", f)
		}
		r.press("Turn round")
		r.expect("the turn", func(train *locomotive.Train) bool {
			return testkit.Heading(train) == cube.West && train.Locomotive().Position().X() < train.Trailers()[0].Position().X()
		})
		r.open()
		r.press("Go")
		r.expect("the wall", func(train *locomotive.Train) bool { return train.Summary().Status == locomotive.Blocked })
		r.open()
		r.press("Stop")
		r.expect("the fire to go out", func(train *locomotive.Train) bool { return !train.Fire().Lit && train.Fire().Fuel > 0 })

		for _, left := range []int{1, 0} {
			r.open()
			r.press("Uncouple")
			var since int64
			r.w.Do(func(*world.Tx) { since = testkit.Ticks(r.train.Locomotive()) })
			r.expect("the cart to stay free", func(train *locomotive.Train) bool {
				return testkit.Ticks(train.Locomotive()) > since+3 && len(train.Trailers()) == left
			})
		}
		r.w.Do(func(tx *world.Tx) { r.train.SetFuel(tx, 0) })
		if f := r.open(); slices.Contains(f.Buttons, "Uncouple the last cart") {
			t.Errorf("a lone locomotive has the buttons %q", f.Buttons)
		}
		r.press("Go")
		if !r.View().Told("out of fuel") {
			t.Errorf("Go with no fuel was answered with %v", r.View().Messages)
		}
	})

	for _, c := range []struct {
		name      string
		meanwhile func(r cabRig)
	}{
		{"out of reach", func(r cabRig) {
			r.Must(r.MoveTo(testkit.Context(r.t), testkit.Spawn.Vec3Middle().Add(mgl64.Vec3{0, 0, 15})))
		}},
		{"vetoed", func(r cabRig) { r.Do(func(_ *world.Tx, p *player.Player) { p.Handle(cabVeto{}) }) }},
		{"spectating", func(r cabRig) { r.Do(func(_ *world.Tx, p *player.Player) { p.SetGameMode(world.GameModeSpectator) }) }},
		{"switched off", func(r cabRig) { setCab(r.t, false) }},
		{"broken", func(r cabRig) { r.w.Do(r.train.Locomotive().Remove) }},
	} {
		t.Run("refuses an answer when "+c.name, func(t *testing.T) {
			r := newCabRig(t, s, alex)
			r.open()
			c.meanwhile(r)
			r.press("Go")
			r.w.Do(func(*world.Tx) {
				if r.train.Fire().Lit || !r.View().Told("controls") {
					t.Errorf("the train is %+v, and the answer %v", r.train.Summary(), r.View().Messages)
				}
			})
			setCab(t, true)
			r.Do(func(_ *world.Tx, p *player.Player) {
				p.Handle(nil)
				p.SetGameMode(world.GameModeCreative)
			})
		})
	}

	t.Run("is a plain click when switched off", func(t *testing.T) {
		r := newCabRig(t, s, alex)
		setCab(t, false)
		if f := r.open(); f != nil {
			t.Errorf("the form %+v opened", f)
		}
		r.expect("the click to light it", func(train *locomotive.Train) bool { return train.Fire().Lit })
	})
}
