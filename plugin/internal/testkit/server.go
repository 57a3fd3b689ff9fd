package testkit

import (
	"context"
	"net"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/go-gl/mathgl/mgl64"
)

// Spawn is where a new player stands: on the ground, two blocks south of Origin.
var Spawn = Origin.Add(cube.Pos{0, 0, 2})

// patience bounds any one wait on a server. Only a failing test uses it up.
const patience = 2 * time.Minute

// neverUnload is the unload interval of a server that asks for no other. However long a
// test takes, it then loses none of the land that it has built on and nobody views yet.
const neverUnload = 24 * time.Hour

// ServerConfig describes a test's server. Its zero value saves nothing, and has no
// operators.
type ServerConfig struct {
	// Options change the settings.
	Options []Option
	// Folder, if set, is where the world and the players are saved. To restart,
	// close the server and start another on the same folder.
	Folder string
	// GameMode is that of new players. It defaults to creative.
	GameMode world.GameMode
	// Handler, if set, is attached to each player who joins.
	Handler player.Handler
	// Joined, if set, is called for each player as the server accepts them.
	Joined func(*plugin.Trains, *player.Player)
	// Adjust, if set, has the last word on both configurations.
	Adjust func(*server.Config, *plugin.Config)
}

// Server is a running server with trains, on 127.0.0.1 with sign-in off. Every
// dimension is a stone plain, on which track laid from Origin lies.
//
// Its worlds tick by themselves: do not step them, and read their carts and trains
// only inside a transaction.
type Server struct {
	Server                 *server.Server
	Trains                 *plugin.Trains
	Overworld, Nether, End *World
	// Addr is the host and port that it listens on.
	Addr string

	tb        testing.TB
	accepting sync.WaitGroup
}

// NewServer starts a Server that has only its settings changed.
func NewServer(tb testing.TB, opts ...Option) *Server {
	tb.Helper()
	return ServerConfig{Options: opts}.Start(tb)
}

// Start starts a Server, which is closed when the test ends.
//
// A test must call RunAlone first, and run one server at a time.
func (c ServerConfig) Start(tb testing.TB) *Server {
	tb.Helper()
	s := &Server{tb: tb}
	conf, settings := s.configure(c)
	if c.Adjust != nil {
		c.Adjust(&conf, &settings)
	}
	var err error
	s.Server, s.Trains, err = settings.NewServer(conf)
	if err != nil {
		tb.Fatal(err)
	}
	s.Overworld, s.Nether, s.End = s.calm(s.Server.World()), s.calm(s.Server.Nether()), s.calm(s.Server.End())
	if c.GameMode == nil {
		c.GameMode = world.GameModeCreative
	}
	s.Overworld.SetDefaultGameMode(c.GameMode)
	s.Overworld.SetSpawn(Spawn)

	s.Server.Listen()
	s.accepting.Go(func() {
		for p := range s.Server.Accept() {
			if conf.ChunkUnloadInterval != neverUnload {
				terrain.KeepUnder(p)
			}
			p.Handle(c.Handler)
			if c.Joined != nil {
				c.Joined(s.Trains, p)
			}
		}
	})
	tb.Cleanup(s.Close)
	return s
}

// configure returns the configurations that c starts from.
func (s *Server) configure(c ServerConfig) (server.Config, plugin.Config) {
	s.tb.Helper()
	user := server.DefaultConfig()
	user.Network.Address, user.Server.AuthEnabled, user.Resources.Folder = "127.0.0.1:0", false, s.tb.TempDir()
	user.World.SaveData, user.Players.SaveData = c.Folder != "", c.Folder != ""
	settings := plugin.Config{Settings: Settings(c.Options...)}
	if c.Folder != "" {
		user.World.Folder, user.Players.Folder = filepath.Join(c.Folder, "world"), filepath.Join(c.Folder, "players")
		settings.Folder = user.World.Folder
	}
	conf, err := user.Config(Log(s.tb))
	if err != nil {
		s.tb.Fatal(err)
	}
	conf.RandomTickSpeed, conf.ChunkUnloadInterval = -1, neverUnload
	conf.Generator = func(world.Dimension) world.Generator { return plain{} }

	listen := conf.Listeners[0]
	conf.Listeners[0] = func(conf server.Config) (server.Listener, error) {
		l, err := listen(conf)
		if err == nil {
			s.Addr = l.(interface{ Addr() net.Addr }).Addr().String()
		}
		return l, err
	}
	return conf, settings
}

func (s *Server) calm(w *world.World) *World {
	w.StopWeatherCycle()
	return &World{w, s.Trains, s.tb}
}

// Close stops s and waits until all of it is saved. A second call does nothing.
func (s *Server) Close() {
	_ = s.Server.Close()
	s.accepting.Wait()
}

