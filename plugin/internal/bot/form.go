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

// Form is a form on the screen. One made of input fields has no body and no buttons.
type Form struct {
	// ID is the server's number for it.
	ID uint32
	// Title and Body keep their colour codes.
	Title, Body string
	// Buttons are the labels, from the top.
	Buttons []string

	modal bool
	// options holds those of each field that is a dropdown.
	options [][]string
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
		var custom struct{ Content []struct{ Options []string } }
		if data.Type == "custom_form" && json.Unmarshal(pk.FormData, &custom) == nil {
			for _, field := range custom.Content {
				f.options = append(f.options, field.Options)
			}
		}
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

// Fill answers the form on the screen with a value for each field: a string for an input, a
// bool for a toggle, and the label of an option for a dropdown.
func (b *Bot) Fill(ctx context.Context, answers ...any) error {
	return b.act(ctx, func(v *View) (packet.Packet, error) {
		f := v.Form
		if f == nil || len(f.options) != len(answers) {
			return nil, fmt.Errorf("%d answers do not fit the form %+v", len(answers), f)
		}
		for i, options := range f.options {
			if label, _ := answers[i].(string); slices.Contains(options, label) {
				answers[i] = slices.Index(options, label)
			} else if options != nil {
				return nil, fmt.Errorf("no option %q among %q", label, options)
			}
		}
		data, err := json.Marshal(answers)
		v.Form = nil
		return &packet.ModalFormResponse{FormID: f.ID, ResponseData: protocol.Option(data)}, err
	})
}

// SetFormAside takes the form off the screen unanswered, and returns it.
func (b *Bot) SetFormAside() (f *Form) {
	b.update(func(v *View) { f, v.Form = v.Form, nil })
	return f
}

// ShowForm puts a form that was set aside back on the screen.
func (b *Bot) ShowForm(f *Form) { b.update(func(v *View) { v.Form = f }) }
