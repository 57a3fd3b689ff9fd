package headway

// window is the storage of a slice that is cut at its front and grows at its back in every tick.
// Moving the rest down each time would fetch all of it from memory. Its zero value is ready to use.
type window[T any] struct{ buffer []T }

// push appends v to s, which must be empty or have come from w.
func (w *window[T]) push(s []T, v T) []T {
	if len(s) == cap(s) {
		if room := len(s) + len(s)/2 + 4; len(w.buffer) < room {
			w.buffer = make([]T, room+room/4)
		}
		s = w.buffer[:copy(w.buffer, s)]
	}
	return append(s, v)
}