// plain generates one layer of stone, just below Origin.
type plain struct{}

func (plain) DefaultSpawn(world.Dimension) cube.Pos { return Spawn }

func (plain) GenerateChunk(_ world.ChunkPos, c *chunk.Chunk) {
	stone := world.DefaultBlockRegistry.BlockRuntimeID(block.Stone{})
	for x := range uint8(16) {
		for z := range uint8(16) {
			c.SetBlock(x, int16(Origin.Y()-1), z, 0, stone)
		}
	}
}

// Context returns a context for one action of a bot, which ends if that takes too long.
func Context(tb testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(tb.Context(), patience)
	tb.Cleanup(cancel)
	return ctx
}

// Bot is a connected player of a Server.
type Bot struct {
	*bot.Bot
	name string
	s    *Server
}

// Join connects a player. When the test ends they leave, and it fails if they were
// sent anything that would trouble the game.
func (s *Server) Join(name string) Bot {
	s.tb.Helper()
	return s.JoinWith(name, bot.Config{})
}

// JoinWith is Join for a client with other settings.
func (s *Server) JoinWith(name string, conf bot.Config) Bot {
	s.tb.Helper()
	b, err := conf.Dial(Context(s.tb), s.Addr, name)
	if err != nil {
		s.tb.Fatal(err)
	}
	s.tb.Cleanup(func() {
		_ = b.Close()
		for _, fault := range b.Faults() {
			s.tb.Errorf("%s was sent a fault: %s", name, fault)
		}
	})
	joined := Bot{b, name, s}
	// Dragonfly starts a new player half a block up, and a bot does not fall.
	if b.View().Self.Position.ApproxEqualThreshold(Spawn.Vec3Centre(), 0.001) {
		// A host may seat them meanwhile.
		if err := b.MoveTo(Context(s.tb), Spawn.Vec3Middle()); !b.View().Seated {
			joined.Must(err)
		}
	}
	return joined
}

// Do runs f with the server's side of b, in whichever world it is in, and waits.
func (b Bot) Do(f func(tx *world.Tx, p *player.Player)) {
	b.s.tb.Helper()
	h, online := b.s.Server.Player(bot.UUID(b.name))
	if !online {
		b.s.tb.Fatalf("%s is not online", b.name)
	}
	b.Must(h.Do(func(tx *world.Tx, e world.Entity) { f(tx, e.(*player.Player)) }).Wait(Context(b.s.tb)))
}

// Teleport takes b to pos. Unlike Player.Teleport, it is safe where land unloads.
func (b Bot) Teleport(pos mgl64.Vec3) {
	b.s.tb.Helper()
	b.Do(func(_ *world.Tx, p *player.Player) {
		terrain.KeepUnder(p)
		p.Teleport(pos)
		terrain.KeepUnder(p)
	})
}

// Must ends the test if an action of b has failed.
func (b Bot) Must(err error) {
	b.s.tb.Helper()
	if err != nil {
		b.s.tb.Fatalf("%s: %v", b.name, err)
	}
}

// Expect waits until b sees what is described, and ends the test if it never does.
// That must be a state that lasts: the worlds tick on while a test is held up.
func (b Bot) Expect(what string, seen func(*bot.View) bool) {
	b.s.tb.Helper()
	b.saw(what, b.Await(Context(b.s.tb), seen))
}

// WatchFor is Expect for a state that passes. Call it before the cause, and expect after.
func (b Bot) WatchFor(what string, seen func(*bot.View) bool) (expect func()) {
	wait := b.Watch(seen)
	return func() {
		b.s.tb.Helper()
		b.saw(what, wait(Context(b.s.tb)))
	}
}

func (b Bot) saw(what string, err error) {
	b.s.tb.Helper()
	if err != nil {
		b.s.tb.Fatalf("%s did not see %s: %v; messages: %v", b.name, what, err, b.View().Messages)
	}
}

// Await waits until done is true in a transaction of w, which must tick by itself.
// It ends the test if what is described never comes about.
func (w *World) Await(what string, done func(tx *world.Tx) bool) {
	w.tb.Helper()
	if !Eventually(w.tb, func() (ok bool) {
		w.Do(func(tx *world.Tx) { ok = done(tx) })
		return ok
	}) {
		w.tb.Fatalf("gave up waiting for %s", what)
	}
}

// Eventually calls done once a tick until it is true, and reports false if that takes too long.
func Eventually(tb testing.TB, done func() bool) bool {
	ctx, ticks := Context(tb), time.Tick(time.Second/20)
	for !done() {
		select {
		case <-ticks:
		case <-ctx.Done():
			return false
		}
	}
	return true
}
