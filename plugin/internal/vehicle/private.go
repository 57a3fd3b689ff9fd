package vehicle

import (
	"math"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

// This file keeps a station's goods from strangers. It goes by where a hopper is and who placed
// it, so it does not matter how a cart got there, or at whose sign it stands.

const (
	// platformMargin is how far a station reaches beyond the longest train at its sign, in blocks.
	platformMargin = 3
	// maxSignsRead is the most texts of signs whose meaning is kept.
	maxSignsRead = 1024
)

// access is whom a sign lets load.
type access uint8

const (
	noStation access = iota
	public
	private
)

// MayLoadFrom reports whether c may take goods from the hopper or the container at pos. If not,
// its owner is reminded.
func (c *Cart) MayLoadFrom(tx *Tx, pos cube.Pos) bool {
	owners, taker := tx.Carts.Owners(), c.Deed().Owner
	placer, _ := tx.Carts.Hoppers.Placer(pos)
	if !tx.Rules.Railway.Freight || !owners.Enforced() || owners.Trusts(placer, taker) {
		return true
	}
	s, ok := tx.stationOf(pos)
	if !ok || tx.Carts.accessOf(s) == public || owners.Allows(owners.Absent(taker), owner.Station(s.Writer), owner.Load) {
		return true
	}
	c.remind(tx, reminder{taker, owner.Station(s.Writer), owner.Load})
	return false
}

// stationOf returns the sign of the station that the hopper or the container at pos is part of. That
// is the nearest of its placer's and their friends', and failing those, of any that could be theirs.
func (tx *Tx) stationOf(pos cube.Pos) (best track.Sign, ok bool) {
	owners := tx.Carts.Owners()
	placer, known := tx.Carts.Hoppers.Placer(pos)
	reach := int(railphysics.Spacing*float64(tx.Rules.Trains.MaxTrailers)) + platformMargin
	least := math.Inf(1)
	for x := (pos[0] - reach) >> 4; x <= (pos[0]+reach)>>4; x++ {
		for z := (pos[2] - reach) >> 4; z <= (pos[2]+reach)>>4; z++ {
			chunk := tx.Track().Chunk(world.ChunkPos{int32(x), int32(z)})
			if chunk == nil {
				continue
			}
			for _, s := range chunk.Signs {
				rank := s.Pos.Sub(pos).Vec3().Len()
				switch {
				case rank > float64(reach):
					continue
				case owners.Trusts(placer, s.Writer):
				case !known || s.Writer == uuid.Nil || owners.Trusts(s.Writer, placer):
					rank += float64(reach)
				default:
					continue
				}
				if rank < least && tx.Carts.accessOf(s) != noStation {
					best, least, ok = s, rank, true
				}
			}
		}
	}
	return best, ok
}

// accessOf returns whom s lets load. Hoppers ask in every tick, so a text is parsed only once.
func (r *Registry) accessOf(s track.Sign) access {
	text := [2]string{s.Front, s.Back}
	a, read := r.signsRead[text]
	if read {
		return a
	}
	if station, err := sign.Read(s.Front, s.Back); station.Public {
		a = public
	} else if err == nil {
		a = private
	}
	if len(r.signsRead) >= maxSignsRead {
		clear(r.signsRead)
	}
	r.signsRead[text] = a
	return a
}
