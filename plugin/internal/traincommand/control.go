package traincommand

import (
	"slices"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

type stop struct {
	open
	Sub cmd.SubCommand      `cmd:"stop"`
	ID  cmd.Optional[int64] `cmd:"id"`
}

func (c stop) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.act(src, answerTo(src, o), tx, c.ID, owner.Stop, func(tx *world.Tx, t *locomotive.Train, a answer) error {
		t.Stop(tx)
		a.print(lang.TrainStopped(t.ID()))
		return nil
	})
}

type start struct {
	open
	Sub cmd.SubCommand      `cmd:"start"`
	ID  cmd.Optional[int64] `cmd:"id"`
}

func (c start) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.act(src, answerTo(src, o), tx, c.ID, owner.Stop, func(tx *world.Tx, t *locomotive.Train, a answer) error {
		if !t.Start(tx) {
			return lang.CannotStart(t.ID(), lang.Status(t.Summary().Status)).Err()
		}
		a.print(lang.TrainStarted(t.ID()))
		return nil
	})
}

type remove struct {
	restricted
	Sub cmd.SubCommand      `cmd:"remove"`
	ID  cmd.Optional[int64] `cmd:"id"`
}

func (c remove) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.act(src, answerTo(src, o), tx, c.ID, owner.Hurt, func(tx *world.Tx, t *locomotive.Train, a answer) error {
		carts := t.Carts()
		for _, c := range slices.Backward(carts) {
			c.Remove(tx)
		}
		a.print(lang.TrainRemoved(t.ID(), lang.Trailers(len(carts)-1)))
		return nil
	})
}
