package portal

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Gateway takes the carts of one world through its portals, and takes in those of others. The
// far side is found first, while a cart waits, and only then does it change worlds, in one
// step. Dragonfly's own way leaves an entity in neither world for a while, where a save
// would miss it.
type Gateway struct {
	World *world.World
	// Line holds the claims of the trains of World.
	Line *headway.Line
	// Enter returns the Tx for a transaction of World, with every cart that has come to it.
	Enter func(*world.Tx) *vehicle.Tx
	// Destination returns the gateway that a portal to a dimension leads to, or nil.
	Destination func(world.Dimension) *Gateway
	// Transfer takes a cart out of World and brings it back, as body, beyond another gateway.
	Transfer func(tx *vehicle.Tx, c *vehicle.Cart, to *Gateway, body railphysics.Body)
	// Survey has the track in a chunk of World remembered.
	Survey func(world.ChunkPos)

	// scouts take turns, one at a time, and scouted holds the portals that have had one.
	scouts  []*scout
	scouted map[cube.Pos]bool
	// crossings hold the carts that wait to leave for each other world.
	crossings []*crossing
	// finder and reservations serve those that come from other worlds.
	finder       Finder
	reservations []*reservation
	holds        []*hold
}

// Tick takes on the carts that have entered portals, and sends through those that can go.
func (g *Gateway) Tick(tx *vehicle.Tx) {
	if len(g.scouts) > 0 && g.scouts[0].advance() {
		g.scouts = slices.Delete(g.scouts, 0, 1)
	}
	for _, e := range tx.Carts.TakePortalEntries() {
		g.begin(e)
	}
	for _, x := range g.crossings {
		x.collect(tx, g)
		x.prune(tx)
		if x.turn == nil {
			x.ask(tx.Tick())
			// A synchronous world has answered already.
			x.collect(tx, g)
		}
	}
	g.crossings = slices.DeleteFunc(g.crossings, func(x *crossing) bool { return len(x.queues) == 0 && x.turn == nil })
}

func (g *Gateway) begin(e vehicle.PortalEntry) {
	t, dest := &trip{cart: e.Cart, body: *e.Cart.Body()}, g.Destination(e.To)
	if dest == nil {
		t.end()
		return
	}
	i := slices.IndexFunc(g.crossings, func(x *crossing) bool { return x.dest == dest })
	if i < 0 {
		i, g.crossings = len(g.crossings), append(g.crossings, &crossing{dest: dest})
	}
	g.crossings[i].join(t, LinkFrom(cube.PosFromVec3(t.body.Pos), g.World.Dimension(), dest.World.Dimension()))
}

// touchesPortal reports whether c is in a portal block or next to one.
func touchesPortal(land vehicle.Land, c *vehicle.Cart) bool {
	at, reach := cube.PosFromVec3(c.Position()), cube.Pos{1, 1, 1}
	for pos := range cube.Range3D(at.Sub(reach), at.Add(reach)) {
		if f := land.Feature(pos); f == terrain.NetherPortal || f == terrain.EndPortal {
			return true
		}
	}
	return false
}

// Busy reports whether any cart is waiting in a portal, or any scout is out.
func (g *Gateway) Busy() bool { return len(g.crossings)+len(g.scouts) > 0 }
