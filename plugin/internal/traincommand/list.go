package traincommand

import (
	"slices"
	"strconv"
	"strings"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

// pageSize is the lines on a page of a list. More would scroll off a phone's chat.
const pageSize = 10

// listing is a list of which only one page is put into words.
type listing struct {
	page, count int
	lines       []lang.Text
}

// add counts an entry, and calls line if it is on the page.
func (l *listing) add(line func() lang.Text) {
	if l.count/pageSize == l.page-1 {
		l.lines = append(l.lines, line())
	}
	l.count++
}

// print prints the page under a heading that counts the entries, or else none.
func (l listing) print(a answer, count func(int) lang.Text, none lang.Text) error {
	if l.count == 0 {
		a.print(none)
		return nil
	}
	pages := (l.count + pageSize - 1) / pageSize
	if len(l.lines) == 0 {
		return lang.NoSuchPage(l.page, lang.Pages(pages)).Err()
	}
	a.print(lang.ListHeading(count(l.count), l.page, pages))
	for _, line := range l.lines {
		a.print(line)
	}
	return nil
}

type list struct {
	open
	Sub  cmd.SubCommand    `cmd:"list"`
	Page cmd.Optional[int] `cmd:"page"`
}

func (c list) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	by, none := c.callerOf(src), lang.NoOwnTrains
	if by.Operator {
		none = lang.NoTrains
	}
	background(src, answerTo(src, o), tx, func(a answer) error {
		all := c.listTrains(by, c.Page.LoadOr(1), func(*world.Tx, *locomotive.Train) bool { return true })
		return all.print(a, lang.Trains, none)
	})
}

type listStuck struct {
	open
	Sub    cmd.SubCommand    `cmd:"list"`
	Filter cmd.SubCommand    `cmd:"stuck"`
	Page   cmd.Optional[int] `cmd:"page"`
}

func (c listStuck) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	by := c.callerOf(src)
	background(src, answerTo(src, o), tx, func(a answer) error {
		return c.listTrains(by, c.Page.LoadOr(1), c.host.Stuck).print(a, lang.Trains, lang.NoTrainMatches)
	})
}

type listByOwner struct {
	open
	Sub    cmd.SubCommand `cmd:"list"`
	Filter cmd.SubCommand `cmd:"owner"`
	Text   cmd.Varargs    `cmd:"player and page"`
}

func (c listByOwner) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.listByName(src, o, tx, c.Text, func(_ *world.Tx, t *locomotive.Train, key string) bool {
		return spelling.Key(c.host.Owners.Name(locomotiveOf(t).Deed().Owner)) == key
	})
}

type listByStation struct {
	open
	Sub    cmd.SubCommand `cmd:"list"`
	Filter cmd.SubCommand `cmd:"station"`
	Text   cmd.Varargs    `cmd:"station and page"`
}

// Run lists the trains that stand at the station, or have it in their timetables.
func (c listByStation) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.listByName(src, o, tx, c.Text, func(tx *world.Tx, t *locomotive.Train, key string) bool {
		return spelling.Key(t.Summary().Station) == key ||
			slices.ContainsFunc(c.host.Timetable(tx, t.ID()), func(stop timetable.Stop) bool { return spelling.Key(stop.Station) == key })
	})
}

// listByName lists the trains that match the spelling.Key of the name in text. A name may end
// in a number, which is therefore a page only if nothing matches with it.
func (r railway) listByName(src cmd.Source, o *cmd.Output, tx *world.Tx, text cmd.Varargs, matches func(*world.Tx, *locomotive.Train, string) bool) {
	by := r.callerOf(src)
	matching := func(words []string, page int) listing {
		key := spelling.Key(strings.Join(words, " "))
		return r.listTrains(by, page, func(tx *world.Tx, t *locomotive.Train) bool { return key != "" && matches(tx, t, key) })
	}
	background(src, answerTo(src, o), tx, func(a answer) error {
		words := strings.Fields(string(text))
		found := matching(words, 1)
		if last := len(words) - 1; found.count == 0 && last > 0 {
			if page, err := strconv.Atoi(words[last]); err == nil {
				found = matching(words[:last], page)
			}
		}
		return found.print(a, lang.Trains, lang.NoTrainMatches)
	})
}

// listTrains lists the trains that by commands and that are wanted, from a background job.
func (r railway) listTrains(by caller, page int, wanted func(*world.Tx, *locomotive.Train) bool) listing {
	l := listing{page: page}
	r.eachWorld(func(tx *world.Tx) {
		for _, t := range r.host.AllTrains(tx) {
			if by.commands(t) && wanted(tx, t) {
				l.add(func() lang.Text { return r.describe(tx.World(), t.Summary()) })
			}
		}
	})
	return l
}

type stations struct {
	restricted
	Sub  cmd.SubCommand    `cmd:"stations"`
	Page cmd.Optional[int] `cmd:"page"`
}

func (c stations) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	background(src, answerTo(src, o), tx, func(a answer) error {
		l := listing{page: c.Page.LoadOr(1)}
		c.eachWorld(func(tx *world.Tx) {
			for _, s := range c.host.KnownStations(tx) {
				l.add(func() lang.Text {
					place := lang.Place(c.worldName(tx.World()), s.Signs[0])
					return c.withOwner(lang.StationLine(s.Name, place, lang.Platforms(len(s.Signs))), s.ID.Writer)
				})
			}
		})
		return l.print(a, lang.Stations, lang.NoStations)
	})
}
