package built_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dragonfly-trains/trains/plugin/internal/bot"
)

func TestOnlyOfflineMakesEveryoneAnOperator(t *testing.T) {
	t.Parallel()
	dir := folder(t, "[Server]\nAuthEnabled = false\n[Trains]\nOperators = [\"Alex\"]\n")
	for flag, want := range map[string]bool{"-offline": true, "-offline=false": false} {
		p := execute(t, dir, flag).ready()
		out, err := p.join("Alex").Command(patiently(t), "/train remove 1")
		if err != nil {
			t.Fatal(err)
		}
		if refused := strings.Contains(strings.Join(out.Errors, "\n"), "not permitted"); refused == want {
			t.Errorf("with %s, an operator's command gave %q", flag, out)
		}
		p.kill()
	}
}

func TestDemo(t *testing.T) {
	t.Parallel()
	p := serve(t, folder(t, anyMapPort), "-demo")
	first, ctx := p.mapped(), patiently(t)
	for now := first; len(now) < 8 || len(first) == 0 || now[0].Odometer == first[0].Odometer; now = p.mapped() {
		if ctx.Err() != nil {
			t.Fatalf("with nobody online the map shows %v, and then %v", first, now)
		}
	}
	b := p.join("Alex")
	if err := b.Await(patiently(t), func(v *bot.View) bool { return len(v.Entities("minecraft:minecart")) > 0 }); err != nil {
		t.Errorf("no cart came into view of the spawn: %v", err)
	}
	p.stop(os.Interrupt)
	p.leaves("config.toml")
}

func TestConsole(t *testing.T) {
	t.Parallel()
	p := serve(t, folder(t, anyMapPort), "-demo")
	p.console("/train stop 1\n\n  train   list \r\nfly")
	p.await(`Stopped train 1\.`)
	p.await(`Overworld .* stopped\n`)
	p.await(`There is no command "fly"`)

	write(t, filepath.Join(p.dir, "config.toml"), anyPort+"[Trains]\nMaxTrailers = 2\n")
	p.console("train reload")
	p.await(`\[Map\] needs a restart`)
	for ctx := patiently(t); p.mapped()[0].Carts != 3; {
		if ctx.Err() != nil {
			t.Fatal("the train is as long as before")
		}
	}

	// The last line needs no line end, and the server outlives its input.
	_, _ = io.WriteString(p.stdin, "train start 1")
	_ = p.stdin.Close()
	p.await(`Started train 1\.`)
	p.join("Alex")
	p.stop(os.Interrupt)
}
