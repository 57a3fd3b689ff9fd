package wire

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// repeat is a rider whose link is due to be sent again at a frame.
type repeat struct {
	rider *shownPlayer
	at    int
}

// seatIn seats p in ct, if there is a p.
func (c *Client) seatIn(ct *cart, p *shownPlayer) {
	if p == nil {
		return
	}
	c.unseat(p)
	ct.rider, p.vehicle = p, ct
	c.sendSeat(p)
	if p.id != selfID {
		c.repeats = append(c.repeats, repeat{p, c.frames + repeatAfter})
	}
}

// sendSeat sends the seat of p, if they have one. A knot is linked after the rider,
// or it would take their place.
func (c *Client) sendSeat(p *shownPlayer) {
	if p.vehicle == nil {
		return
	}
	c.linkKnot(p.vehicle, protocol.EntityLinkRemove)
	c.sendPosture(p)
	c.link(p.vehicle.id, p.id, protocol.EntityLinkRider)
	c.linkKnot(p.vehicle, protocol.EntityLinkPassenger)
}

// unseat stands p up, if there is a p and they are seated.
func (c *Client) unseat(p *shownPlayer) {
	if p == nil || p.vehicle == nil {
		return
	}
	c.link(p.vehicle.id, p.id, protocol.EntityLinkRemove)
	p.vehicle.rider, p.vehicle = nil, nil
	c.sendPosture(p)
}

func (c *Client) sendPosture(p *shownPlayer) {
	m := protocol.EntityMetadata{
		protocol.EntityDataKeyFlags:      p.flags,
		protocol.EntityDataKeyFlagsTwo:   p.flagsTwo,
		protocol.EntityDataKeySeatOffset: mgl32.Vec3{},
	}
	p.writeMetadata(m)
	c.send(&packet.SetActorData{EntityRuntimeID: p.id, EntityMetadata: m})
}

// teleported stands a player up before their teleport is written.
func (c *Client) teleported(pk *packet.MovePlayer) {
	c.unseat(c.playerByID[pk.EntityRuntimeID])
	if pk.EntityRuntimeID != selfID {
		return
	}
	at := pk.Position
	c.teleport.Store(&at)
	c.eye.Store(&at)
	if c.seated != nil {
		c.seated.interrupt(feet(pk.Position))
		c.seated = nil
	}
}
