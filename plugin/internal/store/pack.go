package store

import (
	"encoding/binary"
	"errors"
)

// packedMark starts a packed record. One that starts with tagCompound is NBT, as in format 1,
// whose field names and reflection made up most of the cost of a save.
const packedMark = 1

var errTruncated = errors.New("truncated record")

// packer writes values to data, or if reading is set reads them from it. So each type
// lists its fields once, for both.
type packer struct {
	data    []byte
	reading bool
	// err is the first failure.
	err error
}

func (p *packer) record(d *recordData) {
	packList(p, &d.Carts, p.cart)
	packList(p, &d.Train, p.train)
}

func (p *packer) cart(d *cartData) {
	p.fixed(&d.ID, d.UUID[:])
	p.text(&d.Kind)
	p.text(&d.Name)
	packList(p, &d.Tags, p.text)
	packList(p, &d.Deed, func(d *deedData) { p.fixed(d.Owner[:], &d.Locked) })
	packList(p, &d.Pos, p.float)
	packList(p, &d.Track, p.span)
	packList(p, &d.Vel, p.float)
	packList(p, &d.Heading, p.float)
	p.fixed(&d.Speed, &d.Reversed, &d.Grounded, &d.Fall, &d.Locked, &d.Right, &d.Damage, &d.Fuse, &d.PortalWait, &d.Unplaced)
	packList(p, &d.Items, func(stack *map[string]any) { packNBT(p, stack) })
}

func (p *packer) train(d *trainData) {
	p.fixed(&d.FuelMillis, &d.Lit, &d.Parked, &d.Stopped, &d.Spared, &d.Head)
	packList(p, &d.Trail, p.span)
	packList(p, &d.Links, func(d *linkData) { p.fixed(&d.At, &d.OnTrail) })
	p.fixed(&d.SignX, &d.SignY, &d.SignZ, &d.CallAt, &d.Called, &d.Standing, &d.Wait)
	packList(p, &d.Journey, func(d *journeyData) { packNBT(p, d) })
}

func (p *packer) span(d *spanData) { p.fixed(&d.X, &d.Y, &d.Z, &d.Shape, &d.In, &d.Out, &d.At) }
func (p *packer) float(v *float64) { p.fixed(v) }

// fixed packs values of the types that package binary takes.
func (p *packer) fixed(values ...any) {
	for _, v := range values {
		if !p.reading {
			p.data, _ = binary.Append(p.data, binary.LittleEndian, v)
			continue
		}
		n, err := binary.Decode(p.data, binary.LittleEndian, v)
		if err != nil {
			p.fail(errTruncated)
			return
		}
		p.data = p.data[n:]
	}
}

// length packs n, and returns it as stored. It is never more than the bytes that are left to read.
func (p *packer) length(n int) int {
	if !p.reading {
		p.data = binary.AppendUvarint(p.data, uint64(n))
		return n
	}
	stored, size := binary.Uvarint(p.data)
	if size <= 0 || stored > uint64(len(p.data)-size) {
		p.fail(errTruncated)
		return 0
	}
	p.data = p.data[size:]
	return int(stored)
}

// bytes packs b, and returns it as stored.
func (p *packer) bytes(b []byte) []byte {
	n := p.length(len(b))
	if p.reading {
		b, p.data = p.data[:n], p.data[n:]
	} else {
		p.data = append(p.data, b...)
	}
	return b
}

func (p *packer) text(s *string) {
	if b := p.bytes([]byte(*s)); p.reading {
		*s = string(b)
	}
}

func packList[T any](p *packer, list *[]T, each func(*T)) {
	if n := p.length(len(*list)); p.reading && n > 0 {
		*list = make([]T, n)
	}
	for i := 0; i < len(*list) && p.err == nil; i++ {
		each(&(*list)[i])
	}
}

func packNBT[T any](p *packer, v *T) {
	if p.reading {
		p.fail(unmarshal(p.bytes(nil), v))
		return
	}
	data, err := marshal(*v)
	p.fail(err)
	p.bytes(data)
}

func (p *packer) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func packRecord(d *recordData) ([]byte, error) {
	// This holds most carts with their share of a trail.
	const cartSize = 256
	p := packer{data: append(make([]byte, 0, cartSize*len(d.Carts)), packedMark)}
	p.record(d)
	return p.data, p.err
}

func unpackRecord(data []byte, d *recordData) error {
	if len(data) == 0 || data[0] != packedMark {
		return unmarshal(data, d)
	}
	p := packer{data: data[1:], reading: true}
	p.record(d)
	return p.err
}
