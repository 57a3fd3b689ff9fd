package cart

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/table"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

// TicksPerSecond converts between the ticks of the rules and the seconds of people.
const TicksPerSecond = 20

// Rules are the settings that carts obey.
type Rules struct {
	railphysics.Rules
	// MaxPerChunk and MaxPerWorld are the most carts that may be placed.
	MaxPerChunk, MaxPerWorld int
	// TNT lets TNT carts light and explode.
	TNT bool
	// Forced has clients put carts in place rather than ease them there.
	Forced bool
	// NoTrainFallDamage keeps the carts of a train from counting their falls.
	NoTrainFallDamage bool
	// PushImmunity keeps anything from pushing furnace carts and trailers.
	PushImmunity bool
	Handler      Handler
}

// Handler is told what players and the world do to carts.
type Handler interface {
	// HandleBoard handles a player getting into a cart. ctx.Cancel() keeps them out.
	HandleBoard(ctx *world.Context, c *Cart, p *player.Player)
	// HandleLeave handles a player getting out of a cart. ctx.Cancel() keeps them
	// in, if it was their own choice. It is not called for a rider who has quit or
	// is already in another world.
	HandleLeave(ctx *world.Context, c *Cart, p *player.Player)
	// HandleHurt handles a cart being hit, shot, burnt, blasted, pricked or primed by
	// hand. ctx.Cancel() spares it.
	HandleHurt(ctx *world.Context, c *Cart, src world.DamageSource)
}

// Host is what a Yard needs of the rest of the plugin.
type Host interface {
	// Tick is called once after each tick of the world in which a cart was in view.
	Tick(tx *world.Tx)
	// Rules returns the rules in force.
	Rules() *Rules
	// NextID returns a number that no cart has had.
	NextID() int64
	// Added and Removed are called when a cart joins or leaves the Yard. The fuel
	// that a furnace cart leaves with is given back if the host adds its entity again.
	Added(c *Cart)
	Removed(c *Cart) (fuel time.Duration)
	// Detach must part c from the other carts of its train.
	Detach(c *Cart)
	// Straddles reports whether the train of c has entered the cell at pos with its
	// locomotive, and not yet with its last cart.
	Straddles(c *Cart, pos cube.Pos) bool
	// Click is called when a player clicks a furnace cart.
	Click(c *Cart, p *player.Player)
	// Unload must keep the State of c and of its train, and Shelve them.
	Unload(c *Cart)
	// Unloaded returns the number of carts that are being kept so.
	Unloaded() int
	// Closed reports whether a chunk has carts that are being kept so.
	Closed(pos world.ChunkPos) bool
	// Destination returns the world that a portal takes carts to, or nil.
	Destination(portal world.Dimension) *world.World
	// Send must take c out of the Yard and bring it back in dest, as body.
	Send(c *Cart, dest *world.World, body railphysics.Body)
}

// Yard is the loaded carts of one world. It belongs to that world's goroutine.
type Yard struct {
	w     *world.World
	host  Host
	hub   *wire.Hub
	stage *wire.Stage
	rules *Rules
	rand  *rand.Rand
	step  func(*world.Tx)

	// tx is the latest transaction to touch a cart, and due the latest world tick.
	tx, due *world.Tx
	ticks   int64

	// carts is in order of arrival. It and loose are stale while shuffled is set.
	carts, loose []*Cart
	shuffled     bool
	count        int
	slots        table.Table[Cart]
	hoppers      int
	busy         []*Cart
	riders       map[uuid.UUID]*Cart
	walkers      []walker

	mover   railphysics.Mover
	traffic traffic
	drive   railphysics.Drive
	found   []*Cart
	land    terrain.Map[area]
	exits   portalExits
}

