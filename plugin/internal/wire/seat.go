package wire

import (
	"math"
	"sync"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

const (
	// seatHeight runs from a cart's network position to its rider's eyes.
	seatHeight = 0.92001
	eyeHeight  = 1.62
	// SeatRise is how far above a cart's underside its rider's feet are.
	SeatRise = Offset + seatHeight - eyeHeight
	// repeatAfter is the frames after which a seat is sent again, because a client
	// can miss a link to a player that it has only just spawned.
	repeatAfter = 10
)

// Seat pins a player to an actor. While it lasts, the position in the client's
// input is replaced with that of the seat, since the client's own lags behind.
type Seat struct {
	actor *Actor

	mu    sync.Mutex
	pos   mgl64.Vec3
	echo  mgl64.Vec3
	push  mgl64.Vec3
	ended bool
}

// Sit seats the player of c on a, with their feet at pos. c may be nil, for a
// player who has no connection.
func (c *Client) Sit(a *Actor, pos mgl64.Vec3) *Seat {
	s := &Seat{actor: a, pos: pos, echo: pos}
	if c != nil {
		if last := c.lastInput.Load(); last != nil {
			s.echo = feet(*last)
		}
		c.seat.Store(s)
		c.post(cue{do: func() { c.seated = s }})
	}
	return s
}

// Move moves the seat, so that its rider's feet are at pos.
func (s *Seat) Move(pos mgl64.Vec3) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pos = pos
}

// Holds reports whether a rider whose feet are at pos was put there by the seat,
// rather than teleported. Their latest input may be handled a tick late.
func (s *Seat) Holds(pos mgl64.Vec3) bool {
	const slack = 0.5
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.ended && (pos.Sub(s.pos).Len() < slack || pos.Sub(s.echo).Len() < slack)
}

// Push returns the level unit vector in which the rider is pushing, or zero.
func (s *Seat) Push() mgl64.Vec3 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.push
}

// End gives the player their movement back.
func (s *Seat) End() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
}

// Ended reports whether the seat has ended.
func (s *Seat) Ended() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ended
}

// steer takes the rider's push from pk and pins its position, and reports whether
// the seat still lasts.
func (s *Seat) steer(pk *packet.PlayerAuthInput) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return false
	}
	pk.Position = eyes(s.pos)
	s.echo = feet(pk.Position)

	ahead := cube.Rotation{float64(pk.Yaw)}.Vec3()
	left := mgl64.Vec3{ahead[2], 0, -ahead[0]}
	push := ahead.Mul(float64(pk.MoveVector[1])).Add(left.Mul(float64(pk.MoveVector[0])))
	s.push = mgl64.Vec3{}
	if length := push.Len(); length > 0 && !math.IsInf(length, 0) {
		s.push = push.Mul(1 / length)
	}
	return true
}

// leave handles a rider getting off. The session would disconnect them for it.
func (c *Client) leave() {
	s := c.seat.Load()
	if s == nil || s.Ended() {
		return
	}
	c.call(func(tx *world.Tx, p *player.Player) {
		e, _ := s.actor.Handle.Entity(tx)
		if target, ok := e.(Target); !ok {
			s.End()
		} else if !target.Leave(p) {
			// The client has already stood up.
			c.post(cue{do: func() { c.relink(c.personByID[selfID]) }})
		}
	})
}

// repeat is a rider whose link is due to be sent again at a frame.
type repeat struct {
	rider *person
	at    int
}

// seatIn seats p in ct, if there is a p.
func (c *Client) seatIn(ct *cart, p *person) {
	if p == nil {
		return
	}
	c.unseat(p)
	ct.rider, p.vehicle = p, ct
	c.relink(p)
	if p.id != selfID {
		c.repeats = append(c.repeats, repeat{p, c.frames + repeatAfter})
	}
}

// relink sends the seat of p, if they have one. A knot is linked after the rider,
// or it would take their place.
func (c *Client) relink(p *person) {
	if p.vehicle == nil {
		return
	}
	c.linkKnot(p.vehicle, protocol.EntityLinkRemove)
	c.sendPosture(p)
	c.link(p.vehicle.id, p.id, protocol.EntityLinkRider)
	c.linkKnot(p.vehicle, protocol.EntityLinkPassenger)
}

// unseat stands p up, if there is a p and they are seated.
func (c *Client) unseat(p *person) {
	if p == nil || p.vehicle == nil {
		return
	}
	c.link(p.vehicle.id, p.id, protocol.EntityLinkRemove)
	p.vehicle.rider, p.vehicle = nil, nil
	c.sendPosture(p)
}

func (c *Client) sendPosture(p *person) {
	m := protocol.EntityMetadata{
		protocol.EntityDataKeyFlags:      p.flags,
		protocol.EntityDataKeyFlagsTwo:   p.flagsTwo,
		protocol.EntityDataKeySeatOffset: mgl32.Vec3{},
	}
	p.dress(m)
	c.send(&packet.SetActorData{EntityRuntimeID: p.id, EntityMetadata: m})
}

// teleported stands a player up before their teleport is written.
func (c *Client) teleported(id uint64) {
	c.unseat(c.personByID[id])
	if id == selfID && c.seated != nil {
		c.seated.End()
		c.seated = nil
	}
}

func eyes(feet mgl64.Vec3) mgl32.Vec3 { return vec32(feet).Add(mgl32.Vec3{0, eyeHeight, 0}) }

func feet(eyes mgl32.Vec3) mgl64.Vec3 { return vec64(eyes.Sub(mgl32.Vec3{0, eyeHeight, 0})) }

func vec64(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func vec32(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
