package e2e_test

import (
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

var ridingScenes = []act{
	{"a long ride", rideFar},
	{"a long descent", rideDownhill},
	{"a loose cart falls", func(s *site) { rideOffCliff(s, false) }},
	{"a train falls", func(s *site) { rideOffCliff(s, true) }},
	{"watching a rider", rideWatched},
	{"nudging", rideNudging},
	{"a tunnel", rideInTunnel},
	{"a cancelled move", rideToFence},
	{"refused leave", rideKeptIn},
	{"looking round after a teleport", rideAfterTeleport},
	{"interrupted rides", rideInterrupted},
	{"quitting", func(s *site) { rideAndGo(s, func(g guest) { _ = g.Close() }) }},
	{"a kick", func(s *site) {
		rideAndGo(s, func(g guest) { g.Do(func(_ *world.Tx, p *player.Player) { p.Disconnect("Out.") }) })
	}},
}

func TestShutdownUnseatsRiders(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	g, _ := s.aboard("E40")
	s.Close()
	s.wantBesideTrack(g.saved())
}

// aboard returns a player in the last cart of a running 1+3 train, and the carts.
func (s *site) aboard(track string) (guest, []*cart.Cart) {
	train, carts := s.coldTrain(s.layToWall(track)[6], testkit.Minecarts(3)...)
	g := s.join("Rider", world.GameModeSurvival, s.at(2, 0, 2))
	g.board(carts[3])
	s.light(train)
	g.Expect("the ride begin", func(v *bot.View) bool { return v.Self.Position.X() > float64(s.at(3, 0, 0).X()) })
	return g, carts
}

// wantBesideTrack checks that pos is on the ground to the right of an eastbound line.
func (s *site) wantBesideTrack(pos mgl64.Vec3) {
	s.t.Helper()
	if want := s.at(0, 0, 1).Vec3Middle(); math.Abs(pos.Y()-want.Y()) > 0.01 || math.Abs(pos.Z()-want.Z()) > 0.01 || pos.X() < want.X() {
		s.t.Errorf("the player is at %v, want them east of %v", pos, want)
	}
}

func rideAndGo(s *site, leave func(guest)) {
	g, carts := s.aboard("E400")
	leave(g)
	s.wantBesideTrack(g.gone())
	v := g.rejoin().View()
	s.wantBesideTrack(v.Self.Position)
	if !unseated(v.Self) {
		s.t.Error("the player came back seated")
	}
	s.Overworld.Do(func(*world.Tx) {
		if carts[3].Rider() != nil || carts[3].Locomotive() != carts[0] {
			s.t.Error("the seat is still taken, or its cart has left the train")
		}
	})
}

func rideWatched(s *site) {
	c := s.Overworld.Cart(cart.Minecart, s.lay("E4")[1])
	early, g := s.join("Early", world.GameModeSurvival, s.at(0, 0, 4)), s.join("Rider", world.GameModeSurvival, s.at(1, 0, 2))
	g.board(c)
	late := s.join("Late", world.GameModeSurvival, s.at(2, 0, 4))
	for _, w := range []guest{early, late} {
		id := w.idOf(c)
		w.Expect("the rider seated", func(v *bot.View) bool {
			e, _ := v.Player(g.name)
			return e.Vehicle == id && e.Link == protocol.EntityLinkRider && e.Riding() && e.SeatOffset().Sub(mgl64.Vec3{0, 0.92}).Len() < 0.001
		})
	}
	// Any change of state has the session send all of the rider's flags again.
	g.Do(func(_ *world.Tx, p *player.Player) { p.SetInvisible() })
	early.Expect("an invisible rider still seated", func(v *bot.View) bool {
		e, _ := v.Player(g.name)
		return e.Flag(protocol.EntityDataFlagInvisible) && e.Riding()
	})

	rec := early.Record(packet.IDMoveActorAbsolute, packet.IDMoveActorDelta)
	s.pass(c, 5)
	early.Must(early.Sync(s.ctx()))
	if moves := rec.Stop(); len(moves) > 0 {
		s.t.Errorf("a rider at rest caused %d moves", len(moves))
	}

	g.Must(g.Leave(s.ctx()))
	g.standing()
	s.wantBesideTrack(g.View().Self.Position)
	for _, w := range []guest{early, s.join("Later", world.GameModeSurvival, s.at(3, 0, 4))} {
		w.Expect("the rider standing", func(v *bot.View) bool {
			e, ok := v.Player(g.name)
			return ok && unseated(e) && e.Position.Sub(s.at(1, 0, 1).Vec3Middle()).Len() < 0.01
		})
	}
}

func rideInterrupted(s *site) {
	track := s.lay("E4")
	chest := s.Overworld.Cart(cart.Chest, track[3])
	// The watcher keeps the carts ticking once the rider has left their world.
	s.join("Watcher", world.GameModeSurvival, s.at(0, 0, 6))
	g := s.join("Rider", world.GameModeSurvival, s.at(1, 0, 2))
	beside, away := s.at(1, 0, 1).Vec3Middle(), s.at(3, 0, 4).Vec3Middle()
	for _, test := range []struct {
		name string
		act  func(*world.Tx, *player.Player, *cart.Cart)
		want mgl64.Vec3
	}{
		{"teleport", func(_ *world.Tx, p *player.Player, _ *cart.Cart) { p.Teleport(away) }, away},
		{"cart removed", func(tx *world.Tx, _ *player.Player, c *cart.Cart) { c.Remove(tx) }, beside},
		{"spectating", func(_ *world.Tx, p *player.Player, _ *cart.Cart) { p.SetGameMode(world.GameModeSpectator) }, beside},
		{"death", func(_ *world.Tx, p *player.Player, _ *cart.Cart) { p.Hurt(100, entity.VoidDamageSource{}) }, beside},
		{"world change", func(tx *world.Tx, p *player.Player, _ *cart.Cart) {
			h := tx.RemoveEntity(p)
			s.End.World.Do(func(tx *world.Tx) { tx.AddEntity(h).(*player.Player).Teleport(away) })
		}, away},
	} {
		c := s.Overworld.Cart(cart.Minecart, track[1])
		g.board(c)
		g.open(chest)
		g.Do(func(tx *world.Tx, p *player.Player) { test.act(tx, p, c) })
		g.Expect("the place to be after "+test.name, func(v *bot.View) bool {
			return unseated(v.Self) && v.Self.Position.Sub(test.want).Len() < 0.01
		})
		s.until("a free seat after "+test.name, func() bool { return c.Rider() == nil })
		s.Overworld.Do(func(tx *world.Tx) { c.Remove(tx) })
		if g.View().Health == 0 {
			g.Must(g.Respawn(s.ctx()))
		}
		g.Do(func(_ *world.Tx, p *player.Player) {
			p.SetGameMode(world.GameModeSurvival)
			p.Teleport(s.at(1, 0, 2).Vec3Middle())
		})
		g.Expect("the start again", func(v *bot.View) bool { return v.Self.Position.Sub(s.at(1, 0, 2).Vec3Middle()).Len() < 0.01 })
	}
	// The window that was open at the change of world has gone too.
	g.seesWindowShut()
}

func rideNudging(s *site) {
	c := s.Overworld.Cart(cart.Minecart, s.lay("E200")[100])
	g := s.join("Rider", world.GameModeSurvival, s.at(100, 0, 2))
	g.board(c)
	g.Must(g.Look(s.ctx(), -90, 0))
	g.Must(g.Push(s.ctx(), mgl64.Vec2{0, 1}))
	s.until("a push forwards, facing east", func() bool { return c.Velocity().X() > 0.004 })
	g.Must(g.Look(s.ctx(), 180, 0))
	g.Must(g.Push(s.ctx(), mgl64.Vec2{1, 0}))
	s.until("a push to the left, facing north", func() bool { return c.Velocity().X() < -0.004 })
}

func rideInTunnel(s *site) {
	track := s.lay("E5")
	for pos := range cube.Range3D(s.at(0, 0, -1), s.at(4, 2, 1)) {
		if pos.Z() != s.origin.Z() || pos.Y() == s.origin.Y()+2 {
			s.Overworld.Set(pos, block.Stone{})
		}
	}
	g := s.join("Rider", world.GameModeSurvival, s.origin)
	g.board(s.Overworld.Cart(cart.Minecart, track[3]))
	g.Must(g.Leave(s.ctx()))
	if at := g.View().Self.Position; at.Sub(s.at(2, 0, 0).Vec3Middle()).Len() > 0.01 {
		s.t.Errorf("the player got off at %v, want the rail behind the cart", at)
	}
}

// border is a host's handler that lets nobody go east of x.
type border struct {
	player.NopHandler
	x float64
}

func (b border) HandleMove(ctx *player.Context, to mgl64.Vec3, _ cube.Rotation) {
	if to.X() > b.x {
		ctx.Cancel()
	}
}

func rideToFence(s *site) {
	train, carts := s.coldTrain(s.lay("E30")[3], cart.Minecart)
	g, limit := s.join("Rider", world.GameModeSurvival, s.at(2, 0, 2)), float64(s.at(5, 0, 0).X())
	g.handle(border{x: limit})
	g.board(carts[1])
	s.light(train)
	g.standing()
	s.until("the train to go on", func() bool { return carts[1].Rider() == nil && carts[1].Position().X() > limit+1 })
	g.Must(g.Sync(s.ctx()))
	at := g.View().Self.Position
	s.wantBesideTrack(at)
	if at.X() > limit {
		s.t.Errorf("the player was put down at %v, beyond %v", at, limit)
	}
}

// gaoler keeps prisoners in their carts.
type gaoler struct{ plugin.NopHandler }

func (gaoler) HandleLeave(ctx *world.Context, _ *cart.Cart, p *player.Player) {
	if strings.HasPrefix(p.Name(), "Prisoner") {
		ctx.Cancel()
	}
}

func rideKeptIn(s *site) {
	g := s.join("Prisoner", world.GameModeSurvival, s.at(1, 0, 2))
	id := g.board(s.Overworld.Cart(cart.Minecart, s.lay("E4")[1]))
	g.Must(g.Leave(s.ctx()))
	g.Expect("the same seat again", func(v *bot.View) bool { return v.Seated && v.Self.Vehicle == id })
}

func rideAfterTeleport(s *site) {
	c := s.Overworld.Cart(cart.Minecart, s.lay("E4")[1])
	g := s.join("Rider", world.GameModeSurvival, s.at(1, 0, 9))
	g.Do(func(_ *world.Tx, p *player.Player) {
		p.Teleport(s.at(1, 0, 2).Vec3Middle())
		c.Board(p)
	})
	g.Expect("a seat", func(v *bot.View) bool { return v.Seated })
	g.Must(g.Look(s.ctx(), 45, 0))
	s.pass(c, 2)
	g.Do(func(_ *world.Tx, p *player.Player) {
		if yaw := p.Rotation().Yaw(); yaw != 45 || c.Rider() == nil {
			s.t.Errorf("the rider's yaw is %v, want 45 and a seat", yaw)
		}
	})
}

func rideFar(s *site) {
	const length, topStep = 500, 2 * 0.9
	train, carts := s.coldTrain(s.layToWall("copper E560")[3], cart.Minecart)
	g := s.join("Rider", world.GameModeSurvival, s.at(2, 0, 2))
	id := g.board(carts[1])
	rec := g.Record(packet.IDMoveActorAbsolute, packet.IDMoveActorDelta, packet.IDMovePlayer)
	var stages []func()
	for x := 100; x <= length; x += 100 {
		stages = append(stages, g.WatchFor("land further on", func(v *bot.View) bool {
			return v.Self.Vehicle == id && v.Self.Position.X() > float64(s.at(x, 0, 0).X()) && v.Loaded(s.at(x+32, 0, 0))
		}))
	}
	s.light(train)
	for _, expect := range stages {
		expect()
	}
	arrivals, last := rec.Stop(), s.at(2, 0, 0).Vec3().X()
	for _, pk := range packetsOf[*packet.MoveActorDelta](arrivals) {
		if to, ok := pk.PositionX.Value(); ok && pk.EntityRuntimeID == id {
			x := float64(to)
			if x < last || x > last+topStep+0.001 {
				s.t.Fatalf("the cart went from %v to %v in one move", last, x)
			}
			last = x
		}
	}
	for _, pk := range packetsOf[*packet.MoveActorAbsolute](arrivals) {
		if pk.EntityRuntimeID == g.View().Self.ID {
			s.t.Fatal("the rider was sent a move of their own")
		}
	}
	if n := len(packetsOf[*packet.MovePlayer](arrivals)); n > 0 {
		s.t.Errorf("the rider was teleported %d times", n)
	}
}

// bruises is a host's handler that adds up the damage that a player takes.
type bruises struct {
	player.NopHandler
	total atomic.Int64
}

func (b *bruises) HandleHurt(_ *player.Context, damage *float64, _ bool, _ *time.Duration, _ world.DamageSource) {
	b.total.Add(int64(*damage))
}

func rideDownhill(s *site) {
	track := s.Overworld.Wall(s.Overworld.LayAt(s.at(0, 60, 0), "copper E4 D60 E60"))
	train, carts := s.coldTrain(track[3], cart.Minecart)
	g, hurt := s.join("Rider", world.GameModeSurvival, s.at(0, 60, 0)), &bruises{}
	g.handle(hurt)
	g.board(carts[1])
	s.light(train)
	g.Expect("the foot of the hill", func(v *bot.View) bool { return v.Self.Position.X() > float64(s.at(66, 0, 0).X()) })
	g.Must(g.Leave(s.ctx()))
	s.pass(carts[1], 3)
	if n := hurt.total.Load(); n != 0 {
		s.t.Errorf("the rider took %d damage", n)
	}
}

func rideOffCliff(s *site, inTrain bool) {
	track := s.Overworld.LayAt(s.at(0, 10, 0), "E8")
	g, hurt := s.join("Rider", world.GameModeSurvival, s.at(0, 10, 0)), &bruises{}
	g.handle(hurt)
	// Ten blocks and the rail's sixteenth, less three, rounded up.
	var c *cart.Cart
	least, most := int64(7), int64(8)
	if inTrain {
		train, carts := s.coldTrain(track[3], cart.Minecart)
		c, least, most = carts[1], 0, 0
		g.board(c)
		s.light(train)
	} else {
		c = s.Overworld.Cart(cart.Minecart, track[3])
		g.board(c)
		s.Overworld.Do(func(*world.Tx) { c.SetSpeed(0.4) })
	}
	s.until("the landing", func() bool { return c.Position().Y() < float64(s.origin.Y())+0.01 })
	s.pass(c, 3)
	if n := hurt.total.Load(); n < least || n > most {
		s.t.Errorf("the rider took %d damage, want %d to %d", n, least, most)
	}
}

// lobby is a host's handler that sends players home as they quit.
type lobby struct {
	player.NopHandler
	home mgl64.Vec3
}

func (l lobby) HandleQuit(p *player.Player) { p.Teleport(l.home) }

func TestRiderTeleportedOnQuitIsSavedThere(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	g, _ := s.aboard("E40")
	home := s.at(0, 0, 12).Vec3Middle()
	g.handle(lobby{home: home})
	g.Do(func(_ *world.Tx, p *player.Player) { p.Disconnect() })
	if at := g.gone(); at != home {
		t.Errorf("the player was saved at %v, want %v", at, home)
	}
}

func TestHostSeatsAPlayerAsTheyJoin(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	srv := testkit.ServerConfig{Joined: func(trains *plugin.Trains, p *player.Player) {
		trains.Loaded(p.Tx())[0].Trailers()[0].Board(p)
	}}.Start(t)
	srv.Overworld.Train(srv.Overworld.Lay("E20 S4 W20 N4")[4], cart.Minecart)
	b := srv.Join("Rider")
	var start mgl64.Vec3
	b.Expect("a seat", func(v *bot.View) bool { start = v.Self.Position; return v.Self.Vehicle != 0 })
	b.Expect("a ride", func(v *bot.View) bool { return v.Self.Vehicle != 0 && v.Self.Position.Sub(start).Len() > 4 })
}
