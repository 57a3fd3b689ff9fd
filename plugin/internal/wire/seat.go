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
	// lastInputs are the positions in the last two inputs. A tick may fall between the
	// reading of an input and its handling, so the rider can be at either.
	lastInputs []mgl64.Vec3
	push       mgl64.Vec3
	stick      mgl64.Vec2
	// displaced is set if what ended the seat was a teleport away from it.
	ended, displaced bool
}

// Sit seats the player of c on a, with their feet at pos. c may be nil, for a
// player who has no connection.
func (c *Client) Sit(a *Actor, pos mgl64.Vec3) *Seat {
	s := &Seat{actor: a, pos: pos}
	if c != nil {
		s.lastInputs = []mgl64.Vec3{pos, pos}
		if last := c.lastInput.Load(); last != nil {
			s.lastInputs[1] = feet(*last)
		}
		c.seat.Store(s)
		c.enqueue(task{do: func() { c.seated = s }})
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
	return within(s.pos) || slices.ContainsFunc(s.lastInputs, within)
}

// Push returns the level unit vector in which the rider is pushing, or zero.
func (s *Seat) Push() mgl64.Vec3 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.push
}

// Stick returns how far the rider holds their controls to the left and forward, each from -1 to 1.
func (s *Seat) Stick() mgl64.Vec2 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stick
}

// SetStick sets what Stick returns.
func (s *Seat) SetStick(stick mgl64.Vec2) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stick = stick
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

// applyInput takes the rider's push from pk and pins its position, and reports whether
// the seat still lasts.
//
// teleport, if not nil, is a destination that the session is waiting to see confirmed.
// It ignores where the rider looks until then, so one input goes there instead.
func (s *Seat) applyInput(pk *packet.PlayerAuthInput, teleport *mgl32.Vec3) bool {
	s.SetStick(mgl64.Vec2{float64(pk.MoveVector[0]), float64(pk.MoveVector[1])})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return false
	}
	pk.Position = eyes(s.pos)
	if teleport != nil {
		if detour := teleport.Sub(pk.Position); detour.Len() <= maxDetour && detour[1] >= -maxDetourDrop {
			pk.Position = *teleport
		}
	}
	s.lastInputs[0], s.lastInputs[1] = s.lastInputs[1], feet(pk.Position)

	ahead := cube.Rotation{float64(pk.Yaw)}.Vec3()
	left := mgl64.Vec3{ahead[2], 0, -ahead[0]}
	push := ahead.Mul(float64(pk.MoveVector[1])).Add(left.Mul(float64(pk.MoveVector[0])))
	s.push = mgl64.Vec3{}
	if length := push.Len(); length > 0 && !math.IsInf(length, 0) {
		s.push = push.Mul(1 / length)
	}
	return true
}

// pinAt has the input last applied leave the rider at pos, unless they were teleported there.
func (s *Seat) pinAt(pk *packet.PlayerAuthInput, pos mgl64.Vec3) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.near(pos) {
		pk.Position, s.lastInputs[1] = eyes(pos), pos
	}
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
			c.enqueue(task{do: func() { c.sendSeat(c.playerByID[selfID]) }})
		}
	})
}
