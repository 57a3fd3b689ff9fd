package wire_test

import (
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/player/skin"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// wiretap is a player with a real session, whose connection goes no further than the test.
type wiretap struct {
	*testkit.Meter
	*world.EntityHandle
	// wrapped is the connection as the session has it.
	wrapped session.Conn
	session *session.Session
	inbox   chan packet.Packet
	closed  chan struct{}
	hangUp  func()

	// places holds where each cart is, as of its spawn or the last cartMoves.
	places map[uint64]mgl32.Vec3

	mu   sync.Mutex
	sent []packet.Packet
}

// newWiretap returns a survival player who is to stand at pos in w. stop is called as they leave.
func newWiretap(tb testing.TB, w *testkit.World, pos mgl64.Vec3, stop func(*world.Tx, session.Controllable)) *wiretap {
	c := &wiretap{Meter: &testkit.Meter{ID: uuid.New(), Drained: make(chan struct{}, 1)}, inbox: make(chan packet.Packet, 1), closed: make(chan struct{})}
	c.places = map[uint64]mgl32.Vec3{}
	c.hangUp, c.wrapped = sync.OnceFunc(func() { close(c.closed) }), w.Hub().Wrap(c)
	c.session = session.Config{Log: testkit.Log(tb), MaxChunkRadius: 1, HandleStop: stop}.New(c.wrapped)
	conf := player.Config{Session: c.session, UUID: c.ID, Position: pos, GameMode: world.GameModeSurvival}
	c.EntityHandle = world.EntitySpawnOpts{ID: c.ID}.New(player.Type, conf)
	c.session.SetHandle(c.EntityHandle, skin.New(64, 64))
	w.Hub().Player = func(uuid.UUID) (*world.EntityHandle, bool) { return c.EntityHandle, true }
	return c
}

func (c *wiretap) WritePacket(pk packet.Packet) error {
	if pk.ID() == packet.IDSetTime {
		return c.Meter.WritePacket(pk)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sent = append(c.sent, pk)
	return nil
}

func (c *wiretap) ReadPacket() (packet.Packet, error) {
	select {
	case pk := <-c.inbox:
		return pk, nil
	case <-c.closed:
		return nil, io.EOF
	}
}

func (c *wiretap) Close() error {
	c.hangUp()
	return nil
}

// take returns what the client has been sent since the last call.
func (c *wiretap) take() (sent []packet.Packet) {
	c.session.ViewTime(testkit.DrainTime)
	select {
	case <-c.Drained:
	case <-c.closed:
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	sent, c.sent = c.sent, nil
	for _, pk := range sent {
		if add, ok := pk.(*packet.AddActor); ok && add.EntityType != testkit.KnotType {
			c.places[add.EntityRuntimeID] = add.Position
		}
	}
	return sent
}

// tapWorld adds a player to a hand-stepped world, who sees 12 chunks round pos. Their
// session handles nothing: the test reads in its place.
func tapWorld(t *testing.T, w *testkit.World, pos mgl64.Vec3) *wiretap {
	const radius = 12
	c := newWiretap(t, w, pos, func(*world.Tx, session.Controllable) {})
	l := world.NewLoader(radius, w.World, c.session)
	w.Do(func(tx *world.Tx) {
		tx.AddEntity(c.EntityHandle)
		l.Move(tx, pos)
		l.Load(tx, 4*(radius+1)*(radius+1))
	})
	c.read(&packet.Animate{})
	t.Cleanup(func() {
		c.session.CloseConnection()
		c.do(w, func(tx *world.Tx, p *player.Player) {
			l.Close(tx)
			c.session.Close(nil, p)
			tx.RemoveEntity(p)
		})
	})
	return c
}

func (c *wiretap) read(pk packet.Packet) {
	c.inbox <- pk
	_, _ = c.wrapped.ReadPacket()
}

func (c *wiretap) do(w *testkit.World, f func(*world.Tx, *player.Player)) {
	w.Do(func(tx *world.Tx) {
		e, _ := c.Entity(tx)
		f(tx, e.(*player.Player))
	})
}

// cartMoves returns the positions that carts have been moved to since the last take, in order.
func (c *wiretap) cartMoves() (to []mgl64.Vec3) {
	for _, pk := range c.take() {
		move, ok := pk.(*packet.MoveActorDelta)
		if !ok {
			continue
		}
		pos, isCart := c.places[move.EntityRuntimeID]
		for axis, part := range []protocol.Optional[float32]{move.PositionX, move.PositionY, move.PositionZ} {
			if v, sent := part.Value(); sent {
				pos[axis] = v
			}
		}
		if isCart {
			c.places[move.EntityRuntimeID] = pos
			to = append(to, mgl64.Vec3{float64(pos[0]), float64(pos[1]) - 0.35, float64(pos[2])})
		}
	}
	return to
}

func TestCheaperSendingDoesNotShow(t *testing.T) {
	testkit.SkipShort(t)
	// Each delay has the train come to rest in a different one of a far viewer's six ticks.
	for delay := range 6 {
		w := testkit.NewWorld(t)
		track := w.Lay("copper E170")
		w.Set(track[169].Pos(), block.Stone{})
		eye := testkit.Origin.Vec3().Add(mgl64.Vec3{0, 0, 3})
		watcher, rider := tapWorld(t, w, eye), tapWorld(t, w, eye)
		w.Cart(cart.Minecart, w.LayAt(testkit.Origin.Add(cube.Pos{0, 0, 6}), "E1")[0])
		w.Step(delay)
		carts := slices.Clone(w.Train(track[12], testkit.Minecarts(7)...).Carts())
		rider.do(w, func(_ *world.Tx, p *player.Player) { carts[7].Board(p) })
		watcher.take()
		rider.take()

		var last []mgl64.Vec3
		var ticks, updates int
		for range 220 {
			before := carts[0].Position()
			w.Step(1)
			seen, felt := watcher.cartMoves(), rider.cartMoves()
			moving, near := carts[0].Position() != before, carts[7].Position().Sub(eye).Len() <= 32
			if len(seen)%8 != 0 || moving && (len(felt) != 8 || near && len(seen) != 8) {
				t.Fatalf("with the train at %v, the watcher got %d moves and the rider %d", before, len(seen), len(felt))
			}
			ticks++
			if len(seen) > 0 {
				last, updates = seen, updates+1
			} else if !moving {
				ticks--
			}
		}
		for i, c := range carts {
			if c.Speed() != 0 || c.Position().Sub(eye).Len() < 128 || c.Position().Sub(last[i]).Len() > 0.001 {
				t.Errorf("cart %d ends at %v, and was last seen at %v", i, c.Position(), last[i])
			}
		}
		if updates > ticks*3/4 {
			t.Errorf("the watcher got %d updates in %d ticks, though the train was mostly far off", updates, ticks)
		}
	}
}

func TestParkedCartsSendOnlyTheirLeads(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E14 brake E3 plain E12")
	w.Train(track[13], cart.Chest, cart.Minecart, cart.Hopper)
	for i, kind := range cart.Kinds() {
		w.Cart(kind, track[18+2*i])
	}
	c := tapWorld(t, w, testkit.Origin.Vec3().Add(mgl64.Vec3{10, 0, 3}))
	w.Step(60)
	c.take()
	w.Step(100)
	var links, leashes, knots int
	for _, pk := range c.take() {
		if data, ok := pk.(*packet.SetActorData); ok && data.EntityMetadata[protocol.EntityDataKeyLeashHolder] != nil {
			leashes++
		} else if move, ok := pk.(*packet.MoveActorDelta); ok && move.EntityRuntimeID > math.MaxUint32 {
			knots++
		} else if pk.ID() == packet.IDSetActorLink {
			links++
		} else if e, ok := pk.(*packet.LevelEvent); !ok || e.EventType != packet.LevelEventStopRaining && e.EventType != packet.LevelEventStopThunderstorm {
			t.Fatalf("besides the weather, the client was sent %#v", pk)
		}
	}
	if links != 3*5 || leashes != 3*5 || knots != 3*5 {
		t.Errorf("three couplings caused %d links, %d leashes and %d moves of knots in 100 ticks", links, leashes, knots)
	}
}

func TestLateInputsKeepTheRiderSeated(t *testing.T) {
	w := testkit.NewWorld(t)
	seat := w.Train(w.Lay("copper E150")[3], cart.Minecart).Carts()[1]
	c := tapWorld(t, w, seat.Position())
	c.do(w, func(_ *world.Tx, p *player.Player) { seat.Board(p) })
	w.Step(60)

	// One input is handled a tick late, and the next is read before the tick after.
	late := &packet.PlayerAuthInput{}
	c.read(late)
	w.Step(1)
	c.do(w, func(_ *world.Tx, p *player.Player) {
		feet := late.Position.Sub(mgl32.Vec3{0, 1.62})
		p.Move(mgl64.Vec3{float64(feet[0]), float64(feet[1]), float64(feet[2])}.Sub(p.Position()), 0, 0)
	})
	c.read(&packet.PlayerAuthInput{})
	w.Step(1)
	if seat.Rider() == nil {
		t.Error("the rider was thrown out")
	}
}

func TestUnloadingShutsWindows(t *testing.T) {
	w := testkit.NewWorld(t)
	chest := w.Cart(cart.Chest, w.Lay("E3")[1])
	c := tapWorld(t, w, chest.Position().Add(mgl64.Vec3{0, 0, 2}))
	c.do(w, func(_ *world.Tx, p *player.Player) { testkit.Click(chest, p) })
	w.Do(testkit.DetachAll)
	var story []string
	for _, pk := range c.take() {
		switch pk := pk.(type) {
		case *packet.ContainerOpen:
			story = append(story, "opened")
		case *packet.ContainerClose:
			if pk.ServerSide {
				story = append(story, "shut")
			}
		case *packet.RemoveActor:
			story = append(story, "gone")
		}
	}
	if got := strings.Join(story, ", "); got != "opened, shut, gone" {
		t.Errorf("the client saw the cart %s", got)
	}
}
