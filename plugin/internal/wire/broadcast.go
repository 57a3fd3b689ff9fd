package wire

import (
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Motion says how a group of carts came to be where it is.
type Motion uint8

const (
	// Steady groups moved at about the speed that was last announced.
	Steady Motion = iota
	// Changing groups moved at a new speed.
	Changing
	// Resting groups have just stopped. Every viewer is told, however far away.
	Resting
	// Jumping groups were put somewhere else, and must not be eased there.
	Jumping
)

// Broadcaster collects what happens to the actors of one world during a tick, and
// hands it to every viewer as a single frame. Viewers pick their packets from it
// on their own goroutines, so the world's cost does not grow with their number.
type Broadcaster struct {
	hub     *Hub
	frame   *frame
	frames  sync.Pool
	viewers map[*session.Session]*Client
}

// frame is one tick of a Broadcaster. It does not change once it has been handed out.
type frame struct {
	tick    int64
	forced  bool
	groups  []group
	moves   []move
	changed []*Actor
	leashes []*Actor
	smoke   []mgl32.Vec3

	readers atomic.Int32
	pool    *sync.Pool
}

// group is carts that are always sent together: moves[first:end] of a frame.
type group struct {
	first, end int
	phase      int64
	motion     Motion
	low, high  mgl32.Vec3
}

type move struct {
	actor         *Actor
	pos, rot, vel mgl32.Vec3
	grounded      bool
}

// NewBroadcaster returns the Broadcaster for one world.
func (h *Hub) NewBroadcaster() *Broadcaster {
	b := &Broadcaster{hub: h, viewers: map[*session.Session]*Client{}}
	b.frames.New = func() any { return &frame{pool: &b.frames} }
	b.frame = b.frames.Get().(*frame)
	return b
}

// AddViewer gives v this tick's frame, and reports whether it can take one. Other
// viewers have to be told of moves in the usual way.
func (b *Broadcaster) AddViewer(v world.Viewer) bool {
	sess, ok := v.(*session.Session)
	if !ok {
		return false
	}
	c, ok := b.viewers[sess]
	if !ok {
		c = b.hub.client(sess)
		b.viewers[sess] = c
	}
	return c != nil
}

// SetLook gives a the look l.
func (b *Broadcaster) SetLook(a *Actor, l Look) {
	if l == a.Look() {
		return
	}
	kept := l
	a.look.Store(&kept)
	// An actor without a key has never been shown, and will spawn as it looks then.
	if !a.changed && a.key != 0 {
		a.changed, b.frame.changed = true, append(b.frame.changed, a)
	}
}

// ResendLeash sends the leash of a again.
func (b *Broadcaster) ResendLeash(a *Actor) {
	if a.key != 0 {
		b.frame.leashes = append(b.frame.leashes, a)
	}
}

// Smoke shows a puff of smoke to viewers near pos.
func (b *Broadcaster) Smoke(pos mgl64.Vec3) { b.frame.smoke = append(b.frame.smoke, vec32(pos)) }

// Group starts a group, which the calls of Move that follow fill. Far viewers get
// only some of its moves; phase spreads those of different groups over the ticks.
func (b *Broadcaster) Group(phase int64, m Motion) {
	f := b.frame
	f.groups = append(f.groups, group{first: len(f.moves), end: len(f.moves), phase: phase, motion: m})
}

// Move adds a to the current group.
func (b *Broadcaster) Move(a *Actor, pos, vel mgl64.Vec3, rot cube.Rotation, grounded bool) {
	pos[1] += Offset
	f, at := b.frame, vec32(pos)
	g := &f.groups[len(f.groups)-1]
	if g.first == g.end {
		g.low, g.high = at, at
	}
	for axis, v := range at {
		g.low[axis], g.high[axis] = min(g.low[axis], v), max(g.high[axis], v)
	}
	g.end++
	f.moves = append(f.moves, move{a, at, rotation(float32(rot[0]), float32(rot[1])), vec32(vel), grounded})
}

// Flush hands the frame to the viewers added and starts the next. If forced is set,
// clients put carts in place at once rather than easing them there.
func (b *Broadcaster) Flush(tick int64, forced bool) {
	f := b.frame
	f.tick, f.forced = tick, forced
	for _, a := range f.changed {
		a.changed = false
	}
	f.readers.Store(1)
	for _, c := range b.viewers {
		if c != nil {
			f.readers.Add(1)
			c.enqueue(task{frame: f})
		}
	}
	clear(b.viewers)
	if f.readers.Add(-1) == 0 {
		f.reset()
	} else {
		b.frame = b.frames.Get().(*frame)
	}
}

// release returns f to its pool once its last reader is done.
func (f *frame) release() {
	if f.readers.Add(-1) == 0 {
		f.reset()
		f.pool.Put(f)
	}
}

func (f *frame) reset() {
	clear(f.moves)
	clear(f.changed)
	clear(f.leashes)
	f.groups, f.moves, f.changed, f.leashes, f.smoke = f.groups[:0], f.moves[:0], f.changed[:0], f.leashes[:0], f.smoke[:0]
}
