package track

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

// Section is the track between two junctions or ends. The cell of a junction belongs to
// no Section. An edit to its rails or signs replaces it with another.
type Section struct {
	// Length is in blocks, as a train's odometer counts them.
	Length float64
	// Ticks is the time that it takes at the speed limit. It changes as copper ages.
	Ticks float64
	// Ends are where it starts and where it finishes.
	Ends [2]End
	// Platforms are in order from its start.
	Platforms []Platform
	// NoEntry is set for each of its Ends by which a one-way sign forbids entering.
	NoEntry [2]bool
	// Detector is set if it has a detector rail.
	Detector bool

	// chunks are those that it and its junctions lie in, and digest stands for its cells.
	chunks []world.ChunkPos
	digest uint64
}

// End is one end of a Section.
type End struct {
	Kind EndKind
	// Pos is the junction, and Side the side of it that the Section lies on. For any other
	// Kind, Pos is the last rail and Side its outer side.
	Pos  cube.Pos
	Side cube.Direction
}

// EndKind says why a Section ends.
type EndKind uint8

const (
	// DeadEnd is where the known track stops.
	DeadEnd EndKind = iota
	// Junction is points or a flat crossing.
	Junction
	// Seam is where a ring without junctions meets itself.
	Seam
)

// Way is a Section in one direction.
type Way struct {
	*Section
	// From is the index in Ends of where it is entered.
	From uint8
}

// Reverse returns the same Section in the other direction.
func (w Way) Reverse() Way { return Way{w.Section, w.From ^ 1} }

// Entry returns the End at which w is entered.
func (w Way) Entry() End { return w.Ends[w.From] }

// Far returns the End at which w is left.
func (w Way) Far() End { return w.Ends[w.From^1] }

// Along turns a distance from the start of the Section into one from the Entry of w, or back.
func (w Way) Along(at float64) float64 {
	if w.From == 0 {
		return at
	}
	return w.Length - at
}

// Spot is a place on a Way.
type Spot struct {
	Way Way
	// At is the distance from the Way's Entry. It is negative within the junction there.
	At float64
}

// Exit is a way on from the far end of a Way.
type Exit struct {
	To Way
	// Length is the track within the junction.
	Length float64
	// Lies is set if a plain train takes it, and Open if a routed train may.
	Lies, Open bool
}
