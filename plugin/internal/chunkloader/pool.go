// Package chunkloader loads land for trains that nobody is near, where they have to act on
// the world. Needs finds those places, a Ticket keeps their chunks loaded, and the Pool
// limits how many trains have one at a time.
package chunkloader

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Pool shares a number of places among the trains of all worlds. Its zero value has none.
type Pool struct {
	mu sync.Mutex
	// fresh holds the tickets that wait for their first place, and displaced those that
	// have had to give one up. They are served in turns, so neither can starve the other.
	fresh, displaced queue
	displacedNext    bool
	// These are written under the lock, and read by every holder in every tick.
	used, limit atomic.Int32
}

type queue struct {
	tickets []*Ticket
	waiting atomic.Bool
}

func (q *queue) set(tickets []*Ticket) {
	q.tickets = tickets
	q.waiting.Store(len(tickets) > 0)
}

func (q *queue) remove(t *Ticket) {
	q.set(slices.DeleteFunc(q.tickets, func(other *Ticket) bool { return other == t }))
}

// Len returns the number of places taken.
func (p *Pool) Len() int { return int(p.used.Load()) }

// SetLimit sets the number of places.
func (p *Pool) SetLimit(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.limit.Store(int32(n))
	p.serve()
}

func (p *Pool) free() bool { return p.used.Load() < p.limit.Load() }

// request gives t a place if one is free, and otherwise puts it in q, unless that is nil.
func (p *Pool) request(t *Ticket, q *queue) {
	if q == nil && !p.free() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.free():
		p.grant(t)
	case q != nil:
		t.queued.Store(true)
		q.set(append(q.tickets, t))
	}
}

func (p *Pool) grant(t *Ticket) {
	p.used.Add(1)
	t.granted.Store(true)
	t.queued.Store(false)
}

// release takes away the place of t, or its turn for one.
func (p *Pool) release(t *Ticket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t.queued.Swap(false) {
		p.fresh.remove(t)
		p.displaced.remove(t)
	}
	if t.granted.Swap(false) {
		p.used.Add(-1)
		p.serve()
	}
}

// serve hands free places to those who wait.
func (p *Pool) serve() {
	for p.free() && len(p.fresh.tickets)+len(p.displaced.tickets) > 0 {
		q := &p.fresh
		if len(q.tickets) == 0 || p.displacedNext && len(p.displaced.tickets) > 0 {
			q = &p.displaced
		}
		p.displacedNext = q == &p.fresh
		p.grant(q.tickets[0])
		q.tickets[0] = nil
		q.set(q.tickets[1:])
	}
}
