package wire

import (
	"math"
	"slices"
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
	// repeatAfter is the frames after which a seat is sent again, because a client
	// can miss a link to a player that it has only just spawned.
	repeatAfter = 10
	// An input that confirms a teleport takes a rider no further than maxDetour from
	// their seat, and never so far down that it counts as a fall.
	maxDetour, maxDetourDrop = 16, 3
)

// SeatIn returns where the feet of a rider are, in a cart whose underside is at pos.
// It is rounded as an input is, or each input would move a rider who is at rest.
func SeatIn(pos mgl64.Vec3) mgl64.Vec3 {
	return feet(vec32(pos.Add(mgl64.Vec3{0, Offset + seatHeight})))
}

// Seat pins a player to an actor. While it lasts, the position in the client's
// input is replaced with that of the seat, since the client's own lags behind.
type Seat struct {
	actor *Actor

	mu  sync.Mutex
	pos mgl64.Vec3
	// echoes are the positions in the last two inputs. A tick may fall between the
	// reading of an input and its handling, so the rider can be at either.
	echoes []mgl64.Vec3
	push   mgl64.Vec3
	// displaced is set if what ended the seat was a teleport away from it.
	ended, displaced bool
}

// Sit seats the player of c on a, with their feet at pos. c may be nil, for a
// player who has no connection.
func (c *Client) Sit(a *Actor, pos mgl64.Vec3) *Seat {
	s := &Seat{actor: a, pos: pos}
	if c != nil {
		s.echoes = []mgl64.Vec3{pos, pos}
		if last := c.lastInput.Load(); last != nil {
			s.echoes[1] = feet(*last)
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
// rather than teleported.
func (s *Seat) Holds(pos mgl64.Vec3) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.displaced && s.near(pos)
}

func (s *Seat) near(pos mgl64.Vec3) bool {
	const slack = 0.5
	within := func(at mgl64.Vec3) bool { return pos.Sub(at).Len() < slack }
	return within(s.pos) || slices.ContainsFunc(s.echoes, within)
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

// interrupt ends the seat for a teleport to pos. One that goes nowhere is how
// Dragonfly takes back a move that the host has cancelled.
func (s *Seat) interrupt(pos mgl64.Vec3) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended, s.displaced = true, !s.near(pos)
}

// Ended reports whether the seat has ended.
func (s *Seat) Ended() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ended
}

// steer takes the rider's push from pk and pins its position, and reports whether
// the seat still lasts.
//
// landing, if not nil, is a teleport that the session is waiting to see confirmed.
// It ignores where the rider looks until then, so one input goes there instead.
func (s *Seat) steer(pk *packet.PlayerAuthInput, landing *mgl32.Vec3) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return false
	}
	pk.Position = eyes(s.pos)
	if landing != nil {
		if detour := landing.Sub(pk.Position); detour.Len() <= maxDetour && detour[1] >= -maxDetourDrop {
			pk.Position = *landing
		}
	}
	s.echoes[0], s.echoes[1] = s.echoes[1], feet(pk.Position)

	ahead := cube.Rotation{float64(pk.Yaw)}.Vec3()
	left := mgl64.Vec3{ahead[2], 0, -ahead[0]}
	push := ahead.Mul(float64(pk.MoveVector[1])).Add(left.Mul(float64(pk.MoveVector[0])))
	s.push = mgl64.Vec3{}
	if length := push.Len(); length > 0 && !math.IsInf(length, 0) {
		s.push = push.Mul(1 / length)
	}
	return true
}

// leave handles a rider getting off the entity id. The session would disconnect
// them for it.
func (c *Client) leave(id uint64) {
	s := c.seat.Load()
	if s == nil || s.Ended() {
		return
	}
	if a, _ := c.target(id); a != nil && a != s.actor {
		// They have changed carts since.
		return
	}
	c.call(func(tx *world.Tx, p *player.Player) {
		if _, ok := s.actor.Target.Entity(tx); !ok {
			s.End()
		} else if !s.actor.Target.Leave(p) {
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
func (c *Client) teleported(pk *packet.MovePlayer) {
	c.unseat(c.personByID[pk.EntityRuntimeID])
	if pk.EntityRuntimeID != selfID {
		return
	}
	at := pk.Position
	c.landing.Store(&at)
	c.eye.Store(&at)
	if c.seated != nil {
		c.seated.interrupt(feet(pk.Position))
		c.seated = nil
	}
}

func eyes(feet mgl64.Vec3) mgl32.Vec3 { return vec32(feet).Add(mgl32.Vec3{0, eyeHeight, 0}) }

func feet(eyes mgl32.Vec3) mgl64.Vec3 { return vec64(eyes.Sub(mgl32.Vec3{0, eyeHeight, 0})) }

func vec64(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func vec32(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
