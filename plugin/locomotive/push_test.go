package locomotive_test

import (
	"testing"

	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

func TestCartsAheadArePushedThroughBends(t *testing.T) {
	for name, track := range map[string]string{"S-bends": "S1 E1 N1 E1 S1 E1 N1 E1", "hairpins": "S1 W3 S1 E1"} {
		t.Run(name, func(t *testing.T) {
			l := newLine(t, "copper E17 "+track+" E400")
			l.phases(func(phase float64) {
				train, loose := l.running(11, 7, 1.2, phase), l.carts(15, 16)
				for range 200 {
					l.Step(1)
					l.spaced(train)
					behind := train.Locomotive()
					for _, c := range loose {
						if lead := l.reading(c) - l.reading(behind); lead < railphysics.Width-tolerance || c.Speed() > 1.6 {
							t.Fatalf("phase %.2f: a loose cart is %.3f ahead, doing %.3f", phase, lead, c.Speed())
						}
						behind = c
					}
				}
				if at := l.reading(train.Locomotive()); at < 26 {
					t.Fatalf("phase %.2f: the train got only to %.2f", phase, at)
				}
			})
		})
	}
}

func TestPushingTrainReportsTheSpeedThatItMakes(t *testing.T) {
	l := newLine(t, "E200")
	train := l.train(3, 1)
	l.carts(5, 6, 7, 8)
	l.Step(100)
	const ticks = 400
	from, reported := l.reading(train.Locomotive()), 0.0
	for range ticks {
		l.Step(1)
		reported += train.Summary().Speed / 20
	}
	if made := l.reading(train.Locomotive()) - from; made < 10 || reported > 1.05*made {
		t.Errorf("it made %.1f blocks, and its speeds add up to %.1f", made, reported)
	}
}
