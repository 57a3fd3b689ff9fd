package wire_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// The first byte of each packet in a script says what sort it is.
const (
	fuzzClick = iota
	fuzzInteract
	fuzzInput
	fuzzRequest
	fuzzClose
	fuzzRaw
	fuzzSorts
)

// packetScript turns a fuzzer's bytes into packets. It follows what the client is sent, so
// that they can name real entities and stacks.
type packetScript struct {
	*bytes.Buffer
	carts  []uint64
	window byte
	// stacks holds the ID of the stack in each container and slot.
	stacks  map[[2]byte]int32
	request int32
}

func (s *packetScript) next() byte {
	b, _ := s.ReadByte()
	return b
}

func oneOf[T any](s *packetScript, options ...T) T { return options[int(s.next())%len(options)] }

func (s *packetScript) follow(sent []packet.Packet) {
	containers := map[uint32]byte{protocol.WindowIDInventory: protocol.ContainerInventory, protocol.WindowIDUI: protocol.ContainerCursor}
	for _, pk := range sent {
		switch pk := pk.(type) {
		case *packet.AddActor:
			if strings.HasSuffix(pk.EntityType, "minecart") {
				s.carts = append(s.carts, pk.EntityRuntimeID)
			}
		case *packet.ContainerOpen:
			s.window = pk.WindowID
			if s.window != protocol.WindowIDInventory {
				containers[uint32(s.window)] = protocol.ContainerLevelEntity
			}
		case *packet.InventoryContent:
			for slot, it := range pk.Content {
				s.stacks[[2]byte{containers[pk.WindowID], byte(slot)}] = it.StackNetworkID
			}
		case *packet.ItemStackResponse:
			for _, info := range pk.Responses[0].ContainerInfo {
				for _, slot := range info.SlotInfo {
					s.stacks[[2]byte{info.Container.ContainerID, slot.Slot}] = slot.StackNetworkID
				}
			}
		}
	}
}

func (s *packetScript) entity() uint64 {
	latest := s.carts[len(s.carts)-3:]
	return oneOf(s, latest[0], latest[1], latest[2], latest[0]+1<<32, s.carts[0], 0, 999, math.MaxUint64)
}

func (s *packetScript) number(usual float32) float32 {
	return oneOf(s, usual, usual+1, usual-2, usual+20, 3e7, float32(math.NaN()), float32(math.Inf(-1)))
}

func (s *packetScript) slot(containers ...byte) protocol.StackRequestSlotInfo {
	container, slot := oneOf(s, containers...), oneOf[byte](s, 0, 1, 2, 4, 5, 26, 27, 255)
	return testkit.SlotRef(container, slot, oneOf(s, s.stacks[[2]byte{container, slot}], s.request, 0, 12345))
}

func (s *packetScript) itemRequest() protocol.ItemStackRequest {
	s.request -= 2
	req := protocol.ItemStackRequest{RequestID: s.request}
	anywhere := []byte{protocol.ContainerLevelEntity, protocol.ContainerInventory, protocol.ContainerHotBar, protocol.ContainerCursor, protocol.ContainerBarrel, protocol.ContainerOffhand}
	for len(req.Actions) == 0 || s.next()%2 == 1 {
		count, from, to := oneOf[byte](s, 1, 10, 20, 0, 255), s.slot(anywhere...), s.slot(anywhere...)
		req.Actions = append(req.Actions, oneOf(s,
			testkit.PlaceAction(count, from, to),
			protocol.StackRequestAction(&protocol.SwapStackRequestAction{Source: from, Destination: to}),
			protocol.StackRequestAction(&protocol.DropStackRequestAction{Count: count, Source: from}),
			protocol.StackRequestAction(&protocol.DestroyStackRequestAction{Count: count, Source: from}),
			protocol.StackRequestAction(&protocol.ConsumeStackRequestAction{}),
			protocol.StackRequestAction(&protocol.CreateStackRequestAction{}),
			protocol.StackRequestAction(&protocol.MineBlockStackRequestAction{HotbarSlot: int32(from.Slot), StackNetworkID: from.StackNetworkID}),
		))
	}
	return req
}

func (s *packetScript) packet() packet.Packet {
	switch s.next() % fuzzSorts {
	case fuzzClick:
		return testkit.ClickPacket(s.entity(), oneOf[int32](s, 0, 1), oneOf[int32](s, 0, 8, 0, 0, 9, -1))
	case fuzzInteract:
		action := oneOf[byte](s, packet.InteractActionLeaveVehicle, packet.InteractActionMouseOverEntity, packet.InteractActionOpenInventory)
		return &packet.Interact{ActionType: action, TargetEntityRuntimeID: s.entity()}
	case fuzzInput:
		pk := &packet.PlayerAuthInput{
			Position: mgl32.Vec3{s.number(10.5), s.number(65.62), s.number(10.5)}, Yaw: s.number(0), MoveVector: mgl32.Vec2{s.number(0), s.number(0)},
			InputData: protocol.NewInputFlags(packet.InputFlagCount),
		}
		if s.next()%2 == 1 {
			pk.InputData.Set(packet.InputFlagPerformItemStackRequest)
			pk.ItemStackRequest = protocol.Option(s.itemRequest())
		}
		return pk
	case fuzzRequest:
		return &packet.ItemStackRequest{Requests: []protocol.ItemStackRequest{s.itemRequest()}}
	case fuzzClose:
		return &packet.ContainerClose{WindowID: oneOf(s, s.window, s.window-1, s.window+1, 0, 0xff)}
	}
	return s.raw()
}

