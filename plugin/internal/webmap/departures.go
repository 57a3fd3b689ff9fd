package webmap

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
)

const (
	// stationsPerFrame is the most whose departures one tick works out. The others wait their turn.
	stationsPerFrame = 2
	// maxDepartures is the most that are told of one station.
	maxDepartures = 12
)

// stationDetail is all that is told of a station.
type stationDetail struct {
	station
	Departures []departure `json:"departures"`
}

type departure struct {
	Train     int64    `json:"train"`
	Seconds   float64  `json:"seconds"`
	ViaPortal bool     `json:"viaPortal,omitempty"`
	To        []string `json:"to,omitempty"`
}

// departureQueue holds the stations whose departures are wanted, each once.
type departureQueue struct {
	mu      sync.Mutex
	waiting []snapshot.Sign
}

func (q *departureQueue) add(s snapshot.Sign) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !slices.Contains(q.waiting, s) {
		q.waiting = append(q.waiting, s)
	}
}

// take returns those whose turn it is.
func (q *departureQueue) take() (first []snapshot.Sign) {
	q.mu.Lock()
	defer q.mu.Unlock()
	n := min(len(q.waiting), stationsPerFrame)
	first, q.waiting = q.waiting[:n], q.waiting[n:]
	return first
}

// serveStation answers with the first frame that has the station's departures.
func (f *feed) serveStation(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), writePatience/2)
	defer cancel()
	for {
		now := f.current()
		i := slices.IndexFunc(now.stations, func(s station) bool { return s.ID == r.PathValue("id") })
		if i < 0 {
			http.NotFound(w, r)
			return
		}
		s := now.stations[i]
		if due, ok := now.snapshots[s.World].Departures[s.sign]; ok {
			sendJSON(w, encode(newStationDetail(s, due)))
			return
		}
		f.queue.add(s.sign)
		if !now.outlive(ctx) {
			refuse(w)
			return
		}
	}
}

func newStationDetail(s station, due []snapshot.Departure) stationDetail {
	detail := stationDetail{s, []departure{}}
	for _, d := range due[:min(len(due), maxDepartures)] {
		detail.Departures = append(detail.Departures, departure{d.Train, round(d.In.Seconds()), d.ViaPortal, d.To})
	}
	return detail
}
