// Package traincommand is /train.
//
// A player's command runs on the goroutine of their world, which must never wait for
// another. Whatever involves other worlds is therefore done in the background, and
// answered in the chat.
package traincommand

import (
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/command"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
)

// Host is the server that the command acts on.
type Host struct {
	*sim.Server
	// Operator reports whether a player may use the operators' commands.
	Operator func(p *player.Player) bool
	// Reload applies the settings file again.
	Reload func() error
}

// New returns /train, acting on the trains of h.
func New(h Host) cmd.Command {
	r := railway{h}
	op := restricted{r}
	subcommands := []cmd.Runnable{
		openCab{r},
		info{restricted: op},
		infoByID{restricted: op},
		list{restricted: op},
		teleport{restricted: op},
		spawn{restricted: op},
		spawnAt{restricted: op},
		stop{restricted: op},
		start{restricted: op},
		setTimetable{restricted: op},
		goTo{restricted: op},
		remove{restricted: op},
		stats{restricted: op},
		reload{restricted: op},
	}
	others := guest{railway: r, subcommands: namesOf(subcommands)}
	return cmd.New("train", lang.CommandDescription.For(lang.Server), nil, append(subcommands, others)...)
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
	case command.Privileged:
		return src.TrainOperator()
	}
	return false
}