// raw decodes the next bytes as a packet of a type that the wrapper reads.
func (s *packetScript) raw() (pk packet.Packet) {
	defer func() {
		// The connection drops a packet that does not decode.
		if recover() != nil {
			pk = &packet.Animate{}
		}
	}()
	pk = oneOf[packet.Packet](s, &packet.Interact{}, &packet.InventoryTransaction{}, &packet.PlayerAuthInput{}, &packet.BlockActorData{})
	pk.Marshal(protocol.NewReader(s.Buffer, 0, true))
	return pk
}

// FuzzInbound plays packets into a session beside a chest cart, a minecart and a hopper
// cart. Nothing may panic or stall, and no item may come or go.
func FuzzInbound(f *testing.F) {
	open := []byte{fuzzClick, 0, 0, 0}
	for _, seed := range [][]byte{
		// Take from the chest, and then ask again.
		{fuzzRequest, 1, 0, 0, 0, 1, 1, 0, 0, 0, fuzzRequest, 1, 0, 0, 3, 1, 2, 0, 0, 0},
		// A slot onto itself, as a request and within an input.
		{fuzzRequest, 2, 0, 0, 0, 0, 0, 0, 0, 0, fuzzInput, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0},
		// Two moves in a chain and a third that fails.
		{fuzzRequest, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 6, 0, 1, 2, 0, 0, 0},
		// A drop, a swap and a destruction; then a move through a window that has shut.
		{fuzzRequest, 0, 0, 0, 0, 0, 0, 0, 2, 1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 3, 0, fuzzClose, 0, fuzzRequest, 0, 0, 0, 0, 1, 1, 0, 0, 0},
		// Board, steer with what are not numbers, and leave twice.
		{fuzzClick, 1, 0, 0, fuzzInput, 5, 6, 4, 5, 5, 6, 0, fuzzInteract, 0, 1, fuzzInteract, 0, 7, fuzzInput, 4, 4, 4, 0, 0, 0, 0},
		// Break the open cart, and reach into it.
		append(bytes.Repeat([]byte{fuzzClick, 0, 1, 0}, 6), fuzzRequest, 1, 0, 0, 0, 1, 1, 0, 0, 0),
		{fuzzClick, 2, 0, 0, fuzzClose, 1, fuzzClose, 4, fuzzInteract, 2, 0, fuzzRaw, 0, 3, 2, 0},
	} {
		f.Add(append(open[:len(open):len(open)], seed...))
	}

	f.Fuzz(func(t *testing.T, data []byte) {
		w := testkit.Open(t, testkit.NewTrains(t), world.Config{}, "")
		track, pos := w.Lay("E6"), testkit.Origin.Add(cube.Pos{2, 0, 2})
		w.Set(pos.Side(cube.FaceDown), block.Stone{})
		carts := []*cart.Cart{w.Cart(cart.Chest, track[0]), w.Cart(cart.Minecart, track[2]), w.Cart(cart.Hopper, track[4])}
		// Dragonfly discards most other items that a client puts in its own off hand.
		arrows := item.NewStack(item.Arrow{}, 20)

		// The count is taken as the player leaves, when the cursor has been emptied.
		total := make(chan int, 1)
		c := newWiretap(t, w, pos.Vec3Middle(), func(tx *world.Tx, _ session.Controllable) {
			n := testkit.ItemsAmong(tx.Entities())
			for _, c := range carts {
				if c.Dead() {
					// It has dropped itself as an item.
					n--
				} else if inv := c.Inventory(); inv != nil {
					n += testkit.ItemTotal(inv.Slots())
				}
			}
			total <- n
		})
		w.Do(func(tx *world.Tx) {
			p := tx.AddEntity(c.EntityHandle).(*player.Player)
			_, _ = p.Inventory().AddItem(arrows)
			_, _ = carts[0].Inventory().AddItem(arrows)
			c.session.Spawn(p, tx)
			// This saves waiting for the chunk.
			for _, shown := range carts {
				c.session.ViewEntity(shown)
			}
		})

		s, ctx := &packetScript{Buffer: bytes.NewBuffer(data), stacks: map[[2]byte]int32{}, request: 1}, testkit.Context(t)
		for range 64 {
			s.follow(c.take())
			if s.Len() == 0 {
				break
			}
			// Once there is room for the last of these, the first has been handled.
			for _, pk := range []packet.Packet{s.packet(), &packet.Animate{}, &packet.Animate{}} {
				select {
				case c.inbox <- pk:
				case <-c.closed:
				case <-ctx.Done():
					t.Fatal("the session has stalled")
				}
			}
		}
		c.hangUp()
		select {
		case n := <-total:
			if want := 2 * arrows.Count(); n != want {
				t.Errorf("there are %d items, want %d", n, want)
			}
		case <-ctx.Done():
			t.Fatal("the session never ended")
		}
	})
}
