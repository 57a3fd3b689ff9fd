package locomotive_test

import (
	"testing"

	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

func TestCartsAheadArePushedThroughBends(t *testing.T) {
	for name, track := range map[string]string{"S-bends": "S1 E1 N1 E1 S1 E1 N1 E1", "hairpins": "S1 W3 S1 E1"} {
		t.Run(name, func(t *testing.T) {
			l := testkit.NewLine(t, "copper E17 "+track+" E400")
			l.InEachPhase(func(phase float64) {
				train, loose := l.RunningAt(11, 7, 1.2, phase), l.CartsAt(15, 16)
				for range 200 {
					l.Step(1)
					l.WantSpaced(train)
					behind := train.Locomotive()
					for _, c := range loose {
						if lead := l.Reading(c) - l.Reading(behind); lead < railphysics.Width-testkit.Tolerance || c.Speed() > 1.6 {
							t.Fatalf("phase %.2f: a loose cart is %.3f ahead, doing %.3f", phase, lead, c.Speed())
						}
						behind = c
					}
				}
				if at := l.Reading(train.Locomotive()); at < 26 {
					t.Fatalf("phase %.2f: the train got only to %.2f", phase, at)
				}
			})
		})
	}
}

func TestPushingTrainReportsTheSpeedThatItMakes(t *testing.T) {
	l := testkit.NewLine(t, "E200")
	train := l.TrainAt(3, 1)
	l.CartsAt(5, 6, 7, 8)
	l.Step(100)
	const ticks = 400
	from, reported := l.Reading(train.Locomotive()), 0.0
	for range ticks {
		l.Step(1)
		reported += train.Summary().Speed / 20
	}
	if made := l.Reading(train.Locomotive()) - from; made < 10 || reported > 1.05*made {
		t.Errorf("it made %.1f blocks, and its speeds add up to %.1f", made, reported)
	}
}
