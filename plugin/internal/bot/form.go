package bot

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Form is a form on the screen. One made of input fields has only its title.
type Form struct {
	// ID is the server's number for it.
	ID uint32
	// Title and Body keep their colour codes.
	Title, Body string
	// Buttons are the labels, from the top.
	Buttons []string

	modal bool
}

func (v *View) trackForm(pk packet.Packet) {
	switch pk := pk.(type) {
	case *packet.ClientBoundCloseForm:
		v.Form = nil
	case *packet.ModalFormRequest:
		var data struct {
			Type, Title, Button1, Button2 string
			Content                       any
			Elements                      []struct{ Type, Text string }
		}
		if err := json.Unmarshal(pk.FormData, &data); err != nil {
			v.fault("form %d: %v", pk.FormID, err)
			return
		}
		f := &Form{ID: pk.FormID, Title: data.Title, modal: data.Type == "modal"}
		f.Body, _ = data.Content.(string)
		if f.modal {
			f.Buttons = []string{data.Button1, data.Button2}
		}
		for _, element := range data.Elements {
			if element.Type == "button" {
				f.Buttons = append(f.Buttons, element.Text)
			}
		}
		v.Form = f
	}
}

// Press answers the form on the screen with the button of this label, or else the
// first whose label contains it.
func (b *Bot) Press(ctx context.Context, label string) error {
	return b.act(ctx, func(v *View) (packet.Packet, error) {
		f := v.Form
		if f == nil {
			return nil, errors.New("no form is open")
		}
		i := slices.Index(f.Buttons, label)
		if i < 0 {
			i = slices.IndexFunc(f.Buttons, func(s string) bool { return strings.Contains(s, label) })
		}
		if i < 0 {
			return nil, fmt.Errorf("no button %q among %q", label, f.Buttons)
		}
		answer := strconv.Itoa(i)
		if f.modal {
			answer = strconv.FormatBool(i == 0)
		}
		v.Form = nil
		return &packet.ModalFormResponse{FormID: f.ID, ResponseData: protocol.Option([]byte(answer))}, nil
	})
}
