package rail

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	ns = railphysics.NorthSouth
	ew = railphysics.EastWest
	se = railphysics.SouthEast
	sw = railphysics.SouthWest
	nw = railphysics.NorthWest
	ne = railphysics.NorthEast
)

// at returns a position relative to the middle of a chunk.
func at(x, y, z int) cube.Pos { return cube.Pos{8 + x, 64 + y, 8 + z} }

var (
	origin  = at(0, 0, 0)
	compass = map[rune]cube.Direction{'N': cube.North, 'S': cube.South, 'E': cube.East, 'W': cube.West}
	yaws    = map[cube.Direction]float64{cube.South: 0, cube.West: 90, cube.North: 180, cube.East: -90}
)

// fakeCarts is a minecart type with at most one cart, which is only a box.
type fakeCarts struct {
	world.EntityType
	box   *cube.BBox
	hold  *inventory.Inventory
	asked int
}

func (*fakeCarts) EncodeEntity() string { return "minecraft:minecart" }

func (c *fakeCarts) CartWithin(_ *world.Tx, box cube.BBox) bool {
	return c.box != nil && c.box.IntersectsWith(box)
}

func (c *fakeCarts) Hold(tx *world.Tx, pos cube.Pos) *inventory.Inventory {
	c.asked++
	if c.CartWithin(tx, cube.Box(0, 0, 0, 1, 1, 1).Translate(pos.Vec3())) {
		return c.hold
	}
	return nil
}

// park puts the cart on the rail at pos, dx east of its centre.
func (c *fakeCarts) park(pos cube.Pos, dx float64) {
	c.box = new(cube.Box(0.01+dx, 0, 0.01, 0.99+dx, 0.7, 0.99).Translate(pos.Vec3()))
}

// yard is a world that is stepped by hand.
type yard struct {
	testing.TB
	w     *world.World
	carts *fakeCarts
}

func newYard(tb testing.TB) *yard { return openYard(tb, nil) }

func openYard(tb testing.TB, p world.Provider) *yard {
	carts, reg := &fakeCarts{}, entity.DefaultRegistry
	w := world.Config{
		Synchronous: true, Provider: p, RandomTickSpeed: -1, Log: slog.New(slog.DiscardHandler),
		Entities: reg.Config().New(append(reg.Types(), carts)),
	}.New()
	tb.Cleanup(func() { _ = w.Close() })
	return &yard{tb, w, carts}
}

func (y *yard) do(f func(tx *world.Tx)) {
	y.Helper()
	task := y.w.Do(f)
	<-task.Done()
	if task.Err() != nil {
		y.Fatal(task.Err())
	}
}

func (y *yard) tick(n int) {
	for range n {
		y.w.AdvanceTick()
	}
}

// settle runs enough ticks for redstone to go quiet.
func (y *yard) settle() { y.tick(4) }

func (y *yard) set(pos cube.Pos, b world.Block) {
	y.do(func(tx *world.Tx) { tx.SetBlock(pos, b, nil) })
}

// put sets b on a stone.
func (y *yard) put(pos cube.Pos, b world.Block) {
	y.set(pos.Side(cube.FaceDown), block.Stone{})
	y.set(pos, b)
}

// line puts n of b in a row eastwards.
func (y *yard) line(from cube.Pos, n int, b world.Block) {
	for x := range n {
		y.put(from.Add(cube.Pos{x}), b)
	}
}

// lever sets a lever on top of whatever is under pos.
func (y *yard) lever(pos cube.Pos, on bool) {
	y.put(pos, block.Lever{Facing: cube.FaceUp, Direction: cube.North, Powered: on})
}

// flip works the lever at pos, and touches nothing else.
func (y *yard) flip(pos cube.Pos) {
	y.do(func(tx *world.Tx) { tx.Block(pos).(block.Lever).Activate(pos, cube.FaceUp, tx, nil, nil) })
}

// click has a player use held on a face of pos, and returns what is left of it.
func (y *yard) click(pos cube.Pos, face cube.Face, held item.Stack, look cube.Direction, h player.Handler) item.Stack {
	y.do(func(tx *world.Tx) {
		conf := player.Config{Position: pos.Add(cube.Pos{0, 3}).Vec3(), Rotation: cube.Rotation{yaws[look]}}
		p := tx.AddEntity(world.EntitySpawnOpts{}.New(player.Type, conf)).(*player.Player)
		p.Handle(h)
		p.SetHeldItems(held, item.Stack{})
		p.UseItemOnBlock(pos, face, mgl64.Vec3{})
		held, _ = p.HeldItems()
		tx.RemoveEntity(p)
	})
	return held
}

// lay has a player place it on a stone.
func (y *yard) lay(pos cube.Pos, it world.Item, look cube.Direction) {
	below := pos.Side(cube.FaceDown)
	y.set(below, block.Stone{})
	y.click(below, cube.FaceUp, item.NewStack(it, 1), look, nil)
}

// spokes puts a rail that points at the origin on each of the sides named.
func (y *yard) spokes(names string) {
	for _, c := range names {
		y.put(origin.Side(compass[c].Face()), Rail{Shape: railphysics.Straight(compass[c])})
	}
}

func (y *yard) want(pos cube.Pos, want world.Block) {
	y.Helper()
	var got world.Block
	y.do(func(tx *world.Tx) { got = tx.Block(pos) })
	if got != want {
		y.Errorf("block at %v is %T%+v, want %T%+v", pos.Sub(origin), got, got, want, want)
	}
}

// wantLit checks the cells eastwards of from: # is a lit rail, . anything else.
func (y *yard) wantLit(from cube.Pos, want string) {
	y.Helper()
	var got strings.Builder
	y.do(func(tx *world.Tx) {
		for x := range want {
			mark := "."
			for dy := -4; dy <= 4; dy++ {
				if r, _ := loading(tx).rail(from.Add(cube.Pos{x, dy})); r.On {
					mark = "#"
				}
			}
			got.WriteString(mark)
		}
	})
	if got.String() != want {
		y.Errorf("lit rails are\n%v, want\n%v", &got, want)
	}
}

// reloadable returns a yard kept on disk, and a function that reopens it with
// no chunk loaded and nothing cached.
func reloadable(t *testing.T) (y *yard, reload func()) {
	dir := t.TempDir()
	open := func() *yard {
		db, err := mcdb.Config{Log: slog.New(slog.DiscardHandler)}.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		return openYard(t, db)
	}
	y = open()
	return y, func() {
		_ = y.w.Close()
		*y = *open()
	}
}

func plain(s railphysics.Shape) Block {
	return New(railphysics.Rail{Kind: railphysics.Plain, Shape: s})
}

// veto is a host that protects one block.
type veto struct {
	player.NopHandler
	pos cube.Pos
}

func (v veto) HandleBlockPlace(ctx *player.Context, pos cube.Pos, _ world.Block) { v.guard(ctx, pos) }

func (v veto) HandleItemUseOnBlock(ctx *player.Context, pos cube.Pos, _ cube.Face, _ mgl64.Vec3) {
	v.guard(ctx, pos)
}

func (v veto) guard(ctx *player.Context, pos cube.Pos) {
	if pos == v.pos {
		ctx.Cancel()
	}
}
