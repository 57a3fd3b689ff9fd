package vehicle

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	smokeTicks = 4
	// chimneyHeight is in blocks.
	chimneyHeight = 0.8
)

// furnace is the behaviour of a furnace cart. Its fire is the business of its train.
type furnace struct {
	inert
	train Train
	lit   bool
}

func (*furnace) prompt(*Tx, *Cart, *player.Player) wire.Prompt { return wire.Feed }

func (f *furnace) click(tx *Tx, _ *Cart, p *player.Player) { f.train.Click(tx, p) }

func (*furnace) drive(d *railphysics.Drive) { d.Drag, d.Furnace = railphysics.FurnaceDrag, true }

func (f *furnace) draw(c *Cart, l *wire.Look) {
	l.Block = c.registry.w.BlockRegistry().BlockRuntimeID(block.Furnace{Facing: cube.North, Lit: f.lit})
}

// ShowLit draws the furnace cart c lit or cold.
func (c *Cart) ShowLit(lit bool) {
	c.behaviour.(*furnace).lit = lit
	c.redraw()
}

// Smoke is called for each tick in which the furnace of c burns.
func (c *Cart) Smoke() {
	if r := c.registry; (r.tick+c.id)%smokeTicks == 0 && c.chunk.Data.watched {
		r.broadcaster.Smoke(c.body.Pos.Add(mgl64.Vec3{0, chimneyHeight}))
	}
}
