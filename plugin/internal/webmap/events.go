package webmap

import (
	"bytes"
	"net"
	"net/http"
)

// serveEvents streams frames until the browser goes or the last world closes. A slow browser
// misses frames, and nothing queues up for it.
func (f *feed) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	// Or nginx would hold events back.
	w.Header().Set("X-Accel-Buffering", "no")
	for sent := new(frame); r.Method != http.MethodHead; {
		now := f.current()
		if sendChanges(w, sent, now) != nil || len(now.worlds) == 0 || !now.outlive(r.Context()) {
			return
		}
		sent = now
	}
}

// sendChanges brings a browser from one frame to another. The trains come last.
func sendChanges(w http.ResponseWriter, sent, now *frame) error {
	for t := range now.tiles.since(sent.tiles) {
		if err := sendEvent(w, "tile", t); err != nil {
			return err
		}
	}
	if !bytes.Equal(now.stationsEvent, sent.stationsEvent) {
		if err := sendEvent(w, "stations", now.stationsEvent); err != nil {
			return err
		}
	}
	if err := sendEvent(w, "trains", now.trainsEvent); err != nil {
		return err
	}
	return http.NewResponseController(w).Flush()
}

func sendEvent(w http.ResponseWriter, name string, data []byte) error {
	renewDeadline(w)
	// Unlike formatting, this does not copy data for each browser.
	parts := net.Buffers{[]byte("event: " + name + "\ndata: "), data, []byte("\n\n")}
	_, err := parts.WriteTo(w)
	return err
}
