package routing

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// SetPoints are points that have been set for a train, and have to be put back.
type SetPoints struct {
	Pos      cube.Pos
	Was, Now railphysics.Shape
}

// sightBlocks is further than any train looks ahead.
const sightBlocks = 64

// steering is land on which the points ahead of one train lie its way, whatever the blocks say.
// So it takes the same way whether or not they are loaded, or are set for another train.
type steering struct {
	vehicle.Land
	journey *Journey
}

// Steer returns land as the train is to see it.
func (j *Journey) Steer(land vehicle.Land) vehicle.Land {
	steers := (j.routed || j.driving.on) && (len(j.crossings()) > 0 || len(j.engine.Carts()) == 1)
	if land == nil || !steers && !j.nearUnguarded() {
		return land
	}
	j.steering = steering{land, j}
	return &j.steering
}

// nearUnguarded reports whether the train could be diverted by points that are set for another.
func (j *Journey) nearUnguarded() bool {
	return slices.ContainsFunc(j.control.unguarded, func(p SetPoints) bool { return blocksBetween(p.Pos, j.cell()) < sightBlocks })
}

func (s *steering) Cell(pos cube.Pos) railphysics.Cell {
	cell := s.Land.Cell(pos)
	cell.Rail = s.steer(pos, cell.Rail)
	return cell
}

func (s *steering) Rails(spans []railphysics.Span) []railphysics.Rail {
	rails := s.Land.Rails(spans)
	for i := range spans {
		rails[i] = s.steer(spans[i].Pos(), rails[i])
	}
	return rails
}

func (s *steering) steer(pos cube.Pos, r railphysics.Rail) railphysics.Rail {
	if r.Kind != railphysics.Plain {
		return r
	}
	unguarded := s.journey.control.unguarded
	// A lone locomotive that rests on points would leave them if they lay another way.
	if b := s.journey.engine.Locomotive().Body(); b.OnRails && b.Piece.Pos() == pos && r.Carries(b.Piece) {
		r.Shape = b.Piece.Shape
	} else if c, ok := s.journey.crossing(pos); ok {
		r.Shape = shapeFor(c, r.Shape)
	} else if i := slices.IndexFunc(unguarded, func(p SetPoints) bool { return p.Pos == pos && p.Now == r.Shape }); i >= 0 {
		r.Shape = unguarded[i].Was
	}
	return r
}

// crossing returns the train's next way through the junction at pos.
func (j *Journey) crossing(pos cube.Pos) (dispatch.Crossing, bool) {
	for _, c := range j.crossings() {
		if c.Pos == pos {
			return c, true
		}
	}
	return dispatch.Crossing{}, false
}

// shapeFor returns how a rail that lies as given has to lie for c. Trains run straight across a straight one.
func shapeFor(c dispatch.Crossing, lies railphysics.Shape) railphysics.Shape {
	if want := railphysics.Joining(c.In, c.Out); !lies.Sloped() && (want.Curved() || lies.Curved()) {
		return want
	}
	return lies
}

// workPoints sets the points ahead of the train that are in view, and puts back those behind it.
func (j *Journey) workPoints(tx *vehicle.Tx) {
	c, trail := j.control, j.engine.Trail()
	rear := j.engine.Tail() - railphysics.HalfWidth
	under := func(pos cube.Pos) bool {
		return slices.ContainsFunc(trail.Spans, func(s railphysics.Span) bool { return s.End() > rear && s.Pos() == pos })
	}
	j.state.Points = slices.DeleteFunc(j.state.Points, func(p SetPoints) bool {
		ahead, ok := j.crossing(p.Pos)
		// Out of view its chunk may unload, and plain trains would then find it as it was left.
		if tx.ChunkInView(terrain.ChunkOf(p.Pos)) && (under(p.Pos) || ok && shapeFor(ahead, p.Was) == p.Now) {
			return false
		}
		c.putBack(tx.Tx, p)
		return true
	})
	if !j.routed && !j.driving.on {
		return
	}
	for _, ahead := range j.crossings() {
		pos := ahead.Pos
		if c.set[pos] || !tx.ChunkInView(terrain.ChunkOf(pos)) {
			continue
		}
		r := tx.KnownLand().Cell(pos).Rail
		p := SetPoints{pos, r.Shape, shapeFor(ahead, r.Shape)}
		switch {
		case r.Kind != railphysics.Plain || p.Now == p.Was:
		case redstone.Signalled(tx.Tx, pos):
			// They are locked, which the dispatcher has yet to learn.
			c.keeper.Changed(terrain.ChunkOf(pos))
		default:
			c.note(p)
			j.state.Points = append(j.state.Points, p)
			if j.driving.on || !c.mode.plain {
				c.unguarded = append(c.unguarded, p)
			}
			lay(tx.Tx, pos, p.Now)
		}
	}
}

func (c *Control) note(p SetPoints) {
	c.set[p.Pos] = true
	c.network.Pin(p.Pos, p.Was)
}

// putBack lays p as it was, unless a player or a signal has since had a say.
func (c *Control) putBack(tx *world.Tx, p SetPoints) {
	if b, ok := tx.Block(p.Pos).(rail.Block); ok && b.Track() == (railphysics.Rail{Kind: railphysics.Plain, Shape: p.Now}) {
		lay(tx, p.Pos, p.Was)
		if redstone.Signalled(tx, p.Pos) {
			// A straight rail has not heard the signal come.
			rail.SwitchPoints(tx, p.Pos)
		}
	}
	if c.keeper.Memory().Cell(p.Pos).Shape != p.Was {
		c.keeper.Memory().Scan(tx, terrain.ChunkOf(p.Pos))
	}
	delete(c.set, p.Pos)
	c.unguarded = slices.DeleteFunc(c.unguarded, func(other SetPoints) bool { return other.Pos == p.Pos })
	c.network.Unpin(p.Pos)
}

func lay(tx *world.Tx, pos cube.Pos, s railphysics.Shape) {
	tx.SetBlock(pos, rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: s}), terrain.Quiet)
}

// PutBackAbandoned puts back the points that were set for trains which have gone.
func (c *Control) PutBackAbandoned(tx *world.Tx) {
	for _, p := range c.abandoned {
		c.putBack(tx, p)
	}
	c.abandoned = nil
}
