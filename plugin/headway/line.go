package headway

import "github.com/df-mc/dragonfly/server/block/cube"

// Line is the claims of all the trains in one world. Its zero value is ready to use.
type Line struct {
	tiles map[cube.Pos]*tile
	spare []*tile
}

// tile records who holds each cell of a level square of track. A train claims and
// frees cells in every tick, and nearly always in the tile that it used last.
type tile struct {
	corner cube.Pos
	// claims counts the spans that point here.
	claims  int
	holders [tileSize * tileSize]*Claims
}

const tileSize = 8

func (t *tile) holder(pos cube.Pos) **Claims {
	return &t.holders[pos[0]&(tileSize-1)*tileSize+pos[2]&(tileSize-1)]
}

// tileAt returns the tile of pos, which may well be near.
func (l *Line) tileAt(pos cube.Pos, near *tile) *tile {
	corner := cube.Pos{pos[0] &^ (tileSize - 1), pos[1], pos[2] &^ (tileSize - 1)}
	if near != nil && near.corner == corner {
		return near
	}
	t := l.tiles[corner]
	if t != nil {
		return t
	}
	if n := len(l.spare); n > 0 {
		t, l.spare = l.spare[n-1], l.spare[:n-1]
	} else {
		t = new(tile)
	}
	if l.tiles == nil {
		l.tiles = map[cube.Pos]*tile{}
	}
	t.corner, l.tiles[corner] = corner, t
	return t
}

// leave takes one claim off t, and puts t by for reuse if that was its last.
func (l *Line) leave(t *tile) {
	if t.claims--; t.claims > 0 {
		return
	}
	delete(l.tiles, t.corner)
	if l.spare = append(l.spare, t); len(l.tiles) == 0 {
		*l = Line{}
	}
}

// Len returns the number of cells that are claimed.
func (l *Line) Len() (n int) {
	for _, t := range l.tiles {
		for _, holder := range t.holders {
			if holder != nil {
				n++
			}
		}
	}
	return n
}
