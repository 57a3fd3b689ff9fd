package bot

import (
	"context"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Arrival is a packet that the bot received.
type Arrival struct {
	// Packet is shared with the View, so treat it as read-only.
	Packet packet.Packet
	// Time is when it was read. The server sends a batch every 50 ms.
	Time time.Time
	// Position is where a MoveActorDelta, which may give only part of it, put its entity.
	Position mgl64.Vec3
}

// Recording collects packets, without limit, until it is stopped.
type Recording struct {
	bot      *Bot
	ids      []uint32
	arrivals []Arrival
}

// Record starts collecting the packets with these ids, such as
// packet.IDSetActorLink, or all packets if none is given.
func (b *Bot) Record(ids ...uint32) *Recording {
	r := &Recording{bot: b, ids: ids}
	b.update(func(*View) { b.recordings = append(b.recordings, r) })
	return r
}

func (r *Recording) add(pk packet.Packet) {
	if len(r.ids) == 0 || slices.Contains(r.ids, pk.ID()) {
		a := Arrival{Packet: pk, Time: time.Now()}
		if move, ok := pk.(*packet.MoveActorDelta); ok {
			e, _ := r.bot.view.Entity(move.EntityRuntimeID)
			a.Position = e.Position
		}
		r.arrivals = append(r.arrivals, a)
	}
}

// Await is [Bot.Await] with a condition on the packets so far.
func (r *Recording) Await(ctx context.Context, cond func([]Arrival) bool) error {
	return r.bot.Await(ctx, func(*View) bool { return cond(slices.Clip(r.arrivals)) })
}

// Stop ends the recording and returns its packets in the order sent.
func (r *Recording) Stop() []Arrival {
	b := r.bot
	b.update(func(*View) {
		b.recordings = slices.DeleteFunc(b.recordings, func(other *Recording) bool { return other == r })
	})
	return r.arrivals
}
