package webmap_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/dragonfly-trains/trains/plugin/config"
	chromium "github.com/dragonfly-trains/trains/plugin/internal/browser"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// page is the map in a browser.
type page struct {
	tb  testing.TB
	tab context.Context
}

// needBrowser skips tb if there is no browser to run it in. Continuous integration must have one.
func needBrowser(tb testing.TB) {
	testkit.SkipShort(tb)
	_, stop, err := chromium.Open(tb.Context())
	if errors.Is(err, chromium.ErrNotFound) && os.Getenv("CI") == "" {
		tb.Skipf("the map's page is not tested: %v", err)
	} else if err != nil {
		tb.Fatal(err)
	}
	stop()
}

func open(tb testing.TB, link string) page {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	tb.Cleanup(cancel)
	tab, stop, err := chromium.Open(ctx)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(stop)
	p := page{tb, tab}
	p.do(chromedp.EmulateViewport(1000, 700), chromedp.Navigate(link))
	eval[bool](p, `import("./map.js").then(module => Boolean(window.page = module))`)
	eval[bool](p, `window.faults = [], !addEventListener("error", event => faults.push(event.message))`)
	p.await(`page.railway.trains.size > 0`)
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.tb.Helper()
	if err := chromedp.Do(p.tab, steps...); err != nil {
		p.tb.Fatal(err)
	}
}

func eval[T any](p page, script string) T {
	p.tb.Helper()
	value, err := chromedp.Run(p.tab, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.tb.Fatalf("%s: %v", script, err)
	}
	return value
}

// await waits for a condition, which is looked at after each picture that the page draws.
func (p page) await(condition string) {
	p.tb.Helper()
	met := eval[bool](p, `(async () => {
		for (const end = Date.now() + 120000; Date.now() < end; await new Promise(requestAnimationFrame)) {
			if (`+condition+`) return true;
		}
		return false;
	})()`)
	if faults := eval[[]string](p, "faults"); !met || len(faults) > 0 {
		p.tb.Fatalf("awaiting %s, the page threw %q and reads:\n%s", condition, faults, eval[string](p, "document.body.innerText"))
	}
}

// shows waits until the first element that a selector matches has just the text given.
func (p page) shows(selector, text string) {
	p.tb.Helper()
	p.await(fmt.Sprintf("document.querySelector(%q)?.textContent === %q", selector, text))
}

// clickOn clicks the canvas at a place in the world, which is an expression.
func (p page) clickOn(place string) {
	at := eval[[2]float64](p, "(([x, y]) => [x + map.getBoundingClientRect().left, y])(page.camera.toScreen("+place+"))")
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// touch puts a finger at each x given, half way down the canvas.
func (p page) touch(kind input.DispatchTouchEventType, xs ...float64) {
	fingers := []*input.TouchPoint{}
	for id, x := range xs {
		fingers = append(fingers, &input.TouchPoint{X: x, Y: 350, ID: new(float64(id))})
	}
	if _, err := chromedp.Call(p.tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers}); err != nil {
		p.tb.Fatal(err)
	}
}

