package ui

import (
	"encoding/json"
	"fmt"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/player/form"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

// button is one choice of a menu.
type button struct {
	label lang.Text
	press func(p *player.Player)
}

// menu is a form that knows its buttons by their places. Dragonfly's own tells only
// the label of the one pressed, and two labels may be the same.
type menu struct {
	form.Menu
	buttons []button
}

// sendMenu shows p a menu in their language.
func sendMenu(p *player.Player, title, body lang.Text, buttons ...button) {
	m := form.NewMenu(noSubmit{}, title.For(p)).WithBody(body.For(p))
	for _, b := range buttons {
		m = m.AddButton(form.Button{Text: b.label.For(p)})
	}
	send(p, menu{m, buttons})
}

// send shows p a form. Dragonfly panics if they have no connection, as a host's own players do not.
func send(p *player.Player, f form.Form) {
	if p.Addr() != nil {
		p.SendForm(f)
	}
}

// sendPages is sendMenu with a button for each of any number of choices. Each page ends with last.
func sendPages[T any](p *player.Player, title, body lang.Text, choices []T, buttonFor func(T) button, last button) {
	const perPage = 40
	var buttons []button
	for _, choice := range choices[:min(len(choices), perPage)] {
		buttons = append(buttons, buttonFor(choice))
	}
	if len(choices) > perPage {
		buttons = append(buttons, button{lang.More, func(p *player.Player) { sendPages(p, title, body, choices[perPage:], buttonFor, last) }})
	}
	sendMenu(p, title, body, append(buttons, last)...)
}

// SubmitJSON presses the button whose index is in data, which is nil if the form was closed.
func (m menu) SubmitJSON(data []byte, submitter form.Submitter, _ *world.Tx) error {
	if data == nil {
		return nil
	}
	index, err := readIndex(data, len(m.buttons))
	if err != nil {
		return err
	}
	m.buttons[index].press(submitter.(*player.Player))
	return nil
}

// readIndex returns which of n choices a client has made.
func readIndex(data []byte, n int) (index uint, err error) {
	if err := json.Unmarshal(data, &index); err != nil {
		return 0, fmt.Errorf("read the index of a choice: %w", err)
	}
	if index >= uint(n) {
		return 0, fmt.Errorf("%d choices have no index %d", n, index)
	}
	return index, nil
}

// noSubmit is never called, but form.NewMenu needs something to call.
type noSubmit struct{}

func (noSubmit) Submit(form.Submitter, form.Button, *world.Tx) {}
