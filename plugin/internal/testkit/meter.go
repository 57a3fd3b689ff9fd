package testkit

import (
	"bytes"
	"context"
	"io"
	"math"
	"net"
	"time"

	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/login"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Meter is a connection that encodes packets as a real one does, and counts the bytes.
type Meter struct {
	ID  uuid.UUID
	buf bytes.Buffer
	// LeashBytes is the part of Bytes that refreshes leashes and the places of their knots.
	Bytes, LeashBytes int
	Carts             int
	// Drained gets a value for each DrainTime that is written.
	Drained chan struct{}
}

// DrainTime is sent through a session to learn when its queue is empty.
const DrainTime = -1

// WritePacket implements session.Conn.
func (m *Meter) WritePacket(pk packet.Packet) error {
	switch pk := pk.(type) {
	case *packet.SetTime:
		if pk.Time == DrainTime {
			m.Drained <- struct{}{}
		}
		return nil
	case *packet.AddActor:
		if pk.EntityType != "minecraft:leash_knot" {
			m.Carts++
		}
	case *packet.RemoveActor:
		m.Carts--
	}
	m.buf.Reset()
	_ = (&packet.Header{PacketID: pk.ID()}).Write(&m.buf)
	pk.Marshal(protocol.NewWriter(&m.buf, 0))
	size := len(bytes.Clone(m.buf.Bytes()))
	m.Bytes += size
	if refreshesLeash(pk) {
		m.LeashBytes += size
	}
	return nil
}

func refreshesLeash(pk packet.Packet) bool {
	switch pk := pk.(type) {
	case *packet.SetActorLink, *packet.SetActorData:
		return true
	case *packet.MoveActorDelta:
		return pk.EntityRuntimeID > math.MaxUint32
	}
	return false
}

// IdentityData implements session.Conn.
func (m *Meter) IdentityData() login.IdentityData {
	return login.IdentityData{Identity: m.ID.String()}
}

// Close implements session.Conn.
func (*Meter) Close() error { return nil }

// ClientData implements session.Conn.
func (*Meter) ClientData() login.ClientData { return login.ClientData{} }

// ClientCacheEnabled implements session.Conn.
func (*Meter) ClientCacheEnabled() bool { return false }

// ChunkRadius implements session.Conn.
func (*Meter) ChunkRadius() int { return 8 }

// Latency implements session.Conn.
func (*Meter) Latency() time.Duration { return 0 }

// Flush implements session.Conn.
func (*Meter) Flush() error { return nil }

// RemoteAddr implements session.Conn.
func (*Meter) RemoteAddr() net.Addr { return &net.UDPAddr{} }

// ReadPacket implements session.Conn.
func (*Meter) ReadPacket() (packet.Packet, error) { return nil, io.EOF }

// StartGameContext implements session.Conn.
func (*Meter) StartGameContext(context.Context, minecraft.GameData) error { return nil }
