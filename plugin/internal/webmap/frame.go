package webmap

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

const (
	// frameInterval is the least time between two snapshots, however many are looking.
	frameInterval = 250 * time.Millisecond
	// streamBytesPerSecond makes the frames of a large railway rarer than that.
	streamBytesPerSecond = 1 << 20
	// tickPatience is how long a frame waits for a world that is slow to tick.
	tickPatience = 1500 * time.Millisecond
)

// frame is the whole railway at one moment, which every browser shares. It never changes.
type frame struct {
	expires   time.Time
	snapshots []*snapshot.World
	worlds    []worldInfo
	tiles     atlas
	stations  []station

	// The two are the data of the events of those names.
	stationsEvent, trainsEvent []byte
	// document returns railway.json.
	document func() []byte
}

type worldInfo struct {
	ID        int    `json:"id"`
	Name      string `json:"name"`
	Dimension string `json:"dimension"`
	Series    int    `json:"series"`
}

var dimensions = map[world.Dimension]string{world.Overworld: "overworld", world.Nether: "nether", world.End: "end"}

// feed makes frames as they are asked for. With nobody looking it does nothing.
type feed struct {
	source Source
	queue  departureQueue

	mu           sync.Mutex
	latest       *frame
	cartographer cartographer
}

// current returns a frame that has not expired.
func (f *feed) current() *frame {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.latest == nil || !time.Now().Before(f.latest.expires) {
		f.latest = f.take()
	}
	return f.latest
}

func (f *feed) take() *frame {
	start := time.Now()
	// The frame is for all, so no one request may cut it short.
	ctx, cancel := context.WithTimeout(context.Background(), tickPatience)
	defer cancel()
	now := &frame{snapshots: f.source(ctx, f.queue.take()), worlds: []worldInfo{}}
	f.addTrack(now)
	trains, words := []train{}, statusWords{}
	for id, w := range now.snapshots {
		now.worlds = append(now.worlds, worldInfo{id, spelling.Uncolour(w.Name), dimensions[w.Dimension], w.Series})
		for i := range w.Trains {
			trains = append(trains, newTrain(id, &w.Trains[i], words))
		}
	}
	now.trainsEvent = encode(struct {
		Worlds []worldInfo `json:"worlds"`
		Trains []train     `json:"trains"`
	}{now.worlds, trains})
	now.document = sync.OnceValue(now.encodeDocument)

	// A frame that was slow to make still lasts for those who have queued for it.
	interval := max(frameInterval, time.Duration(len(now.trainsEvent))*time.Second/streamBytesPerSecond)
	now.expires = start.Add(max(interval, time.Since(start)+frameInterval/4))
	return now
}

// addTrack gives now its tiles and stations, which are nearly always those of the frame before.
func (f *feed) addTrack(now *frame) {
	sameTrack := func(a, b *snapshot.World) bool { return maps.Equal(a.Track, b.Track) }
	if last := f.latest; last != nil && slices.EqualFunc(last.snapshots, now.snapshots, sameTrack) {
		now.tiles, now.stations, now.stationsEvent = last.tiles, last.stations, last.stationsEvent
		return
	}
	now.tiles, now.stations = f.cartographer.update(now.snapshots), []station{}
	for id, w := range now.snapshots {
		now.stations = append(now.stations, stationsOf(id, w)...)
	}
	now.stationsEvent = encode(now.stations)
}

func (f *frame) encodeDocument() []byte {
	trains, words := []trainDetail{}, statusWords{}
	for id, w := range f.snapshots {
		for i := range w.Trains {
			trains = append(trains, newTrainDetail(id, &w.Trains[i], words))
		}
	}
	return encode(struct {
		Worlds   []worldInfo       `json:"worlds"`
		Stations []station         `json:"stations"`
		Trains   []trainDetail     `json:"trains"`
		Tiles    []json.RawMessage `json:"tiles"`
	}{f.worlds, f.stations, trains, slices.AppendSeq([]json.RawMessage{}, f.tiles.since(nil))})
}

// outlive waits until f has expired, and reports false if ctx ends first.
func (f *frame) outlive(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(time.Until(f.expires)):
		return true
	}
}

// train returns all that is told of the train with an ID in a series.
func (f *frame) train(series int, id int64) (trainDetail, bool) {
	for world, w := range f.snapshots {
		for i := range w.Trains {
			if t := &w.Trains[i]; t.ID == id && w.Series == series {
				d := newTrainDetail(world, t, statusWords{})
				d.Route = traceRoute(w.Track, t.Route)
				return d, true
			}
		}
	}
	return trainDetail{}, false
}

// encode returns v as one line of JSON. Only a number that is not finite could fail, and a
// railway has none.
func encode(v any) []byte {
	data, _ := json.Marshal(v)
	return data
}
