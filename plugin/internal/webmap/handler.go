// Package webmap is the live map: a page, and the data that it draws. It reads only snapshots,
// so no browser can hold up a tick. docs/map.md describes the data.
package webmap

import (
	"cmp"
	"context"
	"embed"
	"io/fs"
	"net/http"
	"strconv"
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
)

const (
	// maxStreams is the most browsers that watch at once, and maxRequests the most other
	// requests that are being answered.
	maxStreams, maxRequests = 200, 200
	// writePatience is how long a browser may take over one answer or one event.
	writePatience = 30 * time.Second

	// policy lets the page load nothing from elsewhere, and turn no text into HTML.
	policy = "default-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)

//go:embed page
var files embed.FS

// Source returns a new snapshot of each world, or once ctx ends the latest that there are.
// A new one has the departures that are asked for.
type Source func(ctx context.Context, departures []snapshot.Sign) []*snapshot.World

// NewHandler returns the map of the worlds of source. The page's links are relative, so it
// works under any prefix.
func NewHandler(source Source) http.Handler {
	f := &feed{source: source}
	page, _ := fs.Sub(files, "page")
	answers := http.NewServeMux()
	answers.Handle("GET /", http.FileServerFS(page))
	answers.HandleFunc("GET /railway.json", f.serveDocument)
	answers.HandleFunc("GET /trains/{id}", f.serveTrain)
	answers.HandleFunc("GET /trains/{series}/{id}", f.serveTrain)
	answers.HandleFunc("GET /stations/{id}", f.serveStation)

	all := http.NewServeMux()
	all.Handle("GET /", admit(maxRequests, answers))
	all.Handle("GET /events", admit(maxStreams, http.HandlerFunc(f.serveEvents)))
	return all
}

// admit lets h answer a number of requests at once, and turns the rest away.
func admit(limit int, h http.Handler) http.Handler {
	places := make(chan struct{}, limit)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case places <- struct{}{}:
			defer func() { <-places }()
		default:
			refuse(w)
			return
		}
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		renewDeadline(w)
		h.ServeHTTP(w, r)
	})
}

func refuse(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	http.Error(w, "the map is busy", http.StatusServiceUnavailable)
}

// renewDeadline gives the next write writePatience. Where a host's writer has no deadlines,
// the host's own limits apply.
func renewDeadline(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writePatience))
}

func (f *feed) serveDocument(w http.ResponseWriter, _ *http.Request) {
	sendJSON(w, f.current().document())
}

func (f *feed) serveTrain(w http.ResponseWriter, r *http.Request) {
	series, badSeries := strconv.Atoi(cmp.Or(r.PathValue("series"), "0"))
	id, badID := strconv.ParseInt(r.PathValue("id"), 10, 64)
	t, ok := f.current().train(series, id)
	if badSeries != nil || badID != nil || !ok {
		http.NotFound(w, r)
		return
	}
	sendJSON(w, encode(t))
}

func sendJSON(w http.ResponseWriter, data []byte) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(data)
}
