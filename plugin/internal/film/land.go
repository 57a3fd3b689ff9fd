package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/demo"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/sandertv/gophertunnel/minecraft/nbt"
)

// land is the blocks that the client was sent, as they look from above.
type land struct {
	columns map[image.Point]column
	// names holds the name on each station's sign.
	names map[cube.Pos]string
}

// column is the highest solid block at one place, and what stands on it, if anything.
type column struct {
	floor, fixture world.Block
	height         int
}

// survey asks for the sub-chunks that the picture covers. The railway is low enough to
// lie in one layer of them.
func survey(ctx context.Context, b *bot.Bot) (*land, error) {
	// What lies just outside the picture can cast a shadow into it.
	needed := area.Inset(-2)
	subChunks, err := b.SubChunks(ctx, cube.Pos{needed.Min.X, demo.Level, needed.Min.Y}, cube.Pos{needed.Max.X, demo.Level, needed.Max.Y})
	if err != nil {
		return nil, err
	}
	l := &land{columns: map[image.Point]column{}, names: map[cube.Pos]string{}}
	for corner, payload := range subChunks {
		if err := l.add(corner, bytes.NewBuffer(payload)); err != nil {
			return nil, fmt.Errorf("read the sub-chunk at %v: %w", corner, err)
		}
	}
	if len(l.names) == 0 {
		return nil, errors.New("there is no station here: start the server with -demo")
	}
	return l, nil
}

// add reads a sub-chunk: its layers of blocks, and then its block entities.
func (l *land) add(corner cube.Pos, buf *bytes.Buffer) error {
	var header struct{ Version, Layers, Y byte }
	if err := binary.Read(buf, binary.LittleEndian, &header); err != nil {
		return err
	}
	for layer := range header.Layers {
		blocks, err := readLayer(buf)
		if err != nil {
			return err
		}
		for i := 0; layer == 0 && i < len(blocks); i++ {
			l.stack(corner.Add(cube.Pos{i >> 8, i & 15, i >> 4 & 15}), blocks[i])
		}
	}
	for buf.Len() > 0 {
		var data map[string]any
		if err := nbt.NewDecoder(buf).Decode(&data); err != nil {
			return err
		}
		b := block.Sign{}.DecodeNBT(data).(block.Sign)
		if s, err := sign.Read(b.Front.Text, b.Back.Text); err == nil {
			at := func(axis string) int {
				n, _ := data[axis].(int32)
				return int(n)
			}
			l.names[cube.Pos{at("x"), at("y"), at("z")}] = s.Name
		}
	}
	return nil
}

// stack puts b on its column, whose blocks must come from the bottom up.
func (l *land) stack(pos cube.Pos, b world.Block) {
	at := image.Pt(pos.X(), pos.Z())
	if _, air := b.(block.Air); air {
		return
	}
	if c := l.columns[at]; len(b.Model().BBox(pos, nil)) == 0 {
		l.columns[at] = column{c.floor, b, c.height}
	} else {
		l.columns[at] = column{floor: b, height: pos.Y() + 1}
	}
}

// sights returns the middle of each feature that is worth a caption.
func (l *land) sights() map[string]image.Point {
	extents := map[string]image.Rectangle{}
	for at, c := range l.columns {
		_, powered := c.fixture.(rail.Powered)
		for name, here := range map[string]bool{"jump": c.height < demo.Level, "hill": c.height > demo.Level, "parking rail": powered} {
			if here {
				extents[name] = extents[name].Union(image.Rect(0, 0, 1, 1).Add(at))
			}
		}
	}
	middles := map[string]image.Point{}
	for name, r := range extents {
		middles[name] = r.Min.Add(r.Size().Div(2))
	}
	return middles
}

// readLayer reads packed indices and the palette that they point into. Dragonfly
// exports a decoder for whole chunks only.
func readLayer(buf *bytes.Buffer) (blocks [4096]world.Block, err error) {
	header, err := buf.ReadByte()
	bits, perWord, size := int(header>>1), len(blocks), int64(1)
	words := []uint32{0}
	if bits > 0 && bits <= 16 {
		perWord = 32 / bits
		words = make([]uint32, (len(blocks)+perWord-1)/perWord)
		err = binary.Read(buf, binary.LittleEndian, words)
		if err == nil {
			size, err = binary.ReadVarint(buf)
		}
	}
	palette := map[uint32]world.Block{}
	for i := uint32(0); int64(i) < size && err == nil; i++ {
		var id int64
		id, err = binary.ReadVarint(buf)
		palette[i], _ = world.BlockByRuntimeID(uint32(id))
	}
	for i := 0; i < len(blocks) && err == nil; i++ {
		blocks[i] = palette[words[i/perWord]>>(i%perWord*bits)&(1<<bits-1)]
		if blocks[i] == nil {
			err = errors.New("a block is not in the palette")
		}
	}
	return blocks, err
}
