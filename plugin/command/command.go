package command

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// Host is what the command needs of the plugin, whose Trains documents most of it.
type Host interface {
	Operator(p *player.Player) bool
	Settings() config.Settings
	Reload() error
	Worlds() []*world.World
	// Unattended returns the trains that keep their land loaded, over all worlds.
	Unattended() int

	Stats(tx *world.Tx) Stats
	List(tx *world.Tx) []locomotive.Summary
	Train(tx *world.Tx, id int64) (*locomotive.Train, bool)
	TrainOf(tx *world.Tx, c *cart.Cart) (*locomotive.Train, bool)
	Riding(p *player.Player) (*cart.Cart, bool)
	SpawnTrain(tx *world.Tx, pos cube.Pos, facing cube.Direction, trailers ...cart.Kind) (*locomotive.Train, error)
}

// Stats mirrors the plugin's counts for one world.
type Stats struct {
	Carts, Trains, Unloaded int
	Unattended              int
	Tick                    time.Duration
}

// Privileged is a command source, other than a player, that may be an operator. A
// host's own console implements it; any other source is taken not to be one.
type Privileged interface {
	cmd.Source
	// TrainOperator reports whether the source may use all of /train.
	TrainOperator() bool
}

// New returns /train, acting on the trains of h.
func New(h Host) cmd.Command {
	r := railway{h}
	op := restricted{r}
	subcommands := []cmd.Runnable{
		info{restricted: op},
		infoByID{restricted: op},
		list{restricted: op},
		teleport{restricted: op},
		spawn{restricted: op},
		spawnAt{restricted: op},
		stop{restricted: op},
		start{restricted: op},
		remove{restricted: op},
		stats{restricted: op},
		reload{restricted: op},
	}
	others := guest{railway: r, subcommands: namesOf(subcommands)}
	return cmd.New("train", "Inspects and controls minecart trains.", nil, append(subcommands, others)...)
}

// railway is embedded by every subcommand.
type railway struct{ host Host }

// restricted is embedded by the subcommands that only operators may run or see.
type restricted struct{ railway }

func (r restricted) Allow(src cmd.Source) bool { return r.operator(src) }

// operator reports whether src may use all of /train.
func (r railway) operator(src cmd.Source) bool {
	switch src := src.(type) {
	case *player.Player:
		return r.host.Operator(src)
	case Privileged:
		return src.TrainOperator()
	}
	return false
}
