package lang

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
)

// countParam names the parameter that picks a plural form.
const countParam = "Count"

var (
	english = newWording(language.English)
	// catalogue is every message, in the order declared.
	catalogue []*message
)

// message is a template in English, with the names of its parameters.
type message struct {
	i18n.Message
	params []string
}

// param is what a message can be given. A string is shown as it is, in any language.
type param interface {
	int | int64 | float64 | string | time.Duration | cube.Pos | Text
}

func declare(m i18n.Message, params ...string) *message {
	declared := &message{m, params}
	english.bundle.MustAddMessages(language.English, &declared.Message)
	catalogue = append(catalogue, declared)
	return declared
}

func (m *message) with(values ...any) Text { return Text{m, values} }

// text declares a message without parameters.
func text(id, template string) Text { return declare(i18n.Message{ID: id, Other: template}).with() }

// text1 declares a message with one parameter, which its template knows by the name a.
func text1[A param](id, template, a string) func(A) Text {
	m := declare(i18n.Message{ID: id, Other: template}, a)
	return func(a A) Text { return m.with(a) }
}

func text2[A, B param](id, template, a, b string) func(A, B) Text {
	m := declare(i18n.Message{ID: id, Other: template}, a, b)
	return func(a A, b B) Text { return m.with(a, b) }
}

func text3[A, B, C param](id, template, a, b, c string) func(A, B, C) Text {
	m := declare(i18n.Message{ID: id, Other: template}, a, b, c)
	return func(a A, b B, c C) Text { return m.with(a, b, c) }
}

// plural declares a message whose form depends on its one parameter, Count.
func plural(id, one, other string) func(count int) Text {
	m := declare(i18n.Message{ID: id, One: one, Other: other}, countParam)
	return func(count int) Text { return m.with(count) }
}
