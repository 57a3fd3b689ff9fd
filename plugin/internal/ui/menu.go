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
	p.SendForm(menu{m, buttons})
}

// SubmitJSON presses the button whose index is in data, which is nil if the form was closed.
func (m menu) SubmitJSON(data []byte, submitter form.Submitter, _ *world.Tx) error {
	if data == nil {
		return nil
	}
	var index uint
	if err := json.Unmarshal(data, &index); err != nil {
		return fmt.Errorf("read the index of a button: %w", err)
	}
	if index >= uint(len(m.buttons)) {
		return fmt.Errorf("a menu of %d buttons has no index %d", len(m.buttons), index)
	}
	m.buttons[index].press(submitter.(*player.Player))
	return nil
}

// noSubmit is never called, but form.NewMenu needs something to call.
type noSubmit struct{}

func (noSubmit) Submit(form.Submitter, form.Button, *world.Tx) {}
