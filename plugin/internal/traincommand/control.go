package traincommand

import (
	"fmt"
	"slices"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

type stop struct {
	restricted
	Sub cmd.SubCommand      `cmd:"stop"`
	ID  cmd.Optional[int64] `cmd:"id"`
}

func (c stop) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.act(src, o, tx, c.ID, func(tx *world.Tx, t *locomotive.Train, o *cmd.Output) error {
		t.Stop(tx)
		o.Printf("Stopped train %d.", t.ID())
		return nil
	})
}

type start struct {
	restricted
	Sub cmd.SubCommand      `cmd:"start"`
	ID  cmd.Optional[int64] `cmd:"id"`
}

func (c start) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.act(src, o, tx, c.ID, func(tx *world.Tx, t *locomotive.Train, o *cmd.Output) error {
		if !t.Start(tx) {
			return fmt.Errorf("train %d cannot go: it is %v", t.ID(), t.Summary().Status)
		}
		o.Printf("Started train %d.", t.ID())
		return nil
	})
}

type remove struct {
	restricted
	Sub cmd.SubCommand      `cmd:"remove"`
	ID  cmd.Optional[int64] `cmd:"id"`
}

func (c remove) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.act(src, o, tx, c.ID, func(tx *world.Tx, t *locomotive.Train, o *cmd.Output) error {
		carts := t.Carts()
		for _, c := range slices.Backward(carts) {
			c.Remove(tx)
		}
		o.Printf("Removed train %d and its %s.", t.ID(), count(len(carts)-1, "trailer"))
		return nil
	})
}
