package portal

import (
	"slices"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// retryTicks is the ticks between two looks for room at an exit that had none.
	retryTicks = 20
	// queuesPerTurn and cartsPerTurn are the most that a world is asked about in one tick.
	queuesPerTurn, cartsPerTurn = 32, 8
)

// trip is a cart's wait in a portal.
type trip struct {
	cart  *vehicle.Cart
	body  railphysics.Body
	ended bool
}

// over reports whether the cart no longer waits for t.
func (t *trip) over() bool { return t.ended || !t.cart.InPortal() || t.cart.Position() != t.body.Pos }

// end lets the cart move again.
func (t *trip) end() {
	if !t.over() {
		t.ended = true
		t.cart.LeavePortal()
	}
}

// queue is the carts that wait for one link, first come first. They share a search.
type queue struct {
	link  Link
	trips []*trip
	// resume is the tick before which the far side is not asked again.
	resume int64
	// search belongs to the far world's goroutine.
	search Search
}

// crossing is all that waits to go from one world to another. The far world may
// have no ticks, so the near one gives it a short turn of work in each of its own.
type crossing struct {
	dest   *Gateway
	queues []*queue
	// requests belong to the far world's goroutine until turn is done.
	turn     *world.Task
	requests []request
}

// request asks for room for the first carts of a queue, and holds the answer.
type request struct {
	queue *queue
	trips []*trip

	outcome Outcome
	// reservations are for the first of trips. full is set if the next found no room.
	reservations []*reservation
	full         bool
}

// join puts t at the back of the queue for link.
func (x *crossing) join(t *trip, link Link) {
	// A queue that all have left may hold an answer of any age.
	i := slices.IndexFunc(x.queues, func(q *queue) bool {
		return q.link == link && slices.ContainsFunc(q.trips, func(t *trip) bool { return !t.over() })
	})
	if i < 0 {
		i, x.queues = len(x.queues), append(x.queues, &queue{link: link, search: Search{Link: link}})
	}
	x.queues[i].trips = append(x.queues[i].trips, t)
}

// prune drops the trips that are over, and the queues that have no others.
func (x *crossing) prune(tx *vehicle.Tx) {
	x.queues = slices.DeleteFunc(x.queues, func(q *queue) bool {
		for _, t := range q.trips {
			// The wait may be long, and the portal be put out meanwhile.
			if (tx.Tick()+t.cart.ID())%retryTicks == 0 && t.cart.InView() && !touchesPortal(tx.KnownLand(), t.cart) {
				t.end()
			}
		}
		q.trips = slices.DeleteFunc(q.trips, (*trip).over)
		return len(q.trips) == 0
	})
}

// ask gives the far world a turn for the queues that are due.
func (x *crossing) ask(tick int64) {
	var requests []request
	for _, q := range x.queues {
		if q.resume <= tick && len(requests) < queuesPerTurn {
			requests = append(requests, request{queue: q, trips: slices.Clone(q.trips[:min(len(q.trips), cartsPerTurn)])})
		}
	}
	if len(requests) == 0 {
		return
	}
	x.requests, x.turn = requests, x.dest.World.Do(func(tx *world.Tx) { x.dest.receive(tx, requests) })
	// The first queue has the first call on a turn, so each gets to be first.
	first := slices.Index(x.queues, requests[0].queue)
	x.queues = append(slices.Delete(x.queues, first, first+1), requests[0].queue)
}

// collect acts on the far world's answers, if it has given them.
func (x *crossing) collect(tx *vehicle.Tx, from *Gateway) {
	if x.turn == nil || !done(x.turn) {
		return
	}
	requests, failed := x.requests, x.turn.Err() != nil
	x.requests, x.turn = nil, nil
	for _, r := range requests {
		for i, kept := range r.reservations {
			if t := r.trips[i]; !failed && !t.over() && kept.claim() {
				t.end()
				from.Transfer(tx, t.cart, x.dest, kept.body)
			}
			kept.release()
		}
		if r.full {
			r.queue.resume = tx.Tick() + retryTicks
		}
		if failed || r.outcome == Nowhere {
			for _, t := range r.queue.trips {
				t.end()
			}
		}
	}
}
