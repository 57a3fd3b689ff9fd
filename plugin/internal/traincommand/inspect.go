package traincommand

import (
	"fmt"
	"time"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// pageSize is the trains on a page of the list. More would scroll off a phone's chat.
const pageSize = 10

type info struct {
	restricted
	Sub cmd.SubCommand `cmd:"info"`
}

func (c info) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) { c.describeAtHand(src, o, tx) }

// describeAtHand prints the line for the train that src rides or looks at.
func (r railway) describeAtHand(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	t, err := r.atHand(src)
	if err == nil {
		o.Print(r.describe(tx.World(), t.Summary()))
	}
	report(o, err)
}

type infoByID struct {
	restricted
	Sub cmd.SubCommand `cmd:"info"`
	ID  int64          `cmd:"id"`
}

// Run reads from lists, since asking for the train itself would load it.
func (c infoByID) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	if tx != nil {
		if s, ok := search(c.host.List(tx), c.ID); ok {
			o.Print(c.describe(tx.World(), s))
			return
		}
	}
	background(src, o, tx, func(o *cmd.Output) error {
		w, s, err := c.locate(c.ID)
		if err == nil {
			o.Print(c.describe(w, s))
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
	background(src, o, tx, func(o *cmd.Output) error {
		rosters, total := c.rosters(), 0
		for _, r := range rosters {
			total += len(r.trains)
		}
		if total == 0 {
			o.Print("There are no trains.")
			return nil
		}
		page, pages := c.Page.LoadOr(1), (total+pageSize-1)/pageSize
		if page < 1 || page > pages {
			return fmt.Errorf("there is no page %d: the list has %s", page, count(pages, "page"))
		}

		o.Printf("%s, page %d of %d:", count(total, "train"), page, pages)
		first := (page - 1) * pageSize
		for _, r := range rosters {
			for _, s := range window(r.trains, first, first+pageSize) {
				o.Print(c.describe(r.world, s))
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
	background(src, o, tx, func(o *cmd.Output) error {
		c.tour(func(tx *world.Tx) {
			s := c.host.Stats(tx)
			o.Printf("%s: %s and %s loaded, %s unloaded, %d running unattended, %.3f ms a tick", c.name(tx.World()),
				count(s.Carts, "cart"), count(s.Trains, "train"), count(s.Unloaded, "cart"), s.Unattended, float64(s.Tick)/float64(time.Millisecond))
		})
		return nil
	})
}
