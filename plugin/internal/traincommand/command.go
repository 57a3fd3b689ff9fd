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
	all, op := open{r}, restricted{r}
	return cmd.New("train", lang.CommandDescription.For(lang.Server), nil,
		openCab{r},
		info{open: all},
		infoByID{open: all},
		list{open: all},
		listStuck{open: all},
		listByOwner{open: all},
		listByStation{open: all},
		goTo{open: all},
		setTimetable{open: all},
		stop{open: all},
		start{open: all},
		rename{open: all},
		lock{open: all},
		unlock{open: all},
		trust{open: all},
		untrust{open: all},
		stations{restricted: op},
		stopAll{restricted: op},
		startAll{restricted: op},
		teleport{restricted: op},
		spawn{restricted: op},
		spawnAt{restricted: op},
		remove{restricted: op},
		stats{restricted: op},
		save{restricted: op},
		reload{restricted: op},
		help{restricted: op},
		bareHelp{r},
		guestHelp{railway: r},
	)
}

// railway is embedded by every subcommand.
type railway struct{ host Host }

// open is embedded by the subcommands that any player may run. The owners' check then decides.
type open struct{ railway }

func (r open) Allow(src cmd.Source) bool {
	_, isPlayer := src.(*player.Player)
	return isPlayer || r.operator(src)
}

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