// NewYard returns an empty Yard, which must be bound to a world before use.
func NewYard(host Host, hub *wire.Hub, synchronous bool) *Yard {
	y := &Yard{
		host: host, hub: hub, stage: hub.NewStage(), step: host.Tick, ticks: 1,
		// A fixed seed, so that the same world gives the same result.
		rand:   rand.New(rand.NewPCG(1, 1)),
		riders: map[uuid.UUID]*Cart{},
	}
	y.land.Synchronous, y.land.Closed = synchronous, host.Closed
	y.mover.World, y.mover.Traffic = &y.land, &y.traffic
	return y
}

// Bind makes w the world of y.
func (y *Yard) Bind(w *world.World) { y.w = w }

// Enter makes tx, a transaction of y's world, the one that y and its carts act in.
func (y *Yard) Enter(tx *world.Tx) {
	if y.tx != tx {
		y.enter(tx)
	}
}

func (y *Yard) enter(tx *world.Tx) {
	y.tx = tx
	y.rules = y.host.Rules()
	y.mover.Rules = y.rules.Rules
	y.land.Enter(tx)
}

// Tx returns the transaction that y last entered.
func (y *Yard) Tx() *world.Tx { return y.tx }

// Ticks returns the number of the tick in progress, counted by y alone. A world's
// own count stands still in the Nether while the Overworld is empty.
func (y *Yard) Ticks() int64 { return y.ticks }

// Land returns the blocks of y's world, as carts see them.
func (y *Yard) Land() Land { return &y.land }

// Land is the blocks of a world, as carts see them.
type Land interface {
	railphysics.World
	// Rails appends the rail that is now in the cell of each span to dst.
	Rails(dst []railphysics.Rail, spans []railphysics.Span) []railphysics.Rail
	// Feature returns what the block at pos does to carts.
	Feature(pos cube.Pos) terrain.Feature
	// Furnished reports whether there may be a sign or a container next to pos.
	Furnished(pos cube.Pos) bool
	// Block returns the block at pos, or air if it is not loaded.
	Block(pos cube.Pos) world.Block
	// Recheck has the land look again at which chunks carts may run in.
	Recheck()
	// Reloaded says, from any goroutine, that a chunk is being read anew.
	Reloaded(pos world.ChunkPos)
}

// Len returns the number of carts in y.
func (y *Yard) Len() int { return y.count }

// Carts returns the carts in y, oldest first. The slice must not be changed.
func (y *Yard) Carts() []*Cart {
	y.tidy()
	return y.carts
}

// Loose returns the carts that are in no train. The slice must not be changed.
func (y *Yard) Loose() []*Cart {
	y.tidy()
	return y.loose
}

// tidy makes new lists, because a caller may still be ranging over the old ones.
func (y *Yard) tidy() {
	if y.shuffled {
		y.shuffled = false
		y.carts = slices.DeleteFunc(slices.Clone(y.carts), (*Cart).Dead)
		y.loose = slices.DeleteFunc(slices.Clone(y.carts), func(c *Cart) bool { return c.head != nil })
	}
}

// ChunkStored tells y that its world has stored a chunk.
func (y *Yard) ChunkStored() { y.land.Stored() }

// Upkeep does what carts do besides moving: it carries riders, and counts down
// fuses, wobbles and portal trips.
func (y *Yard) Upkeep() {
	// The list may grow meanwhile, as when one explosion lights the next cart.
	for i := 0; i < len(y.busy); i++ {
		c := y.busy[i]
		for _, upkeep := range [...]func(*Cart){(*Cart).carry, (*Cart).checkWindows, (*Cart).recover, (*Cart).burn, (*Cart).travel} {
			if !c.removed {
				upkeep(c)
			}
		}
	}
	y.busy = slices.DeleteFunc(y.busy, func(c *Cart) bool {
		c.busy = !c.removed && (c.seat != nil || c.cargo.watched() || c.smarting() || c.fuse > 0 || c.waiting)
		return !c.busy
	})
}

// engage puts c on its yard's list for upkeep.
func (c *Cart) engage() {
	if !c.busy {
		c.busy, c.yard.busy = true, append(c.yard.busy, c)
	}
}
