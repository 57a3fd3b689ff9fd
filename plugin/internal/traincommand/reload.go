package traincommand

import (
	"strings"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
)

type reload struct {
	restricted
	Sub cmd.SubCommand `cmd:"reload"`
}

func (c reload) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	background(src, o, tx, func(o *cmd.Output) error {
		saving := c.host.Settings().Saving
		if err := c.host.Reload(); err != nil {
			o.Error("The old settings stay in force:")
			for problem := range strings.SplitSeq(err.Error(), "\n") {
				o.Error(problem)
			}
			return nil
		}
		o.Print("Reloaded the settings.")
		if c.host.Settings().Saving != saving {
			o.Print("The change to [Saving] needs a restart.")
		}
		return nil
	})
}
