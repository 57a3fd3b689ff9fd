package vehicle

import (
	"errors"
	"image"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/category"
	"github.com/df-mc/dragonfly/server/item/creative"
	"github.com/df-mc/dragonfly/server/item/recipe"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/go-gl/mathgl/mgl64"
)

// Dragonfly adds the recipes and creative entries of the vanilla carts itself, once
// their items exist.
func init() {
	for _, k := range Kinds() {
		world.RegisterItem(k.Item())
		if !k.Vanilla() {
			creative.RegisterItem(creative.Item{Stack: item.NewStack(k.Item(), 1), Group: "itemGroup.name.minecart"})
		}
	}
	craft(Furnace, Minecart.Item(), block.Furnace{})
	// Dragonfly has no dispenser block to build on.
	craft(Dispenser, Chest.Item(), item.Bow{}, block.RedstoneWire{})
}

func craft(k Kind, parts ...world.Item) {
	input := make([]recipe.Item, len(parts))
	for i, part := range parts {
		input[i] = item.NewStack(part, 1)
	}
	recipe.Register(recipe.NewShapeless(input, item.NewStack(k.Item(), 1), "crafting_table"))
}

// Item returns the item that places a cart of kind k.
func (k Kind) Item() world.Item {
	if k.Vanilla() {
		return cartItem{k}
	}
	return drawnItem{cartItem{k}}
}

// stack returns the item that c drops when it breaks.
func (c *Cart) stack() item.Stack {
	s := item.NewStack(c.kind.Item(), 1)
	if name := c.name; name != "" {
		s = s.WithCustomName(name)
	}
	if b := c.behaviour.cargo(); b.holdsSealed() {
		s = seal(s, b.sealed)
	}
	return s
}

type cartItem struct{ kind Kind }

func (i cartItem) EncodeItem() (string, int16) { return i.kind.Identifier(), 0 }
func (cartItem) MaxCount() int                 { return 1 }

// UseOnBlock places the cart on the rail at pos, facing the way that the user looks.
func (i cartItem) UseOnBlock(pos cube.Pos, _ cube.Face, _ mgl64.Vec3, tx *world.Tx, user item.User, ctx *item.UseContext) bool {
	p, isPlayer := user.(*player.Player)
	if isPlayer && !p.GameMode().AllowsEditing() {
		return false
	}
	err := i.place(tx, pos, user)
	if err == nil {
		ctx.SubtractFromCount(1)
		return true
	}
	if isPlayer {
		explainRefusal(p, tx.Block(pos), err)
	}
	return false
}

// explainRefusal tells p why their click on a block placed no cart. A client often
// sends a click twice.
func explainRefusal(p *player.Player, clicked world.Block, err error) {
	switch {
	case errors.Is(err, ErrOccupied):
		// The cart in the way is plain to see, and may be the first click's.
	case errors.Is(err, ErrNoRail):
		// Some blocks, such as redstone ore, act on a click and still pass it on.
		if _, acts := clicked.(block.Activatable); !acts || p.Sneaking() {
			// A second tip replaces the first, where the chat would show both.
			p.SendTip(lang.PlaceOnRail.For(p))
		}
	case errors.As(err, new(refusal)):
		p.Message(lang.Refused(lang.Explain(err)).For(p))
	default:
		p.Message(lang.CannotPlace(Refusal(err)).For(p))
	}
}

func (i cartItem) place(worldTx *world.Tx, pos cube.Pos, user item.User) error {
	tx := Enter(worldTx)
	if tx == nil {
		return ErrNoCarts
	}
	s, err := tx.NewOnRail(i.kind, pos, cube.Rotation{user.Rotation().Yaw()}.Vec3())
	if err != nil {
		return err
	}
	held, _ := user.HeldItems()
	s.Name = held.CustomName()
	if p, ok := user.(*player.Player); ok {
		if err := tx.claim(&s, p); err != nil {
			return refusal{err}
		}
	}
	s.Sealed, err = unseal(held)
	if err != nil {
		return err
	}
	_, err = tx.Spawn(s)
	return err
}

// drawnItem is a cart that Bedrock has no item for.
type drawnItem struct{ cartItem }

func (i drawnItem) Texture() image.Image { return icon(i.kind) }

func (drawnItem) Category() category.Category { return category.Items().WithGroup("minecart") }

func (i drawnItem) Name() string {
	if i.kind == Furnace {
		return lang.FurnaceCart.For(lang.Server)
	}
	return lang.DispenserCart.For(lang.Server)
}
