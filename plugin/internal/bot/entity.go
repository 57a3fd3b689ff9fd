package bot

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

const (
	playerType = "minecraft:player"
	itemType   = "minecraft:item"
)

// eyes is how far above its feet the protocol places a player.
var eyes = mgl64.Vec3{0, 1.62, 0}

// Entity is an entity as one bot sees it.
type Entity struct {
	// ID is the runtime id, which Dragonfly uses as the unique id too. It differs
	// between bots, and changes each time that a non-player comes into view.
	ID uint64
	// Type is the network name, such as "minecraft:minecart".
	Type string
	// Username is set for players.
	Username string
	// Item is set for dropped items.
	Item Item

	// Position is a player's feet, which Dragonfly reports 0.001 too high. For
	// anything else it is as last sent, with the type's network offset. Only the
	// bot itself moves with its vehicle.
	Position mgl64.Vec3
	// Velocity is as last sent, in blocks a tick.
	Velocity mgl64.Vec3
	// Yaw and Pitch are in degrees.
	Yaw, Pitch float64
	// Moves counts the move packets received.
	Moves int
	// Forced is whether the last move was to be shown at once, without easing.
	Forced bool

	// Vehicle is the ID of the entity that this one rides, or zero.
	Vehicle uint64
	// Link is protocol.EntityLinkRider or EntityLinkPassenger while it rides.
	Link byte
	// Metadata holds the latest value received for each key.
	Metadata protocol.EntityMetadata
}

// datum returns a metadata value, or zero if it is absent. The game also
// ignores a value of the wrong type.
func datum[T any](e Entity, key uint32) T {
	value, _ := e.Metadata[key].(T)
	return value
}

// Flag reports whether a protocol.EntityDataFlag is set, in either flag word.
func (e Entity) Flag(flag int) bool {
	key := uint32(protocol.EntityDataKeyFlags)
	if flag >= 64 {
		key = protocol.EntityDataKeyFlagsTwo
	}
	return datum[int64](e, key)&(1<<(flag%64)) != 0
}

// Riding reports whether the entity is posed as a rider.
func (e Entity) Riding() bool { return e.Flag(protocol.EntityDataFlagRiding) }

// SeatOffset returns where the entity sits, relative to its vehicle.
func (e Entity) SeatOffset() mgl64.Vec3 {
	return vec64(datum[mgl32.Vec3](e, protocol.EntityDataKeySeatOffset))
}

// LeashHolder returns the ID at the other end of the entity's leash. ok is false
// unless both the holder and the leashed flag are set.
func (e Entity) LeashHolder() (id uint64, ok bool) {
	holder := datum[int64](e, protocol.EntityDataKeyLeashHolder)
	if holder <= 0 || !e.Flag(protocol.EntityDataFlagLeashed) {
		return 0, false
	}
	return uint64(holder), true
}

// DisplayBlock returns the runtime id of the block that a minecart is told to
// show. ok is false unless its custom display is on.
func (e Entity) DisplayBlock() (runtimeID uint32, ok bool) {
	return uint32(datum[int32](e, protocol.EntityDataKeyDisplayBlockState)),
		datum[byte](e, protocol.EntityDataKeyCustomDisplay) != 0
}

// Fuse returns the ticks left on the entity's fuse, and whether it is alight.
func (e Entity) Fuse() (ticks int, lit bool) {
	return int(datum[int32](e, protocol.EntityDataKeyFuseTime)), e.Flag(protocol.EntityDataFlagIgnited)
}

// Hurt returns the ticks of wobbling left after a hit.
func (e Entity) Hurt() int { return int(datum[int32](e, protocol.EntityDataKeyHurt)) }

// Name returns the entity's name tag.
func (e Entity) Name() string { return datum[string](e, protocol.EntityDataKeyName) }

// InteractText returns the label of the touch-screen button. Only [View.Self]
// has one.
func (e Entity) InteractText() string { return datum[string](e, protocol.EntityDataKeyInteractText) }

// Entity returns the entity with this ID, which may be the bot's own.
func (v *View) Entity(id uint64) (Entity, bool) {
	if e := v.find(id); e != nil {
		return *e, true
	}
	return Entity{}, false
}

// Entities returns the entities of the given types, or of any type if none is
// given, in order of ID. The bot itself is left out.
func (v *View) Entities(types ...string) []Entity {
	return v.filter(func(e *Entity) bool { return len(types) == 0 || slices.Contains(types, e.Type) })
}

// Drops returns the dropped items, in order of ID.
func (v *View) Drops() []Entity { return v.Entities(itemType) }

// Riders returns the entities other than the bot that ride vehicle, in order of ID.
func (v *View) Riders(vehicle uint64) []Entity {
	return v.filter(func(e *Entity) bool { return e.Vehicle == vehicle })
}

// Player returns another player, if in sight.
func (v *View) Player(name string) (Entity, bool) {
	for _, e := range v.entities {
		if e.Type == playerType && e.Username == name {
			return *e, true
		}
	}
	return Entity{}, false
}

func (v *View) filter(keep func(*Entity) bool) []Entity {
	var found []Entity
	for _, e := range v.entities {
		if keep(e) {
			found = append(found, *e)
		}
	}
	slices.SortFunc(found, func(a, b Entity) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

func (v *View) find(id uint64) *Entity {
	if id == v.Self.ID {
		return &v.Self
	}
	return v.entities[id]
}
