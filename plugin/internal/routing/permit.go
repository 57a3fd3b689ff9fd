package routing

import (
	"slices"
	"sync"

	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// maxPassedOver is how often a train waits for trains that keep to the line between two passing
// places, before one of those has to leave it.
const maxPassedOver = 4

// place is a mouth in some world. Its zero value is none.
type place struct {
	in *Control
	track.End
}

// Permits keeps trains from meeting head-on at portals, where no dispatcher sees both. Like the
// token of a single line, a permit covers the track from one passing place to the next, and a
// train waits for it where others can get by. Any goroutine may use it.
type Permits struct {
	mu sync.Mutex
	// all is in the order in which they were asked for.
	all []*Permit
	// passedOver counts, for those that wait, the later ones that have been granted first.
	passedOver map[*Permit]int
}

// Permit is what one train has of the lines through portals, or waits for. Only the world that
// has the train changes it.
type Permit struct {
	holder *Control
	id     int64
	// on holds the mouths of the Section that the train is on.
	on [2]place
	stretch
	granted bool
}

// stretch is the portals between one passing place and the next.
type stretch struct {
	enters, exits []place
	// end is the other end of the Section that it comes out on last.
	end place
}

func (s *stretch) has(p place) bool {
	return p.in != nil && (p == s.end || slices.Contains(s.enters, p) || slices.Contains(s.exits, p))
}

func (s *stretch) meets(other *stretch) bool {
	return s.has(other.end) || slices.ContainsFunc(other.enters, s.has) || slices.ContainsFunc(other.exits, s.has)
}

// standsIn reports whether the train of p is on s.
func (p *Permit) standsIn(s *stretch) bool { return slices.ContainsFunc(p.on[:], s.has) }

// committed reports whether the train of p is already on the line into its first portal.
func (p *Permit) committed() bool { return len(p.enters) > 0 && slices.Contains(p.on[:], p.enters[0]) }

// set replaces what p has with now. A permit with nothing is forgotten.
func (ps *Permits) set(p *Permit, now Permit) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	keepsTurn := len(p.enters) > 0 && slices.Equal(p.enters, now.enters)
	*p = now
	if keepsTurn {
		return
	}
	delete(ps.passedOver, p)
	ps.all = slices.DeleteFunc(ps.all, func(other *Permit) bool { return other == p })
	if len(p.enters) > 0 || p.on != [2]place{} {
		ps.all = append(ps.all, p)
	}
}

// grant grants p its stretch, or else returns the ID of a train that is in the way. mayRetreat
// is set if its own train could get off the line to a passing place.
func (ps *Permits) grant(p *Permit, mayRetreat bool) (blocker int64) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	turn := slices.Index(ps.all, p)
	for i, other := range ps.all {
		if i != turn && ps.yields(p, other, i < turn, mayRetreat) {
			return other.id
		}
	}
	for _, other := range ps.all[:max(turn, 0)] {
		if !other.granted && p.meets(&other.stretch) {
			if ps.passedOver == nil {
				ps.passedOver = map[*Permit]int{}
			}
			ps.passedOver[other]++
		}
	}
	delete(ps.passedOver, p)
	p.granted = true
	return 0
}

// yields reports whether p has to wait for other, which may have asked earlier.
func (ps *Permits) yields(p, other *Permit, earlier, mayRetreat bool) bool {
	if !p.committed() {
		first := other.granted || earlier && !p.standsIn(&other.stretch)
		return other.standsIn(&p.stretch) || first && p.meets(&other.stretch)
	}
	isExit := func(e place) bool { return slices.Contains(p.exits, e) }
	opposed := other.granted && slices.ContainsFunc(other.enters, isExit)
	starved := ps.passedOver[other] >= maxPassedOver && p.meets(&other.stretch)
	// Unless it can retreat, its waiting frees nothing.
	return opposed || mayRetreat && (starved || slices.ContainsFunc(other.on[:], isExit))
}

// Close gives up the permits of the trains of c, whose world has closed.
func (c *Control) Close() {
	ps := c.Permits
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.all = slices.DeleteFunc(ps.all, func(p *Permit) bool { return p.holder == c })
	clear(ps.passedOver)
}

// HandOver takes its permit from j, whose train is going through its portal to the world of to.
// That world must call TakeOver.
func (j *Journey) HandOver(to *Control) *Permit {
	p := j.via.permit
	if p == nil || !p.granted {
		return nil
	}
	now := *p
	now.holder, now.on, now.enters, now.exits = to, [2]place{p.exits[0]}, p.enters[1:], p.exits[1:]
	j.control.Permits.set(p, now)
	j.via.permit = nil
	return p
}

// TakeOver gives p, which may be nil, to the journey of the train that has brought it, if that is still routed.
func (c *Control) TakeOver(p *Permit, id int64) {
	if p == nil {
		return
	}
	i := slices.IndexFunc(c.journeys, func(j *Journey) bool { return j.engine.Locomotive().ID() == id })
	if i < 0 || len(c.journeys[i].state.Stops) == 0 {
		c.Permits.set(p, Permit{})
		return
	}
	j := c.journeys[i]
	j.dropPermit()
	j.via.permit, j.via.chosenFor = p, choice{}
}

func (j *Journey) dropPermit() {
	if p := j.via.permit; p != nil {
		j.control.Permits.set(p, Permit{})
		j.via.permit = nil
	}
}
