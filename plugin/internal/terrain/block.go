package terrain

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/block/model"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Feature is what a block does to a cart, besides carrying or stopping it.
type Feature uint8

// The features that carts care about.
const (
	Nothing Feature = iota
	Water
	Lava
	Fire
	NetherPortal
	EndPortal
	// Container is any block but a Hopper that a hopper can draw from.
	Container
	Sign
	Hopper
)

// describe works out the Info of b.
func describe(b world.Block) Info {
	var (
		cell    = railphysics.Cell{Traits: railphysics.Loaded}
		feature Feature
		copper  railphysics.Copper
	)
	switch b.Model().(type) {
	case model.Empty, model.Portal:
	case model.Solid:
		cell.Traits |= railphysics.Solid
		// A full cube answers without a transaction.
		if world.RedstoneFullPowerConductor(cube.Pos{}, b, nil) {
			cell.Traits |= railphysics.Conductor
		}
	default:
		cell.Traits |= railphysics.Shaped
	}
	switch b := b.(type) {
	case rail.Block:
		cell.Rail = b.Track()
	case block.Copper:
		copper = railphysics.Fresh + railphysics.Copper(b.Oxidation.Uint8())
	case block.RedstoneWire:
		cell.Traits |= railphysics.Wire
	case block.Cactus:
		cell.Traits |= railphysics.Prickly
	case block.Water:
		feature = Water
	case block.Lava:
		feature = Lava
	case block.Fire:
		feature = Fire
	case block.Portal:
		feature = NetherPortal
	case block.EndPortal:
		feature = EndPortal
	case block.Hopper:
		feature = Hopper
	case block.Container, block.HopperExtractable:
		feature = Container
	case block.Sign:
		feature = Sign
	}
	return newInfo(cell, feature, copper)
}
