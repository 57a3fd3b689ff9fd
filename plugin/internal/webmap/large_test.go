package webmap_test

import (
	"context"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/webmap"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// large returns the map of 256 lines of 4,096 rails, with 5,000 trains of which five are stuck.
// A lobby has a train 1 of its own.
func large() http.Handler {
	const regions, lines, length, trains = 16, 256, 4096, 5000
	world.DefaultBlockRegistry.Finalize()
	straight := rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: railphysics.EastWest})
	info := terrain.NewStates(world.DefaultBlockRegistry).Info(world.DefaultBlockRegistry.BlockRuntimeID(straight))
	var cells []terrain.Placed
	for x := range 16 {
		cells = append(cells, terrain.Place(cube.Pos{x, 64, 0}, info))
	}
	chunk, region, all := &track.Chunk{Cells: terrain.NewSparse(cells)}, new(snapshot.Region), snapshot.Track{}
	for i := range int32(regions * regions) {
		region[i/regions][i%regions], all[snapshot.RegionPos{i / regions, i % regions}] = chunk, region
	}

	start := time.Now()
	return webmap.NewHandler(func(context.Context, []snapshot.Sign) []*snapshot.World {
		w := &snapshot.World{Dimension: world.Overworld, Track: all}
		run := 8 * time.Since(start).Seconds()
		for id := range trains {
			t := snapshot.Train{Summary: locomotive.Summary{ID: int64(id + 1), Speed: 8, Holdup: noCoal}, Odometer: run}
			if id%1000 == 0 {
				t.Status, t.Stuck = locomotive.Derailed, true
			}
			for cart := range 8 {
				x := math.Mod(float64(id*811)+run, length) - railphysics.Spacing*float64(cart)
				t.Carts = append(t.Carts, mgl64.Vec3{x, 64, float64(id%lines*16) + 0.5})
			}
			w.Trains = append(w.Trains, t)
		}
		shuttle := snapshot.Train{Summary: locomotive.Summary{ID: 1, Name: "Shuttle"}, Carts: []mgl64.Vec3{{}}}
		return []*snapshot.World{w, {Name: "Lobby", Dimension: world.Overworld, Series: 1, Trains: []snapshot.Train{shuttle}}}
	})
}

// BenchmarkFirstLook is the work of the first request, which draws every tile.
func BenchmarkFirstLook(b *testing.B) {
	for b.Loop() {
		large().ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/trains/1", nil))
	}
}
