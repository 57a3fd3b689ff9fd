package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

// heist is a stranger beside a locked train, whose owner has built it and written its station.
type heist struct {
	*site
	owner, stranger guest
	train           *locomotive.Train
	loco, chest     *cart.Cart
	sign            cube.Pos
}

func newHeist(s *site) *heist {
	h := &heist{site: s, sign: s.at(12, 0, 1)}
	s.layToWall("E20")
	s.Overworld.StandSign(h.sign, testkit.Sign(""))
	h.owner, h.stranger = s.join("Alex", world.GameModeSurvival, s.at(9, 0, 3)), s.join("Sam", world.GameModeSurvival, s.at(9, 0, -2))
	h.owner.Must(h.owner.Look(s.ctx(), -90, 0))
	h.place(h.owner, vehicle.Furnace.Item(), s.at(9, 0, 0), cube.FaceUp)
	h.place(h.owner, vehicle.Chest.Item(), s.at(8, 0, 0), cube.FaceUp)
	h.owner.Must(h.owner.WriteSign(s.ctx(), h.sign, "[station]", "Harbour", "5"))
	s.Overworld.Do(func(tx *world.Tx) {
		for _, train := range s.Trains.Loaded(tx) {
			if cube.PosFromVec3(train.Locomotive().Position()) == s.at(9, 0, 0) {
				h.train, h.loco = train, train.Locomotive()
				train.Stop(tx)
				train.SetFuel(tx, locomotive.MaxFuel/2)
			}
		}
	})
	s.until("the chest to couple", func() bool { return len(h.train.Trailers()) == 1 })
	s.Overworld.Do(func(*world.Tx) { h.chest = h.train.Trailers()[0] })
	s.stock(h.chest, item.NewStack(item.Diamond{}, 64))
	s.pass(h.loco, 10)
	h.run(h.owner, "lock "+h.id())
	return h
}

func (h *heist) id() string { return fmt.Sprint(h.train.ID()) }

func (h *heist) run(g guest, line string) {
	_, err := g.Command(h.ctx(), "/train "+line)
	g.Must(err)
}

func (h *heist) place(g guest, it world.Item, on cube.Pos, face cube.Face) {
	g.give(item.NewStack(it, 1))
	g.Must(g.UseOn(h.ctx(), on, face))
}

// cab has the stranger press a button of the cab.
func (h *heist) cab(label lang.Text) {
	g := h.stranger
	g.Must(g.Sneak(h.ctx(), true))
	g.Must(g.Click(h.ctx(), g.idOf(h.loco)))
	g.Must(g.Press(h.ctx(), label.String()))
}

func (h *heist) signText(tx *world.Tx) string {
	sign, _ := tx.Block(h.sign).(block.Sign)
	return sign.Front.Text
}

// attempt is one way to meddle with a train.
type attempt struct {
	name string
	// told is a part of the refusal, if one is due.
	told string
	try  func(h *heist)
	// worked runs in a transaction.
	worked func(h *heist, tx *world.Tx) bool
}

func lit(h *heist, _ *world.Tx) bool       { return h.train.Fire().Lit }
func routed(h *heist, _ *world.Tx) bool    { return h.train.Summary().Destination != "" }
func damaged(h *heist, _ *world.Tx) bool   { return h.chest.Dead() }
func signGone(h *heist, tx *world.Tx) bool { return h.signText(tx) == "" }

