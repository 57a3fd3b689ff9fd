package webmap_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/webmap"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// The three are the data as a reader of docs/map.md would declare it.
type (
	railway struct {
		Stations []struct {
			ID, Name  string
			Platforms [][2]float64
		}
		Trains []train
		Tiles  []tile
	}
	tile struct {
		Lines           map[string][][4]float64
		Points, Portals [][2]float64
	}
	train struct {
		ID                    int64
		Name, Problem, Holdup string
		Stuck                 bool
		Odometer              float64
		Body, Route           [][2]float64
		Timetable             []struct {
			Station string
			Next    bool
		}
	}
)

const town = "<b>x</b>"

// build lays a line from a town, with a branch to Mine and a ring of copper beside it.
func build(w *testkit.World) (line, ring []railphysics.Piece) {
	line = w.Wall(w.Lay("E60"))
	w.Wall(w.LayAt(testkit.At(30, 0, 1), "S30"))
	ring = w.LayAt(testkit.At(0, 0, -30), "copper E40 S20 W40 N20")
	w.StandSign(testkit.At(8, 0, -1), testkit.Sign("[station]\n"+town))
	w.StandSign(testkit.At(31, 0, 28), testkit.Sign("[station]\nMine"))
	return line, ring
}

// startMule puts a routed train on line.
func startMule(t *testing.T, w *testkit.World, line []railphysics.Piece) {
	t.Helper()
	mule := w.StoppedTrain(line[8], testkit.Minecarts(2)...)
	w.Do(func(tx *world.Tx) {
		mule.Locomotive().SetNameTag("§6<i>Mule")
		if err := w.Trains.SetTimetable(tx, mule.ID(), "Mine: 5; "+town); err != nil {
			t.Error(err)
		}
		mule.Start(tx)
	})
}

func get[T any](t *testing.T, h http.Handler, path string) (answer T) {
	t.Helper()
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil {
		t.Fatalf("%s gave %d %q: %v", path, w.Code, w.Body, err)
	}
	return answer
}

func TestDataOfUnloadedLand(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		folder := testkit.NewFolder(t)
		w := folder.Open()
		line, _ := build(w)
		w.Portal(testkit.At(-1, 0, 0), cube.Z)
		startMule(t, w, line)
		w = folder.Unloading()
		time.Sleep(time.Second)
		h := w.Trains.Map()

		got := get[railway](t, h, "/railway.json")
		var plain [][4]float64
		var points, portals [][2]float64
		copper := 0
		for _, tile := range got.Tiles {
			plain, copper = append(plain, tile.Lines["plain"]...), copper+len(tile.Lines["copper"])
			points, portals = append(points, tile.Points...), append(portals, tile.Portals...)
		}
		// The ring has four sides and four corners.
		if !slices.Contains(plain, [4]float64{8, 8.5, 68, 8.5}) || !slices.Contains(plain, [4]float64{38.5, 9, 38.5, 39}) || copper != 8 {
			t.Errorf("the track is %v and %d lines of copper", plain, copper)
		}
		if !slices.Equal(points, [][2]float64{{38.5, 8.5}}) || !slices.Contains(portals, [2]float64{7.5, 8.5}) {
			t.Errorf("there are points at %v and portals at %v", points, portals)
		}
		if s := got.Stations; len(s) != 2 || s[0].Name != town || !slices.Equal(s[1].Platforms, [][2]float64{{38.5, 36.5}}) {
			t.Errorf("the stations are %+v", s)
		}

		mule := get[train](t, h, "/trains/1")
		if mule.Name != "<i>Mule" || len(mule.Timetable) != 2 || !mule.Timetable[0].Next || len(mule.Body) != 2 {
			t.Errorf("the train is %+v", mule)
		}
		if want := [][2]float64{{38, 8.5}, {38.5, 9}, {38.5, 37}}; len(mule.Route) != 4 || !slices.Equal(mule.Route[1:], want) {
			t.Errorf("its route is %v, want it to end %v", mule.Route, want)
		}

		type departure struct {
			Train   int64
			Seconds float64
			To      []string
		}
		due := get[struct{ Departures []departure }](t, h, "/stations/"+got.Stations[1].ID).Departures
		if len(due) != 1 || due[0].Train != mule.ID || due[0].Seconds < 3 || due[0].Seconds > 10 || !slices.Equal(due[0].To, []string{town}) {
			t.Errorf("the departures from the mine are %+v", due)
		}

		w.Set(testkit.At(30, 0, 27), nil)
		time.Sleep(5 * time.Second)
		if mule := get[railway](t, h, "/railway.json").Trains[0]; !mule.Stuck || !strings.Contains(mule.Problem, "ends at") {
			t.Errorf("with a rail gone the train is %+v", mule)
		}
	})
}

