package portal

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// drawnUp is how far short of the middle of the last rail a train may stand to cross, and
	// rounding the distance that counts as none. Both are in blocks.
	drawnUp, rounding = 1.0, 1e-4
	// searchAgainTicks is the ticks between two searches for a far side that was not found.
	searchAgainTicks = 100
)

// Passage takes one train whole through Nether portals. The train draws up on the last rail
// and stands there until the far world has kept room for it, so no cart is ever in a portal.
// Its zero value has seen none.
type Passage struct {
	// last is the last rail before a portal, if sighted is set. due is set in a tick in which
	// the train is to go through, and ready if it stood there as that began.
	last                railphysics.Span
	sighted, due, ready bool
	revision            int

	// asked belongs to the far world's goroutine until turn is done.
	asked *landing
	turn  *world.Task
	// resume is the tick before which the far world is not asked again.
	resume  int64
	refusal refusal

	boarding
}

// refusal is why a train cannot cross: a problem, or another train. Its zero value is none.
type refusal struct {
	kind    locomotive.ProblemKind
	blocker int64
}

// Plan has t stop for a portal ahead if it is to go through whole, and stand while its riders get back in.
func (p *Passage) Plan(tx *vehicle.Tx, t *locomotive.Engine, ahead *headway.Lookahead, whole bool) {
	if len(p.riders) > 0 {
		t.Limit(0, locomotive.AtPortal)
	}
	p.due = whole && ahead.Stop == railphysics.End && p.sight(tx, ahead.Spans[len(ahead.Spans)-1])
	room := p.last.Centre() - t.Trail().Head
	p.ready, p.revision = p.due && room < drawnUp && t.Locomotive().Speed() == 0, t.Revision()
	switch {
	case !p.ready:
		p.refusal = refusal{}
		if p.due {
			t.Limit(headway.Approach(room-rounding), locomotive.AtPortal)
		}
	case p.refusal.blocker != 0:
		t.WaitFor(p.refusal.blocker, 0, locomotive.Following)
	case p.refusal.kind != locomotive.NoProblem:
		t.Limit(0, locomotive.Stuck)
	default:
		t.Limit(0, locomotive.AtPortal)
	}
}

// sight reports whether the track that ends with last leads into a Nether portal, lit or not.
func (p *Passage) sight(tx *vehicle.Tx, last railphysics.Span) bool {
	if !p.sighted || p.last.Piece != last.Piece {
		pos := last.Beyond()
		floor, _ := tx.BlockLoaded(pos.Side(cube.FaceDown))
		_, framed := floor.(block.Obsidian)
		if !lit(tx, pos) && (!framed || tx.KnownLand().Cell(pos).Is(railphysics.Solid)) {
			return false
		}
	}
	p.last, p.sighted = last, true
	return true
}

func lit(tx *vehicle.Tx, pos cube.Pos) bool {
	return tx.KnownLand().Feature(pos) == terrain.NetherPortal
}

// Problem returns why the train is stuck at a portal, if it is.
func (p *Passage) Problem() locomotive.Problem {
	if p.refusal.kind == locomotive.NoProblem {
		return locomotive.Problem{}
	}
	return locomotive.Problem{Kind: p.refusal.kind, Pos: p.last.Beyond()}
}

// Idle reports whether Serve has nothing to do.
func (p *Passage) Idle() bool { return !p.ready && p.asked == nil && len(p.riders) == 0 }

// Traveller is a train that can go through whole.
type Traveller interface {
	// Aim says where beyond the portal that last leads into the train has to come out.
	Aim(last railphysics.Piece) Aim
	// Cross takes the train to another world. Its locomotive is then at the head of trail.
	Cross(tx *vehicle.Tx, to *Gateway, trail railphysics.Trail)
}

// Aim is the rail on which a train should come out. If that does not lead out of the far portal,
// the train takes the one that leads most nearly its own way.
type Aim struct {
	Rail cube.Pos
	// Binding is set if it may take no other.
	Binding bool
	// Cramped is set if the train would stand across points there, and must not.
	Cramped bool
}

// Serve seats the riders who have followed t, and has t cross once it can. It comes after t has moved.
func (p *Passage) Serve(tx *vehicle.Tx, from *Gateway, t *locomotive.Engine, traveller Traveller) {
	p.seat(tx)
	ready := p.ready && p.revision == t.Revision() && t.Fire().Lit && len(p.riders) == 0
	if p.turn == nil {
		switch {
		case !ready:
			p.asked = nil
		case !lit(tx, p.last.Beyond()):
			p.asked, p.refusal = nil, refusal{kind: locomotive.PortalOut}
		case tx.Tick() >= p.resume:
			p.ask(tx, from, t, traveller)
		}
	}
	if p.turn == nil || !done(p.turn) {
		return
	}
	l := p.asked
	if p.turn.Err() != nil {
		l.outcome, l.refusal = Nowhere, refusal{kind: locomotive.NoFarPortal}
	}
	p.turn = nil
	if l.outcome == Pending {
		return
	}
	p.asked = nil
	defer l.release()
	switch {
	case !ready || l.last != p.last.Piece || l.carts != len(t.Carts()):
	case l.refusal != refusal{}:
		p.refuse(tx, l.refusal)
	case lit(tx, l.last.Beyond()) && l.reservations[0].claim():
		traveller.Cross(tx, l.dest, l.trail)
	}
}

// ask gives the far world a turn to find room for t.
func (p *Passage) ask(tx *vehicle.Tx, from *Gateway, t *locomotive.Engine, traveller Traveller) {
	if p.asked == nil {
		dest := from.Destination(world.Nether)
		if dest == nil {
			p.refuse(tx, refusal{kind: locomotive.NoFarPortal})
			return
		}
		last := p.last.Piece
		p.asked = &landing{dest: dest, id: t.Locomotive().ID(), carts: len(t.Carts()), last: last, aim: traveller.Aim(last)}
		p.asked.search.Link = LinkFrom(last.Beyond(), from.World.Dimension(), dest.World.Dimension())
	}
	l := p.asked
	p.turn = l.dest.World.Do(l.find)
}

func (p *Passage) refuse(tx *vehicle.Tx, why refusal) {
	p.refusal, p.resume = why, tx.Tick()+retryTicks
	if why.kind == locomotive.NoFarPortal {
		p.resume = tx.Tick() + searchAgainTicks
	}
}
