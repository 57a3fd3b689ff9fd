package rail

import (
	"math/rand/v2"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// chainReach is how many rails a signal carries along a run, each way.
	chainReach = 8
	// chainRetry is how long a run waits before it looks into an unloaded chunk again.
	chainRetry = time.Second
)

// chained is embedded in the rails that pass a signal along a run of their own kind.
type chained struct{}

// RedstonePowerActionUpdate relights the run around the rail. The engine calls it
// for every rail of a run, however long, so those far from the change do nothing.
// Those near it act even if their power seems the same: the run may have been
// cut, or the engine may have forgotten their power when their chunk unloaded.
func (chained) RedstonePowerActionUpdate(pos cube.Pos, tx *world.Tx, update world.RedstoneUpdate) {
	if update.OldPower != update.NewPower || redstone.InReach(update.ChangedNeighbour, pos) {
		onceSettled(tx, update, relight)
	}
}

// ScheduledTick looks again at a run that was left on for want of a loaded chunk.
func (chained) ScheduledTick(pos cube.Pos, tx *world.Tx, _ *rand.Rand) { relight(tx, pos) }

// quietly lights a rail without waking anything. These rails power nothing, and
// waking the engine would have it walk the whole run again.
var quietly = &world.SetOpts{DisableBlockUpdates: true, DisableLiquidDisplacement: true, DisableRedstoneUpdates: true}

// relight turns on or off each rail that a change at pos can affect. A rail whose
// signal may come from an unloaded chunk stays on until that chunk can be read.
func relight(tx *world.Tx, pos cube.Pos) {
	v := view(tx.BlockLoaded)
	centre, _ := v.rail(pos)
	if centre.Kind != railphysics.Powered && centre.Kind != railphysics.Activator {
		return
	}
	var rails run
	rails.survey(v, centre)

	var fed, doubtful cells
	for i, r := range rails {
		if r.Kind != railphysics.None && redstone.Signalled(tx, r.pos) {
			fed |= around(i)
		}
	}
	// Doubt only matters if something is about to go off, which is the rarer case.
	if rails.lit()&around(middle)&^fed != 0 {
		for i, r := range rails {
			if r.Kind != railphysics.None && feedHidden(tx, r.pos) {
				doubtful |= around(i)
			}
		}
	}
	held := rails.lit() & around(middle) & doubtful &^ fed
	for i := middle - chainReach; i <= middle+chainReach; i++ {
		if r := &rails[i]; r.Kind != railphysics.None && r.On != (fed|held).has(i) {
			r.On = !r.On
			tx.SetBlock(r.pos, New(r.Rail), quietly)
		}
	}
	if held != 0 {
		tx.ScheduleBlockUpdate(pos, New(rails[middle].Rail), chainRetry)
	}
}

// middle is the index of the rail that a run was surveyed from.
const middle = 2 * chainReach

// run is an unbroken line of rails of one kind: those in reach of the middle one,
// and those in reach of them. It holds no rail past either end of the line.
type run [2*middle + 1]laid

// survey fills the run outwards from centre.
func (rails *run) survey(v view, centre laid) {
	rails[middle] = centre
	d, _ := centre.Shape.Ends()
	for _, step := range [...]int{1, -1} {
		for i, ok := middle+step, true; ok && i >= 0 && i < len(rails); i += step {
			rails[i], ok = v.next(rails[i-step], d)
		}
		d = d.Opposite()
	}
}

// lit returns the rails of the run that are on.
func (rails *run) lit() (c cells) {
	for i, r := range rails {
		if r.On {
			c |= 1 << i
		}
	}
	return c
}

// next returns the rail of the same kind that carries on from end d of r.
func (v view) next(r laid, d cube.Direction) (laid, bool) {
	pos, back := r.pos.Side(d.Face()), d.Opposite()
	if r.Shape.Climbs(d) {
		pos = pos.Side(cube.FaceUp)
	}
	if n, _ := v.rail(pos); n.Kind == r.Kind && n.Shape.Joins(back) && !n.Shape.Climbs(back) {
		return n, true
	}
	if n, _ := v.rail(pos.Side(cube.FaceDown)); n.Kind == r.Kind && n.Shape.Climbs(back) {
		return n, true
	}
	return laid{}, false
}

// cells is a set of indices into a run.
type cells uint64

// around returns the cells that a signal at index i reaches.
func around(i int) cells { return (1<<(2*chainReach+1) - 1) << i >> chainReach }

// has reports whether index i is in c.
func (c cells) has(i int) bool { return c&(1<<i) != 0 }