func TestWorldsSavedApartNumberTheirTrainsApart(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		trains := testkit.NewTrains(t)
		for _, name := range []string{"Mule", "Shuttle"} {
			w := testkit.Open(t, trains, world.Config{}, "")
			standing := w.StoppedTrain(w.Lay("E4")[1])
			w.Do(func(*world.Tx) { standing.Locomotive().SetNameTag(name) })
		}
		for path, want := range map[string]string{"/trains/1": "Mule", "/trains/0/1": "Mule", "/trains/1/1": "Shuttle"} {
			if got := get[train](t, trains.Map(), path); got.ID != 1 || got.Name != want {
				t.Errorf("%s is %+v, want %s", path, got, want)
			}
		}
	})
}

var noCoal = locomotive.Holdup{Kind: locomotive.NoCargo, Item: "minecraft:coal"}

func TestDataTellsWhatFreightWaitsFor(t *testing.T) {
	h := webmap.NewHandler(func(context.Context, []snapshot.Sign) []*snapshot.World {
		return []*snapshot.World{{Trains: []snapshot.Train{{Summary: locomotive.Summary{ID: 1, Holdup: noCoal}}}}}
	})
	if got := get[train](t, h, "/trains/1"); got.Holdup != "waiting for more coal" {
		t.Errorf("the train is %+v", got)
	}
}

// browser is an event stream that reads nothing until it is asked to.
type browser struct {
	httptest.ResponseRecorder
	*io.PipeWriter
	lines *bufio.Scanner
}

func (b *browser) Write(p []byte) (int, error) { return b.PipeWriter.Write(p) }

func watch(t *testing.T, h http.Handler) *browser {
	r, w := io.Pipe()
	b := &browser{*httptest.NewRecorder(), w, bufio.NewScanner(r)}
	ctx := t.Context()
	context.AfterFunc(ctx, func() { _ = r.Close() })
	go h.ServeHTTP(b, httptest.NewRequestWithContext(ctx, http.MethodGet, "/events", nil))
	return b
}

// frame returns the names of the events up to the next trains.
func (b *browser) frame() string {
	var names []string
	for !slices.Contains(names, "trains") && b.lines.Scan() {
		if name, ok := strings.CutPrefix(b.lines.Text(), "event: "); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func TestEventsTellOnlyOfChanges(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		folder := testkit.NewFolder(t)
		build(folder.Open())
		w := folder.Unloading()
		time.Sleep(time.Second)
		b := watch(t, w.Trains.Map())
		if first, second := b.frame(), b.frame(); first != "tile tile stations trains" || second != "trains" {
			t.Errorf("the first frames are %q and %q", first, second)
		}

		w.Set(testkit.At(30, 0, 28), nil)
		var told string
		for range 8 {
			told += strings.TrimSuffix(b.frame(), "trains")
		}
		if told != "tile stations " {
			t.Errorf("taking up a station's rail is told as %q", told)
		}
	})
}

func TestStalledBrowsersHoldUpNothing(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		folder := testkit.NewFolder(t)
		w := folder.Open()
		line, _ := build(w)
		startMule(t, w, line)
		w = folder.Unloading()
		h := w.Trains.Map()
		for range 200 {
			watch(t, h)
			// A goroutine that waits for a lock keeps the fake clock still, so they come one by one.
			time.Sleep(time.Second)
		}
		refused := httptest.NewRecorder()
		h.ServeHTTP(refused, httptest.NewRequest(http.MethodGet, "/events", nil))
		if refused.Code != http.StatusServiceUnavailable {
			t.Errorf("one stream too many got %d", refused.Code)
		}
		if mule := get[train](t, h, "/trains/1"); mule.Odometer < 200 {
			t.Errorf("the train has hardly run: %+v", mule)
		}
	})
}

func TestWrongRequests(t *testing.T) {
	h := testkit.NewTrains(t).Map()
	for request, want := range map[string]int{
		"GET /": http.StatusOK, "HEAD /events": http.StatusOK, "POST /railway.json": http.StatusMethodNotAllowed,
		"GET /trains/7": http.StatusNotFound, "GET /trains/x": http.StatusNotFound, "GET /stations/x": http.StatusNotFound,
	} {
		method, path, _ := strings.Cut(request, " ")
		w := httptest.NewRecorder()
		h.ServeHTTP(w, httptest.NewRequest(method, path, nil))
		if w.Code != want {
			t.Errorf("%s got %d, want %d", request, w.Code, want)
		}
	}
}

func TestBrowsersShareSnapshots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var taken atomic.Int32
		h := webmap.NewHandler(func(context.Context, []snapshot.Sign) []*snapshot.World {
			taken.Add(1)
			return []*snapshot.World{{}}
		})
		ctx, leave := context.WithTimeout(t.Context(), 900*time.Millisecond)
		defer leave()
		for range 100 {
			go h.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodGet, "/events", nil))
		}
		time.Sleep(time.Minute)
		if got := taken.Load(); got != 4 {
			t.Errorf("a hundred browsers that looked for a second, and left, had %d snapshots taken", got)
		}
	})
}
