package wire

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

const (
	// intact is the structural integrity at which the client draws no wobble.
	intact = 40
	// blockOffset is the height of a cart's block, in sixteenths.
	blockOffset = 6
	noHolder    = -1
)

// describe adds what a client needs to know once about an actor.
func (m *Model) describe(data protocol.EntityMetadata) {
	data[protocol.EntityDataKeyScale] = float32(1)
	if m.Slots == 0 {
		return
	}
	data[protocol.EntityDataKeyContainerType] = byte(protocol.ContainerTypeCartChest)
	if m.Hopper {
		data[protocol.EntityDataKeyContainerType] = byte(protocol.ContainerTypeCartHopper)
	}
	data[protocol.EntityDataKeyContainerSize] = int32(m.Slots)
	data[protocol.EntityDataKeyContainerStrengthModifier] = int32(0)
}

// writeMetadata adds the look of ct to m, and remembers the flags that m came with.
func (ct *cart) writeMetadata(m protocol.EntityMetadata) {
	delete(m, protocol.EntityDataKeyVariant)
	ct.flags, _ = m[protocol.EntityDataKeyFlags].(int64)
	ct.writeFlags(m)

	l := ct.look
	m[protocol.EntityDataKeyHurt], m[protocol.EntityDataKeyHurtDirection] = l.Shake, int32(1)
	if l.Left {
		m[protocol.EntityDataKeyHurtDirection] = int32(-1)
	}
	m[protocol.EntityDataKeyStructuralIntegrity] = intact - l.Damage
	if l.Fuse > 0 {
		m[protocol.EntityDataKeyFuseTime] = l.Fuse
	}
	if l.Block != 0 {
		m[protocol.EntityDataKeyCustomDisplay] = byte(1)
		m[protocol.EntityDataKeyDisplayBlockState] = int32(l.Block)
		m[protocol.EntityDataKeyDisplayOffset] = int32(blockOffset)
	}
}

// writeFlags sets the flags of ct and the holder of its leash.
func (ct *cart) writeFlags(m protocol.EntityMetadata) {
	flags, holder := ct.flags|1<<protocol.EntityDataFlagHasCollision, int64(noHolder)
	if ct.look.Fuse > 0 {
		flags |= 1 << protocol.EntityDataFlagIgnited
	}
	if ct.holder != nil {
		flags |= 1 << protocol.EntityDataFlagLeashed
		holder = int64(ct.holder.id)
		if ct.holder.knotted {
			holder += knotBase
		}
	}
	m[protocol.EntityDataKeyFlags], m[protocol.EntityDataKeyLeashHolder] = flags, holder
}

// writeMetadata keeps a rider seated through m, and remembers the flags that m came with.
func (p *shownPlayer) writeMetadata(m protocol.EntityMetadata) {
	flags, ok := m[protocol.EntityDataKeyFlags].(int64)
	if !ok {
		return
	}
	p.flags = flags
	p.flagsTwo, _ = m[protocol.EntityDataKeyFlagsTwo].(int64)
	if p.vehicle != nil {
		m[protocol.EntityDataKeyFlags] = flags | 1<<protocol.EntityDataFlagRiding
		m[protocol.EntityDataKeySeatOffset] = mgl32.Vec3{0, seatHeight, 0}
	}
}
