package bot

import (
	"maps"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// trackEntities follows entities as they come, move, change, mount and go.
func (v *View) trackEntities(pk packet.Packet) {
	switch pk := pk.(type) {
	case *packet.AddActor:
		v.add(&Entity{
			ID: pk.EntityRuntimeID, Type: pk.EntityType,
			Position: vec64(pk.Position), Velocity: vec64(pk.Velocity), Yaw: float64(pk.Yaw), Pitch: float64(pk.Pitch),
		}, pk.EntityMetadata, pk.EntityLinks...)
	case *packet.AddPlayer:
		v.excused[pk.EntityRuntimeID] = true
		v.add(&Entity{
			ID: pk.EntityRuntimeID, Type: playerType, Username: pk.Username,
			Position: vec64(pk.Position), Yaw: float64(pk.Yaw), Pitch: float64(pk.Pitch),
		}, pk.EntityMetadata, pk.EntityLinks...)
	case *packet.AddItemActor:
		v.add(&Entity{
			ID: pk.EntityRuntimeID, Type: itemType, Item: v.item(pk.Item),
			Position: vec64(pk.Position), Velocity: vec64(pk.Velocity),
		}, pk.EntityMetadata)
	case *packet.PlayerList:
		for _, entry := range pk.Entries {
			v.excused[uint64(entry.EntityUniqueID)] = true
		}
	case *packet.RemoveActor:
		v.remove(uint64(pk.EntityUniqueID))
	case *packet.MoveActorAbsolute:
		// The game heeds the teleport flag for players alone.
		if e := v.subject("move", pk.EntityRuntimeID); e != nil {
			e.move(pk.Position, pk.Rotation[1], pk.Rotation[0], e.Type == playerType && pk.Flags&packet.MoveFlagTeleport != 0)
		}
	case *packet.MoveActorDelta:
		if e := v.subject("move", pk.EntityRuntimeID); e != nil {
			was := e.networkPosition()
			pos := mgl32.Vec3{or(pk.PositionX, was[0]), or(pk.PositionY, was[1]), or(pk.PositionZ, was[2])}
			e.move(pos, or(pk.RotationY, float32(e.Yaw)), or(pk.RotationX, float32(e.Pitch)), pk.ForceMove)
		}
	case *packet.MovePlayer:
		if e := v.subject("move", pk.EntityRuntimeID); e != nil {
			e.move(pk.Position, pk.Yaw, pk.Pitch, pk.Mode == packet.MoveModeTeleport)
		}
	case *packet.SetActorMotion:
		if e := v.subject("motion", pk.EntityRuntimeID); e != nil {
			e.Velocity = vec64(pk.Velocity)
		}
	case *packet.SetActorData:
		if e := v.subject("metadata", pk.EntityRuntimeID); e != nil {
			v.merge(e, pk.EntityMetadata)
		}
	case *packet.SetActorLink:
		v.link(pk.EntityLink)
	}
}

// subject finds the entity that an update is for, and notes a fault if there is
// none. Dragonfly writes id 0 for an entity that it has already hidden.
func (v *View) subject(what string, id uint64) *Entity {
	e := v.find(id)
	if e == nil && id != 0 && !v.excused[id] {
		v.fault("%s for unknown entity %d", what, id)
	}
	return e
}

func (v *View) add(e *Entity, metadata protocol.EntityMetadata, links ...protocol.EntityLink) {
	// Dragonfly may show a player again without hiding them first.
	if old := v.find(e.ID); old != nil && (old.Type != playerType || e.Type != playerType) {
		v.fault("%s added as entity %d, which is already a %s", e.Type, e.ID, old.Type)
	}
	v.entities[e.ID] = e
	v.merge(e, metadata)
	for _, l := range links {
		v.link(l)
	}
}

func (v *View) remove(id uint64) {
	delete(v.entities, id)
	if v.Self.Vehicle == id {
		v.seat(&v.Self, 0, protocol.EntityLinkRemove)
	}
	for _, e := range v.entities {
		if e.Vehicle == id {
			v.seat(e, 0, protocol.EntityLinkRemove)
		}
	}
}

// merge makes a new map, since copies of the entity share the old one.
func (v *View) merge(e *Entity, update protocol.EntityMetadata) {
	merged := make(protocol.EntityMetadata, max(len(e.Metadata), len(update)))
	maps.Copy(merged, e.Metadata)
	maps.Copy(merged, update)
	e.Metadata = merged

	holder, named := update[protocol.EntityDataKeyLeashHolder].(int64)
	none := holder == -1 || holder == 0 && !e.Flag(protocol.EntityDataFlagLeashed)
	if named && !none && v.find(uint64(holder)) == nil {
		v.fault("entity %d leashed to unknown entity %d", e.ID, holder)
	}
}

func (v *View) link(l protocol.EntityLink) {
	rider, vehicle := v.find(uint64(l.RiderEntityUniqueID)), v.find(uint64(l.RiddenEntityUniqueID))
	switch {
	case rider == nil:
		v.fault("link from unknown rider %d", l.RiderEntityUniqueID)
	case vehicle == nil:
		v.fault("link to unknown vehicle %d", l.RiddenEntityUniqueID)
	case l.Type != protocol.EntityLinkRemove:
		v.seat(rider, vehicle.ID, l.Type)
	case rider.Vehicle == vehicle.ID:
		v.seat(rider, 0, l.Type)
	}
}

func (v *View) seat(rider *Entity, vehicle uint64, link byte) {
	rider.Vehicle, rider.Link = vehicle, link
	if rider == &v.Self {
		v.Seated = vehicle != 0
	}
}

func (e *Entity) move(pos mgl32.Vec3, yaw, pitch float32, forced bool) {
	e.place(pos)
	e.Yaw, e.Pitch, e.Forced = float64(yaw), float64(pitch), forced
	e.Moves++
}

// place is the reverse of networkPosition.
func (e *Entity) place(pos mgl32.Vec3) {
	if e.Type == playerType {
		pos = pos.Sub(vec32(eyes))
	}
	e.Position = vec64(pos)
}

func (e *Entity) networkPosition() mgl32.Vec3 {
	if e.Type == playerType {
		return vec32(e.Position.Add(eyes))
	}
	return vec32(e.Position)
}

func or(o protocol.Optional[float32], fallback float32) float32 {
	if value, ok := o.Value(); ok {
		return value
	}
	return fallback
}