func TestPage(t *testing.T) {
	needBrowser(t)
	if testkit.RunAlone(t) {
		return
	}
	address := "127.0.0.1:0"
	conf := testkit.ServerConfig{Folder: t.TempDir(), Options: []testkit.Option{func(s *config.Settings) { s.Map.Address = address }}}
	s := conf.Start(t)
	line, ring := build(s.Overworld)
	s.Overworld.Train(ring[10])
	startMule(t, s.Overworld, line)
	p := open(t, s.Trains.MapURL())
	const head = "page.railway.trains.get('0/%d').motion.head(performance.now())"
	lapping, mule := fmt.Sprintf(head, 1), fmt.Sprintf(head, 2)

	// Trains move: the canvas itself changes, and so does the place that the train is drawn at.
	p.await(`page.railway.stations.length === 2`)
	moves := func() {
		eval[bool](p, "window.before = [map.toDataURL(), String("+lapping+")], true")
		p.await("before[1] !== String(" + lapping + ") && before[0] !== map.toDataURL()")
	}
	moves()

	// A click on a train shows its timetable, and no name is taken for HTML.
	// The click misses if the train has left meanwhile.
	testkit.Eventually(t, func() bool {
		p.await(`page.railway.trains.get("0/2")?.station === "Mine"`)
		p.clickOn(mule)
		return eval[bool](p, `document.querySelector("h2")?.textContent === "<i>Mule"`)
	})
	p.shows("h2", "<i>Mule")
	p.shows(".timetable li", "Minewait 5 s")
	p.shows(".timetable li + li", town)
	p.do(chromedp.SendKeys(chromedp.CSS("#search"), "<B>"))
	p.shows(".row", town)
	p.do(chromedp.Click(chromedp.CSS(".row")))
	p.shows("h2", town)
	p.shows(".row span", "<i>Mulefor Mine")

	// Dragging pans, and two fingers zoom.
	eval[bool](p, "window.was = {...page.camera}, true")
	p.do(chromedp.DragAndDropXY(500, 600, 700, 600))
	p.await("page.camera.x < was.x - 150 / was.scale")
	p.touch(input.DispatchTouchEventTypeTouchStart, 600, 700)
	p.touch(input.DispatchTouchEventTypeTouchMove, 550, 750)
	p.touch(input.DispatchTouchEventTypeTouchEnd)
	p.await("Math.abs(page.camera.scale / was.scale - 2) < 0.01")

	// Following keeps a train in the middle.
	p.do(chromedp.SendKeys(chromedp.CSS("#search"), "\b\b\btrain 1\r"))
	p.shows("h2", "Train 1")
	eval[bool](p, `!document.querySelector("[data-follow][aria-pressed=false]")?.click()`)
	p.await("Math.hypot(page.camera.x - " + lapping + "[0], page.camera.z - " + lapping + "[1]) < 2")

	// The page recovers by itself when the server restarts.
	link, _ := url.Parse(s.Trains.MapURL())
	address = link.Host
	s.Close()
	p.shows("#link", "Reconnecting")
	conf.Start(t)
	p.shows("#link", "Live")
	p.await("page.railway.trains.size === 2 && page.railway.tiles.size === 2")
	moves()
}

// The page is served as a host would serve it, under a path of the host's own.
func TestPageOfALargeRailway(t *testing.T) {
	needBrowser(t)
	host := httptest.NewServer(http.StripPrefix("/map", large()))
	t.Cleanup(host.Close)
	p := open(t, host.URL+"/map/")
	p.shows("h3", "Stuck · 5")
	p.do(chromedp.SendKeys(chromedp.CSS("#search"), "train 4998\r"))
	p.shows("h2", "Train 4998")
	p.shows(".facts div:last-child b", "8")
	p.shows(".status + .status", "waiting for more coal")

	// Trains of different worlds may have the same ID.
	p.await("page.railway.trains.size === 5001")
	p.do(chromedp.SendKeys(chromedp.CSS("#search"), strings.Repeat("\b", len("train 4998"))+"shuttle\r"))
	p.shows("h2", "Shuttle")
	p.shows(".facts div:last-child b", "1")

	// However slow a picture of the track was, it is not kept while it is empty or of another world.
	drawn := eval[[]int](p, `import("./track.js").then(({ TrackLayer }) => {
		const layer = new TrackLayer(), pen = document.createElement("canvas").getContext("2d"), drawn = [];
		const tile = { x: 0, z: 0, lines: {} };
		[[0, []], [0, [tile]], [1, [tile]]].forEach(([world, tiles], trackVersion) => {
			const tilesOf = () => {
				drawn.push(trackVersion);
				for (const end = performance.now() + 20; performance.now() < end;);
				return tiles;
			};
			layer.paint(pen, page.camera, { trackVersion, tilesOf }, world, {});
		});
		return drawn;
	})`)
	if len(drawn) != 3 {
		t.Errorf("of three pictures, only %v were drawn", drawn)
	}
}

// BenchmarkLargePage gives the time between the pictures of a large railway, while it is dragged.
func BenchmarkLargePage(b *testing.B) {
	needBrowser(b)
	host := httptest.NewServer(large())
	b.Cleanup(host.Close)
	p := open(b, host.URL)
	for _, scale := range []float64{0.15, 1, 4} {
		b.Run(fmt.Sprint(scale, " pixels a block"), func(b *testing.B) {
			for b.Loop() {
				eval[bool](p, fmt.Sprintf(`(async () => {
					page.camera.scale = %v;
					for (let i = 0; i < 60; i++) await new Promise(requestAnimationFrame), page.camera.pan(i < 30 ? 3 : -3, 0);
					return true;
				})()`, scale))
			}
			b.ReportMetric(float64(60*b.N)/b.Elapsed().Seconds(), "pictures/s")
		})
	}
}
