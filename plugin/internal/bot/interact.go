package bot

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// UseOn clicks the middle of a block's face with the held item, to place
// something or to work the block. The bot does not turn to face it.
func (b *Bot) UseOn(ctx context.Context, pos cube.Pos, face cube.Face) error {
	middle := mgl64.Vec3{0.5, 0.5, 0.5}.Add(cube.Pos{}.Side(face).Vec3().Mul(0.5))
	return b.act(ctx, func(v *View) (packet.Packet, error) {
		return &packet.InventoryTransaction{TransactionData: &protocol.UseItemTransactionData{
			ActionType:       protocol.UseItemActionClickBlock,
			TriggerType:      protocol.TriggerTypePlayerInput,
			BlockPosition:    blockPos(pos),
			BlockFace:        int32(face),
			ClickedPosition:  vec32(middle),
			HotBarSlot:       int32(v.HeldSlot),
			HeldItem:         v.Held().Instance(),
			Position:         v.Self.networkPosition(),
			ClientPrediction: protocol.ClientPredictionSuccess,
		}}, nil
	})
}

// Break mines a block, in survival or creative. It takes one tick whatever the
// block, since Dragonfly leaves the timing to the client.
func (b *Bot) Break(ctx context.Context, pos cube.Pos) error {
	return b.steer(ctx, func(_ *View, c *controls) {
		for _, action := range []int32{protocol.PlayerActionStartBreak, protocol.PlayerActionPredictDestroyBlock} {
			c.blockActions = append(c.blockActions, protocol.PlayerBlockAction{Action: action, BlockPos: blockPos(pos), Face: int32(cube.FaceUp)})
		}
	})
}

// WriteSign puts lines on the front of the sign at pos, whose back must be blank.
// Dragonfly disconnects a player who writes beyond reach.
func (b *Bot) WriteSign(ctx context.Context, pos cube.Pos, lines ...string) error {
	return b.act(ctx, func(*View) (packet.Packet, error) {
		return &packet.BlockActorData{Position: blockPos(pos), NBTData: map[string]any{
			"id": "Sign", "x": int32(pos[0]), "y": int32(pos[1]), "z": int32(pos[2]),
			"FrontText": map[string]any{"Text": strings.Join(lines, "\n")},
			"BackText":  map[string]any{"Text": ""},
		}}, nil
	})
}

// Click uses the held item on an entity, which must be in sight.
func (b *Bot) Click(ctx context.Context, id uint64) error {
	return b.touch(ctx, id, protocol.UseItemOnEntityActionInteract)
}

// Attack hits an entity, which must be in sight, with the held item.
func (b *Bot) Attack(ctx context.Context, id uint64) error {
	return b.touch(ctx, id, protocol.UseItemOnEntityActionAttack)
}

func (b *Bot) touch(ctx context.Context, id uint64, action int32) error {
	return b.act(ctx, func(v *View) (packet.Packet, error) {
		target := v.entities[id]
		if target == nil {
			return nil, fmt.Errorf("entity %d is not in sight", id)
		}
		return &packet.InventoryTransaction{TransactionData: &protocol.UseItemOnEntityTransactionData{
			TargetEntityRuntimeID: id,
			ActionType:            action,
			ClickedPosition:       target.networkPosition(),
			Position:              v.Self.networkPosition(),
			HeldItem:              v.Held().Instance(),
			HotBarSlot:            int32(v.HeldSlot),
		}}, nil
	})
}

// Pick presses the pick-block button on an entity.
func (b *Bot) Pick(ctx context.Context, id uint64) error {
	return b.act(ctx, func(v *View) (packet.Packet, error) {
		return &packet.ActorPickRequest{EntityUniqueID: int64(id), HotBarSlot: byte(v.HeldSlot)}, nil
	})
}

// Hover rests the crosshair on an entity, or on nothing if id is zero.
func (b *Bot) Hover(ctx context.Context, id uint64) error {
	return b.act(ctx, func(*View) (packet.Packet, error) {
		return &packet.Interact{ActionType: packet.InteractActionMouseOverEntity, TargetEntityRuntimeID: id}, nil
	})
}

// Leave gets off the vehicle. See [View.Seated].
func (b *Bot) Leave(ctx context.Context) error {
	return b.act(ctx, func(v *View) (packet.Packet, error) {
		if !v.Seated {
			return nil, errors.New("leave: not seated")
		}
		v.Seated = false
		return &packet.Interact{
			ActionType:            packet.InteractActionLeaveVehicle,
			TargetEntityRuntimeID: v.Self.Vehicle,
			Position:              protocol.Option(v.Self.networkPosition()),
		}, nil
	})
}
