package traincommand_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// commandDesk is a server on which any player whose name starts with Op is an operator.
type commandDesk struct {
	*testkit.Server
	tb testing.TB
}

func newCommandDesk(tb testing.TB, conf testkit.ServerConfig) commandDesk {
	adjust := conf.Adjust
	conf.Adjust = func(s *server.Config, c *plugin.Config) {
		c.Operator = func(p *player.Player) bool { return strings.HasPrefix(p.Name(), "Op") }
		if adjust != nil {
			adjust(s, c)
		}
	}
	return commandDesk{conf.Start(tb), tb}
}

// ask has b run a line, and waits for an answer that matches pattern.
func (d commandDesk) ask(b testkit.Bot, line, pattern string) {
	d.tb.Helper()
	b.Forget()
	_, err := b.Command(testkit.Context(d.tb), line)
	b.Must(err)
	re := regexp.MustCompile(pattern)
	b.Expect(fmt.Sprintf("%#q in answer to %s", pattern, line), func(v *bot.View) bool {
		return slices.ContainsFunc(v.Messages, func(m bot.Message) bool { return re.MatchString(m.Text) })
	})
}

// standing lays a siding from pos and leaves a fuelled train stopped on its eighth rail.
func (d commandDesk) standing(w *testkit.World, pos cube.Pos, trailers ...cart.Kind) (t *locomotive.Train) {
	d.tb.Helper()
	rail := w.Wall(w.LayAt(pos, "E30"))[7]
	w.Do(func(tx *world.Tx) {
		var err error
		t, err = d.Trains.SpawnTrain(tx, rail.Pos(), cube.East, trailers...)
		if err == nil {
			t.Stop(tx)
			t.SetFuel(tx, locomotive.MaxFuel)
		}
	})
	if t == nil {
		d.tb.Fatal("the train could not be placed")
	}
	return t
}

// board seats b in c.
func (d commandDesk) board(b testkit.Bot, c *cart.Cart) {
	d.tb.Helper()
	b.Do(func(_ *world.Tx, p *player.Player) { c.Board(p) })
	b.Expect("a seat", func(v *bot.View) bool { return v.Seated })
}

// aim turns b to a little above the middle of the floor of a cell.
func (d commandDesk) aim(b testkit.Bot, pos cube.Pos) {
	d.tb.Helper()
	b.Must(b.LookAt(testkit.Context(d.tb), pos.Vec3Middle().Add(mgl64.Vec3{0, 0.1})))
}

func TestCommandPermissions(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{})
	train := d.standing(d.Overworld, testkit.Origin)
	guest, op := d.Join("Guest"), d.Join("Op")

	offered := func(b testkit.Bot) (subs []string) {
		for _, overload := range b.View().Commands["train"].Overloads {
			if len(overload.Parameters) > 0 {
				subs = append(subs, overload.Parameters[0].Name)
			}
		}
		return subs
	}
	const open = "info info list list list list go timetable stop start name lock unlock trust untrust "
	if got := strings.Join(offered(guest), " "); got != open+"help" {
		t.Errorf("a guest is offered %q", got)
	}
	if got := strings.Join(offered(op), " "); got != open+"stations stop start tp spawn spawn remove stats save reload help" {
		t.Errorf("an operator is offered %q", got)
	}

	d.standing(d.Overworld, cube.Pos{500, 64, 8})
	d.aim(guest, cube.Pos{15, 64, 8})
	for _, sub := range []string{
		"tp 1", "spawn 0", "spawn 0 30 64 8 east", "remove", "stats", "reload", "stations", "stop all", "START  all", "save", "STATS x",
		"info 2", "start 2", "lock 2", "name 2 Mine", "timetable 2 A", "go 2 A",
	} {
		d.ask(guest, "/train "+sub, "not permitted")
	}
	d.ask(guest, "/train list", "You have no trains")
	d.ask(guest, "/train stop soon", `^/train stop \[id\]: `)
	// The help has a line for each subcommand that is offered, and for no other.
	for _, b := range []testkit.Bot{guest, op} {
		out, err := b.Command(testkit.Context(t), "/train help")
		b.Must(err)
		helped := []string{"help"}
		for _, line := range out.Lines[:len(out.Lines)-1] {
			helped = append(helped, strings.TrimSuffix(strings.Fields(line)[1], ":"))
		}
		if got, want := slices.Compact(slices.Sorted(slices.Values(helped))), slices.Compact(slices.Sorted(slices.Values(offered(b)))); !slices.Equal(got, want) {
			t.Errorf("the help covers %q, want %q", got, want)
		}
	}
	d.ask(guest, `/train "`, "/train lock")
	d.ask(op, "/train", "^/train reload: ")
	d.Console("train", "^/train info .*: ")
	d.Overworld.Do(func(tx *world.Tx) {
		if list := d.Trains.List(tx); len(list) != 2 || train.Fire().Lit || list[1].Status != locomotive.Stopped || list[1].Locked {
			t.Errorf("a guest changed the railway to %v", list)
		}
	})

	var stranger commandStranger
	c, _ := cmd.ByAlias("train")
	c.Execute("stats", &stranger, nil)
	if stranger.out.MessageCount() > 0 {
		t.Errorf("a source of an unknown kind was told %v", stranger.out.Messages())
	}
}

