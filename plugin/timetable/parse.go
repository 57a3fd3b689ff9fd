package timetable

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

// Parse reads a timetable, whatever stations it names. Blank text is an empty timetable.
// An error is an *Error.
func Parse(text string) (Timetable, error) {
	p := parser{station: func(name string) (string, *Error) { return name, nil }}
	return p.timetable(text)
}

// ParseFor is like Parse, but each stop must be at one of stations, and takes its
// spelling from there. A name needs its quotes only where the stop could be read without them.
func ParseFor(text string, stations []string) (Timetable, error) {
	p := parser{known: map[string]string{}}
	for _, name := range slices.Backward(stations) {
		p.known[spelling.Key(name)] = spelling.Tidy(name)
	}
	p.station = func(name string) (string, *Error) {
		if known, ok := p.known[spelling.Key(name)]; ok {
			return known, nil
		}
		nearest, _ := spelling.Nearest(name, stations)
		return "", &Error{mistake: lang.UnknownStation(excerpt(name)), Suggestion: cmp.Or(p.asStops(name), p.asSteps(name), spelling.Tidy(nearest))}
	}
	return p.timetable(text)
}

type parser struct {
	// station returns the station that a name stands for.
	station func(name string) (string, *Error)
	// known maps the key of each station to its name, if they are given.
	known map[string]string
	// items is made for the first step that names one.
	items *itemIndex
}

func (p *parser) timetable(text string) (Timetable, error) {
	tooLong := &Error{mistake: lang.TimetableTooLong(MaxTextLength)}
	if utf8.RuneCountInString(text) > MaxTextLength {
		return nil, tooLong
	}
	var t Timetable
	rest := strings.TrimLeft(tidy(text), " "+stopEnds)
	for rest != "" {
		if len(t) == MaxStops {
			return nil, &Error{Stop: len(t) + 1, mistake: lang.TooManyStops(MaxStops)}
		}
		stop, after, err := p.stop(rest)
		if err != nil {
			stop, after, err = p.stop(p.requote(rest))
		}
		if err != nil {
			err.Stop = len(t) + 1
			return nil, err
		}
		t = append(t, stop)
		rest = strings.TrimLeft(after, " "+stopEnds)
	}
	// String adds spaces and quotes, and what it writes must be read back.
	if utf8.RuneCountInString(t.String()) > MaxTextLength {
		return nil, tooLong
	}
	return t, nil
}

// stop reads the stop at the start of text.
func (p *parser) stop(text string) (s Stop, rest string, err *Error) {
	name, steps, rest, err := cutStop(text)
	if err != nil {
		return s, "", err
	}
	if name == "" {
		return s, "", &Error{mistake: lang.MissingName}
	}
	s.Station, err = p.station(name)
	if err != nil {
		return s, "", err
	}
	if utf8.RuneCountInString(s.Station) > MaxNameLength {
		return s, "", &Error{mistake: lang.NameTooLong(MaxNameLength)}
	}
	s.Steps, err = p.steps(steps)
	return s, rest, err
}

func (p *parser) steps(text string) ([]Step, *Error) {
	var steps []Step
	for field := range strings.FieldsFuncSeq(text, oneOf(commas)) {
		words := strings.Fields(field)
		if len(words) == 0 {
			continue
		}
		if len(steps) == MaxSteps {
			return nil, &Error{Step: len(steps) + 1, mistake: lang.TooManySteps(MaxSteps)}
		}
		step, err := p.step(words)
		if err != nil {
			err.Step = len(steps) + 1
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// requote puts in quotes the longest name of a known station that text starts with, unless it has
// them. Players leave quotes out, and Dragonfly takes one or both out of a command.
func (p *parser) requote(text string) string {
	if quotedName.MatchString(text) {
		return text
	}
	// Spaces do not count towards a name, and one may follow each character.
	const longest = 2 * MaxNameLength * utf8.UTFMax
	requoted := text
	for i, r := range text[:min(len(text), longest)] + "\n" {
		if !strings.ContainsRune(colons+stopEnds, r) || i == longest {
			continue
		}
		if name, ok := p.known[spelling.Key(strings.Trim(text[:i], " "+quotes))]; ok {
			requoted = quote(name) + text[i:]
		}
		if r == '\n' {
			break
		}
	}
	return requoted
}

// asStops returns name as a list of stops, if it is one with commas or arrows for semicolons.
func (p *parser) asStops(name string) string {
	stops := wrongStopEnd.Split(name, MaxStops)
	for i, stop := range stops {
		known, ok := p.known[spelling.Key(stop)]
		if !ok {
			return ""
		}
		stops[i] = quote(known)
	}
	return strings.Join(stops, "; ")
}

// asSteps returns name as a station and its steps, if it is that but for the colon.
func (p *parser) asSteps(name string) string {
	words := strings.Fields(name)
	for i := min(len(words)-1, MaxNameLength); i > 0; i-- {
		if known, ok := p.known[spelling.Key(strings.Join(words[:i], " "))]; ok && startsStep(words[i]) {
			return quote(known) + ": " + excerpt(strings.Join(words[i:], " "))
		}
	}
	return ""
}
