package bot_test

import (
	"context"
	"image"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/category"
	"github.com/df-mc/dragonfly/server/item/creative"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft"
)

// whistle is a custom item, which makes the server build a resource pack.
type whistle struct{}

func (whistle) EncodeItem() (string, int16) { return "test:whistle", 0 }
func (whistle) Name() string                { return "Whistle" }
func (whistle) Texture() image.Image        { return image.NewRGBA(image.Rect(0, 0, 16, 16)) }
func (whistle) Category() category.Category { return category.Items() }
func (whistle) MaxCount() int               { return 3 }

type listener struct{ *minecraft.Listener }

func (l listener) Accept() (session.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return conn.(session.Conn), nil
}

func (l listener) Disconnect(conn session.Conn, reason string) error {
	return l.Listener.Disconnect(conn.(*minecraft.Conn), reason)
}

// stock is one unmodified server for all tests, since each Config.New adds every
// recipe again. It lives in memory and ends with the process.
var stock = sync.OnceValues(func() (srv *server.Server, addr string) {
	world.RegisterItem(whistle{})
	listen := func(conf server.Config) (server.Listener, error) {
		l, err := minecraft.ListenConfig{AuthenticationDisabled: true, ResourcePacks: conf.Resources}.Listen("raknet", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		addr = l.Addr().String()
		return listener{l}, nil
	}
	srv = server.Config{
		Log: slog.New(slog.DiscardHandler),
		// Grass would spread to the dirt that a test has just placed.
		RandomTickSpeed: -1,
		// Unloading disconnects a player whom their session has yet to catch up with.
		ChunkUnloadInterval: 24 * time.Hour,
		AuthDisabled:        true,
		Listeners:           []func(server.Config) (server.Listener, error){listen},
	}.New()
	creative.RegisterItem(creative.Item{Stack: item.NewStack(whistle{}, 1), Group: "itemGroup.name.rail"})
	srv.World().SetSpawn(cube.Pos{0, -60, 0}) // The default is a fatal drop above the ground.
	srv.Listen()
	go func() {
		for range srv.Accept() {
			continue
		}
	}()
	return srv, addr
})

// scene is a bot standing on its own patch of the stock server's flat world.
type scene struct {
	*bot.Bot
	t      *testing.T
	ctx    context.Context
	name   string
	ground cube.Pos // a grass block two steps from the bot
}

var patches atomic.Int32

func join(t *testing.T, name string, mode world.GameMode) *scene {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	_, addr := stock()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	b, err := bot.Dial(ctx, addr, name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if faults := b.Faults(); len(faults) > 0 {
			t.Errorf("stock Dragonfly was blamed for %q", faults)
		}
		_ = b.Close()
	})
	s := &scene{Bot: b, t: t, ctx: ctx, name: name, ground: cube.Pos{-256 * int(patches.Add(1)), -61, 8}}
	s.must(b.MoveTo(ctx, s.ground.Vec3Middle().Add(mgl64.Vec3{0, 1, -2})))
	s.onServer(func(_ *world.Tx, p *player.Player) { p.SetGameMode(mode) })
	return s
}

// onServer runs f on the server's own player, then lets the bot catch up.
func (s *scene) onServer(f func(*world.Tx, *player.Player)) {
	s.t.Helper()
	srv, _ := stock()
	handle, ok := srv.Player(bot.UUID(s.name))
	if !ok {
		s.t.Fatalf("%s is not online under their UUID", s.name)
	}
	_, err := world.CallRef(s.ctx, world.NewEntityRef[*player.Player](handle), func(tx *world.Tx, p *player.Player) (struct{}, error) {
		f(tx, p)
		return struct{}{}, nil
	})
	s.must(err)
	s.must(s.Sync(s.ctx))
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) await(what string, cond func(*bot.View) bool) {
	s.t.Helper()
	if err := s.Await(s.ctx, cond); err != nil {
		s.t.Fatalf("waiting for %s: %v", what, err)
	}
}

// set puts a block on the ground and returns where.
func (s *scene) set(b world.Block) cube.Pos {
	s.t.Helper()
	pos := s.ground.Side(cube.FaceUp)
	s.onServer(func(tx *world.Tx, _ *player.Player) { tx.SetBlock(pos, b, nil) })
	return pos
}

func (s *scene) give(stacks ...item.Stack) {
	s.t.Helper()
	s.onServer(func(_ *world.Tx, p *player.Player) {
		for slot, stack := range stacks {
			_ = p.Inventory().SetItem(slot, stack)
		}
	})
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
