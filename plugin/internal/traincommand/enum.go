package traincommand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
)

var (
	directions = cube.Directions()
	dimensions = []world.Dimension{world.Overworld, world.Nether, world.End}
)

// direction is a parameter that names one of directions.
type direction string

func (direction) Type() string                { return "TrainDirection" }
func (direction) Options(cmd.Source) []string { return names(directions) }

// dimension is a parameter that names one of dimensions.
type dimension string

func (dimension) Type() string                { return "TrainDimension" }
func (dimension) Options(cmd.Source) []string { return names(dimensions) }

func names[T any](values []T) (names []string) {
	for _, v := range values {
		names = append(names, strings.ToLower(fmt.Sprint(v)))
	}
	return names
}

// named returns the value with the name given, or the first if that was left out.
func named[T any](values []T, name string) T {
	return values[max(slices.Index(names(values), name), 0)]
}
