package track

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

func sampleEntry(tb testing.TB) Entry {
	l, start := stepped(tb, newShelf()), cube.Pos{-30, -40, 20}
	l.lay(start, "copper E3 U2 boost E2 plain S3")
	l.lay(start.Add(cube.Pos{0, 300}), "detector E4")
	l.set(start.Add(cube.Pos{1, 0, 1}), block.NewHopper())
	l.set(start.Add(cube.Pos{0, 0, 1}), signed("[station]\nÉrable"))
	l.set(start.Add(cube.Pos{0, 0, -1}), block.Sign{Back: block.SignText{Text: "[one way]"}})
	l.do(func(tx *world.Tx) { l.Written(tx, start.Add(cube.Pos{0, 0, 1}), uuid.UUID{3: 7}) })
	l.step(1)
	return Entry{terrain.ChunkOf(start), l.memory.Chunk(terrain.ChunkOf(start)), true}
}

func TestEntriesKeepEveryField(t *testing.T) {
	for _, want := range []Entry{sampleEntry(t), {Chunk: blank}} {
		got, err := Decode(want.Pos, want.Encode())
		if err != nil || got.Pos != want.Pos || got.Stale != want.Stale || !got.Chunk.equal(want.Chunk) {
			t.Errorf("%+v came back as %+v (%v)", want, got, err)
		}
	}
}

func TestAnyDamageToAnEntryIsNoticed(t *testing.T) {
	e := sampleEntry(t)
	data := e.Encode()
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, data[:i]} {
			if _, err := Decode(e.Pos, damaged); err == nil {
				t.Fatalf("damage at byte %d was accepted", i)
			}
		}
	}
	if _, err := Decode(next(e.Pos, cube.East), data); err == nil {
		t.Error("it was accepted for another chunk")
	}
}

// FuzzDecode gives its data the right checksum, to reach what lies behind that.
func FuzzDecode(f *testing.F) {
	sample := sampleEntry(f)
	pos, data := sample.Pos, sample.Encode()
	f.Add(data[:len(data)-crc32.Size])
	f.Add([]byte("\x00\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		e, err := Decode(pos, binary.BigEndian.AppendUint32(slices.Clone(data), checksum(pos, data)))
		if err != nil {
			return
		}
		m := NewKeeper(NewMemory(states), Config{Saved: []Entry{e}}).Memory()
		for at, r := range e.Chunk.Rails(pos) {
			in, out := r.Shape.Ends()
			railphysics.Follow(m, railphysics.NewPiece(at, r.Shape, in, out))
			if copper, _ := m.Bed(at); m.Cell(at).Rail != r || copper > railphysics.Oxidised {
				t.Fatalf("the rail %+v at %v reads as %+v on %v", r, at, m.Cell(at), copper)
			}
		}
		if again, err := Decode(pos, e.Encode()); err != nil || !again.Chunk.equal(e.Chunk) {
			t.Fatalf("%+v came back as %+v (%v)", e, again, err)
		}
	})
}
