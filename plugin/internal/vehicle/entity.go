package vehicle

import (
	"cmp"
	"errors"
	"slices"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/go-gl/mathgl/mgl64"
)

// cartEntity is how a cart looks while its land is loaded.
type cartEntity struct {
	actor wire.Actor
	// taken is set if the host has taken it out of the world without closing it.
	taken bool
	// announced is the speed that viewers were last told of, and jumped the last tick in
	// which they must not ease the cart to its place.
	announced float64
	jumped    int64
}

// Attached reports whether c has an entity.
func (c *Cart) Attached() bool { return c.data != nil }

// Handle returns the handle of the entity of c, or a closed one if it has none.
func (c *Cart) Handle() *world.EntityHandle {
	if c.entity != nil {
		return c.entity.actor.Handle
	}
	h := world.EntitySpawnOpts{ID: c.uuid}.New(c.entityType(), entityConfig{new(Cart)})
	_ = h.Close()
	return h
}

// Key returns the number by which connections recognise the entity of c.
func (c *Cart) Key() int32 {
	if c.entity == nil {
		return 0
	}
	return c.registry.conf.Hub.Register(&c.entity.actor)
}

func (c *Cart) public() world.Entity { return c.registry.conf.Entity(c) }

func (c *Cart) entityType() world.EntityType {
	t, _ := c.registry.w.EntityRegistry().Lookup(c.kind.Identifier())
	return t
}

// entityConfig makes a Cart the data of its entity.
type entityConfig struct{ c *Cart }

func (conf entityConfig) Apply(data *world.EntityData) { data.Data, conf.c.data = conf.c, data }

// needSync has the next SyncEntities look at c.
func (c *Cart) needSync() { c.registry.unsynced = append(c.registry.unsynced, c) }

// ChunkLoaded tells the registry of a chunk that its world has added.
func (tx *Tx) ChunkLoaded(pos world.ChunkPos) {
	r := tx.Carts
	if r.land.Held(pos[0], pos[1]) == nil {
		return
	}
	r.land.Recheck()
	if r.land.Chunk(pos).Data.carts > 0 {
		corner := terrain.Corner(tx.Tx, pos).Vec3()
		r.unsynced = append(r.unsynced, r.near(corner, corner.Add(mgl64.Vec3{15, 0, 15}))...)
		slices.SortFunc(r.unsynced[r.synced:], func(a, b *Cart) int { return cmp.Compare(a.id, b.id) })
	}
}

// SyncEntities gives entities to the carts whose land has loaded. A train has them all or none.
func (tx *Tx) SyncEntities() {
	r := tx.Carts
	// A handler that is told of an entity may call back into the plugin, and so come here.
	for r.synced < len(r.unsynced) {
		c := r.unsynced[r.synced]
		r.synced++
		if !c.Dead() {
			tx.syncEntities(c.withTrain())
		}
	}
	clear(r.unsynced)
	r.unsynced, r.synced = r.unsynced[:0], 0
}

// LoadLand waits for the chunks under carts, which are a train, and gives them entities.
func (tx *Tx) LoadLand(carts []*Cart) {
	for _, c := range carts {
		tx.Carts.land.Load(terrain.Corner(tx.Tx, c.chunk.Pos))
	}
	tx.syncEntities(carts)
}

func (tx *Tx) syncEntities(carts []*Cart) {
	r := tx.Carts
	for _, c := range carts {
		// Only entities make a synchronous world tick its carts.
		if r.conf.Synchronous && r.land.Chunk(c.chunk.Pos).Column == nil && !r.closing() {
			r.land.Load(terrain.Corner(tx.Tx, c.chunk.Pos))
		}
		if r.land.Chunk(c.chunk.Pos).Column == nil {
			tx.Detach(carts)
			return
		}
	}
	// The last entities may not have left the world yet. They ask for another look when they do.
	if !slices.ContainsFunc(carts, func(c *Cart) bool { return c.entity != nil && !c.Attached() }) {
		tx.attach(carts)
	}
}

