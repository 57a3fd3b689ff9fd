package chunkloader

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// scan finds the cells that the train acts on, among those that have come into its way. It
// returns the reading from which it has to wait for a survey, or infinity.
func (n *Needs) scan(tx *vehicle.Tx, s Scene) (surveyed float64) {
	t := s.Train
	rear := t.Tail() - reach
	seen := t.Locomotive().InView()
	switch {
	case n.revision != t.Revision() || n.tradesAtStops != s.TradesAtStops:
		n.revision, n.still = t.Revision(), 0
		n.restart(tx, s, rear)
	case n.seen && !seen:
		// Whoever has just left may have built beside the train.
		n.restart(tx, s, rear)
	}
	n.seen = seen
	n.scanned = min(n.scanned, s.Ahead.Kept)
	n.cells = slices.DeleteFunc(n.cells, func(c cell) bool { return c.at < rear || c.at >= n.scanned })

	spans := s.Ahead.Spans
	first := len(spans)
	for first > 0 && spans[first-1].Centre() >= n.scanned {
		first--
	}
	for i := first; i < len(spans); i++ {
		if !n.scanSpan(tx, s.Track, &spans[i]) {
			return spans[i].Start
		}
		n.scanned = spans[i].End()
	}
	return math.Inf(1)
}

// restart forgets the cells that were found, and scans under the train.
func (n *Needs) restart(tx *vehicle.Tx, s Scene, rear float64) {
	t := s.Train
	n.cells, n.tradesAtStops = n.cells[:0], s.TradesAtStops
	n.trades = !s.TradesAtStops && slices.ContainsFunc(t.Carts(), func(c *vehicle.Cart) bool { return c.Kind().Slots() > 0 })
	n.collects = slices.ContainsFunc(t.Carts(), func(c *vehicle.Cart) bool { return c.Kind() == vehicle.Hopper })
	n.scanned = rear
	for i := range t.Trail().Spans {
		if span := &t.Trail().Spans[i]; span.Centre() >= rear {
			n.scanSpan(tx, s.Track, span)
			n.scanned = span.End()
		}
	}
}

// scanSpan notes s if the train acts on it. It reports false if it cannot tell yet.
func (n *Needs) scanSpan(tx *vehicle.Tx, keeper *track.Keeper, s *railphysics.Span) bool {
	land, pos := tx.KnownLand(), s.Pos()
	if x, z := pos[0]&15, pos[2]&15; x == 0 || x == 15 || z == 0 || z == 15 {
		own := terrain.ChunkOf(pos)
		if !tx.ChunkRemembered(own) {
			keeper.Want(own)
		}
		for _, d := range [...]cube.Face{cube.FaceNorth, cube.FaceSouth, cube.FaceWest, cube.FaceEast} {
			// A sign or a hopper may stand across the border.
			if beside := terrain.ChunkOf(pos.Side(d)); beside != own && !survey(tx, keeper, beside) {
				return false
			}
		}
	}
	kind := land.Cell(pos).Kind
	if kind == railphysics.Detector || kind == railphysics.Activator || n.trades && besideHopper(land, pos) {
		n.cells = append(n.cells, cellOf(s))
	}
	return true
}

// survey has a chunk surveyed if it is unknown, and reports whether that is over.
func survey(tx *vehicle.Tx, keeper *track.Keeper, pos world.ChunkPos) (done bool) {
	if tx.ChunkKnown(pos) {
		return true
	}
	keeper.Want(pos)
	return !keeper.Surveying(pos)
}

func besideHopper(land vehicle.Land, pos cube.Pos) bool {
	if !land.NearBlockEntity(pos) {
		return false
	}
	for face := cube.FaceDown; face <= cube.FaceEast; face++ {
		if land.Feature(pos.Side(face)) == terrain.Hopper {
			return true
		}
	}
	return false
}

func cellOf(s *railphysics.Span) cell { return cell{terrain.ChunkOf(s.Pos()), s.Centre()} }
