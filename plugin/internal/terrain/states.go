package terrain

import (
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Info is what a cart can tell of one block. It is saved as it is, so its bits and
// the constants in them must keep their meanings.
type Info uint32

// Where each part of an Info starts, and the bits that they take up together.
const (
	shapeShift   = 3
	onShift      = 7
	traitsShift  = 8
	featureShift = 14
	copperShift  = 17
	wetShift     = 20
	// hopperShift holds the highest bit of the feature.
	hopperShift = 21
	infoBits    = 22
)

// Air is the Info of an empty cell.
const Air = Info(railphysics.Loaded) << traitsShift

func newInfo(cell railphysics.Cell, feature Feature, copper railphysics.Copper) Info {
	i := Info(cell.Kind) | Info(cell.Shape)<<shapeShift | Info(cell.Traits)<<traitsShift | Info(feature&7)<<featureShift | Info(feature>>3)<<hopperShift
	if cell.On {
		i |= 1 << onShift
	}
	return i.OnBed(copper, false)
}

// Cell returns the block as the physics sees it.
func (i Info) Cell() railphysics.Cell {
	return railphysics.Cell{Rail: i.Rail(), Traits: railphysics.Traits(i >> traitsShift & 63)}
}

// Rail returns the rail that the block is, if any.
func (i Info) Rail() railphysics.Rail {
	return railphysics.Rail{Kind: railphysics.Kind(i & 7), Shape: railphysics.Shape(i >> shapeShift & 15), On: i>>onShift&1 != 0}
}

// IsRail reports whether the block is a rail.
func (i Info) IsRail() bool { return i&7 != 0 }

// Feature returns the feature of the block.
func (i Info) Feature() Feature { return Feature(i>>featureShift&7 | i>>hopperShift&1<<3) }

// Copper returns the age of a copper block, or of the one that a rail lies on.
func (i Info) Copper() railphysics.Copper { return railphysics.Copper(i >> copperShift & 7) }

// OnBed returns i with the copper under it, and whether it stands in water.
func (i Info) OnBed(copper railphysics.Copper, wet bool) Info {
	i = i&^(7<<copperShift|1<<wetShift) | Info(copper)<<copperShift
	if wet {
		i |= 1 << wetShift
	}
	return i
}

// Toggled returns i with the On of its rail the other way.
func (i Info) Toggled() Info { return i ^ 1<<onShift }

// Fixture reports whether the block is a sign, a container, a hazard or a portal.
func (i Info) Fixture() bool {
	return i.Feature() != Nothing && i.Feature() != Water || i.Cell().Is(railphysics.Prickly)
}

// Valid reports whether i, which was read from a file, could describe a block.
func (i Info) Valid() bool {
	cell := i.Cell()
	return i>>infoBits == 0 && cell.Is(railphysics.Loaded) && cell.Kind <= railphysics.Activator &&
		cell.Shape <= railphysics.NorthEast && i.Copper() <= railphysics.Oxidised
}

// States describes the block states of a registry. It is safe on any goroutine.
type States struct {
	blocks world.BlockRegistry
	// infos is indexed by runtime ID, and holds 0 for a state not yet asked about.
	infos []atomic.Uint32
}

// NewStates returns the States of blocks, which must have been finalised.
func NewStates(blocks world.BlockRegistry) *States {
	return &States{blocks: blocks, infos: make([]atomic.Uint32, blocks.BlockCount())}
}

// Info describes the state with the runtime ID given.
func (s *States) Info(id uint32) Info {
	if int(id) < len(s.infos) {
		if i := s.infos[id].Load(); i != 0 {
			return Info(i)
		}
	}
	return s.learn(id)
}

func (s *States) learn(id uint32) Info {
	if int(id) >= len(s.infos) {
		return Air
	}
	i := describe(s.Block(id))
	s.infos[id].Store(uint32(i))
	return i
}

// Block returns the state with the runtime ID given.
func (s *States) Block(id uint32) world.Block { return s.blocks.BlockByRuntimeIDOrAir(id) }
