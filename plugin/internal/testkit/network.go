package testkit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// branches holds how far east in a town each of its branches lies.
var branches = [...]int{56, 120}

// Network is a square of towns of about 900 rails each, joined by double trunk lines on copper. A
// town has two single branches on stone, each with a loop and a terminus of two platforms.
type Network struct{ *Tiling }

// NewNetwork returns a Network of at least some stations.
func NewNetwork(tb testing.TB, stations int) Network {
	n := Network{NewTiling(tb, (stations+1)/len(branches), world.ChunkPos{10, 8}, layTown)}
	n.sign = func(town int, pos cube.Pos) string {
		branch := slices.IndexFunc(branches[:], func(x int) bool { return pos.X() < x+8 })
		return "[station]\n" + n.Station(town*len(branches)+branch) + "\n5"
	}
	return n
}

func layTown(w *World) {
	at := func(x, z int) cube.Pos { return cube.Pos{x, Meadow, z} }
	// The trunk lines meet at a ring.
	w.LayAt(at(4, 4), "copper E12 S12 W12 N12")
	for _, lane := range []int{8, 12} {
		w.LayAt(at(0, lane), "copper E4 G13 E143")
		w.LayAt(at(lane, 0), "copper S4 G13 S111")
	}
	for _, x := range branches {
		w.LayAt(at(x-4, 9), "S3")
		w.LayAt(at(x+1, 44), "E2 S24 W3")
		w.Wall(w.LayAt(at(x, 13), "S106"))
		w.Wall(w.LayAt(at(x+1, 96), "E2 S23"))
		w.StandSign(at(x-1, 114), block.Sign{Front: block.SignText{Text: "[station]"}})
		w.StandSign(at(x+4, 114), block.Sign{Front: block.SignText{Text: "[station]"}})
	}
}

// Trunk returns a rail of the trunk line that leads east from a town.
func (n Network) Trunk(town int) cube.Pos { return n.At(town, cube.Pos{88, Meadow, 8}) }

// Stations returns how many n has.
func (n Network) Stations() int { return n.Side * n.Side * len(branches) }

// StationAt returns the first station of the town that is so many east and south of the first.
func (n Network) StationAt(east, south int) int { return (south*n.Side + east) * len(branches) }

// Station returns the name of a station.
func (Network) Station(i int) string {
	return fmt.Sprint("Town ", i/len(branches), " ", "AB"[i%len(branches):][:1])
}

// Platform returns the rail of a station on which a train starts.
func (n Network) Platform(i int) railphysics.Piece {
	pos := n.At(i/len(branches), cube.Pos{branches[i%len(branches)], Meadow, 102})
	return railphysics.NewPiece(pos, railphysics.NorthSouth, cube.South, cube.North)
}

// Far reports whether the train of a station is the one in ten that goes to any other.
func (Network) Far(i int) bool { return i%10 == 5 }

// Timetable returns that of the train of a station. Those of a town's first branch go to the
// next town east or west, and those of its second to the next north or south.
func (n Network) Timetable(i int) string {
	town, branch := i/len(branches), i%len(branches)
	stride, place := 1, town%n.Side
	if branch == 1 {
		stride, place = n.Side, town/n.Side
	}
	if place%2 == 1 || place == n.Side-1 {
		stride = -stride
	}
	to := i + stride*len(branches)
	if n.Far(i) {
		to = (i + 1 + rand.New(rand.NewPCG(uint64(i), 1)).IntN(n.Stations()-1)) % n.Stations()
	}
	return n.Station(to) + "; " + n.Station(i)
}

// Surveyed returns a closed world on the land of n that remembers all of its track.
func (n Network) Surveyed(tb testing.TB, opts ...Option) *Folder {
	f := n.Folder(tb, opts...)
	w := f.Start(world.Config{})
	scout := w.Cart(cart.Furnace, n.Platform(0))
	w.Survey()
	w.Do(scout.Remove)
	f.Close()
	return f
}

// Populate saves a train in f, which is Surveyed, at one in every so many of the first stations. Each
// has its timetable, and has yet to move. It returns their IDs.
func (n Network) Populate(f *Folder, stations, every int, trailers ...cart.Kind) (ids []int64) {
	w := f.Open()
	for i := 0; i < stations; i += every {
		id := w.Train(n.Platform(i), trailers...).ID()
		w.must(func(tx *world.Tx) error { return w.Trains.SetTimetable(tx, id, n.Timetable(i)) })
		ids = append(ids, id)
	}
	f.Close()
	return ids
}
