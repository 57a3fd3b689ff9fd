package built_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// mappedTrain is a train as railway.json has it.
type mappedTrain struct {
	Carts    int
	Odometer float64
}

// mapLink returns the link to the map that p has printed.
func (p *process) mapLink() string {
	p.t.Helper()
	link := regexp.MustCompile(`(?:Watch them at |url=)(http://127\.0\.0\.1:\d+/)`).FindStringSubmatch(p.output())
	if link == nil {
		p.t.Fatal("no link to the map was printed")
	}
	return link[1]
}

// mapped returns the trains on the map of p.
func (p *process) mapped() []mappedTrain {
	p.t.Helper()
	answer, err := http.Get(p.mapLink() + "railway.json")
	if err != nil {
		p.t.Fatal(err)
	}
	defer answer.Body.Close()
	var railway struct{ Trains []mappedTrain }
	if err := json.NewDecoder(answer.Body).Decode(&railway); err != nil {
		p.t.Fatal(err)
	}
	return railway.Trains
}

func TestOnlyTheDemoTurnsTheMapOn(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string]bool{"-demo": true, "-demo=false": false} {
		p := execute(t, folder(t, ""), "-check", flag)
		p.exits(0)
		if strings.Contains(p.output(), "127.0.0.1:8132") != want {
			t.Errorf("with %s, the settings are:\n%s", flag, p.output())
		}
	}
}
