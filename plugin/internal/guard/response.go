package guard

import (
	"slices"

	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// splitRequest is a request whose parts are still being answered.
type splitRequest struct {
	left  int
	whole protocol.ItemStackResponse
}

// Join gathers the session's responses to the parts of a request, and puts the one that
// the client expects in the last. It reports whether pk is to be written, and whether the
// client's inventories must then be sent afresh.
func (r *ItemRequests) Join(pk *packet.ItemStackResponse) (write, resend bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.pending) == 0 || len(pk.Responses) != 1 || pk.Responses[0].RequestID != r.pending[0].whole.RequestID {
		return true, false
	}
	s, part := &r.pending[0], pk.Responses[0]
	s.whole.Status = max(s.whole.Status, part.Status)
	for _, info := range part.ContainerInfo {
		s.merge(info)
	}
	s.left--
	if s.left > 0 {
		return false, false
	}
	if s.whole.Status != protocol.ItemStackResponseStatusOK {
		// The client undoes all of it, whereas some parts may have been carried out.
		s.whole.ContainerInfo = nil
		resend = true
	}
	pk.Responses[0], r.pending = s.whole, r.pending[1:]
	return true, resend
}

// merge adds the slots of info to the response, in place of their earlier states.
func (s *splitRequest) merge(info protocol.StackResponseContainerInfo) {
	for i := range s.whole.ContainerInfo {
		have := &s.whole.ContainerInfo[i]
		if have.Container.ContainerID != info.Container.ContainerID {
			continue
		}
		for _, slot := range info.SlotInfo {
			have.SlotInfo = append(slices.DeleteFunc(have.SlotInfo, func(old protocol.StackResponseSlotInfo) bool {
				return old.Slot == slot.Slot
			}), slot)
		}
		return
	}
	s.whole.ContainerInfo = append(s.whole.ContainerInfo, info)
}
