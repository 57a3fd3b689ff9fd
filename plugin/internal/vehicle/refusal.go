package vehicle

import (
	"errors"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

// refusal is an error of the owners' check, which is a sentence by itself.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// Refusal returns what a player is told of an error from placing a cart.
func Refusal(err error) lang.Text {
	switch {
	case errors.Is(err, ErrOccupied):
		return lang.Occupied
	case errors.Is(err, ErrChunkFull):
		return lang.ChunkFull
	case errors.Is(err, ErrWorldFull):
		return lang.WorldFull
	case errors.Is(err, ErrNoCarts):
		return lang.NoCarts
	}
	return lang.Explain(err)
}
