package store

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity/effect"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

func samplePlayer() player.Config {
	c := player.Config{
		UUID: uuid.UUID{1}, XUID: "2", Name: "Ann", GameMode: world.GameModeAdventure, HeldSlot: 3,
		Position: mgl64.Vec3{4, 5, 6}, Rotation: cube.Rotation{7, 8}, Velocity: mgl64.Vec3{9, 0, 1}, FallDistance: 2,
		Health: 13, MaxHealth: 24, Food: 15, FoodTick: 16, Exhaustion: 1.5, Saturation: 2.5, AirSupply: 17, MaxAirSupply: 300,
		EnchantmentSeed: 18, Experience: 19, FireTicks: 20,
		Inventory: inventory.New(36, nil), OffHand: inventory.New(1, nil), Armour: inventory.NewArmour(nil), EnderChestInventory: inventory.New(27, nil),
		Effects: []effect.Effect{effect.New(effect.Speed, 2, time.Minute).WithoutParticles(), effect.NewInfinite(effect.Haste, 1), effect.NewAmbient(effect.Strength, 1, time.Second)},
	}
	_ = c.Inventory.SetItem(35, item.NewStack(item.Diamond{}, 9).WithCustomName("Parcel"))
	_ = c.OffHand.SetItem(0, item.NewStack(item.Arrow{}, 2))
	_ = c.EnderChestInventory.SetItem(26, item.NewStack(item.Coal{}, 3))
	c.Armour.SetLeggings(item.NewStack(item.Leggings{Tier: item.ArmourTierIron{}}, 1))
	return c
}

func describePlayer(c player.Config) string {
	items := fmt.Sprint(c.Inventory.Slots(), c.OffHand.Slots(), c.Armour.Slots(), c.EnderChestInventory.Slots())
	c.Inventory, c.OffHand, c.Armour, c.EnderChestInventory = nil, nil, nil, nil
	return fmt.Sprintf("%#v %s", c, items)
}

// hostPlayers is a host's provider, which takes nobody while it is down.
type hostPlayers struct {
	player.NopProvider
	down  bool
	saved []string
}

func (h *hostPlayers) Save(_ uuid.UUID, data player.Config, _ *world.World) error {
	if h.down {
		return errors.New("the database is down")
	}
	h.saved = append(h.saved, describePlayer(data))
	return nil
}

func TestPlayerWhoNeverReachedTheProviderDoesAtTheNextStart(t *testing.T) {
	nether := world.Config{Dim: world.Nether, Synchronous: true}.New()
	worlds := func(dim world.Dimension) *world.World {
		return map[world.Dimension]*world.World{world.Nether: nether}[dim]
	}
	dir, want := t.TempDir(), describePlayer(samplePlayer())
	y := open(t, dir, quiet)
	players := y.Players(&hostPlayers{down: true})
	players.Start(worlds)
	must(t, players.Save(samplePlayer().UUID, samplePlayer(), nether))
	if y.save(nil) == nil {
		t.Error("the provider's failure was not reported")
	}
	if data, w, err := players.Load(samplePlayer().UUID, worlds); err != nil || w != nether || describePlayer(data) != want {
		t.Errorf("joining again gave %+v (%v)", data, err)
	}

	left := copyOf(t, dir)
	for _, saves := range []int{1, 0} {
		y, host := open(t, left, quiet), &hostPlayers{}
		y.Players(host).Start(worlds)
		must(t, y.Close())
		if len(host.saved) != saves || saves > 0 && host.saved[0] != want {
			t.Errorf("the provider was given %q, want %d of %q", host.saved, saves, want)
		}
	}
}
