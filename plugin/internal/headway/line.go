package headway

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/table"
)

// Line is the claims of all the trains in one world. Its zero value is ready to use.
type Line struct {
	tiles map[corner]*tile
	spare []*tile
	// trains holds each train with claims, at the index that tiles know it by.
	trains table.Table[Claims]
}

// tile records who holds each cell of a level square of track. A train claims and
// frees cells in every tick, and nearly always in the tile that it used last.
type tile struct {
	corner corner
	// claims counts the claims that point here.
	claims  int
	holders [tileSize * tileSize]table.Index
}

const tileSize = 8

// corner names a tile. It is packed for the sake of the map, so tiles 2^29 blocks
// apart share a name, which at worst makes a train wait.
type corner uint64

// locate returns the tile that pos is in, and its place there.
func locate(pos cube.Pos) (corner, uint8) {
	const mask = 1<<26 - 1
	return corner(pos[0]>>3&mask)<<38 | corner(pos[2]>>3&mask)<<12 | corner(pos[1]&0xfff), uint8(pos[0]&7<<3 | pos[2]&7)
}

// tileAt returns the tile at a corner.
func (l *Line) tileAt(at corner) *tile {
	t := l.tiles[at]
	if t != nil {
		return t
	}
	if n := len(l.spare); n > 0 {
		t, l.spare = l.spare[n-1], l.spare[:n-1]
	} else {
		t = new(tile)
	}
	t.corner, l.tiles[at] = at, t
	return t
}

// leave takes one claim off t, and puts t by for reuse if that was its last.
func (l *Line) leave(t *tile) {
	t.claims--
	if t.claims == 0 {
		delete(l.tiles, t.corner)
		l.spare = append(l.spare, t)
	}
}

// enrol gives c an index.
func (l *Line) enrol(c *Claims) {
	if l.tiles == nil {
		l.tiles = map[corner]*tile{}
	}
	c.index = l.trains.Add(c)
}

// Release gives up everything that c holds.
func (l *Line) Release(c *Claims) {
	if c.index == 0 {
		return
	}
	l.free(c, c.held)
	l.trains.Remove(c.index)
	*c = Claims{window: c.window}
	if l.trains.Empty() {
		*l = Line{}
	}
}

// Len returns the number of cells that are claimed.
func (l *Line) Len() (n int) {
	for _, t := range l.tiles {
		for _, holder := range t.holders {
			if holder != 0 {
				n++
			}
		}
	}
	return n
}
