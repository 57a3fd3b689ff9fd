package ui

import (
	"testing"

	"github.com/df-mc/dragonfly/server/player"
)

func TestFieldsTakeOnlyAWholeAnswer(t *testing.T) {
	var (
		p         *player.Player
		submitted int
	)
	listed, typed, on := &dropdown[string]{options: []string{"a", "b"}}, &input{}, &toggle{}
	f := fieldsForm{fields: []field{listed, typed, on}, submit: func(*player.Player) { submitted++ }}
	for _, answer := range []string{`[2,"x",true]`, `[-1,"x",true]`, `[0,7,true]`, `[0,"x"]`, `[0,"x",true,1]`, `{}`, `null`} {
		if f.SubmitJSON([]byte(answer), p, nil) == nil {
			t.Errorf("the answer %s was taken", answer)
		}
	}
	for _, answer := range [][]byte{nil, []byte(`[1,"\"x\"",true]` + "\n")} {
		if err := f.SubmitJSON(answer, p, nil); err != nil {
			t.Errorf("the answer %s gives %v", answer, err)
		}
	}
	if submitted != 1 || listed.picked != "b" || typed.text != `"x"` || !on.on {
		t.Errorf("submitted %d times, with %q, %q and %v", submitted, listed.picked, typed.text, on.on)
	}
}
