package bot

import (
	"maps"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

// View is what a bot knows. Values read from it never change afterwards. The
// slices and maps in them are shared, so treat those as read-only.
type View struct {
	// Self is the bot's own player.
	Self Entity
	// Seated is whether the bot is being carried. Like the game, it gets off by
	// itself on Leave or a teleport, whereas Self.Vehicle is the server's word.
	Seated bool
	// Health is in half hearts, and zero while dead.
	Health float64
	// Dimension is the dimension that the bot is in.
	Dimension world.Dimension
	// GameMode is a packet.GameType constant.
	GameMode int32
	// Tick counts the inputs sent, 20 a second.
	Tick uint64

	// Inventory is the hotbar, in slots 0 to 8, and then the rest.
	Inventory [36]Item
	// HeldSlot is the selected hotbar slot.
	HeldSlot int
	// Window is the open window, or nil.
	Window *Window
	// Form is the form on the screen, or nil.
	Form *Form

	// Creative is the creative menu.
	Creative []CreativeItem
	// Recipes are the shaped and shapeless recipes.
	Recipes []Recipe
	// Commands are the commands offered for completion, by name.
	Commands map[string]protocol.Command

	// Messages, Sounds and Particles are oldest first. Each keeps at least its
	// latest 256 since Bot.Forget.
	Messages  []Message
	Sounds    []Effect
	Particles []Effect

	entities map[uint64]*Entity
	// excused holds ids that stock Dragonfly may mention while they are out of
	// sight: players, and whatever was left in another dimension.
	excused   map[uint64]bool
	chunks    map[world.ChunkPos]bool
	blocks    map[world.ChunkPos]map[cube.Pos]uint32
	centre    world.ChunkPos
	screen    [screenSlots]Item
	itemNames map[int32]string
	faults    []string
}

func newView(name string) View {
	return View{
		Self:     Entity{Type: playerType, Username: name},
		entities: map[uint64]*Entity{},
		excused:  map[uint64]bool{},
		chunks:   map[world.ChunkPos]bool{},
		blocks:   map[world.ChunkPos]map[cube.Pos]uint32{},
	}
}

// clone copies the parts that are changed in place. All others are only ever
// replaced or appended to.
func (v *View) clone() *View {
	c := *v
	c.chunks = maps.Clone(v.chunks)
	c.entities = make(map[uint64]*Entity, len(v.entities))
	for id, e := range v.entities {
		c.entities[id] = new(*e)
	}
	c.blocks = make(map[world.ChunkPos]map[cube.Pos]uint32, len(v.blocks))
	for pos, blocks := range v.blocks {
		c.blocks[pos] = maps.Clone(blocks)
	}
	return &c
}

func vec64(v mgl32.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}
}

func vec32(v mgl64.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
}

func cubePos(p protocol.BlockPos) cube.Pos {
	return cube.Pos{int(p[0]), int(p[1]), int(p[2])}
}

func blockPos(p cube.Pos) protocol.BlockPos {
	return protocol.BlockPos{int32(p[0]), int32(p[1]), int32(p[2])}
}
