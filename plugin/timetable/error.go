package timetable

import "github.com/dragonfly-trains/trains/plugin/internal/lang"

// Error is a mistake in the text of a timetable.
type Error struct {
	// Stop and Step say where it is, counting from 1. Step is 0 for a mistake in the
	// stop's name, and both are 0 for one in the text as a whole.
	Stop, Step int
	// Suggestion is what may have been meant, such as the nearest right word, item or station.
	Suggestion string

	mistake lang.Text
}

// Error says in English where the mistake is, what it is, and what may have been meant.
func (e *Error) Error() string { return e.Unwrap().Error() }

// Unwrap returns the same as an error that players can be shown in their own language.
func (e *Error) Unwrap() error {
	text := e.mistake
	if e.Suggestion != "" {
		text = lang.DidYouMean(text, e.Suggestion)
	}
	switch {
	case e.Step > 0:
		text = lang.MistakeInStep(e.Stop, e.Step, text)
	case e.Stop > 0:
		text = lang.MistakeInStop(e.Stop, text)
	}
	return text.Err()
}

// excerpt returns as much of a player's text as an error repeats.
func excerpt(text string) string {
	if runes := []rune(text); len(runes) > MaxNameLength {
		return string(runes[:MaxNameLength]) + "..."
	}
	return text
}
