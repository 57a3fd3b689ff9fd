package store

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/sandertv/gophertunnel/minecraft/nbt"
)

func marshal[T any](v T) ([]byte, error) { return nbt.MarshalEncoding(v, nbt.LittleEndian) }

// encodable returns the elements of s that NBT can hold.
func encodable[T any](s []T) []T {
	return slices.DeleteFunc(s, func(v T) bool {
		_, err := marshal(v)
		return err != nil
	})
}

// unmarshal decodes data into v. It walks the data first, since the decoder allocates
// whatever length a list claims: one wrong byte could ask for gigabytes.
func unmarshal(data []byte, v any) error {
	w := walker{rest: data}
	w.named(0)
	if w.lost {
		return errors.New("malformed NBT")
	}
	return nbt.UnmarshalEncoding(data, v, nbt.LittleEndian)
}

// The types of NBT tag.
const (
	tagEnd = iota
	tagByte
	tagShort
	tagInt
	tagLong
	tagFloat
	tagDouble
	tagBytes
	tagString
	tagList
	tagCompound
	tagInts
	tagLongs
)

// widths holds the bytes in each type of number, or in an element of an array.
var widths = [...]int64{tagByte: 1, tagShort: 2, tagInt: 4, tagLong: 8, tagFloat: 4, tagDouble: 8, tagBytes: 1, tagInts: 4, tagLongs: 8}

// maxDepth is the deepest that tags may nest.
const maxDepth = 512

// walker steps over NBT, and is lost once that claims more than is there.
type walker struct {
	rest []byte
	lost bool
}

func (w *walker) skip(n int64) {
	w.lost = w.lost || n > int64(len(w.rest))
	if !w.lost {
		w.rest = w.rest[n:]
	}
}

// number reads an unsigned number of up to four bytes, or gives 0 if w is lost.
func (w *walker) number(width int64) int64 {
	var b [4]byte
	copy(b[:width], w.rest)
	w.skip(width)
	if w.lost {
		return 0
	}
	return int64(binary.LittleEndian.Uint32(b[:]))
}

// named steps over a tag with its type and name, and reports whether there was one.
func (w *walker) named(depth int) bool {
	tag := w.number(1)
	if tag != tagEnd {
		w.value(tagString, depth)
		w.value(tag, depth)
	}
	return tag != tagEnd
}

func (w *walker) value(tag int64, depth int) {
	w.lost = w.lost || depth > maxDepth
	switch tag {
	case tagByte, tagShort, tagInt, tagLong, tagFloat, tagDouble:
		w.skip(widths[tag])
	case tagBytes, tagInts, tagLongs:
		w.skip(w.number(4) * widths[tag])
	case tagString:
		w.skip(w.number(2))
	case tagList:
		for element, n := w.number(1), w.number(4); n > 0 && !w.lost; n-- {
			w.value(element, depth+1)
		}
	case tagCompound:
		for more := true; more; {
			more = w.named(depth + 1)
		}
	default:
		w.lost = true
	}
}
