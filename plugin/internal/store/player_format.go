package store

import (
	"log/slog"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity/effect"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
)

// The slots of a player's inventories.
const inventorySlots, enderChestSlots, armourSlots = 36, 27, 4

// These types are the stored form of a player, as little-endian NBT.
type (
	playerData struct {
		UUID                                      [16]byte
		XUID, Name                                string
		Dimension, GameMode, HeldSlot             int32
		Pos, Vel                                  []float64
		Yaw, Pitch, Fall                          float64
		Health, MaxHealth, Exhaustion, Saturation float64
		Food, FoodTick, Air, MaxAir               int32
		Experience, EnchantmentSeed, FireTicks    int64
		Inventory, OffHand, Armour, EnderChest    []map[string]any `nbt:",omitempty"`
		Effects                                   []effectData     `nbt:",omitempty"`
	}
	effectData struct {
		ID, Level                 int32
		Millis                    int64
		Ambient, Infinite, Hidden bool
	}
)

func (p *savedPlayer) encode(log *slog.Logger) []byte {
	c := &p.data
	items := func(slots []item.Stack) []map[string]any {
		return encodable(encodeStacks(slots, log.With("player", c.UUID)))
	}
	mode, _ := world.GameModeID(c.GameMode)
	d := playerData{
		UUID: c.UUID, XUID: c.XUID, Name: c.Name, Dimension: p.dim, GameMode: int32(mode), HeldSlot: int32(c.HeldSlot),
		Pos: c.Position[:], Vel: c.Velocity[:], Yaw: c.Rotation.Yaw(), Pitch: c.Rotation.Pitch(), Fall: c.FallDistance,
		Health: c.Health, MaxHealth: c.MaxHealth, Exhaustion: c.Exhaustion, Saturation: c.Saturation,
		Food: int32(c.Food), FoodTick: int32(c.FoodTick), Air: int32(c.AirSupply), MaxAir: int32(c.MaxAirSupply),
		Experience: int64(c.Experience), EnchantmentSeed: c.EnchantmentSeed, FireTicks: c.FireTicks,
		Inventory: items(c.Inventory.Slots()), OffHand: items(c.OffHand.Slots()),
		Armour: items(c.Armour.Slots()), EnderChest: items(c.EnderChestInventory.Slots()),
	}
	for _, e := range c.Effects {
		if id, ok := effect.ID(e.Type()); ok {
			d.Effects = append(d.Effects, effectData{int32(id), int32(e.Level()), e.Duration().Milliseconds(), e.Ambient(), e.Infinite(), e.ParticlesHidden()})
		}
	}
	data, err := marshal(d)
	if err != nil {
		// Only a name tag that a host has set can be too long.
		d.Name = ""
		data, _ = marshal(d)
	}
	return data
}

func decodePlayer(data []byte) (*savedPlayer, error) {
	var d playerData
	if err := unmarshal(data, &d); err != nil {
		return nil, err
	}
	mode, _ := world.GameModeByID(int(d.GameMode))
	c := player.Config{
		UUID: d.UUID, XUID: d.XUID, Name: d.Name, GameMode: mode, HeldSlot: int(d.HeldSlot),
		Rotation: cube.Rotation{d.Yaw, d.Pitch}, FallDistance: d.Fall,
		Health: d.Health, MaxHealth: d.MaxHealth, Exhaustion: d.Exhaustion, Saturation: d.Saturation,
		Food: int(d.Food), FoodTick: int(d.FoodTick), AirSupply: int(d.Air), MaxAirSupply: int(d.MaxAir),
		Experience: int(d.Experience), EnchantmentSeed: d.EnchantmentSeed, FireTicks: d.FireTicks,
		Inventory: inventoryOf(d.Inventory, inventorySlots), OffHand: inventoryOf(d.OffHand, 1),
		Armour: armourOf(inventoryOf(d.Armour, armourSlots).Slots()), EnderChestInventory: inventoryOf(d.EnderChest, enderChestSlots),
	}
	copy(c.Position[:], d.Pos)
	copy(c.Velocity[:], d.Vel)
	for _, stored := range d.Effects {
		if e, ok := stored.effect(); ok {
			c.Effects = append(c.Effects, e)
		}
	}
	return &savedPlayer{data: c, dim: d.Dimension}, nil
}

func (d effectData) effect() (e effect.Effect, ok bool) {
	known, _ := effect.ByID(int(d.ID))
	t, ok := known.(effect.LastingType)
	level, duration := int(d.Level), time.Duration(d.Millis)*time.Millisecond
	switch {
	case !ok:
		return e, false
	case d.Infinite:
		e = effect.NewInfinite(t, level)
	case d.Ambient:
		e = effect.NewAmbient(t, level, duration)
	default:
		e = effect.New(t, level, duration)
	}
	if d.Hidden {
		e = e.WithoutParticles()
	}
	return e, true
}

func inventoryOf(items []map[string]any, size int) *inventory.Inventory {
	inv := inventory.New(size, nil)
	stacks, _ := decodeStacks(items, size)
	for slot, s := range stacks {
		_ = inv.SetItem(slot, s)
	}
	return inv
}

func armourOf(slots []item.Stack) *inventory.Armour {
	a := inventory.NewArmour(nil)
	a.Set(slots[0], slots[1], slots[2], slots[3])
	return a
}
