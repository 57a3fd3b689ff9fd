package traincommand

import (
	"strconv"
	"strings"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// setTimetable and goTo read the train's ID from their text, because Dragonfly allows nothing
// after an optional parameter.
type setTimetable struct {
	open
	Sub  cmd.SubCommand            `cmd:"timetable"`
	Text cmd.Optional[cmd.Varargs] `cmd:"id and stops"`
}

func (c setTimetable) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	id, text := cutID(c.Text.LoadOr(""))
	if whole := string(c.Text.LoadOr("")); id != 0 && text != "" && c.namesStation(src, firstStop(whole)) {
		id, text = 0, whole
	}
	author := c.callerOf(src).ID
	c.actOn(src, answerTo(src, o), tx, id, owner.Route, func(tx *world.Tx, t *locomotive.Train, a answer) error {
		wasLocked := t.Summary().Locked
		if err := c.host.SetTimetable(tx, t.ID(), text, author); err != nil {
			return lang.TimetableRefused(lang.Explain(err)).Err()
		}
		if set := c.host.Timetable(tx, t.ID()); len(set) > 0 {
			a.print(lang.TimetableSet(t.ID(), set.String()))
		} else {
			a.print(lang.TimetableCleared(t.ID()))
		}
		if t.Summary().Locked && !wasLocked {
			a.print(lang.TrainLocked(t.ID()))
		}
		return nil
	})
}

type goTo struct {
	open
	Sub  cmd.SubCommand `cmd:"go"`
	Text cmd.Varargs    `cmd:"id and station"`
}

func (c goTo) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	id, station := cutID(c.Text)
	// A number by itself is a station's name.
	if station == "" || id != 0 && c.namesStation(src, string(c.Text)) {
		id, station = 0, string(c.Text)
	}
	author := c.callerOf(src).ID
	c.actOn(src, answerTo(src, o), tx, id, owner.Route, func(tx *world.Tx, t *locomotive.Train, a answer) error {
		if err := c.host.Go(tx, t.ID(), station, author); err != nil {
			return lang.TimetableRefused(lang.Explain(err)).Err()
		}
		a.print(lang.TrainSent(t.ID(), c.host.Timetable(tx, t.ID())[0].Station))
		return nil
	})
}

// cutID returns the train's ID that text starts with, or 0, and the rest of text.
func cutID(text cmd.Varargs) (id int64, rest string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(string(text)), " ")
	id, err := strconv.ParseInt(first, 10, 64)
	if err != nil || id <= 0 {
		return 0, string(text)
	}
	return id, rest
}

// namesStation reports whether name, which starts with a number, is a station's rather than
// an ID and another's. It can be only for a player who needs no ID.
func (r railway) namesStation(src cmd.Source, name string) bool {
	if _, err := r.targetTrain(src); err != nil {
		return false
	}
	return r.host.HasStation(src.(*player.Player).Tx(), name)
}

// firstStop returns the name that a timetable starts with, if that is not in quotes.
func firstStop(text string) string {
	if end := strings.IndexAny(text, ":;\n"); end >= 0 {
		return text[:end]
	}
	return text
}
