package ui

import (
	"slices"
	"strings"
	"time"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

// waits are the times that a Wait step is offered with.
var waits = []time.Duration{
	time.Second, 3 * time.Second, 5 * time.Second, 10 * time.Second, 15 * time.Second, 20 * time.Second, 30 * time.Second, 45 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 20 * time.Minute, 30 * time.Minute, timetable.MaxWait,
}

// draftStop is one stop of a draft.
type draftStop struct {
	draft
	index int
}

func (s draftStop) stop() timetable.Stop { return s.stops[s.index] }

func (s draftStop) withSteps(steps []timetable.Step) draftStop {
	s.draft = s.replace(s.index, s.index+1, timetable.Stop{Station: s.stop().Station, Steps: steps})
	return s
}

func (s draftStop) then(step timetable.Step) draftStop {
	return s.withSteps(append(slices.Clip(s.stop().Steps), step))
}

// open shows p what the train does at the stop.
func (s draftStop) open(p *player.Player) {
	i, steps := s.index, s.stop().Steps
	body, buttons := lang.EditorNoSteps, []button{s.button(lang.Back, s.draft.open)}
	if len(steps) < timetable.MaxSteps {
		buttons = append(buttons,
			s.button(lang.EditorWait, s.openWait),
			s.cargoButton(timetable.Load, lang.EditorLoad, lang.EditorFull),
			s.cargoButton(timetable.Unload, lang.EditorUnload, lang.EditorAll),
			s.button(lang.EditorFuel, s.then(timetable.Step{Action: timetable.Fuel}).open),
			s.button(lang.EditorSignal, s.then(timetable.Step{Action: timetable.Signal}).open))
	}
	if len(steps) > 0 {
		body = lang.Lines(describeSteps(steps)...)
		buttons = append(buttons, s.button(lang.EditorUndo, s.withSteps(steps[:len(steps)-1]).open))
	}
	if i > 0 {
		buttons = append(buttons, s.button(lang.EditorEarlier, s.replace(i-1, i+1, s.stop(), s.stops[i-1]).open))
	}
	buttons = append(buttons, s.button(lang.EditorRemove, s.replace(i, i+1).open))
	sendMenu(p, lang.EditorStop(i+1, s.stop().Station), body, buttons...)
}

func (s draftStop) openWait(p *player.Player) {
	wait := &dropdown[time.Duration]{label: lang.EditorHowLong, options: waits, describe: lang.StepWait}
	sendFields(p, lang.EditorWait, s.cab.checked(owner.Route, func(p *player.Player) {
		s.then(timetable.Step{Action: timetable.Wait, Duration: wait.picked}).open(p)
	}), wait)
}

// cargoButton adds a Load or an Unload.
func (s draftStop) cargoButton(action timetable.Action, label, completelyLabel lang.Text) button {
	return s.button(label, func(p *player.Player) {
		listed := &dropdown[string]{label: lang.EditorItem, options: s.cab.itemsAtHand(p), describe: describeItem}
		typed, completely := &input{label: lang.EditorOther}, &toggle{label: completelyLabel}
		sendFields(p, label, s.cab.checked(owner.Route, func(p *player.Player) {
			step := timetable.Step{Action: action, Item: listed.picked, Completely: completely.on}
			var err error
			if strings.TrimSpace(typed.text) != "" {
				step.Item, err = timetable.ParseItem(typed.text)
			}
			if succeeded(p, err) {
				s.then(step).open(p)
			} else {
				s.open(p)
			}
		}), listed, typed, completely)
	})
}

// itemsAtHand returns "", which stands for any item, and the identifiers of those that p or the train carries.
func (c Cab) itemsAtHand(p *player.Player) []string {
	stacks := p.Inventory().Items()
	for _, cart := range c.Engine.Carts() {
		if inv := cart.Inventory(); inv != nil {
			stacks = append(stacks, inv.Items()...)
		}
	}
	ids := []string{""}
	for _, s := range stacks {
		id, _ := s.Item().EncodeItem()
		ids = append(ids, id)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func describeItem(id string) lang.Text {
	if id == "" {
		return lang.AnyItem
	}
	name := id[strings.Index(id, ":")+1:]
	return lang.Verbatim(strings.ReplaceAll(name, "_", " "))
}

func describeSteps(steps []timetable.Step) (texts []lang.Text) {
	for _, s := range steps {
		texts = append(texts, describeStep(s))
	}
	return texts
}

func describeStep(s timetable.Step) lang.Text {
	switch item := describeItem(s.Item); {
	case s.Action == timetable.Load && s.Completely:
		return lang.StepLoadFull(item)
	case s.Action == timetable.Load:
		return lang.StepLoad(item)
	case s.Action == timetable.Unload && s.Completely:
		return lang.StepUnloadAll(item)
	case s.Action == timetable.Unload:
		return lang.StepUnload(item)
	case s.Action == timetable.Fuel:
		return lang.EditorFuel
	case s.Action == timetable.Signal:
		return lang.EditorSignal
	}
	return lang.StepWait(s.Duration)
}
