package e2e_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// riderMeddles has a stranger who rides a train try each control, and then again once its owner
// has trusted them. The train stands at a stop of its timetable.
func riderMeddles(s *site, train *locomotive.Train, owner, rider guest) {
	before := s.summaryOf(train)
	for label, told := range map[string]string{
		"Stop": "stop or start", "Drive": "drive", "Go to": "say where", "Timetable": "say where",
		"Turn round": "turn", "Uncouple": "uncouple", "Name": "name", "Unlock": "lock or unlock",
	} {
		rider.Forget()
		rider.opensCabFromSeat()
		rider.presses(label)
		rider.reads(bot.Chat, "only "+owner.name+" and those they trust may "+told)
	}
	rider.Must(rider.Attack(s.ctx(), rider.idOf(train.Locomotive())))
	rider.reads(bot.Chat, "may break its carts")
	under := cube.PosFromVec3(before.Position)
	rider.Must(rider.Break(s.ctx(), under))
	rider.reads(bot.Chat, "needs this track")
	_, railStays := s.Overworld.Block(under).(rail.Block)
	now := s.summaryOf(train)
	now.Holdup = before.Holdup
	if now != before || !railStays {
		s.t.Errorf("the train was %+v and is %+v, and its rail stays: %v", before, now, railStays)
	}

	owner.Must(owner.MoveTo(s.ctx(), under.Add(cube.Pos{0, 0, 2}).Vec3Middle()))
	owner.opensCab(train)
	owner.presses("Trust a friend", "Trust "+rider.name)
	rider.opensCabFromSeat()
	rider.presses("Go to", "Town")
	s.wantTimetable(train, "Town")
}

func cartIsPutAside(s *site) {
	h := newHeist(s)
	h.Overworld.Do(func(tx *world.Tx) { h.train.Turn(tx) })
	h.place(h.stranger, vehicle.Minecart.Item(), h.at(11, 0, 0), cube.FaceUp)
	h.Overworld.Do(func(tx *world.Tx) { h.train.Turn(tx); h.train.Start(tx) })
	h.stranger.reads(bot.Chat, "locked by "+h.owner.name+". It now stands beside the track at")
}

func signIsOverruled(s *site) {
	h, trap := newHeist(s), s.at(10, 0, -1)
	h.Overworld.StandSign(trap, testkit.Sign(""))
	h.stranger.Must(h.stranger.WriteSign(s.ctx(), trap, "[station]", "Trap", "1", "turn"))
	h.run(h.owner, "start "+h.id())
	h.stranger.reads(bot.Chat, "only the signs of "+h.owner.name)
}

func oneWayIsWiped(s *site) {
	h, pos := newHeist(s), s.at(10, 0, -1)
	h.run(h.owner, "go "+h.id()+" Harbour")
	h.Overworld.StandSign(pos, testkit.Sign(""))
	h.stranger.Must(h.stranger.WriteSign(s.ctx(), pos, "[one way]"))
	h.stranger.reads(bot.Chat, "may send it another way")
}

func blastAndPushAreExplainedOnce(s *site) {
	h := newHeist(s)
	h.Overworld.Do(func(*world.Tx) {
		for _, c := range []*cart.Cart{h.loco, h.chest} {
			c.Explode(world.BlockExplosionSource{Block: block.TNT{}, Pos: h.sign, ExplosionSize: 4}, 1)
		}
	})
	h.stranger.Must(h.stranger.MoveTo(s.ctx(), s.at(9, 0, 0).Vec3Middle()))
	h.stranger.reads(bot.Chat, "cannot be pushed")
	told := 0
	for _, m := range h.stranger.View().Messages {
		if strings.Contains(m.Text, "may break its carts") {
			told++
		}
	}
	if told != 1 || h.owner.View().Told("may break its carts") {
		s.t.Errorf("the stranger was told of the blast %d times, and the owner %v", told, h.owner.View().Messages)
	}
}

