package plugin_test

import (
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/command"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
)

// This file pins the released API: it stops compiling if a name goes or a signature
// changes. Add to it, but change nothing in it, since hosts' code would break too.

var (
	_ func(server.Config, string) (*server.Server, *plugin.Trains, error) = plugin.Install
	_ func(string) (plugin.Config, error)                                 = plugin.ReadConfig
	_ func() config.Settings                                              = config.Default
	_ func(*world.Tx, cube.Pos, string) ([]railphysics.Piece, error)      = layout.Lay
	_ error                                                               = plugin.ErrShortTrack
)

var _ interface {
	New(*slog.Logger) (*plugin.Trains, error)
	NewServer(server.Config) (*server.Server, *plugin.Trains, error)
} = plugin.Config{}

var _ interface {
	NewWorld(world.Config, string) (*world.World, error)
	Worlds() []*world.World
	Handle(plugin.Handler)
	Settings() config.Settings
	Apply(config.Settings) error
	Reload() error
	Flush() error
	Operator(*player.Player) bool
	SpawnCart(*world.Tx, cart.Kind, cube.Pos, cube.Direction) (*cart.Cart, error)
	SpawnTrain(*world.Tx, cube.Pos, cube.Direction, ...cart.Kind) (*locomotive.Train, error)
	Carts(*world.Tx) []*cart.Cart
	Loaded(*world.Tx) []*locomotive.Train
	List(*world.Tx) []locomotive.Summary
	Train(*world.Tx, int64) (*locomotive.Train, bool)
	TrainOf(*world.Tx, *cart.Cart) (*locomotive.Train, bool)
	Riding(*player.Player) (*cart.Cart, bool)
	Stats(*world.Tx) plugin.Stats
} = (*plugin.Trains)(nil)

var _ interface {
	world.Entity
	ID() int64
	Kind() cart.Kind
	Speed() float64
	SetSpeed(float64)
	Teleport(*world.Tx, mgl64.Vec3)
	Primed() bool
	Inventory() *inventory.Inventory
	SetNameTag(string)
	Rider() *world.EntityHandle
	Board(*player.Player) bool
	Eject(*world.Tx)
	Remove(*world.Tx)
	Tags() []cart.Tag
	HasTag(cart.Tag) bool
	AddTag(cart.Tag)
	RemoveTag(cart.Tag)
} = (*cart.Cart)(nil)

var _ interface {
	ID() int64
	Summary() locomotive.Summary
	Fire() locomotive.Fire
	Trailers() []*cart.Cart
	SetFuel(*world.Tx, time.Duration)
	Start(*world.Tx) bool
	Stop(*world.Tx)
	Turn(*world.Tx) bool
	Uncouple(*world.Tx, *cart.Cart) bool
} = (*locomotive.Train)(nil)

var _ interface {
	command.Privileged
	Serve(io.Reader)
} = command.Console{}

// Hosts implement these two, so neither may gain a method or lose one.
type (
	releasedHandler interface {
		HandleBoard(*world.Context, *cart.Cart, *player.Player)
		HandleLeave(*world.Context, *cart.Cart, *player.Player)
		HandleHurt(*world.Context, *cart.Cart, world.DamageSource)
		HandleCouple(*world.Context, *locomotive.Train, *cart.Cart)
		HandleUncouple(*world.Tx, *locomotive.Train, *cart.Cart, trailer.Reason)
		HandleRefuel(*world.Context, *locomotive.Train, item.Stack)
		HandlePark(*world.Tx, *locomotive.Train)
	}
	releasedPrivileged interface {
		cmd.Source
		TrainOperator() bool
	}
)

var (
	_ plugin.Handler     = releasedHandler(nil)
	_ releasedHandler    = plugin.Handler(plugin.NopHandler{})
	_ command.Privileged = releasedPrivileged(nil)
	_ releasedPrivileged = command.Privileged(nil)
)

var (
	_ = []cart.Kind{cart.Minecart, cart.Chest, cart.Hopper, cart.TNT, cart.Furnace, cart.Dispenser}
	_ = []cart.Tag{"a host's own"}
	_ = []fmt.Stringer{cart.Kind(0), locomotive.Status(0), trailer.Reason(0)}
	_ = [cart.TicksPerSecond]struct{}{}
)

// Fields are pinned by their addresses, whose types must match exactly.
var _ = func(conf plugin.Config, stats plugin.Stats, train locomotive.Summary, fire locomotive.Fire, console command.Console) {
	_ = []*config.Settings{&conf.Settings}
	_ = []*func(*player.Player) bool{&conf.Operator}
	_ = []*locomotive.Status{&train.Status}
	_ = []*int64{&train.ID}
	_ = []*mgl64.Vec3{&train.Position}
	_ = []*float64{&train.Speed}
	_ = []*bool{&fire.Lit}
	_ = []*io.Writer{&console.Out}
	_ = []*string{&conf.Folder, &conf.Path}
	_ = []*int{&stats.Carts, &stats.Trains, &stats.Unloaded, &stats.Unattended, &train.Trailers}
	_ = []*time.Duration{&stats.Tick, &train.Fuel, &fire.Fuel}
}
