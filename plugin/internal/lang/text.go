// Package lang is the catalogue of all text for players and the console.
//
// A message without parameters is a Text, and one with parameters is a function that
// returns a Text. A Text is put into words only once its reader is known:
//
//	p.Message(lang.TrainStopped(t.ID()).For(p))
package lang

import (
	"fmt"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
)

// Reader is whoever a Text is for. A *player.Player is one.
type Reader interface {
	Locale() language.Tag
}

// Locale is a Reader of one language. Unlike a player, it may outlive a transaction.
type Locale language.Tag

// Locale returns l as a tag.
func (l Locale) Locale() language.Tag { return language.Tag(l) }

// Server reads the server's own language. It stands for the console, and for everyone
// where all must be shown the same, as in an item's name.
var Server Reader = Locale(language.Und)

// Text is a message with its parameters, in no language yet.
type Text struct {
	message *message
	// values are those of message.params, in the same order.
	values []any
}

var verbatim = declare(i18n.Message{ID: "verbatim", Other: "{{.Text}}"}, "Text")

// Verbatim returns text from outside the catalogue, such as a name, as a Text.
func Verbatim(s string) Text { return verbatim.with(s) }

// For returns t in the language of r.
func (t Text) For(r Reader) string { return t.render(current().wordingsFor(r.Locale())) }

// String returns t in English, for Go errors and logs.
func (t Text) String() string { return t.render(nil) }

// render returns t in the first of wordings that has it, or else in English.
func (t Text) render(wordings []*wording) string {
	if t.message == nil {
		return ""
	}
	// Values are the template's data, and are never parsed as a part of it.
	data := make(map[string]any, len(t.values))
	for i, name := range t.message.params {
		data[name] = present(t.values[i], wordings)
	}
	config := &i18n.LocalizeConfig{MessageID: t.message.ID, TemplateData: data, PluralCount: data[countParam]}
	for _, w := range wordings {
		// Where only the plural form is missing, the error comes with the general one.
		if s, _ := w.Localize(config); s != "" {
			return s
		}
	}
	s, _ := english.Localize(config)
	return s
}

// present returns a parameter as a template is to see it.
func present(value any, wordings []*wording) any {
	switch v := value.(type) {
	case Text:
		return v.render(wordings)
	case cube.Pos:
		// As a command takes it.
		return fmt.Sprintf("%d %d %d", v.X(), v.Y(), v.Z())
	case time.Duration:
		return v.Round(time.Second)
	}
	return value
}
