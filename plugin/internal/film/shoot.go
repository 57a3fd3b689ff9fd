package main

import (
	"math"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	frameTime = 100 * time.Millisecond
	// shortestLap keeps a wait at a station from passing for a lap, in frames.
	shortestLap = int(10 * time.Second / frameTime)
)

// wagon is a cart as the client knew it at one moment.
type wagon struct {
	// at and heading are seen from above, as x and z.
	at, heading         mgl64.Vec2
	chest, furnace, lit bool
	// holder is where the other end of its leash is, if it is leashed.
	holder  mgl64.Vec2
	leashed bool
}

// shot is every cart in one frame, in the same order each time.
type shot []wagon

// shoot takes a shot every frameTime.
func shoot(b *bot.Bot, length time.Duration) (shots []shot, err error) {
	for frames := time.Tick(frameTime); len(shots) <= int(length/frameTime); <-frames {
		shots = append(shots, capture(b.View()))
	}
	return shots, b.Err()
}

func capture(v *bot.View) (s shot) {
	flat := func(e bot.Entity) mgl64.Vec2 { return mgl64.Vec2{e.Position.X(), e.Position.Z()} }
	for _, e := range v.Entities("minecraft:minecart", "minecraft:chest_minecart") {
		sin, cos := math.Sincos(mgl64.DegToRad(e.Yaw))
		w := wagon{at: flat(e), heading: mgl64.Vec2{cos, sin}, chest: e.Type == "minecraft:chest_minecart"}
		if id, ok := e.DisplayBlock(); ok {
			shown, _ := world.BlockByRuntimeID(id)
			f, ok := shown.(block.Furnace)
			w.furnace, w.lit = ok, f.Lit
		}
		if id, ok := e.LeashHolder(); ok {
			holder, known := v.Entity(id)
			if holder.Vehicle != 0 {
				// A knot is told its place only once a second: it rides the cart in front.
				holder, known = v.Entity(holder.Vehicle)
			}
			w.holder, w.leashed = flat(holder), known
		}
		s = append(s, w)
	}
	return s
}

// lap returns the run of shots that ends most nearly as it began, so that it loops.
// The join is hidden where most carts stand still, and put in the middle of the run.
func lap(shots []shot) []shot {
	best, least := shots, math.Inf(1)
	for from := 0; from+shortestLap < len(shots); from++ {
		for to := from + shortestLap; to < len(shots); to++ {
			if jolt := shots[from].distance(shots[to]) + shots[from].distance(shots[from+1])/10; jolt < least {
				best, least = shots[from:to], jolt
			}
		}
	}
	return slices.Concat(best[len(best)/2:], best[:len(best)/2])
}

// distance adds up how far the carts of s are from their places in other.
func (s shot) distance(other shot) (sum float64) {
	if len(s) != len(other) {
		return math.Inf(1)
	}
	for i, w := range s {
		sum += w.at.Sub(other[i].at).Len()
	}
	return sum
}
