package bot

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// maxFaults bounds the list: one mistake tends to repeat every tick.
const maxFaults = 64

var serverPackets = packet.NewServerPool()

// Faults describes the first 64 things received that would trouble the game: a
// packet that does not decode; a link, leash, move, metadata or window for an
// entity that it does not have; an entity added twice; a window opened over
// another; a slot outside its window. Stock Dragonfly's own slips are left out.
func (b *Bot) Faults() []string { return b.View().faults }

func (v *View) fault(format string, args ...any) {
	if len(v.faults) < maxFaults {
		v.faults = append(v.faults, fmt.Sprintf(format, args...))
	}
}

// receive takes in one packet from the server.
func (b *Bot) receive(id uint32, payload []byte) {
	b.update(func(v *View) {
		pk, err := decode(id, payload, b.shieldID)
		if err != nil {
			v.fault("packet %d: %v", id, err)
			return
		}
		// Each of these picks out the packets that concern it.
		v.trackEntities(pk)
		v.trackLand(pk)
		v.trackNotices(pk)
		v.trackForm(pk)
		v.trackRecipes(pk)
		b.trackItems(pk)
		b.trackSelf(pk)
		for _, r := range b.recordings {
			r.add(pk)
		}
		b.watches = slices.DeleteFunc(b.watches, func(holds func(*View) bool) bool { return holds(v) })
	})
}

func decode(id uint32, payload []byte, shieldID int32) (pk packet.Packet, err error) {
	// The protocol reader reports bad data by panicking.
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("malformed: %v", r)
		}
	}()
	create, ok := serverPackets[id]
	if !ok {
		return nil, errors.New("not one that a server sends")
	}
	pk, buf := create(), bytes.NewBuffer(payload)
	pk.Marshal(protocol.NewReader(buf, shieldID, false))
	if buf.Len() > 0 {
		return nil, fmt.Errorf("%d bytes left over", buf.Len())
	}
	return pk, nil
}