// commandStranger is a command source that is neither a player nor a console.
type commandStranger struct{ out *cmd.Output }

func (*commandStranger) Position() mgl64.Vec3              { return mgl64.Vec3{} }
func (s *commandStranger) SendCommandOutput(o *cmd.Output) { s.out = o }

func TestCommandSpawn(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{})
	d.Overworld.LayAt(cube.Pos{-40, 64, 8}, "E100")
	d.Overworld.LayAt(cube.Pos{8, 64, 20}, "S40")
	d.Nether.LayAt(cube.Pos{-9, 64, 0}, "S30")
	op := d.Join("Op")
	// runs checks the one train of w, which must move the way given, and removes it.
	runs := func(w *testkit.World, from cube.Pos, way cube.Direction) {
		t.Helper()
		var id int64
		w.Await(fmt.Sprint("a train to run ", way), func(tx *world.Tx) bool {
			s := d.Trains.List(tx)[0]
			id = s.ID
			return s.Position.Sub(from.Vec3Middle()).Dot(cube.Pos{}.Side(way.Face()).Vec3()) > 0.5
		})
		d.Console(fmt.Sprint("train remove ", id), "Removed")
	}

	d.ask(op, "/train spawn 1", "Look at a rail or stand on one")
	// Both of these look more north than along the line.
	d.aim(op, cube.Pos{9, 64, 8})
	d.ask(op, "/train spawn 7", `^Spawned train 1 with 7 trailers\.$`)
	runs(d.Overworld, cube.Pos{9, 64, 8}, cube.East)
	d.aim(op, cube.Pos{7, 64, 8})
	d.ask(op, "/train spawn 1", `with 1 trailer\.$`)
	runs(d.Overworld, cube.Pos{7, 64, 8}, cube.West)

	op.Must(op.MoveTo(testkit.Context(t), mgl64.Vec3{8.5, 63.9999, 22.5}))
	op.Must(op.Look(testkit.Context(t), 0, -30))
	d.ask(op, "/train spawn 3", "not enough track behind")
	d.ask(op, "/train spawn 0", "with 0 trailers")
	runs(d.Overworld, cube.Pos{8, 64, 22}, cube.South)

	d.ask(op, "/train spawn 2 -9 64 15 NORTH nether", "with 2 trailers")
	runs(d.Nether, cube.Pos{-9, 64, 15}, cube.North)
	d.ask(op, "/train spawn 2 0 64 8 west", "with 2 trailers")
	runs(d.Overworld, cube.Pos{0, 64, 8}, cube.West)
	d.Console("train spawn 2 0 64 8 east", "with 2 trailers")
	runs(d.Overworld, cube.Pos{0, 64, 8}, cube.East)

	for args, want := range map[string]string{
		"8 0 64 8 east":           "from 0 to 7 trailers",
		"-1 0 64 8 east":          "from 0 to 7 trailers",
		"9999999999 0 64 8 east":  "from 0 to 7 trailers",
		"1 0 65 8 east":           "There is no rail at 0 65 8",
		"1 0 65600 8 east":        "There is no rail at 0 65600 8",
		"1 0 64 8 east end":       "There is no rail",
		"1 NaN 64 8 east":         "outside the world",
		"1 0 64 1e300 east":       "outside the world",
		"1 0 64 8 up":             "'up' is not a valid parameter",
		"1 0 64 8 east elsewhere": "'elsewhere' is not a valid parameter",
		"1":                       "Say where",
	} {
		d.Console("train spawn "+args, want)
	}
	d.Console("train list", "There are no trains")
}

