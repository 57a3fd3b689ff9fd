package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft"
	"github.com/sandertv/gophertunnel/minecraft/protocol/login"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

const (
	defaultRadius = 4 // chunks
	maxAttempts   = 6
	// attemptTimeout is multiplied by the attempt's number, so that a stalled
	// login is given up early and a slow machine still gets through.
	attemptTimeout = 4 * time.Second
	retryPause     = 500 * time.Millisecond
	askPause       = 250 * time.Millisecond

	// stillOnline is Dragonfly's refusal while a name's last session lingers.
	stillOnline = minecraft.DisconnectError("Already logged in.")
)

// Config holds a bot's optional settings. The zero value is ready to use.
type Config struct {
	// ChunkRadius is the view distance to ask for, in chunks. It defaults to 4.
	ChunkRadius int
	// Language is the client's, such as "es_MX". It defaults to English.
	Language string
	// StaysLoading keeps the bot on the loading screen once it changes dimension.
	StaysLoading bool
}

// Dial is [Config.Dial] with the default settings.
func Dial(ctx context.Context, addr, name string) (*Bot, error) {
	return Config{}.Dial(ctx, addr, name)
}

// UUID returns the identity that a bot of this name always logs in with.
func UUID(name string) uuid.UUID {
	return uuid.NewMD5(uuid.NameSpaceOID, []byte(name))
}

// Dial joins the server at addr, contacting no other host, and returns once the
// bot has its inventory, commands and the chunks next to it. A login that stalls
// is tried again. ctx bounds the joining only.
func (conf Config) Dial(ctx context.Context, addr, name string) (*Bot, error) {
	for attempt := 1; ; attempt++ {
		b, err := conf.join(ctx, addr, name, time.Duration(attempt)*attemptTimeout)
		if err == nil {
			return b, nil
		}
		refusal, refused := errors.AsType[minecraft.DisconnectError](err)
		if attempt < maxAttempts && (!refused || refusal == stillOnline) {
			select {
			case <-time.After(retryPause):
				continue
			case <-ctx.Done():
			}
		}
		return nil, fmt.Errorf("join %s as %s: %w", addr, name, err)
	}
}

// dialling is held until a bot has a RakNet connection. Every dial in a process writes
// to one cache, which has no lock of its own.
var dialling sync.Mutex

func (conf Config) join(ctx context.Context, addr, name string, timeout time.Duration) (*Bot, error) {
	dialling.Lock()
	dialled := sync.OnceFunc(dialling.Unlock)
	defer dialled()

	// Only a login can stall for good. Giving up later would leave the name taken.
	loggingIn, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	b := newBot(name)
	b.staysLoading = conf.StaysLoading
	hooks := &handshake{Protocol: minecraft.DefaultProtocol, radius: int32(cmp.Or(conf.ChunkRadius, defaultRadius)), dialled: dialled}
	go hooks.insist(loggingIn)
	conn, err := minecraft.Dialer{
		IdentityData: login.IdentityData{DisplayName: name, Identity: UUID(name).String()},
		ClientData:   login.ClientData{LanguageCode: conf.Language},
		Protocol:     hooks,
		// ReadPacket can swap packets that arrive in a burst, and loses those
		// just before a kick. This hook sees them all, in order.
		PacketFunc: func(h packet.Header, payload []byte, src, _ net.Addr) {
			if conn := hooks.conn.Load(); conn != nil && src == conn.RemoteAddr() {
				if h.PacketID == packet.IDChunkRadiusUpdated {
					hooks.answered.Store(true)
				}
				b.receive(h.PacketID, payload)
			}
		},
	}.DialContext(loggingIn, "raknet", addr)
	if err != nil {
		if conn := hooks.conn.Load(); conn != nil {
			_ = conn.Close()
		}
		return nil, err
	}
	b.packs = conn.ResourcePacks()
	b.start(conn)

	err = b.Await(ctx, func(v *View) bool { return v.Commands != nil && v.surrounded() })
	if err == nil {
		err = b.Sync(ctx)
	}
	if err != nil {
		_ = b.Close()
		return nil, err
	}
	return b, nil
}

// handshake hooks into gophertunnel's login, for the two things that its Dialer
// does not offer: a chunk radius other than 16, and the connection of a login
// that timed out, which it leaves open.
type handshake struct {
	minecraft.Protocol
	radius int32
	conn   atomic.Pointer[minecraft.Conn]
	// dialled is called once there is a connection.
	dialled func()
	// asked and answered follow the login's request for a chunk radius.
	asked, answered atomic.Bool
}

// insist repeats that request until it is answered. A gophertunnel server starts to
// expect it only after prompting it, and misses one that comes back quicker.
func (h *handshake) insist(ctx context.Context) {
	for ticks := time.Tick(askPause); !h.answered.Load(); {
		if h.asked.Load() {
			_ = h.conn.Load().WritePacket(&packet.RequestChunkRadius{ChunkRadius: h.radius, MaxChunkRadius: uint8(h.radius)})
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

func (h *handshake) ConvertFromLatest(pk packet.Packet, conn *minecraft.Conn) []packet.Packet {
	h.conn.CompareAndSwap(nil, conn)
	h.dialled()
	if req, ok := pk.(*packet.RequestChunkRadius); ok && !h.asked.Swap(true) {
		req.ChunkRadius = h.radius
	}
	return h.Protocol.ConvertFromLatest(pk, conn)
}
