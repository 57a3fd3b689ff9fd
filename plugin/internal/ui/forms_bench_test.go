package ui_test

import (
	"fmt"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/ui"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// BenchmarkOpen opens each form on a railway with as many stations as trains, ten to a line. Every
// other train has a timetable.
func BenchmarkOpen(b *testing.B) {
	const perLine, apart = 10, 8
	for _, n := range []int{10, 1000} {
		w := testkit.NewWorld(b)
		var cab ui.Cab
		var sign cube.Pos
		for row := range n / perLine {
			line := w.Wall(w.LayAt(testkit.At(0, 0, 4*row), fmt.Sprint("E", perLine*apart)))
			for i := range perLine {
				sign = w.OpenStation(line[i*apart+5], fmt.Sprint("Stop ", row, "-", i))
			}
			for i := range perLine {
				train := w.Train(line[i*apart+1])
				cab = testkit.Cab(train)
				if i%2 == 0 {
					continue
				}
				w.Do(func(tx *world.Tx) {
					if err := w.Trains.SetTimetable(tx, train.ID(), fmt.Sprintf("Stop %d-%d; Stop %[1]d-%[3]d", row, i, i-1)); err != nil {
						b.Error(err)
					}
				})
			}
		}
		w.Step(2)
		user := w.Player(sign.Vec3(), world.GameModeSurvival)
		for _, form := range []struct {
			name string
			open func(p *player.Player)
		}{
			{"cab", cab.Open},
			{"goto", cab.OpenGoTo},
			{"timetable", cab.OpenTimetable},
			{"departures", func(p *player.Player) { ui.OpenBoard(vehicle.Enter(p.Tx()), cab.Railway, p, sign) }},
		} {
			b.Run(fmt.Sprint(form.name, "-", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					user.Do(func(_ *world.Tx, p *player.Player) { form.open(p) })
				}
			})
		}
	}
}
