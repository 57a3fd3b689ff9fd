package vehicle

import (
	"github.com/df-mc/dragonfly/server/world"
)

// PortalCooldown is the ticks that a cart must spend outside portals between trips.
const PortalCooldown = 300

// PortalEntry is a cart that has rolled into a portal to a dimension, and waits there.
type PortalEntry struct {
	Cart *Cart
	To   world.Dimension
}

// enterPortal is called while c is in a portal.
func (c *Cart) enterPortal(to world.Dimension) {
	r := c.registry
	if r.tick >= c.portalAfter {
		c.inPortal, r.portals = true, append(r.portals, PortalEntry{c, to})
	}
	c.portalAfter = r.tick + PortalCooldown
}

// TakePortalEntries returns the entries since the last call.
func (r *Registry) TakePortalEntries() (entries []PortalEntry) {
	entries, r.portals = r.portals, nil
	return entries
}

// InPortal reports whether c is waiting in a portal.
func (c *Cart) InPortal() bool { return c.inPortal && !c.Dead() }

// LeavePortal lets c move again.
func (c *Cart) LeavePortal() { c.inPortal, c.portalAfter = false, c.registry.tick+PortalCooldown }
