package redstone

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// DetectorBox is the part of its cell in which a detector notices a cart.
var DetectorBox = cube.Box(0.2, 0, 0.2, 0.8, 0.8, 0.8)

// SignalledOnlyBy reports whether the signal at pos would end if the detectors under
// carts, which are bounding boxes, went off. pos must be [Signalled].
func SignalledOnlyBy(tx *world.Tx, pos cube.Pos, carts []cube.BBox) bool {
	var pressed []cube.Pos
	for _, box := range carts {
		for at := range cube.Range3D(cube.PosFromVec3(box.Min()), cube.PosFromVec3(box.Max())) {
			b, _ := tx.BlockLoaded(at)
			if litDetector(b) && DetectorBox.Translate(at.Vec3()).IntersectsWith(box) {
				pressed = append(pressed, at)
			}
		}
	}
	if len(pressed) == 0 {
		return false
	}
	c := circuit{tx: tx, off: pressed, torches: map[cube.Pos]bool{}}
	return !c.signalled(pos)
}

func litDetector(b world.Block) bool {
	r, ok := b.(interface{ Track() railphysics.Rail })
	return ok && r.Track().Kind == railphysics.Detector && r.Track().On
}

// circuit works out what redstone would settle to with some detectors off. Dragonfly's
// engine can tell only what is, and not which source a signal comes from.
type circuit struct {
	tx  *world.Tx
	off []cube.Pos
	// torches holds whether each that has been reached would be lit.
	torches map[cube.Pos]bool
}

// signalled is [Signalled], in c.
func (c circuit) signalled(pos cube.Pos) bool {
	return slices.ContainsFunc(faces[:], func(face cube.Face) bool {
		side := pos.Side(face)
		return c.sourceFeeds(side, face.Opposite()) || c.wireFeeds(side, face.Opposite()) || c.blockPowered(side)
	})
}

// gives reports whether a source at pos, other than wire, would be on and has the output
// asked for. A torch is followed back only if it has.
func (c circuit) gives(pos cube.Pos, output func(source world.Block) bool) bool {
	switch b, _ := c.tx.BlockLoaded(pos); b := b.(type) {
	case block.RedstoneWire:
		return false
	case block.RedstoneTorch:
		return output(block.RedstoneTorch{Facing: b.Facing, Lit: true}) && c.lit(pos, b)
	default:
		return output(b) && !slices.Contains(c.off, pos)
	}
}

// lit reports whether the torch at pos would be lit.
func (c circuit) lit(pos cube.Pos, torch block.RedstoneTorch) bool {
	if lit, ok := c.torches[pos]; ok {
		return lit
	}
	// A loop that leads back to the torch finds it as it is now.
	c.torches[pos] = torch.Lit
	towards := torch.Facing
	if !slices.Contains(faces[:], towards) {
		// Dragonfly stands a torch that has no known facing on the block below.
		towards = cube.FaceDown
	}
	c.torches[pos] = !c.sourceFeeds(pos.Side(towards), towards.Opposite()) && !c.blockPowered(pos.Side(towards))
	return c.torches[pos]
}

// sourceFeeds reports whether a source at pos would give power through its face.
func (c circuit) sourceFeeds(pos cube.Pos, face cube.Face) bool {
	return c.gives(pos, func(b world.Block) bool {
		s, ok := b.(world.RedstonePowerSource)
		return ok && s.RedstonePower(pos, c.tx, face) > 0
	})
}

// wireFeeds reports whether wire at pos would give power through its face.
func (c circuit) wireFeeds(pos cube.Pos, face cube.Face) bool {
	return c.isWire(pos) && block.RedstoneWire{Power: FullPower}.RedstonePower(pos, c.tx, face) > 0 && c.wirePowered(pos)
}

func (c circuit) isWire(pos cube.Pos) bool {
	b, _ := c.tx.BlockLoaded(pos)
	_, ok := b.(block.RedstoneWire)
	return ok
}

// wirePowered reports whether the wire at pos would be fed from near enough to hold power.
func (c circuit) wirePowered(pos cube.Pos) bool {
	steps := map[cube.Pos]int{pos: 0}
	for queue := []cube.Pos{pos}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, face := range faces {
			if side := at.Side(face); c.sourceFeeds(side, face.Opposite()) || c.stronglyPowered(side) {
				return true
			}
		}
		for _, next := range (block.RedstoneWire{}).RedstoneRelayerNeighbours(at, c.tx) {
			if _, seen := steps[next]; !seen && steps[at]+1 < FullPower && c.isWire(next) {
				steps[next], queue = steps[at]+1, append(queue, next)
			}
		}
	}
	return false
}

// stronglyPowered reports whether a solid block at pos would pass a signal on to wire.
func (c circuit) stronglyPowered(pos cube.Pos) bool {
	return Conducts(c.tx, pos) && slices.ContainsFunc(faces[:], func(face cube.Face) bool {
		side := pos.Side(face)
		return c.gives(side, func(b world.Block) bool {
			s, ok := b.(world.RedstoneStrongPowerSource)
			return ok && s.RedstoneStrongPower(side, c.tx, face.Opposite()) > 0
		})
	})
}

// blockPowered reports whether a solid block at pos would work a rail or a torch.
func (c circuit) blockPowered(pos cube.Pos) bool {
	return c.stronglyPowered(pos) || Conducts(c.tx, pos) && slices.ContainsFunc(faces[:], func(face cube.Face) bool {
		return c.wireFeeds(pos.Side(face), face.Opposite())
	})
}
