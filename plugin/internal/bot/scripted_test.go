package bot

import (
	"bytes"
	"context"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

const self, cart, knot, stranger = 1, 2, 3, 9

// script stands in for a server, to say what stock Dragonfly cannot.
type script struct {
	*Bot
	ctx  context.Context
	sent []packet.Packet // guarded by the bot's lock
}

func newScript(t *testing.T) *script {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	s := &script{Bot: newBot("Alex"), ctx: ctx}
	s.view.Self.ID = self
	s.start(scriptConn{s})
	t.Cleanup(func() { _ = s.Close() })
	s.say(&packet.AddActor{EntityRuntimeID: cart, EntityType: "minecraft:minecart"})
	return s
}

func (s *script) say(pks ...packet.Packet) {
	for _, pk := range pks {
		var buf bytes.Buffer
		pk.Marshal(protocol.NewWriter(&buf, 0))
		s.receive(pk.ID(), buf.Bytes())
	}
}

// lastSent returns the latest packet of type P from the bot.
func lastSent[P packet.Packet](t *testing.T, s *script) (last P) {
	t.Helper()
	found := false
	s.update(func(*View) {
		for _, pk := range s.sent {
			if pk, ok := pk.(P); ok {
				last, found = pk, true
			}
		}
	})
	if !found {
		t.Fatalf("the bot sent no %T", last)
	}
	return last
}

type scriptConn struct{ *script }

func (scriptConn) Flush() error { return nil }
func (scriptConn) Close() error { return nil }

func (c scriptConn) ReadBytes() ([]byte, error) {
	<-c.Done()
	return nil, net.ErrClosed
}

func (c scriptConn) WritePacket(pk packet.Packet) error {
	c.update(func(*View) { c.sent = append(c.sent, pk) })
	if ping, ok := pk.(*packet.SubChunkRequest); ok {
		c.say(&packet.SubChunk{Dimension: ping.Dimension, Position: ping.Position})
	}
	return nil
}

func link(rider, vehicle int64, kind byte) *packet.SetActorLink {
	return &packet.SetActorLink{EntityLink: protocol.EntityLink{RiderEntityUniqueID: rider, RiddenEntityUniqueID: vehicle, Type: kind}}
}

func leash(holder int64) *packet.SetActorData {
	return &packet.SetActorData{EntityRuntimeID: cart, EntityMetadata: protocol.EntityMetadata{
		protocol.EntityDataKeyLeashHolder: holder,
		protocol.EntityDataKeyFlags:       int64(1 << protocol.EntityDataFlagLeashed),
	}}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoSneakingInASeat(t *testing.T) {
	s := newScript(t)
	check(t, s.Sneak(s.ctx, true))
	s.say(link(self, cart, protocol.EntityLinkRider))
	if s.Sneak(s.ctx, true) == nil {
		t.Error("a seated bot agreed to sneak")
	}
	check(t, s.Look(s.ctx, 0, 0))
	if lastSent[*packet.PlayerAuthInput](t, s).InputData.Load(packet.InputFlagSneaking) {
		t.Error("the bot went on sneaking in its seat")
	}
}

func TestRide(t *testing.T) {
	s := newScript(t)
	check(t, s.Click(s.ctx, cart))
	click := lastSent[*packet.InventoryTransaction](t, s).TransactionData.(*protocol.UseItemOnEntityTransactionData)
	if click.TargetEntityRuntimeID != cart || click.ActionType != protocol.UseItemOnEntityActionInteract {
		t.Errorf("click = %+v", click)
	}
	s.say(link(self, cart, protocol.EntityLinkRider),
		&packet.SetActorData{EntityRuntimeID: self, EntityMetadata: protocol.EntityMetadata{protocol.EntityDataKeySeatOffset: mgl32.Vec3{0, 1, 0}}},
		&packet.MoveActorAbsolute{EntityRuntimeID: cart, Position: mgl32.Vec3{4, 5, 6}},
		&packet.MoveActorDelta{EntityRuntimeID: cart, PositionX: protocol.Option[float32](7), ForceMove: true})
	if e, _ := s.View().Entity(cart); e.Moves != 2 || !e.Forced {
		t.Errorf("cart = %+v, want two moves, the last forced", e)
	}
	check(t, s.Push(s.ctx, mgl64.Vec2{0, 1}))
	in := lastSent[*packet.PlayerAuthInput](t, s)
	if !in.Position.ApproxEqualThreshold(mgl32.Vec3{7, 6, 6}, 1e-4) || in.MoveVector != (mgl32.Vec2{0, 1}) {
		t.Errorf("rider reports eyes at %v and stick at %v", in.Position, in.MoveVector)
	}

	check(t, s.Leave(s.ctx))
	if pk := lastSent[*packet.Interact](t, s); pk.ActionType != packet.InteractActionLeaveVehicle || pk.TargetEntityRuntimeID != cart {
		t.Errorf("leaving sent %+v", pk)
	}
	s.say(&packet.MoveActorAbsolute{EntityRuntimeID: cart})
	if me := s.View().Self; me.Position.X() != 7 || me.Vehicle != cart {
		t.Errorf("after leaving, self = %+v, want it left behind but still linked", me)
	}
	s.say(link(self, cart, protocol.EntityLinkRemove))
	if vehicle := s.View().Self.Vehicle; vehicle != 0 {
		t.Errorf("still riding %d", vehicle)
	}
}

func TestLeash(t *testing.T) {
	s := newScript(t)
	s.say(&packet.AddActor{EntityRuntimeID: knot, EntityLinks: []protocol.EntityLink{link(knot, cart, protocol.EntityLinkPassenger).EntityLink}},
		leash(knot),
		&packet.SetActorData{EntityRuntimeID: cart, EntityMetadata: protocol.EntityMetadata{protocol.EntityDataKeyHurt: int32(9)}})
	leashed := s.View()
	s.say(leash(-1))

	e, _ := leashed.Entity(cart)
	if holder, _ := e.LeashHolder(); holder != knot || e.Hurt() != 9 {
		t.Errorf("metadata = %v, want the leash and the wobble merged", e.Metadata)
	}
	e, _ = s.View().Entity(cart)
	if holder, ok := e.LeashHolder(); ok {
		t.Errorf("still led by %d", holder)
	}
	s.say(&packet.RemoveActor{EntityUniqueID: cart})
	if riders := leashed.Riders(cart); len(riders) != 1 || riders[0].Link != protocol.EntityLinkPassenger {
		t.Errorf("riders = %+v, want the knot as a passenger", riders)
	}
	if riders := s.View().Riders(cart); len(riders) != 0 {
		t.Errorf("%+v ride a cart that is gone", riders)
	}
}

func TestWatchSeesWhatHasPassed(t *testing.T) {
	s := newScript(t)
	at := func(x float64) func(*View) bool {
		return func(v *View) bool { return v.entities[cart].Position.X() == x }
	}
	start, middle, never := s.Watch(at(0)), s.Watch(at(1)), s.Watch(at(3))
	for _, x := range []float32{1, 2} {
		s.say(&packet.MoveActorAbsolute{EntityRuntimeID: cart, Position: mgl32.Vec3{x}})
	}
	check(t, s.Close())
	check(t, start(s.ctx))
	check(t, middle(s.ctx))
	if never(s.ctx) == nil {
		t.Error("saw the cart where it never was")
	}
}

func TestEntityWindow(t *testing.T) {
	s := newScript(t)
	s.say(&packet.ItemRegistry{Items: []protocol.ItemEntry{{Name: "minecraft:coal", RuntimeID: 5}}},
		&packet.ContainerOpen{WindowID: 4, ContainerType: protocol.ContainerTypeCartHopper, ContainerEntityUniqueID: cart},
		&packet.InventoryContent{WindowID: 4, Content: make([]protocol.ItemInstance, 5)},
		&packet.InventorySlot{WindowID: 4, Slot: 2, NewItem: protocol.ItemInstance{
			StackNetworkID: 77, Stack: protocol.ItemStack{ItemType: protocol.ItemType{NetworkID: 5}, Count: 8},
		}})
	v := s.View()
	if it := v.At(InWindow(2)); v.Window.Entity != cart || it.Name != "minecraft:coal" || it.Count != 8 || it.StackID != 77 {
		t.Errorf("window = %+v", v.Window)
	}
	if _, err := s.Transfer(s.ctx, Transfer{From: InWindow(2), To: InInventory(0)}); err == nil {
		t.Error("an unanswered request passed")
	}
	if s.CloseWindow(s.ctx) == nil {
		t.Error("an unconfirmed close passed")
	}
	s.say(&packet.ContainerClose{WindowID: 4, ServerSide: true})
	check(t, s.Sync(s.ctx))
	if ack := lastSent[*packet.ContainerClose](t, s); !ack.ServerSide || ack.WindowID != 4 || s.View().Window != nil {
		t.Errorf("a forced close was answered with %+v, leaving %+v", ack, s.View().Window)
	}
}

func TestFaults(t *testing.T) {
	type packets = []packet.Packet
	open := &packet.ContainerOpen{WindowID: 1, ContainerEntityUniqueID: -1}
	for name, c := range map[string]struct {
		said packets
		want string
	}{
		"rider":         {packets{link(stranger, cart, protocol.EntityLinkRider)}, "unknown rider 9"},
		"vehicle":       {packets{link(self, stranger, protocol.EntityLinkRider)}, "unknown vehicle 9"},
		"holder":        {packets{leash(stranger)}, "leashed to unknown entity 9"},
		"move":          {packets{&packet.RemoveActor{EntityUniqueID: cart}, &packet.MoveActorAbsolute{EntityRuntimeID: cart}}, "move for unknown entity 2"},
		"metadata":      {packets{&packet.SetActorData{EntityRuntimeID: stranger}}, "metadata for unknown entity 9"},
		"added twice":   {packets{&packet.AddActor{EntityRuntimeID: cart}}, "already a minecraft:minecart"},
		"opened twice":  {packets{open, open}, "opened over"},
		"window":        {packets{&packet.ContainerOpen{ContainerEntityUniqueID: stranger}}, "window for unknown entity 9"},
		"slot":          {packets{open, &packet.InventorySlot{WindowID: 1, Slot: 30}}, "outside window 1"},
		"truncated":     {packets{&packet.Unknown{PacketID: packet.IDAddActor, Payload: []byte{1}}}, "malformed"},
		"unleashed":     {packets{leash(-1)}, ""},
		"hidden entity": {packets{&packet.MoveActorAbsolute{}}, ""},
		"hidden player": {packets{&packet.AddPlayer{EntityRuntimeID: stranger}, &packet.RemoveActor{EntityUniqueID: stranger}, &packet.SetActorData{EntityRuntimeID: stranger}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScript(t)
			s.say(c.said...)
			if got := strings.Join(s.Faults(), "; "); !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("faults = %q, want %q", got, c.want)
			}
		})
	}
}
