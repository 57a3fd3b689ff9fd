package ui

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

func TestMenuTellsButtonsWithOneLabelApart(t *testing.T) {
	var (
		m       menu
		pressed []int
		p       *player.Player
	)
	for i := range 2 {
		m.buttons = append(m.buttons, button{lang.CabStop, func(*player.Player) { pressed = append(pressed, i) }})
	}
	for _, answer := range [][]byte{[]byte("1"), nil, []byte("0\n")} {
		if err := m.SubmitJSON(answer, p, nil); err != nil {
			t.Errorf("the answer %q gives %v", answer, err)
		}
	}
	for _, answer := range []string{"2", "-1", `"Stop"`} {
		if m.SubmitJSON([]byte(answer), p, nil) == nil {
			t.Errorf("the answer %s was taken", answer)
		}
	}
	if !slices.Equal(pressed, []int{1, 0}) {
		t.Errorf("pressed %v, want 1 and then 0", pressed)
	}
}
