package plugin_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/dragonfly-trains/trains/plugin/command"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func BenchmarkList(b *testing.B) {
	for _, trains := range []int{10, 10_000} {
		for _, state := range []string{"loaded", "unloaded"} {
			b.Run(fmt.Sprint(state, "-", trains), func(b *testing.B) {
				conf := testkit.ServerConfig{Folder: b.TempDir()}
				s := conf.Start(b)
				s.Overworld.Fleet(trains)
				if state == "unloaded" {
					s.Close()
					s = conf.Start(b)
				}
				lastPage := fmt.Sprint("train list ", trains/10)
				s.Console(lastPage, fmt.Sprintf("Train %d: ", trains))
				s.Console("train stats", fmt.Sprintf("Overworld: .*%d (trains|carts) %s", trains, state))
				b.ReportAllocs()
				for b.Loop() {
					command.Console{Out: io.Discard}.Run(lastPage)
				}
			})
		}
	}
}
