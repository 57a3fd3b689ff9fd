package guard

import (
	"slices"
	"sync"

	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

// maxParts bounds a request. Gathering one item from every slot of a double chest
// and the inventory takes 90.
const maxParts = 128

// ItemRequests keeps one client's item requests away from faults of the session's that
// double items. Moves that it miscounts are refused. And when a later action of a request
// fails, it undoes the earlier ones wrongly, so it is given a request in parts.
//
// The zero value is ready for use. Split and Join may be called on different goroutines.
type ItemRequests struct {
	mu      sync.Mutex
	pending []splitRequest
}

// Split returns what the session must be given in place of requests.
func (r *ItemRequests) Split(requests []protocol.ItemStackRequest) []protocol.ItemStackRequest {
	r.mu.Lock()
	defer r.mu.Unlock()
	safe := make([]protocol.ItemStackRequest, 0, len(requests))
	for _, req := range requests {
		parts := safeParts(req)
		if len(parts) > 1 {
			r.pending = append(r.pending, splitRequest{left: len(parts), whole: protocol.ItemStackResponse{RequestID: req.RequestID}})
		}
		safe = append(safe, parts...)
	}
	return safe
}

// safeParts returns req in parts, or else its refusal.
func safeParts(req protocol.ItemStackRequest) []protocol.ItemStackRequest {
	parts := partsOf(req)
	if len(parts) > maxParts || slices.ContainsFunc(req.Actions, miscounted) {
		return []protocol.ItemStackRequest{refusal(req)}
	}
	return parts
}

// progress is how far a part of a request has got.
type progress uint8

const (
	begun progress = iota
	// crafted parts may go on to one move of any sort, as a beacon's payment does.
	crafted
	// collecting parts are taking the results of a craft. They have to stay whole: any
	// that were left would be forgotten, or overwritten by the next craft.
	collecting
	// finished parts have made a change that a further failure would undo wrongly.
	finished
)

// partsOf cuts req into requests of one move, or of one craft and its collection.
func partsOf(req protocol.ItemStackRequest) (parts []protocol.ItemStackRequest) {
	actions, from, state := req.Actions, 0, begun
	for i, a := range actions {
		next, joins := state.after(a)
		if !joins {
			req.Actions, from = actions[from:i], i
			parts = append(parts, req)
			next, _ = begun.after(a)
		}
		state = next
	}
	req.Actions = actions[from:]
	return append(parts, req)
}

// after returns the progress of a part once it has a, and whether it can take a.
func (p progress) after(a protocol.StackRequestAction) (next progress, joins bool) {
	switch a.(type) {
	case *protocol.ConsumeStackRequestAction, *protocol.CraftResultsDeprecatedStackRequestAction:
		// The session ignores these.
		return p, true
	case *protocol.CreateStackRequestAction:
		return collecting, p != finished
	case *protocol.SwapStackRequestAction:
		return finished, p <= crafted
	}
	switch slots := slotsOf(a); {
	case slots == nil:
		return crafted, p == begun
	case (p == crafted || p == collecting) && placeOf(slots[0]) == createdOutput:
		return collecting, true
	}
	return finished, p <= crafted
}

// refusal returns a request in place of req that the session will reject, in its
// turn, having changed nothing.
func refusal(req protocol.ItemStackRequest) protocol.ItemStackRequest {
	return protocol.ItemStackRequest{
		RequestID: req.RequestID,
		Actions:   []protocol.StackRequestAction{&protocol.LabTableCombineStackRequestAction{}},
	}
}
