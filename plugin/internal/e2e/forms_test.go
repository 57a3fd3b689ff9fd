package e2e_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// presses presses each of labels, in one form after another.
func (g guest) presses(labels ...string) {
	g.s.t.Helper()
	for _, label := range labels {
		g.Must(g.Press(g.s.ctx(), label))
	}
}

func (g guest) fills(answers ...any) {
	g.s.t.Helper()
	g.Must(g.Fill(g.s.ctx(), answers...))
}

// opensCab sneak-clicks the locomotive of a train that stands.
func (g guest) opensCab(train *locomotive.Train) {
	g.s.t.Helper()
	g.Must(g.Sneak(g.s.ctx(), true))
	g.Must(g.Click(g.s.ctx(), g.idOf(train.Locomotive())))
	g.Must(g.Sneak(g.s.ctx(), false))
}

func (g guest) opensCabFromSeat() {
	g.s.t.Helper()
	_, err := g.Command(g.s.ctx(), "/train")
	g.Must(err)
	g.Expect("the cab", func(v *bot.View) bool { return v.Form != nil })
}

// reads waits for a message in a place that matches a pattern.
func (g guest) reads(place bot.Place, pattern string) {
	g.s.t.Helper()
	want := regexp.MustCompile(pattern)
	g.Expect(pattern, func(v *bot.View) bool {
		return slices.ContainsFunc(v.Messages, func(m bot.Message) bool { return m.Place == place && want.MatchString(m.Text) })
	})
}

func (s *site) summaryOf(train *locomotive.Train) (summary locomotive.Summary) {
	s.Overworld.Do(func(*world.Tx) { summary = train.Summary() })
	return summary
}

func (s *site) wantTimetable(train *locomotive.Train, want string) {
	s.t.Helper()
	var got string
	s.Overworld.Do(func(tx *world.Tx) { got = s.Trains.Timetable(tx, train.ID()).String() })
	if got != want {
		s.t.Errorf("the timetable is %q, want %q", got, want)
	}
}

