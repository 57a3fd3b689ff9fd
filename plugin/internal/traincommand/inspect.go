package traincommand

import (
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// pageSize is the trains on a page of the list. More would scroll off a phone's chat.
const pageSize = 10

type info struct {
	restricted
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
	restricted
	Sub cmd.SubCommand `cmd:"info"`
	ID  int64          `cmd:"id"`
}

// Run reads from lists, since asking for the train itself would load it.
func (c infoByID) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	a := answerTo(src, o)
	if tx != nil {
		if s, ok := search(c.host.List(tx), c.ID); ok {
			a.print(c.describe(tx.World(), s))
			return
		}
	}
	background(src, a, tx, func(a answer) error {
		w, s, err := c.locate(c.ID)
		if err == nil {
			a.print(c.describe(w, s))
		}
		return err
	})
}

type list struct {
	restricted
	Sub  cmd.SubCommand    `cmd:"list"`
	Page cmd.Optional[int] `cmd:"page"`
}

func (c list) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	background(src, answerTo(src, o), tx, func(a answer) error {
		worlds, total := c.listAll(), 0
		for _, r := range worlds {
			total += len(r.trains)
		}
		if total == 0 {
			a.print(lang.NoTrains)
			return nil
		}
		page, pages := c.Page.LoadOr(1), (total+pageSize-1)/pageSize
		if page < 1 || page > pages {
			return lang.NoSuchPage(page, lang.Pages(pages)).Err()
		}

		a.print(lang.ListHeading(lang.Trains(total), page, pages))
		first := (page - 1) * pageSize
		for _, r := range worlds {
			for _, s := range window(r.trains, first, first+pageSize) {
				a.print(c.describe(r.world, s))
			}
			first -= len(r.trains)
		}
		return nil
	})
}

// window returns as much of trains[from:to] as there is.
func window(trains []locomotive.Summary, from, to int) []locomotive.Summary {
	clamp := func(i int) int { return min(max(i, 0), len(trains)) }
	return trains[clamp(from):clamp(to)]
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
