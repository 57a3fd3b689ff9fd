package built_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

const (
	diamond = "minecraft:diamond"
	// A porter's hotbar has a sword, which breaks a cart at one blow, and then carts.
	swordSlot, hotbarSlots = 0, 9
	// tradeSlots is how many slots of a window or an inventory porters put diamonds in.
	tradeSlots = 6
)

// The depot lies where four chunks meet. Its porters share one chest.
var (
	depotChest = cube.Pos{32, 64, 32}
	porters    = []porter{{"Ann", depotChest.Side(cube.FaceNorth)}, {"Bob", depotChest.Side(cube.FaceSouth)}}
	cursor     = bot.Slot{Container: protocol.ContainerCursor}
)

// porter is a player who stands between two rails, in a bay whose walls keep every
// drop within their reach.
type porter struct {
	name string
	post cube.Pos
}

func (p porter) rails() []cube.Pos {
	return []cube.Pos{p.post.Side(cube.FaceWest), p.post.Side(cube.FaceEast)}
}

// data returns p as they are before they first join.
func (p porter) data() player.Config {
	inv := inventory.New(36, nil)
	_ = inv.SetItem(swordSlot, item.NewStack(item.Sword{Tier: item.ToolTierNetherite}, 1).AsUnbreakable())
	_, _ = inv.AddItem(item.NewStack(cart.Chest.Item(), 3))
	_ = inv.SetItem(hotbarSlots, item.NewStack(item.Diamond{}, 64))
	return player.Config{
		UUID: bot.UUID(p.name), Name: p.name, Position: p.post.Vec3Middle(), GameMode: world.GameModeSurvival,
		Inventory: inv, OffHand: inventory.New(1, nil), Armour: inventory.NewArmour(nil), EnderChestInventory: inventory.New(27, nil),
	}
}

func buildDepot(tx *world.Tx, trains *plugin.Trains) error {
	// Nobody starves, however long the test runs.
	tx.World().SetDifficulty(world.DifficultyPeaceful)
	for pos := range cube.Range3D(depotChest.Sub(cube.Pos{2, 1, 2}), depotChest.Add(cube.Pos{2, 0, 2})) {
		tx.SetBlock(pos, block.Stone{}, terrain.Quiet)
	}
	tx.SetBlock(depotChest, block.NewChest(), terrain.Quiet)
	for _, p := range porters {
		tx.SetBlock(p.post, nil, terrain.Quiet)
		for _, pos := range p.rails() {
			tx.SetBlock(pos, rail.New(railphysics.Rail{Kind: railphysics.Plain}), terrain.Quiet)
		}
		c, err := trains.SpawnCart(tx, cart.Chest, p.rails()[0], cube.South)
		if err != nil {
			return err
		}
		_, _ = c.Inventory().AddItem(item.NewStack(item.Diamond{}, 100))
	}
	return nil
}

// shift is a porter's time on one run of the server.
type shift struct {
	porter
	*rand.Rand
	*bot.Bot
	// joined is called each time that the porter has joined.
	joined func()
}

// work has the porter join, do chores, quit and join again until ctx ends. It returns
// the faults that they were sent, and why they stopped.
func (s *shift) work(ctx context.Context, addr string) (faults []string, err error) {
	for err == nil {
		s.Bot, err = (bot.Config{ChunkRadius: 2}).Dial(ctx, addr, s.name)
		if err != nil {
			break
		}
		s.joined()
		for chores := 1 + s.IntN(8); chores > 0 && err == nil; chores-- {
			err = s.chore(ctx)
		}
		_ = s.Close()
		faults = append(faults, s.Faults()...)
	}
	return faults, err
}

// chore trades with the chest or a cart, or places or breaks a cart. It leaves any
// window open, so that a porter may quit with diamonds on the cursor.
func (s *shift) chore(ctx context.Context) error {
	if s.View().Window != nil {
		if err := s.CloseWindow(ctx); err != nil {
			return err
		}
	}
	pos := s.rails()[s.IntN(2)]
	carts := slices.DeleteFunc(s.View().Entities(cart.Chest.Identifier()), func(e bot.Entity) bool {
		return math.Hypot(e.Position.X()-pos.Vec3Middle().X(), e.Position.Z()-pos.Vec3Middle().Z()) > 0.5
	})
	switch dice := s.IntN(4); {
	case dice == 0:
		return errors.Join(s.Hold(ctx, swordSlot), s.UseOn(ctx, depotChest, cube.FaceUp), s.trade(ctx))
	case len(carts) == 0:
		return s.place(ctx, pos)
	case dice == 1:
		return s.smash(ctx, carts[0].ID)
	default:
		return errors.Join(s.Click(ctx, carts[0].ID), s.trade(ctx))
	}
}

func (s *shift) place(ctx context.Context, pos cube.Pos) error {
	slot := slices.IndexFunc(s.View().Inventory[:], func(it bot.Item) bool { return it.Name == cart.Chest.Identifier() })
	if slot < 0 || slot >= hotbarSlots {
		return nil
	}
	return errors.Join(s.Hold(ctx, slot), s.UseOn(ctx, pos, cube.FaceUp))
}

func (s *shift) smash(ctx context.Context, id uint64) error {
	return errors.Join(s.Hold(ctx, swordSlot), s.Attack(ctx, id), s.Await(ctx, func(v *bot.View) bool {
		_, seen := v.Entity(id)
		return !seen
	}))
}

// trade moves diamonds among the open window, the inventory and the cursor.
func (s *shift) trade(ctx context.Context) error {
	if s.View().Window == nil {
		return errors.New("no window opened")
	}
	for range 1 + s.IntN(4) {
		v, sources := s.View(), []bot.Slot{cursor}
		for i := range v.Inventory {
			sources = append(sources, bot.InInventory(i), bot.InWindow(i))
		}
		sources = slices.DeleteFunc(sources, func(slot bot.Slot) bool { return v.At(slot).Name != diamond })
		if len(sources) == 0 {
			return nil
		}
		from := sources[s.IntN(len(sources))]
		to := []bot.Slot{cursor, bot.InInventory(hotbarSlots + s.IntN(tradeSlots)), bot.InWindow(s.IntN(tradeSlots))}[s.IntN(3)]
		count := min(1+s.IntN(64), v.At(from).Count, 64-v.At(to).Count)
		if from == to || count == 0 {
			continue
		}
		// It is refused if the other porter or a drop got there first.
		if _, err := s.Transfer(ctx, bot.Transfer{From: from, To: to, Count: count}); err != nil {
			return err
		}
		if to == cursor {
			// Long enough, mostly, for a save to find them there.
			time.Sleep(time.Duration(s.Int64N(int64(200 * time.Millisecond))))
		}
	}
	return nil
}
