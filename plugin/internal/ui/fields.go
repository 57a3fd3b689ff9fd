package ui

import (
	"encoding/json"
	"fmt"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/player/form"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

// field is a part of a form that a player fills in.
type field interface {
	element(r lang.Reader) form.Element
	// fill takes the player's answer.
	fill(answer json.RawMessage) error
}

type input struct {
	label lang.Text
	text  string
}

func (f *input) element(r lang.Reader) form.Element {
	return form.Input{Text: f.label.For(r), Default: f.text}
}
func (f *input) fill(answer json.RawMessage) error { return json.Unmarshal(answer, &f.text) }

type toggle struct {
	label lang.Text
	on    bool
}

func (f *toggle) element(r lang.Reader) form.Element {
	return form.Toggle{Text: f.label.For(r), Default: f.on}
}
func (f *toggle) fill(answer json.RawMessage) error { return json.Unmarshal(answer, &f.on) }

// dropdown offers options, each in the words that describe gives it.
type dropdown[T any] struct {
	label    lang.Text
	options  []T
	describe func(T) lang.Text
	picked   T
}

func (f *dropdown[T]) element(r lang.Reader) form.Element {
	d := form.Dropdown{Text: f.label.For(r)}
	for _, option := range f.options {
		d.Options = append(d.Options, f.describe(option).For(r))
	}
	return d
}

func (f *dropdown[T]) fill(answer json.RawMessage) error {
	i, err := readIndex(answer, len(f.options))
	if err == nil {
		f.picked = f.options[i]
	}
	return err
}

// fieldsForm is a form whose fields are values. Dragonfly's own needs a struct type for each form.
type fieldsForm struct {
	// Form is nil. It only lends the unexported method that Dragonfly asks for.
	form.Form
	title    string
	elements []form.Element
	fields   []field
	submit   func(p *player.Player)
}

// sendFields shows p a form in their language, and calls submit once they have filled it in.
func sendFields(p *player.Player, title lang.Text, submit func(p *player.Player), fields ...field) {
	f := fieldsForm{title: title.For(p), fields: fields, submit: submit}
	for _, field := range fields {
		f.elements = append(f.elements, field.element(p))
	}
	send(p, f)
}

// MarshalJSON implements form.Form.
func (f fieldsForm) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Type    string         `json:"type"`
		Title   string         `json:"title"`
		Content []form.Element `json:"content"`
	}{"custom_form", f.title, f.elements})
}

// SubmitJSON fills in the fields from data, which is nil if the form was closed.
func (f fieldsForm) SubmitJSON(data []byte, submitter form.Submitter, _ *world.Tx) error {
	if data == nil {
		return nil
	}
	var answers []json.RawMessage
	if err := json.Unmarshal(data, &answers); err != nil {
		return fmt.Errorf("read the answers to a form: %w", err)
	}
	if len(answers) != len(f.fields) {
		return fmt.Errorf("a form of %d fields has %d answers", len(f.fields), len(answers))
	}
	for i, field := range f.fields {
		if err := field.fill(answers[i]); err != nil {
			return fmt.Errorf("read field %d of a form: %w", i, err)
		}
	}
	f.submit(submitter.(*player.Player))
	return nil
}