func TestCommandStopStartRemove(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{})
	near, far := d.standing(d.Overworld, testkit.Origin, cart.Chest, cart.Minecart), d.standing(d.End, testkit.Origin)
	op := d.Join("Op")
	lit := func(w *testkit.World, train *locomotive.Train, want bool) {
		t.Helper()
		w.Do(func(*world.Tx) {
			if train.Fire().Lit != want {
				t.Errorf("train %d has the fire %+v", train.ID(), train.Fire())
			}
		})
	}

	d.ask(op, "/train stop", "look at one first")
	d.ask(op, "/train start 4", `^Started train 4\.$`)
	lit(d.End, far, true)
	d.ask(op, "/train stop 4", `^Stopped train 4\.$`)
	lit(d.End, far, false)
	d.End.Do(func(tx *world.Tx) { far.SetFuel(tx, 0) })
	d.ask(op, "/train start 4", "Train 4 cannot go: it is out of fuel")
	d.ask(op, "/train remove 4", "Removed train 4")
	d.ask(op, "/train remove 4", "There is no train 4")

	d.board(op, near.Carts()[2])
	d.ask(op, "/train start", `^Started train 1\.$`)
	lit(d.Overworld, near, true)
	d.ask(op, "/train stop", `^Stopped train 1\.$`)
	lit(d.Overworld, near, false)

	d.Overworld.Do(func(*world.Tx) { _, _ = near.Carts()[1].Inventory().AddItem(item.NewStack(item.Diamond{}, 5)) })
	op.Do(func(_ *world.Tx, p *player.Player) {
		// A full inventory leaves the drop on the ground.
		_, _ = p.Inventory().AddItem(item.NewStack(item.Stick{}, 36*64))
	})
	d.ask(op, "/train remove", `^Removed train 1 and its 2 trailers\.$`)
	op.Expect("only the cargo left", func(v *bot.View) bool {
		drops := v.Drops()
		return !v.Seated && len(v.Entities()) == 1 && len(drops) == 1 && drops[0].Item.Name == "minecraft:diamond" && drops[0].Item.Count == 5
	})
}

// teleportVeto refuses teleports while it is set.
type teleportVeto struct {
	player.NopHandler
	on atomic.Bool
}

func (h *teleportVeto) HandleTeleport(ctx *player.Context, _ mgl64.Vec3) {
	if h.on.Load() {
		ctx.Cancel()
	}
}

