package traincommand

import (
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

type info struct {
	open
	Sub cmd.SubCommand `cmd:"info"`
}

func (c info) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.describeTarget(src, answerTo(src, o), tx)
}

// describeTarget prints the line for the train that src rides or looks at.
func (r railway) describeTarget(src cmd.Source, a answer, tx *world.Tx) {
	t, err := r.targetTrain(src)
	if err == nil {
		a.print(r.describe(tx.World(), t.Summary()))
	}
	a.report(err)
}

type infoByID struct {
	open
	Sub cmd.SubCommand `cmd:"info"`
	ID  int64          `cmd:"id"`
}

func (c infoByID) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	a, by := answerTo(src, o), c.callerOf(src)
	tell := func(a answer, w *world.World, s locomotive.Summary) error {
		err := by.reach(w, s)
		if err == nil {
			a.print(c.describe(w, s))
		}
		return err
	}
	if tx != nil {
		if s, ok := c.summaryOf(tx, c.ID); ok {
			a.report(tell(a, tx.World(), s))
			return
		}
	}
	background(src, a, tx, func(a answer) error {
		w, s, err := c.locate(c.ID)
		if err != nil {
			return err
		}
		return tell(a, w, s)
	})
}

type stats struct {
	restricted
	Sub cmd.SubCommand `cmd:"stats"`
}

func (c stats) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	background(src, answerTo(src, o), tx, func(a answer) error {
		c.eachWorld(func(tx *world.Tx) {
			s := c.host.Stats(tx)
			a.print(lang.StatsLine{
				World: c.worldName(tx.World()), Carts: s.Carts, Trains: s.Trains,
				Unloaded: s.Unloaded, Unattended: s.Unattended, Tick: s.Tick,
			}.Text())
		})
		return nil
	})
}
