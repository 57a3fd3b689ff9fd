package traincommand

import (
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

type stopAll struct {
	restricted
	Sub cmd.SubCommand `cmd:"stop"`
	All cmd.SubCommand `cmd:"all"`
}

// Run stops trains with no fuel too, or a tender would set them off.
func (c stopAll) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.actOnAll(src, o, tx, lang.StoppedAll, func(tx *world.Tx, t *locomotive.Train) bool {
		t.Stop(tx)
		return true
	})
}

type startAll struct {
	restricted
	Sub cmd.SubCommand `cmd:"start"`
	All cmd.SubCommand `cmd:"all"`
}

func (c startAll) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.actOnAll(src, o, tx, lang.StartedAll, func(tx *world.Tx, t *locomotive.Train) bool { return t.Start(tx) })
}

// actOnAll applies do to every train of every world, and says for how many it returned true.
func (r railway) actOnAll(src cmd.Source, o *cmd.Output, tx *world.Tx, done func(trains lang.Text) lang.Text, do func(*world.Tx, *locomotive.Train) bool) {
	background(src, answerTo(src, o), tx, func(a answer) error {
		count := 0
		r.eachWorld(func(tx *world.Tx) {
			for _, t := range r.host.AllTrains(tx) {
				if do(tx, t) {
					count++
				}
			}
		})
		a.print(done(lang.Trains(count)))
		return nil
	})
}

type save struct {
	restricted
	Sub cmd.SubCommand `cmd:"save"`
}

func (c save) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	background(src, answerTo(src, o), tx, func(a answer) error {
		if !c.host.Saver.Request() {
			return lang.NotSaving.Err()
		}
		err := c.host.Saver.Flush()
		if err == nil {
			a.print(lang.Saved)
		}
		return err
	})
}
