package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// site is the part of a server on which one scene is played, out of sight of the rest.
type site struct {
	*testkit.Server
	t      *testing.T
	origin cube.Pos
	roster *roster
}

// roster is a host's own player provider, which keeps only places and game modes.
type roster struct {
	player.NopProvider
	saved sync.Map
}

func (r *roster) Save(id uuid.UUID, data player.Config, _ *world.World) error {
	r.saved.Store(id, player.Config{Position: data.Position, GameMode: data.GameMode})
	return nil
}

func (r *roster) Load(id uuid.UUID, dimension func(world.Dimension) *world.World) (player.Config, *world.World, error) {
	data, ok := r.saved.Load(id)
	if !ok {
		return player.Config{}, nil, errors.New("a new player")
	}
	return data.(player.Config), dimension(world.Overworld), nil
}

// newSite starts a server, and returns the site at its spawn.
func newSite(t *testing.T) *site {
	r := &roster{}
	srv := testkit.ServerConfig{Adjust: func(conf *server.Config, _ *plugin.Config) { conf.PlayerProvider = r }}.Start(t)
	return &site{srv, t, testkit.Origin, r}
}

func (s *site) ctx() context.Context { return testkit.Context(s.t) }

// at returns the cell at an offset from the start of the track.
func (s *site) at(x, y, z int) cube.Pos { return s.origin.Add(cube.Pos{x, y, z}) }

func (s *site) lay(text string) []railphysics.Piece { return s.Overworld.LayAt(s.origin, text) }

// layToWall lays track that a train cannot run off.
func (s *site) layToWall(text string) []railphysics.Piece { return s.Overworld.Wall(s.lay(text)) }