func (tx *Tx) attach(carts []*Cart) {
	r := tx.Carts
	var fresh []*Cart
	for _, c := range carts {
		if !c.Attached() && !c.Dead() {
			r.newEntity(c)
			fresh = append(fresh, c)
		}
	}
	// Only now does each leash have an entity at its other end.
	for _, c := range fresh {
		c.redraw()
	}
	for _, c := range fresh {
		if c.Attached() {
			tx.AddEntity(c.Handle())
		}
	}
	if t := carts[0].Train(); t != nil && len(fresh) > 0 {
		t.Wake(tx)
	}
}

func (r *Registry) newEntity(c *Cart) {
	h := world.EntitySpawnOpts{Position: c.body.Pos, ID: c.uuid, NameTag: c.name}.New(c.entityType(), entityConfig{c})
	c.uuid = h.UUID()
	c.entity = &cartEntity{actor: wire.Actor{Handle: h, Model: &kinds[c.kind].model, Target: target{c}}}
	r.countEntity(c, 1)
	r.around(c.chunk.Pos, func(*chunk) {})
	if !c.listed {
		c.listed, r.attached = true, append(r.attached, c)
	}
	// It may have a fuse burning, or damage to get over.
	c.needUpkeep()
}

func (r *Registry) countEntity(c *Cart, n int) {
	r.entities += n
	c.chunk.Data.entities += int32(n)
	if c.kind == Hopper {
		r.hoppers += n
	}
	r.listsStale = true
}

// Detach takes the entities of carts away, and keeps the carts. The entities leave the
// world once the transaction is over.
func (tx *Tx) Detach(carts []*Cart) {
	for _, c := range carts {
		if !c.Attached() {
			continue
		}
		c.releaseEntity(tx)
		tx.Later(func(tx *Tx) {
			c.despawn(tx)
			// Its chunk may turn out to be staying.
			c.needSync()
			tx.SyncEntities()
			tx.Carts.releaseLand()
		})
	}
}

// releaseEntity ends all that needs the entity of c, which has yet to be despawned.
func (c *Cart) releaseEntity(tx *Tx) {
	c.behaviour.dismiss(tx, c)
	if c.Attached() {
		c.data = nil
		c.registry.countEntity(c, -1)
		c.registry.conf.Hub.Unregister(&c.entity.actor)
	}
}

// despawn takes the released entity of c out of the world, if it is still there.
func (c *Cart) despawn(tx *Tx) {
	e := c.entity
	if e == nil || e.taken || c.Attached() {
		return
	}
	if _, ok := e.actor.Handle.Entity(tx.Tx); ok {
		tx.RemoveEntity(c.public())
	}
	_ = e.actor.Handle.Close()
	if !c.removed {
		c.entity = nil
	}
}

// Close is the Close of the entity of c. Dragonfly calls it for the carts of a chunk that
// is unloading, which only lose their entities. Otherwise it is the same as Remove.
func (c *Cart) Close(tx *Tx) {
	switch {
	case c.Dead() || !c.Attached():
	case c.unloading(tx):
		for _, member := range c.withTrain() {
			member.checkEntity(tx)
		}
		tx.Detach(c.withTrain())
	default:
		c.Remove(tx)
	}
	c.despawn(tx)
}

// unloading reports whether c may be being closed with its chunk. Dragonfly does not
// say, but it closes only chunks that have no viewer, and all of a closing world.
// The chunk that it lists a cart in can be the one that the cart has just left.
func (c *Cart) unloading(tx *Tx) bool {
	r := tx.Carts
	viewed := r.conf.Synchronous
	r.around(c.chunk.Pos, func(ch *chunk) {
		if !viewed && ch.Lists(c.Handle()) {
			// Not ch.Viewers: a train that unloaded a moment ago may have been the last one.
			viewed = len(tx.Viewers(terrain.Corner(tx.Tx, ch.Pos).Vec3())) > 0
		}
	})
	return !viewed || r.closing()
}

func (r *Registry) closing() bool {
	return errors.Is(r.w.Do(func(*world.Tx) {}).Err(), world.ErrWorldClosed)
}
