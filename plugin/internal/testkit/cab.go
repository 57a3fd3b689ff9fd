package testkit

import (
	"github.com/dragonfly-trains/trains/plugin/internal/ui"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// Cab returns the forms and controls of t.
func Cab(t *locomotive.Train) ui.Cab {
	return Engine(t).Locomotive().Train().(interface{ Cab() ui.Cab }).Cab()
}
