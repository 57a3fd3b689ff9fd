package bot

import (
	"context"
	"errors"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// trackSelf follows what happens to the bot's own player, and answers it.
func (b *Bot) trackSelf(pk packet.Packet) {
	v := &b.view
	switch pk := pk.(type) {
	case *packet.StartGame:
		v.Self.ID, v.GameMode = pk.EntityRuntimeID, pk.PlayerGameMode
		v.Self.Yaw, v.Self.Pitch = float64(pk.Yaw), float64(pk.Pitch)
		v.Self.place(pk.PlayerPosition)
		v.enter(pk.Dimension)
	case *packet.SetPlayerGameType:
		v.GameMode = pk.GameType
	case *packet.UpdateAttributes:
		for _, a := range pk.Attributes {
			if pk.EntityRuntimeID == v.Self.ID && a.Name == "minecraft:health" {
				v.Health = float64(a.Value)
			}
		}
	case *packet.MovePlayer:
		if pk.EntityRuntimeID == v.Self.ID && pk.Mode == packet.MoveModeTeleport {
			b.teleport(pk.Position)
		}
	case *packet.Respawn:
		if pk.State == packet.RespawnStateReadyToSpawn {
			b.controls.respawning = false
			b.teleport(pk.Position)
		}
	case *packet.ChangeDimension:
		v.enter(pk.Dimension)
		b.teleport(pk.Position)
		if b.staysLoading {
			break
		}
		b.replies = append(b.replies,
			&packet.ServerBoundLoadingScreen{Type: packet.LoadingScreenTypeStart, LoadingScreenID: pk.LoadingScreenID},
			&packet.PlayerAction{EntityRuntimeID: v.Self.ID, ActionType: protocol.PlayerActionDimensionChangeDone},
			&packet.ServerBoundLoadingScreen{Type: packet.LoadingScreenTypeEnd, LoadingScreenID: pk.LoadingScreenID},
		)
	case *packet.SubChunk:
		if id := pk.Position[0]; pk.Dimension == echoDimension && b.echoes[id] > 0 {
			b.echoes[id]--
		}
	}
	if v.Seated {
		vehicle := v.find(v.Self.Vehicle)
		v.Self.place(vec32(vehicle.Position.Add(v.Self.SeatOffset())))
	}
}

func (b *Bot) teleport(to mgl32.Vec3) {
	b.view.Self.place(to)
	b.view.Seated = false
	b.controls.teleported, b.controls.speed = true, 0
}

// enter starts afresh in a dimension.
func (v *View) enter(dimension int32) {
	v.Dimension, _ = world.DimensionByID(int(dimension))
	for id := range v.entities {
		v.excused[id] = true
	}
	clear(v.entities)
	clear(v.chunks)
	clear(v.blocks)
	v.seat(&v.Self, 0, protocol.EntityLinkRemove)
}

// Respawn presses the button on the death screen and waits to be alive again.
func (b *Bot) Respawn(ctx context.Context) error {
	err := b.act(ctx, func(v *View) (packet.Packet, error) {
		if v.Health > 0 {
			return nil, errors.New("respawn: not dead")
		}
		b.controls.respawning = true
		return &packet.Respawn{EntityRuntimeID: v.Self.ID, State: packet.RespawnStateClientReadyToSpawn}, nil
	})
	if err != nil {
		return err
	}
	return b.Await(ctx, func(*View) bool { return !b.controls.respawning })
}