// refusedLeverIsTakenBack matters because a client shows what it places without waiting.
func refusedLeverIsTakenBack(s *site) {
	h, lever := newHeist(s), s.at(8, 0, -1)
	h.Overworld.LayAt(s.at(8, 0, 1), "S1")
	h.Overworld.Set(s.at(10, 0, 0), block.Stone{})
	h.Overworld.Do(func(tx *world.Tx) { h.train.Start(tx) })
	h.stranger.give(item.NewStack(block.Lever{}, 1))
	sent := h.stranger.Record()
	h.stranger.Must(h.stranger.UseOn(s.ctx(), lever.Side(cube.FaceDown), cube.FaceUp))
	h.stranger.reads(bot.Chat, "may send it another way")
	h.stranger.Must(h.stranger.Sync(s.ctx()))
	b, _ := h.stranger.View().Block(lever)
	if inventories := packetsOf[*packet.InventoryContent](sent.Stop()); b != (block.Air{}) || len(inventories) == 0 {
		s.t.Errorf("the stranger was sent %v for the lever, and %d inventories", b, len(inventories))
	}
}

func farClickLeavesAHopperItsPlacer(s *site) {
	h, far := newHeist(s), s.at(1000, 0, 0)
	hoppers := &testkit.Vehicle(h.loco).Registry().Hoppers
	h.Overworld.Do(func(*world.Tx) { hoppers.Place(far, bot.UUID(h.owner.name)) })
	h.place(h.stranger, block.Hopper{}, far, cube.FaceUp)
	h.Overworld.Do(func(*world.Tx) {
		if placer, _ := hoppers.Placer(far); placer != bot.UUID(h.owner.name) {
			s.t.Errorf("its placer is now %v", placer)
		}
	})
}

// wayScenes are what a stranger is told of meddling that is not refused at a click.
var wayScenes = []act{
	{"cart far ahead", cartIsPutAside}, {"own station", signIsOverruled}, {"one-way sign", oneWayIsWiped},
	{"blast and push", blastAndPushAreExplainedOnce}, {"refused lever", refusedLeverIsTakenBack}, {"far click", farClickLeavesAHopperItsPlacer},
}

func TestStrangerIsToldOfEachFateOfTheirTrain(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.NewServer(t)
	// A viaduct, with a floor beside the stranger's locomotive and none beside its chest.
	track := s.Overworld.LayAt(testkit.At(0, 5, -4), "E14")
	s.Overworld.Set(track[12].Pos().Add(cube.Pos{0, -1, 1}), block.Stone{})
	theirs := s.Overworld.StoppedTrain(track[12], cart.Chest)
	sam := s.Join("Sam")
	locked := s.Overworld.StoppedTrain(track[2])
	s.Overworld.Do(func(tx *world.Tx) {
		loco, stranger := testkit.Vehicle(theirs.Locomotive()), owner.Actor{ID: bot.UUID("Sam")}
		alex := owner.Actor{ID: bot.UUID("Alex")}
		if err := errors.Join(loco.SetLocked(stranger, true), loco.SetLocked(stranger, false), testkit.Vehicle(locked.Locomotive()).SetLocked(alex, true)); err != nil {
			t.Error(err)
		}
		locked.Start(tx)
	})
	for range 35 * vehicle.TicksPerSecond {
		s.Overworld.Hurry()
	}
	sam.Expect("both notices", func(v *bot.View) bool { return v.Told("lies as items") && v.Told("stands beside the track") })
}

func TestOwnerIsToldOfAStuckTrainOnJoining(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.NewServer(t)
	track := s.Overworld.Wall(s.Overworld.LayAt(testkit.At(0, 0, -4), "E6"))
	train := s.Overworld.Train(track[4])
	s.Overworld.Do(func(*world.Tx) {
		if err := testkit.Vehicle(train.Locomotive()).SetLocked(owner.Actor{ID: bot.UUID("Alex")}, true); err != nil {
			t.Error(err)
		}
	})
	leave := s.Overworld.WatchLand(testkit.Origin, 1)
	defer leave()
	s.Overworld.Await("the wall", func(*world.Tx) bool { return train.Summary().Status == locomotive.Blocked })
	for range 63 * vehicle.TicksPerSecond {
		s.Overworld.Hurry()
	}
	s.Join("Alex").Expect("the news", func(v *bot.View) bool { return v.Told("Your train 1 is stuck at Overworld 13 64 4: blocked") })
}