// coldTrain places a train that has no fuel, and returns it with its carts.
func (s *site) coldTrain(on railphysics.Piece, trailers ...cart.Kind) (train *locomotive.Train, carts []*cart.Cart) {
	var err error
	s.Overworld.Do(func(tx *world.Tx) {
		train, err = s.Trains.SpawnTrain(tx, on.Pos(), on.Out(), trailers...)
		if err == nil {
			carts = append(carts, train.Carts()...)
		}
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return train, carts
}

func (s *site) light(train *locomotive.Train) {
	s.Overworld.Do(func(tx *world.Tx) { train.SetFuel(tx, locomotive.MaxFuel) })
}

// until waits until done is true in a transaction of the Overworld.
func (s *site) until(what string, done func() bool) {
	s.t.Helper()
	s.Overworld.Await(what, func(*world.Tx) bool { return done() })
}

// pass waits for some ticks of the world that c is in.
func (s *site) pass(c *cart.Cart, ticks int64) {
	var end int64
	s.Overworld.Do(func(*world.Tx) { end = testkit.Ticks(c) + ticks })
	s.until("time to pass", func() bool { return testkit.Ticks(c) >= end })
}

// guest is a bot on a site.
type guest struct {
	testkit.Bot
	s    *site
	name string
}

// join connects a player who stands in the cell at pos.
func (s *site) join(name string, mode world.GameMode, pos cube.Pos) guest {
	s.t.Helper()
	name = fmt.Sprint(name, s.origin.Z())
	s.roster.saved.Store(bot.UUID(name), player.Config{Position: pos.Vec3Middle(), GameMode: mode})
	return guest{s: s, name: name}.rejoin()
}

// logins limits how many bots join at once. On a slow machine, more would all time out.
var logins = make(chan struct{}, 3)

func (g guest) rejoin() guest {
	g.s.t.Helper()
	logins <- struct{}{}
	defer func() { <-logins }()
	g.Bot = g.s.Join(g.name)
	return g
}

// gone waits until the server has let g go, and returns where it saved them.
func (g guest) gone() mgl64.Vec3 {
	g.s.until("the player to go", func() bool {
		_, online := g.s.Server.Server.Player(bot.UUID(g.name))
		return !online
	})
	return g.saved()
}

func (g guest) saved() mgl64.Vec3 {
	data, _ := g.s.roster.saved.Load(bot.UUID(g.name))
	return data.(player.Config).Position
}

// idOf returns the ID that g has for c, which must be standing still.
func (g guest) idOf(c *cart.Cart) (id uint64) {
	g.s.t.Helper()
	var at mgl64.Vec3
	g.s.Overworld.Do(func(*world.Tx) { at = c.Position() })
	g.Expect(fmt.Sprint("a cart at ", at), func(v *bot.View) bool {
		for _, e := range v.Entities() {
			if strings.HasSuffix(e.Type, "minecart") && math.Hypot(e.Position.X()-at.X(), e.Position.Z()-at.Z()) < 0.3 {
				id = e.ID
			}
		}
		return id != 0
	})
	return id
}

// seesEntity waits until what is described is true of an entity.
func (g guest) seesEntity(id uint64, what string, seen func(bot.Entity) bool) {
	g.s.t.Helper()
	g.Expect(what, ofEntity(id, seen))
}

// ofEntity makes a condition on an entity into one on a View that has it.
func ofEntity(id uint64, seen func(bot.Entity) bool) func(*bot.View) bool {
	return func(v *bot.View) bool {
		e, ok := v.Entity(id)
		return ok && seen(e)
	}
}

// board clicks c and waits to be sitting in it.
func (g guest) board(c *cart.Cart) (id uint64) {
	g.s.t.Helper()
	id = g.idOf(c)
	g.Must(g.Click(g.s.ctx(), id))
	g.Expect("a seat", func(v *bot.View) bool { return v.Self.Vehicle == id && v.Self.Riding() })
	return id
}

// standing waits until the server has told g that they ride nothing.
func (g guest) standing() {
	g.s.t.Helper()
	g.Expect("the seat end", func(v *bot.View) bool { return unseated(v.Self) })
}

func unseated(e bot.Entity) bool {
	return e.Vehicle == 0 && !e.Riding() && e.SeatOffset() == mgl64.Vec3{}
}

// open clicks c and returns its window.
func (g guest) open(c *cart.Cart) *bot.Window {
	g.s.t.Helper()
	id := g.idOf(c)
	g.Must(g.Click(g.s.ctx(), id))
	w := g.View().Window
	if w == nil || w.Entity != id {
		g.s.t.Fatalf("a click on cart %d opened %+v", id, w)
	}
	return w
}

// move makes one item request, and ends the test unless the answer is as wanted.
func (g guest) move(want bool, moves ...bot.Transfer) {
	g.s.t.Helper()
	if ok, err := g.Transfer(g.s.ctx(), moves...); ok != want || err != nil {
		g.s.t.Fatalf("moving %+v: accepted is %v (%v), want %v", moves, ok, err, want)
	}
}

// give puts stacks in the inventory of g, from the first slot on.
func (g guest) give(stacks ...item.Stack) {
	g.Do(func(_ *world.Tx, p *player.Player) {
		for slot, s := range stacks {
			_ = p.Inventory().SetItem(slot, s)
		}
	})
	g.Must(g.Sync(g.s.ctx()))
}

func (g guest) handle(h player.Handler) { g.Do(func(_ *world.Tx, p *player.Player) { p.Handle(h) }) }

// packetsOf returns the packets of type T in a recording.
func packetsOf[T packet.Packet](arrivals []bot.Arrival) (pks []T) {
	for _, a := range arrivals {
		if pk, ok := a.Packet.(T); ok {
			pks = append(pks, pk)
		}
	}
	return pks
}

// stock puts stacks in c, from the first slot on, and returns c.
func (s *site) stock(c *cart.Cart, stacks ...item.Stack) *cart.Cart {
	s.Overworld.Do(func(*world.Tx) {
		for slot, stack := range stacks {
			_ = c.Inventory().SetItem(slot, stack)
		}
	})
	return c
}

const coalName = "minecraft:coal"

// wantItems checks the number of items in c, in players' hands and on the ground.
func (s *site) wantItems(want int, c *cart.Cart) {
	s.t.Helper()
	var got int
	s.Overworld.Do(func(tx *world.Tx) {
		got = testkit.ItemsAmong(tx.EntitiesWithin(cube.Box(-32, -8, -32, 32, 32, 32).Translate(s.origin.Vec3())))
		got += testkit.ItemTotal(c.Inventory().Slots())
	})
	if got != want {
		s.t.Errorf("there are %d items, want %d", got, want)
	}
}
