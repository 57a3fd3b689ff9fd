package track

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/google/uuid"
)

// Entry is what is saved of one chunk.
type Entry struct {
	Pos world.ChunkPos
	// Chunk is nil if nothing is remembered.
	Chunk *Chunk
	// Stale is set if the chunk has yet to be surveyed again.
	Stale bool
}

// The stored form of an Entry is an entryData, its cells, each of its signs followed by
// the two texts, and a checksum. Numbers are big-endian.
type (
	entryData struct {
		Stale        bool
		Cells, Signs uint32
	}
	signData struct {
		Column         uint8
		Y              int16
		Facing, Signal uint8
		Writer         uuid.UUID
		Front, Back    uint32
	}
)

const (
	// cellSize is the bytes of a stored cell: its column, height and Info.
	cellSize     = 1 + 2 + 4
	orientations = 16
)

var (
	errChecksum   = errors.New("remembered track does not match its checksum")
	errImpossible = errors.New("remembered track is impossible")

	checksums = crc32.MakeTable(crc32.Castagnoli)
)

// checksum covers pos too, so that an entry is worthless under another key.
func checksum(pos world.ChunkPos, data []byte) uint32 {
	place := binary.BigEndian.AppendUint64(nil, uint64(pos[0])<<32|uint64(uint32(pos[1])))
	return crc32.Update(crc32.Checksum(place, checksums), checksums, data)
}

// Encode returns the stored form of e, which must have a Chunk.
func (e Entry) Encode() []byte {
	var cells []byte
	for p := range e.Chunk.Cells.All() {
		cells = binary.BigEndian.AppendUint16(append(cells, p.Column), uint16(p.Y))
		cells = binary.BigEndian.AppendUint32(cells, uint32(p.Info))
	}
	data, _ := binary.Append(nil, binary.BigEndian, entryData{e.Stale, uint32(len(cells) / cellSize), uint32(len(e.Chunk.Signs))})
	data = append(data, cells...)
	for _, s := range e.Chunk.Signs {
		p := terrain.Place(s.Pos, terrain.Air)
		data, _ = binary.Append(data, binary.BigEndian, signData{p.Column, p.Y, uint8(s.Facing), uint8(s.Signal), s.Writer, uint32(len(s.Front)), uint32(len(s.Back))})
		data = append(append(data, s.Front...), s.Back...)
	}
	return binary.BigEndian.AppendUint32(data, checksum(e.Pos, data))
}

// Decode returns the entry that data holds for the chunk at pos.
func Decode(pos world.ChunkPos, data []byte) (Entry, error) {
	end := len(data) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(data[end:]) != checksum(pos, data[:end]) {
		return Entry{}, errChecksum
	}
	d := decoder{rest: data[:end]}
	var stored entryData
	d.read(&stored)
	c := &Chunk{Cells: d.cells(stored.Cells), Signs: d.signs(pos, stored.Signs)}
	if d.failed || len(d.rest) > 0 {
		return Entry{}, errImpossible
	}
	if c.equal(blank) {
		c = blank
	}
	return Entry{pos, c, stored.Stale}, nil
}

// decoder reads an entry, and notes whether it has met what no scan could have found.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) require(ok bool) { d.failed = d.failed || !ok }

func (d *decoder) read(into any) {
	n, err := binary.Decode(d.rest, binary.BigEndian, into)
	d.require(err == nil)
	d.rest = d.rest[n:]
}

func (d *decoder) take(n uint64) (data []byte) {
	d.require(n <= uint64(len(d.rest)))
	if !d.failed {
		data, d.rest = d.rest[:n], d.rest[n:]
	}
	return data
}

func (d *decoder) cells(n uint32) terrain.Sparse {
	data := d.take(uint64(n) * cellSize)
	cells := make([]terrain.Placed, len(data)/cellSize)
	for i := range cells {
		cell := data[i*cellSize:]
		cells[i] = terrain.Placed{Column: cell[0], Y: int16(binary.BigEndian.Uint16(cell[1:])), Info: terrain.Info(binary.BigEndian.Uint32(cell[3:]))}
		d.require(cells[i].Info.Valid())
	}
	return terrain.NewSparse(cells)
}

func (d *decoder) signs(pos world.ChunkPos, n uint32) (signs []Sign) {
	for i := uint32(0); i < n && !d.failed; i++ {
		var stored signData
		d.read(&stored)
		s := Sign{
			Pos:   terrain.Placed{Column: stored.Column, Y: stored.Y}.Pos(pos),
			Front: string(d.take(uint64(stored.Front))), Back: string(d.take(uint64(stored.Back))),
			Facing: cube.Orientation(stored.Facing), Writer: stored.Writer, Signal: Signal(stored.Signal),
		}
		d.require(s.Facing < orientations && s.Signal <= SignalOn && (i == 0 || byPos(signs[i-1], s) < 0))
		signs = append(signs, s)
	}
	return signs
}
