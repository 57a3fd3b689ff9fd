package traincommand

import (
	"strings"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

type reload struct {
	restricted
	Sub cmd.SubCommand `cmd:"reload"`
}

func (c reload) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	background(src, answerTo(src, o), tx, func(a answer) error {
		before := c.host.Settings()
		if err := c.host.Reload(); err != nil {
			a.refuse(lang.ReloadFailed)
			for problem := range strings.SplitSeq(err.Error(), "\n") {
				a.refuse(lang.Verbatim(problem))
			}
			return nil
		}
		a.print(lang.Reloaded)
		if c.host.Settings().Saving != before.Saving {
			a.print(lang.SavingNeedsRestart)
		}
		if c.host.Settings().Map != before.Map {
			a.print(lang.MapNeedsRestart)
		}
		return nil
	})
}