func TestOneBuildsALineAndAnotherRidesIt(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	line := s.layToWall("E32")
	alex, sam := s.join("Alex", world.GameModeSurvival, s.at(3, 0, 2)), s.join("Sam", world.GameModeSurvival, s.at(12, 0, 2))
	town := s.at(12, 0, 1)
	s.Overworld.StandSign(town, testkit.Sign("[station]\nTown\n600"))
	s.Overworld.OpenStation(line[28], "Gate: North\n600")

	furnace, _ := world.ItemByName("trains:furnace_minecart", 0)
	minecart, _ := world.ItemByName("minecraft:minecart", 0)
	alex.give(item.NewStack(furnace, 1), item.NewStack(minecart, 1), testkit.Coal(1), item.NewStack(item.RawIron{}, 1))
	alex.Must(alex.Look(s.ctx(), -90, 0))
	for slot, x := range []int{5, 3} {
		alex.Must(alex.Hold(s.ctx(), slot))
		alex.Must(alex.UseOn(s.ctx(), line[x].Pos(), cube.FaceUp))
	}
	var train *locomotive.Train
	s.Overworld.Do(func(tx *world.Tx) { train = s.Trains.Loaded(tx)[0] })

	alex.opensCab(train)
	alex.presses("Name")
	alex.fills(`§cThe "{{.ID}}" Flyer`)
	alex.presses("Timetable", "Add a stop", "Gate: North", "Add a stop", "Town", "2. Town", "Call here earlier", "2. Gate", "Load")
	alex.fills("raw iron", "", true)
	alex.presses("Unload")
	alex.fills("anything", "cobblestoen", false)
	alex.reads(bot.Chat, `Did you mean "cobblestone"`)
	alex.presses("Unload")
	alex.fills("anything", " Cobblestone", true)
	alex.presses("Take on fuel", "Remove the last step", "Wait")
	alex.fills("Wait 10m0s")
	alex.presses("Back", "1. Town", "Wait for a redstone signal", "Wait")
	alex.fills("Wait 1s")
	alex.presses("Back")
	s.wantTimetable(train, "")
	alex.presses("Save")
	s.wantTimetable(train, `Town: signal, 1; "Gate: North": load raw_iron full, unload cobblestone all, 600`)
	if got := s.summaryOf(train); !got.Locked || got.Owner != bot.UUID(alex.name) {
		t.Errorf("with its timetable, the train is %+v", got)
	}

	board := func(pattern string) {
		t.Helper()
		var f *bot.Form
		// What has just been done shows only after a tick.
		if !testkit.Eventually(t, func() bool {
			sam.Must(sam.UseOn(s.ctx(), town, cube.FaceSouth))
			f = sam.View().Form
			sam.presses("Close")
			return f.Title == "Town" && regexp.MustCompile(pattern).MatchString(f.Body)
		}) {
			t.Fatalf("the departures are %+v, want %q", f, pattern)
		}
	}
	board(`^The "{{.ID}}" Flyer to Gate: North: out of fuel$`)
	alex.Must(alex.Hold(s.ctx(), 2))
	alex.Must(alex.Click(s.ctx(), alex.idOf(train.Locomotive())))
	board(`to Gate: North: (in \ds|here now)$`)
	s.until("the call at Town", func() bool { return train.Summary().Station == "Town" })
	board(`to Gate: North: here now$`)

	var seat *cart.Cart
	s.Overworld.Do(func(*world.Tx) { seat = train.Trailers()[0] })
	sent := sam.Record(packet.IDSetTitle)
	sam.board(seat)
	sam.reads(bot.ActionBar, `^The train is at "Town", bound for "Gate: North"$`)
	displays := func(arrivals []bot.Arrival) (lines []string) {
		for _, pk := range packetsOf[*packet.SetTitle](arrivals) {
			if pk.ActionType == packet.TitleActionSetActionBar {
				lines = append(lines, pk.Text)
			}
		}
		return lines
	}
	s.pass(seat, 20)
	sam.Must(sam.Sync(s.ctx()))
	// All that can change is how long it has stood.
	if lines := displays(sent.Stop()); len(slices.Compact(slices.Clone(lines))) != len(lines) {
		t.Errorf("while the train stood, the display was sent as %q", lines)
	}

	var start, end int64
	s.Overworld.Do(func(*world.Tx) { start = testkit.Ticks(seat) })
	sent = sam.Record(packet.IDSetTitle)
	s.Overworld.Set(town.Side(cube.FaceEast), block.RedstoneBlock{})
	sam.reads(bot.Chat, `^Leaving Town. Next stop: Gate: North.$`)
	sam.reads(bot.ActionBar, `^7 blocks/s \| Gate: North in \ds$`)
	sam.reads(bot.Title, `^Gate: North$`)
	lines := displays(sent.Stop())
	s.Overworld.Do(func(*world.Tx) { end = testkit.Ticks(seat) })
	if len(slices.Compact(slices.Clone(lines))) != len(lines) || int64(len(lines)) > (end-start)/5+1 {
		t.Errorf("in %d ticks, the display was sent as %q", end-start, lines)
	}
	sam.Do(func(_ *world.Tx, p *player.Player) {
		if _, seated := s.Trains.Riding(p); !seated || p.Position().Sub(line[28].Pos().Vec3()).Len() > 3 {
			t.Errorf("the rider is at %v", p.Position())
		}
	})
	riderMeddles(s, train, alex, sam)
}

