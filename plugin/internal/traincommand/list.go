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

// listLine words a line of a list, which is done only for the page that is shown.
type listLine func() lang.Text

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
		lines := c.trainLines(by, func(*world.Tx, locomotive.Summary) bool { return true })
		return printPage(a, lines, c.Page.LoadOr(1), lang.Trains, none)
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
		return printPage(a, c.trainLines(by, c.host.Stuck), c.Page.LoadOr(1), lang.Trains, lang.NoTrainMatches)
	})
}

type listByOwner struct {
	open
	Sub    cmd.SubCommand `cmd:"list"`
	Filter cmd.SubCommand `cmd:"owner"`
	Text   cmd.Varargs    `cmd:"player and page"`
}

func (c listByOwner) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.listByName(src, o, tx, c.Text, func(_ *world.Tx, s locomotive.Summary, key string) bool { return spelling.Key(s.OwnerName) == key })
}

type listByStation struct {
	open
	Sub    cmd.SubCommand `cmd:"list"`
	Filter cmd.SubCommand `cmd:"station"`
	Text   cmd.Varargs    `cmd:"station and page"`
}

// Run lists the trains that stand at the station, or have it in their timetables.
func (c listByStation) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	c.listByName(src, o, tx, c.Text, func(tx *world.Tx, s locomotive.Summary, key string) bool {
		return spelling.Key(s.Station) == key ||
			slices.ContainsFunc(c.host.Timetable(tx, s.ID), func(stop timetable.Stop) bool { return spelling.Key(stop.Station) == key })
	})
}

// listByName lists the trains that match the spelling.Key of the name in text. A name may end
// in a number, which is therefore a page only if nothing matches with it.
func (r railway) listByName(src cmd.Source, o *cmd.Output, tx *world.Tx, text cmd.Varargs, matches func(*world.Tx, locomotive.Summary, string) bool) {
	by := r.callerOf(src)
	matching := func(words []string) []listLine {
		key := spelling.Key(strings.Join(words, " "))
		return r.trainLines(by, func(tx *world.Tx, s locomotive.Summary) bool { return key != "" && matches(tx, s, key) })
	}
	background(src, answerTo(src, o), tx, func(a answer) error {
		words := strings.Fields(string(text))
		lines, page := matching(words), 1
		if last := len(words) - 1; len(lines) == 0 && last > 0 {
			if n, err := strconv.Atoi(words[last]); err == nil {
				lines, page = matching(words[:last]), n
			}
		}
		return printPage(a, lines, page, lang.Trains, lang.NoTrainMatches)
	})
}

// trainLines lists the trains that by commands and that are wanted, from a background job.
func (r railway) trainLines(by caller, wanted func(*world.Tx, locomotive.Summary) bool) (lines []listLine) {
	r.eachWorld(func(tx *world.Tx) {
		w, all := tx.World(), r.host.List(tx)
		for i := range all {
			if by.commands(all[i]) && wanted(tx, all[i]) {
				lines = append(lines, func() lang.Text { return r.describe(w, all[i]) })
			}
		}
	})
	return lines
}

type stations struct {
	restricted
	Sub  cmd.SubCommand    `cmd:"stations"`
	Page cmd.Optional[int] `cmd:"page"`
}

func (c stations) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	background(src, answerTo(src, o), tx, func(a answer) error {
		var lines []listLine
		c.eachWorld(func(tx *world.Tx) {
			w := tx.World()
			for _, s := range c.host.KnownStations(tx) {
				sign, platforms := s.Signs[0], lang.Platforms(len(s.Signs))
				lines = append(lines, func() lang.Text {
					return c.withOwner(lang.StationLine(s.Name, lang.Place(c.worldName(w), sign), platforms), s.ID.Writer)
				})
			}
		})
		return printPage(a, lines, c.Page.LoadOr(1), lang.Stations, lang.NoStations)
	})
}

// printPage prints a page of lines under a heading that counts them, or else none.
func printPage(a answer, lines []listLine, page int, count func(int) lang.Text, none lang.Text) error {
	if len(lines) == 0 {
		a.print(none)
		return nil
	}
	pages := (len(lines) + pageSize - 1) / pageSize
	if page < 1 || page > pages {
		return lang.NoSuchPage(page, lang.Pages(pages)).Err()
	}
	a.print(lang.ListHeading(count(len(lines)), page, pages))
	for _, line := range lines[(page-1)*pageSize : min(page*pageSize, len(lines))] {
		a.print(line())
	}
	return nil
}
