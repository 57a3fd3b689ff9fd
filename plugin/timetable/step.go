package timetable

import (
	"slices"
	"strings"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

// waitWord may come before the number of a Wait, as it does in the cab and on the map.
const waitWord = "wait"

// step reads a step from its words, of which there is at least one.
func (p *parser) step(words []string) (Step, *Error) {
	if len(words) > 1 && spelling.Key(words[0]) == waitWord && isNumber(words[1]) {
		words = words[1:]
	}
	if len(words) > 1 && isNumber(words[0]) && isNumber(words[1]) {
		// Spaces do not count, so the two would be read as one.
		return Step{}, &Error{mistake: lang.MissingComma(excerpt(words[1]))}
	}
	text := strings.Join(words, " ")
	wait, isWait, err := sign.ParseWait(text)
	if err != nil {
		return Step{}, &Error{mistake: lang.Explain(err)}
	}
	if isWait {
		return Step{Action: Wait, Duration: wait}, nil
	}
	if i := slices.IndexFunc(words[1:], isAction); i >= 0 && startsStep(words[0]) {
		return Step{}, &Error{mistake: lang.MissingComma(words[1+i])}
	}
	action, ok := actionOf(words[0])
	if !ok {
		nearest, _ := spelling.Nearest(words[0], actionWords[Load:])
		return Step{}, &Error{mistake: lang.UnknownStep(excerpt(text)), Suggestion: nearest}
	}
	if action == Load || action == Unload {
		return p.cargoStep(action, words[1:])
	}
	if len(words) > 1 {
		return Step{}, &Error{mistake: lang.CannotFollow(excerpt(words[1]), actionWords[action])}
	}
	return Step{Action: action}, nil
}

// cargoStep reads the words after load or unload.
func (p *parser) cargoStep(action Action, words []string) (Step, *Error) {
	s, completely := Step{Action: action}, completelyWords[action]
	if i := slices.IndexFunc(words, func(w string) bool { return spelling.Key(w) == completely }); i >= 0 {
		s.Completely, words = true, slices.Delete(words, i, i+1)
	}
	if len(words) == 0 {
		return s, nil
	}
	if p.items == nil {
		p.items = indexItems()
	}
	name := strings.Join(words, " ")
	if id, ok := p.items.find(name); ok {
		s.Item = id
		return s, nil
	}
	last, before := words[len(words)-1], strings.Join(words[:len(words)-1], " ")
	if _, ok := p.items.find(before); (ok || before == "") && !s.Completely && nearlyCompletely(last) {
		return Step{}, &Error{mistake: lang.CannotFollow(last, actionWords[action]), Suggestion: completely}
	}
	return Step{}, &Error{mistake: lang.UnknownItem(excerpt(name)), Suggestion: p.items.nearest(name)}
}

// nearlyCompletely reports whether word is "full" or "all" but for one mistake.
func nearlyCompletely(word string) bool {
	word = spelling.Key(word)
	return spelling.Distance(word, completelyWords[Load]) <= 1 || spelling.Distance(word, completelyWords[Unload]) <= 1
}

func actionOf(word string) (Action, bool) {
	i := slices.Index(actionWords[Load:], spelling.Key(word))
	return Load + Action(i), i >= 0
}

func isAction(word string) bool {
	_, ok := actionOf(word)
	return ok
}

func isNumber(word string) bool {
	_, ok, _ := sign.ParseWait(word)
	return ok
}

func startsStep(word string) bool { return isNumber(word) || isAction(word) }
