package webmap

import (
	"bytes"
	"encoding/json"
	"iter"

	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
)

// atlas is the tiles of all worlds. It never changes.
type atlas map[tileKey]*drawing

type tileKey struct {
	world int
	pos   snapshot.RegionPos
}

// drawing is an encoded tile. The atlas after keeps the pointer unless the tile looks different.
type drawing struct{ json json.RawMessage }

// cartographer keeps an atlas up to date, and draws only what may have changed.
type cartographer struct {
	atlas atlas
	// drawn holds the regions that each tile was drawn from.
	drawn map[tileKey]surroundings
}

// surroundings is a region and the four beside it, whose rails may make points of its own.
type surroundings [5]*snapshot.Region

func surroundingsOf(t snapshot.Track, pos snapshot.RegionPos) (s surroundings) {
	for i, offset := range [len(s)]snapshot.RegionPos{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		s[i] = t[snapshot.RegionPos{pos[0] + offset[0], pos[1] + offset[1]}]
	}
	return s
}

func (c *cartographer) update(worlds []*snapshot.World) atlas {
	now, drawn := make(atlas, len(c.atlas)), make(map[tileKey]surroundings, len(c.drawn))
	for id, w := range worlds {
		for pos := range w.Track {
			key := tileKey{id, pos}
			now[key], drawn[key] = c.atlas[key], surroundingsOf(w.Track, pos)
			if drawn[key] == c.drawn[key] {
				continue
			}
			t := key.blank()
			t.draw(w.Track, pos)
			if data := encode(t); now[key] == nil || !bytes.Equal(data, now[key].json) {
				now[key] = &drawing{data}
			}
		}
	}
	c.atlas, c.drawn = now, drawn
	return now
}

// blank returns the tile at k with no track on it.
func (k tileKey) blank() tile {
	return tile{World: k.world, X: int(k.pos[0]) * tileBlocks, Z: int(k.pos[1]) * tileBlocks}
}

// since yields the tiles of a that differ from those of old. One that has gone is blank.
func (a atlas) since(old atlas) iter.Seq[json.RawMessage] {
	return func(yield func(json.RawMessage) bool) {
		for key, d := range a {
			if d != old[key] && !yield(d.json) {
				return
			}
		}
		for key := range old {
			if a[key] == nil && !yield(encode(key.blank())) {
				return
			}
		}
	}
}