func TestStaleAnswersChangeNothing(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	line := s.layToWall("E32")
	s.Overworld.OpenStation(line[20], "Town")
	s.Overworld.OpenStation(line[28], "Port")
	train, carts := s.coldTrain(line[12], testkit.Minecarts(7)...)
	alex, sam := s.join("Alex", world.GameModeSurvival, s.at(12, 0, 2)), s.join("Sam", world.GameModeSurvival, s.at(2, 0, 2))
	sam.board(carts[7])
	// twice has Sam open the cab twice, and press a button in both.
	twice := func(label string) {
		sam.opensCabFromSeat()
		first := sam.SetFormAside()
		sam.opensCabFromSeat()
		sam.presses(label)
		sam.ShowForm(first)
		sam.presses(label)
	}

	// The last seat is out of reach of the locomotive.
	alex.opensCab(train)
	alex.presses("Lock")
	sam.opensCabFromSeat()
	sam.presses("Timetable")
	sam.reads(bot.Chat, "only Alex.* may say where it goes")
	alex.presses("Trust a friend", "Trust Sam")

	sam.opensCabFromSeat()
	sam.presses("Timetable", "Add a stop", "Town")
	late := sam.SetFormAside()
	sam.opensCabFromSeat()
	sam.presses("Go to", "Port")
	sam.ShowForm(late)
	sam.presses("Save")
	sam.reads(bot.Chat, "stops have changed")
	s.wantTimetable(train, "Port")

	var held []*bot.Form
	for _, labels := range [][]string{{"Timetable", "Add a stop", "Town"}, {"Go to"}, {"Name"}, nil, nil, nil} {
		sam.opensCabFromSeat()
		sam.presses(labels...)
		held = append(held, sam.SetFormAside())
	}
	alex.presses("Stop trusting Sam")
	for i, label := range []string{"Save", "Town", "", "Unlock", "Uncouple", "Turn round"} {
		sam.Forget()
		sam.ShowForm(held[i])
		if label == "" {
			sam.fills("Mine now")
		} else {
			sam.presses(label)
		}
		sam.reads(bot.Chat, "only Alex")
	}
	s.wantTimetable(train, "Port")
	if got := s.summaryOf(train); got.Name != "" || !got.Locked || got.Trailers != 7 {
		t.Errorf("the train is %+v", got)
	}

	alex.presses("Someone else")
	alex.fills(strings.ToUpper(sam.name))
	twice("Turn round")
	sam.reads(bot.Chat, "turned already")
	s.until("one turn", func() bool { return testkit.Heading(train) == cube.West })

	sam.opensCabFromSeat()
	sam.presses("Name")
	naming := sam.SetFormAside()
	sam.Must(sam.Leave(s.ctx()))
	sam.standing()
	sam.Must(sam.MoveTo(s.ctx(), s.at(2, 0, 2).Vec3Middle()))
	sam.opensCab(train)
	first := sam.SetFormAside()
	sam.opensCab(train)
	sam.presses("Uncouple")
	sam.ShowForm(first)
	sam.presses("Uncouple")
	if got := s.summaryOf(train).Trailers; got != 6 {
		t.Errorf("%d trailers are left, want 6", got)
	}

	s.Overworld.Do(train.Locomotive().Remove)
	sam.Forget()
	sam.ShowForm(naming)
	sam.fills("Ghost")
	sam.reads(bot.Chat, "controls of that train")
}

func TestRiderDrives(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	line := s.lay("E14")
	s.Overworld.LayAt(s.at(8, 0, 1), "S5")
	s.Overworld.SetPoints(s.at(8, 0, 0), cube.East, cube.West)
	train, carts := s.coldTrain(line[3], cart.Minecart)
	s.Overworld.Do(train.Stop)
	s.light(train)
	alex := s.join("Alex", world.GameModeSurvival, s.at(2, 0, 2))
	alex.board(carts[1])
	alex.reads(bot.ActionBar, "^The train is stopped$")

	alex.Must(alex.Click(s.ctx(), alex.idOf(carts[0])))
	alex.presses("Drive")
	alex.Must(alex.Push(s.ctx(), mgl64.Vec2{-1, 0}))
	alex.reads(bot.ActionBar, `^0 blocks/s \| right at the next points$`)
	alex.Must(alex.Push(s.ctx(), mgl64.Vec2{0, 1}))
	s.until("the end of the branch", func() bool {
		return cube.PosFromVec3(carts[0].Position()) == s.at(8, 0, 5) && train.Summary().Speed == 0
	})
	alex.opensCabFromSeat()
	alex.presses("Stop driving")
	s.until("the fire to go out", func() bool { return train.Summary().Status == locomotive.Stopped })

	alex.Do(func(_ *world.Tx, p *player.Player) { p.SetHeldItems(testkit.Coal(1), item.Stack{}) })
	alex.Must(alex.Sync(s.ctx()))
	alex.Must(alex.Click(s.ctx(), alex.idOf(carts[0])))
	if f := alex.View().Form; f != nil {
		t.Errorf("a click with fuel opened %+v", f)
	}
}

func TestWriterEditsAStationFromItsDepartures(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	s.lay("E8")
	pos := s.at(3, 0, 1)
	s.Overworld.StandSign(pos, testkit.Sign(""))
	alex, sam := s.join("Alex", world.GameModeSurvival, s.at(2, 0, 3)), s.join("Sam", world.GameModeSurvival, s.at(4, 0, 3))
	editors := alex.Record(packet.IDOpenSign)
	alex.Must(alex.UseOn(s.ctx(), pos, cube.FaceSouth))
	alex.Must(alex.WriteSign(s.ctx(), pos, "[station]", "Town"))

	sam.Must(sam.UseOn(s.ctx(), pos, cube.FaceSouth))
	if f := sam.View().Form; f == nil || f.Body != "No train is due here." || !slices.Equal(f.Buttons, []string{"Close"}) {
		t.Errorf("a stranger is shown %+v", f)
	}
	alex.Must(alex.UseOn(s.ctx(), pos, cube.FaceSouth))
	alex.presses("Edit the sign")
	if n := len(editors.Stop()); n != 2 {
		t.Errorf("the editor opened %d times, want once for the blank sign and once from the form", n)
	}
}
