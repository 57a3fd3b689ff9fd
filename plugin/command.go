package plugin

import (
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/command"
)

// registerCommand adds /train. Dragonfly keeps one set of commands for the whole
// process, so it acts on the server that was built last.
func (t *Trains) registerCommand() { cmd.Register(command.New(commandHost{t})) }

// commandHost is a Trains as the command needs it.
type commandHost struct{ *Trains }

func (h commandHost) Stats(tx *world.Tx) command.Stats { return command.Stats(h.Trains.Stats(tx)) }

func (h commandHost) Unattended() int { return h.pool.Len() }