var attempts = []attempt{
	{"open", "may open", func(h *heist) { h.stranger.Must(h.stranger.Click(h.ctx(), h.stranger.idOf(h.chest))) },
		func(h *heist, _ *world.Tx) bool { return h.stranger.View().Window != nil }},
	{"hit", "may break", func(h *heist) {
		h.stranger.give(item.NewStack(item.Sword{Tier: item.ToolTierDiamond}, 1))
		h.stranger.Must(h.stranger.Attack(h.ctx(), h.stranger.idOf(h.chest)))
	}, damaged},
	{"shoot", "may break", func(h *heist) {
		h.stranger.Do(func(tx *world.Tx, p *player.Player) {
			opts := world.EntitySpawnOpts{Position: h.chest.Position().Add(mgl64.Vec3{0, 2}), Velocity: mgl64.Vec3{0, -2}}
			tx.AddEntity(entity.NewArrowWithDamage(opts, 5, p))
		})
	}, damaged},
	{"hopper under", "with a hopper", func(h *heist) {
		if !h.hopperAt(h.at(8, -1, 0)) {
			h.Overworld.Do(func(tx *world.Tx) {
				tx.SetBlock(h.at(8, -1, 0), nil, terrain.Quiet)
				tx.SetBlock(h.at(8, -2, 0), block.Stone{}, terrain.Quiet)
			})
			h.place(h.stranger, block.Hopper{}, h.at(8, -2, 0), cube.FaceUp)
		}
	}, func(h *heist, _ *world.Tx) bool { return testkit.ItemTotal(h.chest.Inventory().Items()) < 64 }},
	{"hopper above", "with a hopper", func(h *heist) {
		if pos := h.at(8, 1, 0); !h.hopperAt(pos) {
			h.Overworld.Set(pos.Side(cube.FaceUp), block.Stone{})
			h.place(h.stranger, block.Hopper{}, pos.Side(cube.FaceUp), cube.FaceDown)
			h.Overworld.Do(func(tx *world.Tx) {
				_, _ = tx.Block(pos).(block.Hopper).Inventory(tx, pos).AddItem(item.NewStack(block.Dirt{}, 9))
			})
		}
	}, func(h *heist, _ *world.Tx) bool { return testkit.ItemTotal(h.chest.Inventory().Items()) > 64 }},
	{"couple", "may couple", func(h *heist) { h.place(h.stranger, vehicle.Hopper.Item(), h.at(6, 0, 0), cube.FaceUp) },
		func(h *heist, _ *world.Tx) bool { return len(h.train.Trailers()) == 2 }},
	{"block", "in its way", func(h *heist) { h.place(h.stranger, vehicle.Furnace.Item(), h.at(13, 0, 0), cube.FaceUp) },
		func(h *heist, _ *world.Tx) bool {
			return len(testkit.Vehicle(h.loco).Registry().On(h.at(13, 0, 0))) > 0
		}},
	{"start by click", "may stop or start", func(h *heist) { h.stranger.Must(h.stranger.Click(h.ctx(), h.stranger.idOf(h.loco))) }, lit},
	{"start by command", "may stop or start", func(h *heist) { h.run(h.stranger, "start "+h.id()) }, lit},
	{"start from the cab", "may stop or start", func(h *heist) { h.cab(lang.CabStart) }, lit},
	{"turn", "may turn", func(h *heist) { h.cab(lang.CabTurn) },
		func(h *heist, _ *world.Tx) bool { return testkit.Heading(h.train) == cube.West }},
	{"uncouple", "may uncouple", func(h *heist) { h.cab(lang.CabUncouple) },
		func(h *heist, _ *world.Tx) bool { return len(h.train.Trailers()) == 0 }},
	{"go", "where it goes", func(h *heist) { h.run(h.stranger, "go "+h.id()+" Harbour") }, routed},
	{"timetable", "where it goes", func(h *heist) { h.run(h.stranger, "timetable "+h.id()+" Harbour") }, routed},
	{"unlock", "may lock or unlock", func(h *heist) { h.run(h.stranger, "unlock "+h.id()) },
		func(h *heist, _ *world.Tx) bool { return !h.train.Summary().Locked }},
	{"rewrite the sign", "change or break its sign", func(h *heist) {
		h.stranger.Must(h.stranger.WriteSign(h.ctx(), h.sign, "[station]", "Harbour", "3600"))
	}, func(h *heist, tx *world.Tx) bool {
		return strings.HasSuffix(h.signText(tx), "3600") && slices.ContainsFunc(sim.ServerOf(tx.World()).KnownStations(tx), func(s track.Station) bool {
			return s.Signs[0] == h.sign && s.ID.Writer == bot.UUID(h.owner.name)
		})
	}},
	{"wax the sign", "change or break its sign", func(h *heist) {
		h.stranger.Must(h.stranger.Sneak(h.ctx(), true))
		h.place(h.stranger, item.Honeycomb{}, h.sign, cube.FaceNorth)
	}, func(h *heist, tx *world.Tx) bool { return tx.Block(h.sign).(block.Sign).Waxed }},
	{"break the sign", "change or break its sign", func(h *heist) { h.stranger.Must(h.stranger.Break(h.ctx(), h.sign)) }, signGone},
	{"undermine the sign", "change or break its sign", func(h *heist) { h.stranger.Must(h.stranger.Break(h.ctx(), h.sign.Side(cube.FaceDown))) }, signGone},
}

func (h *heist) hopperAt(pos cube.Pos) bool {
	_, ok := h.Overworld.Block(pos).(block.Hopper)
	return ok
}

// play has the stranger fail and be told why, and then succeed once they are trusted.
func (a attempt) play(s *site) {
	h := newHeist(s)
	a.try(h)
	if a.told != "" {
		h.stranger.Expect("the reason", func(v *bot.View) bool { return v.Told(a.told) && v.Told(h.owner.name) })
	}
	s.pass(h.loco, 20)
	s.Overworld.Do(func(tx *world.Tx) {
		if a.worked(h, tx) {
			s.t.Error("it worked for a stranger")
		}
	})
	h.run(h.owner, "trust "+h.stranger.name)
	a.try(h)
	s.Overworld.Await("it to work for a friend", func(tx *world.Tx) bool { return a.worked(h, tx) })
}

func lockClosesWindows(s *site) {
	h := newHeist(s)
	h.run(h.owner, "trust "+h.stranger.name)
	h.stranger.open(h.chest)
	h.run(h.owner, "untrust "+h.stranger.name)
	h.stranger.Expect("the window to close", func(v *bot.View) bool { return v.Window == nil })
}

func strangersFuel(s *site) {
	h := newHeist(s)
	h.stranger.give(testkit.Coal(1))
	h.stranger.Must(h.stranger.Click(s.ctx(), h.stranger.idOf(h.loco)))
	s.until("more fuel, and no fire", func() bool { return h.train.Fire().Fuel > locomotive.MaxFuel/2 && !h.train.Fire().Lit })
}

func TestLockedTrainPlayed(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	scenes := []act{{"untrusting closes a window", lockClosesWindows}, {"anyone may fuel", strangersFuel}}
	for _, a := range attempts {
		scenes = append(scenes, act{a.name, a.play})
	}
	playSideBySide(t, newSite(t), append(scenes, wayScenes...))
}
