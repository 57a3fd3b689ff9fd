package bot

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"

	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
	"github.com/sandertv/gophertunnel/minecraft/resource"
)

// connection is the part of a minecraft.Conn that a bot uses.
type connection interface {
	ReadBytes() ([]byte, error)
	WritePacket(packet.Packet) error
	Flush() error
	Close() error
}

// Bot is one connected player. Its methods may be called from any goroutine,
// but it has one pair of hands: run its actions one at a time.
type Bot struct {
	conn    connection
	packs   []*resource.Pack
	life    context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup
	sending sync.Mutex // keeps packets in the order made; taken before mu

	mu         sync.Mutex
	view       View
	changed    chan struct{} // closed at the next change; nil while nobody waits
	controls   controls
	replies    []packet.Packet // owed to the server, sent ahead of anything else
	recordings []*Recording
	watches    []func(*View) bool // each is dropped once it holds
	requests   map[int32]*request
	echoes     map[int32]int // by Sync call, how many echoes are yet to come
	serial     int32
	shieldID   int32

	staysLoading bool
}

func newBot(name string) *Bot {
	b := &Bot{view: newView(name), requests: map[int32]*request{}, echoes: map[int32]int{}}
	b.life, b.end = context.WithCancelCause(context.Background())
	return b
}

func (b *Bot) start(conn connection) {
	b.conn = conn
	b.workers.Go(b.tickLoop)
	b.workers.Go(func() {
		// receive has already seen these packets. Reading empties the queue and
		// tells when the connection ends.
		for {
			if _, err := conn.ReadBytes(); err != nil {
				b.end(err)
				return
			}
		}
	})
}

// Close leaves the server. The View stays readable.
func (b *Bot) Close() error {
	b.end(net.ErrClosed)
	err := b.conn.Close()
	b.workers.Wait()
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

// Done is closed once the bot is disconnected, by either side.
func (b *Bot) Done() <-chan struct{} { return b.life.Done() }

// Err returns nil while the bot is connected, and afterwards the reason. After
// a kick it wraps a minecraft.DisconnectError holding the server's message.
func (b *Bot) Err() error { return context.Cause(b.life) }

// Packs returns the resource packs downloaded at login.
func (b *Bot) Packs() []*resource.Pack { return slices.Clone(b.packs) }

// View returns a snapshot of what the bot knows.
func (b *Bot) View() *View {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.view.clone()
}

// Await blocks until cond holds, ctx ends or the bot is disconnected. cond runs
// at once and again after changes, on the live View with the bot locked: it may
// keep values that it reads, but not the pointer, and must not call the bot. A
// state that passes by itself can go unseen; use [Bot.Watch] for those.
func (b *Bot) Await(ctx context.Context, cond func(*View) bool) error {
	for {
		// Read first, so that cond sees the last packets before a disconnect.
		gone := b.Err()
		changed := b.check(cond)
		if changed == nil {
			return nil
		}
		if gone != nil {
			return gone
		}
		select {
		case <-changed:
		case <-b.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Watch looks for a state that may not last. cond is as in [Bot.Await], but runs
// after every packet from now until it holds. wait blocks until it has held.
func (b *Bot) Watch(cond func(*View) bool) (wait func(context.Context) error) {
	var held bool
	watch := func(v *View) bool {
		held = cond(v)
		return held
	}
	b.update(func(v *View) {
		if !watch(v) {
			b.watches = append(b.watches, watch)
		}
	})
	return func(ctx context.Context) error { return b.Await(ctx, func(*View) bool { return held }) }
}

// check returns nil if cond holds, or else a channel closed at the next change.
func (b *Bot) check(cond func(*View) bool) <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if cond(&b.view) {
		return nil
	}
	if b.changed == nil {
		b.changed = make(chan struct{})
	}
	return b.changed
}

// update runs f with the bot locked and wakes whoever waits.
func (b *Bot) update(f func(v *View)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f(&b.view)
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

// Send writes raw packets in one batch, without waiting for their effects.
func (b *Bot) Send(pks ...packet.Packet) error {
	return b.compose(func(*View) ([]packet.Packet, error) { return pks, nil })
}

// compose sends the packets that build makes with the bot locked.
func (b *Bot) compose(build func(*View) ([]packet.Packet, error)) (err error) {
	b.sending.Lock()
	defer b.sending.Unlock()

	var pks []packet.Packet
	b.update(func(v *View) {
		pks, err = build(v)
		if err == nil {
			pks, b.replies = append(b.replies, pks...), nil
		}
	})
	if err != nil {
		return err
	}
	for _, pk := range pks {
		if err := b.conn.WritePacket(pk); err != nil {
			return err
		}
	}
	return b.conn.Flush()
}

// act sends the packet that build makes and waits until it has been handled.
func (b *Bot) act(ctx context.Context, build func(*View) (packet.Packet, error)) error {
	err := b.compose(func(v *View) ([]packet.Packet, error) {
		pk, err := build(v)
		return []packet.Packet{pk}, err
	})
	if err != nil {
		return err
	}
	return b.Sync(ctx)
}

// echoDimension is no dimension. Asked for terrain there, Dragonfly does nothing
// but return the position, behind all that it has queued for the player.
const echoDimension = -1

// Sync makes a round trip. When it returns, the server has handled all that the
// bot sent before, and all that it sent the bot until then is in the View.
func (b *Bot) Sync(ctx context.Context) error {
	var id int32
	b.update(func(*View) {
		b.serial++
		id = b.serial
		// The server's reader can let one packet overtake those before it, but
		// never two running.
		b.echoes[id] = 2
	})
	defer b.update(func(*View) { delete(b.echoes, id) })

	ping := &packet.SubChunkRequest{Dimension: echoDimension, Position: protocol.SubChunkPos{id}}
	if err := b.Send(ping, ping); err != nil {
		return err
	}
	return b.Await(ctx, func(*View) bool { return b.echoes[id] == 0 })
}
