package cart

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	smokeInterval = 4
	chimneyHeight = 0.8
)

// SetLit draws the furnace of c lit or cold. The fire itself is its train's business.
func (c *Cart) SetLit(lit bool) {
	id := c.yard.w.BlockRegistry().BlockRuntimeID(block.Furnace{Facing: cube.North, Lit: lit})
	c.restyle(func(l *wire.Look) { l.Block = id })
}

// Smoke is called for each tick in which the furnace of c burns.
func (c *Cart) Smoke() {
	if y := c.yard; (y.ticks+c.id)%smokeInterval == 0 && c.chunk.Data.watched {
		y.stage.Smoke(c.body.Pos.Add(mgl64.Vec3{0, chimneyHeight}))
	}
}

// Boosted reports whether c has met a powered rail that was on since the last call.
func (c *Cart) Boosted() (boosted bool) {
	boosted, c.boosted = c.boosted, false
	return boosted
}