func TestCommandTeleport(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	veto := &teleportVeto{}
	d := newCommandDesk(t, testkit.ServerConfig{Handler: veto})
	home := d.standing(d.Overworld, cube.Pos{500, 64, 8}, cart.Minecart)
	d.standing(d.Nether, cube.Pos{-300, 64, 8})
	d.Nether.Do(func(tx *world.Tx) {
		for x := range 30 {
			tx.SetBlock(cube.Pos{-300 + x, 64, 7}, block.Fire{}, nil)
			tx.SetBlock(cube.Pos{-300 + x, 63, 7}, block.Netherrack{}, nil)
		}
	})
	d.standing(d.End, cube.Pos{0, 100, 8})
	op := d.Join("Op")
	arrives := func(id int, dim world.Dimension, at mgl64.Vec3) {
		t.Helper()
		d.ask(op, fmt.Sprint("/train tp ", id), "Teleported you")
		op.Expect(fmt.Sprint("the train from ", at), func(v *bot.View) bool {
			return v.Dimension == dim && !v.Seated && v.Self.Position.Sub(at).Len() < 0.01 && len(v.Entities("minecraft:minecart")) > 0
		})
		op.Must(op.Sync(testkit.Context(t)))
	}

	veto.on.Store(true)
	d.ask(op, "/train tp 1", "did not allow")
	d.ask(op, "/train tp 3", "did not allow")
	op.Do(func(tx *world.Tx, p *player.Player) {
		if tx.World() != d.Overworld.World || cube.PosFromVec3(p.Position()) != testkit.Spawn {
			t.Errorf("a vetoed player went to %v in the %v", p.Position(), tx.World().Dimension())
		}
	})
	veto.on.Store(false)

	arrives(1, world.Overworld, mgl64.Vec3{507.5, 64, 7.5})
	d.board(op, home.Carts()[1])
	// The north side is on fire.
	arrives(3, world.Nether, mgl64.Vec3{-292.5, 64, 9.5})
	d.Overworld.Do(func(*world.Tx) {
		if home.Carts()[1].Rider() != nil {
			t.Error("the seat is still taken")
		}
	})
	// A viaduct has no side to stand on.
	arrives(4, world.End, mgl64.Vec3{6.5, 100, 8.5})

	// Where nobody has been, it does not fall.
	d.Overworld.Do(func(tx *world.Tx) { home.Locomotive().Teleport(tx, mgl64.Vec3{5000, 300, 8}) })
	d.ask(op, "/train tp 1", "nowhere safe to stand near train 1")
	d.ask(op, "/train tp 99", "There is no train 99")
	d.Console("train tp 1", "Only a player")
}

// Dragonfly disconnects a player whose chunk unloads before their session has come to view it.
func TestCommandTeleportWhileLandUnloads(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{Folder: t.TempDir(), Adjust: func(conf *server.Config, _ *plugin.Config) {
		conf.MaxChunkRadius, conf.ChunkUnloadInterval = 2, 10*time.Millisecond
	}})
	op := d.Join("Op")
	for _, w := range []*testkit.World{d.Overworld, d.Nether} {
		far := cube.Pos{500, 64, 8}
		leave := w.WatchLand(far, 2)
		id := d.standing(w, far).ID()
		leave()
		d.ask(op, fmt.Sprint("/train tp ", id), "Teleported you")
		op.Expect("the train", func(v *bot.View) bool {
			return v.Dimension == w.Dimension() && len(v.Entities("minecraft:minecart")) > 0
		})
		op.Must(op.Sync(testkit.Context(t)))
	}
}

func TestCommandReload(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	path := filepath.Join(t.TempDir(), "config.toml")
	d := newCommandDesk(t, testkit.ServerConfig{Adjust: func(_ *server.Config, c *plugin.Config) { c.Path = path }})
	d.standing(d.Overworld, testkit.Origin, testkit.Minecarts(3)...)
	op := d.Join("Op")
	reload := func(file, answer string) {
		t.Helper()
		op.Must(os.WriteFile(path, []byte(file), 0o644))
		d.ask(op, "/train reload", answer)
	}

	d.Console("train reload", "(?s)old settings stay.*config.toml")
	reload("[Trains]\nMaxTrailers = 1\n[Saving]\nAutosaveSeconds = 5", `\[Saving\] needs a restart`)
	d.Overworld.Await("the train to shorten", func(tx *world.Tx) bool { return d.Trains.List(tx)[0].Trailers == 1 })

	chat := op.Record(packet.IDText)
	reload("[Trains]\nMaxTrailers = 5\n[Leash]\nStyle = '100%s %d'", "Leash.Style.*100%s %d")
	for _, arrival := range chat.Stop() {
		if pk := arrival.Packet.(*packet.Text); pk.NeedsTranslation || pk.TextType != packet.TextTypeRaw {
			t.Errorf("the client would translate %q", pk.Message)
		}
	}
	if got := d.Trains.Settings().Trains.MaxTrailers; got != 1 || !op.View().Told("old settings stay") {
		t.Errorf("a bad file left MaxTrailers at %d, and said %v", got, op.View().Messages)
	}
}
