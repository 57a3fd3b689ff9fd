package traincommand

import (
	"cmp"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// action is what a subcommand does, in the world of its train.
type action func(tx *world.Tx, t *locomotive.Train, a answer) error

// act applies do to the train with the ID given, or else to the one that src rides or looks at,
// if src may do that kind of thing to it.
func (r railway) act(src cmd.Source, a answer, tx *world.Tx, which cmd.Optional[int64], kind owner.Action, do action) {
	if id, given := which.Load(); given {
		r.actByID(src, a, tx, id, kind, do)
	} else {
		r.actOn(src, a, tx, 0, kind, do)
	}
}

func (r railway) actByID(src cmd.Source, a answer, tx *world.Tx, id int64, kind owner.Action, do action) {
	by := r.callerOf(src)
	checked := func(tx *world.Tx, t *locomotive.Train, a answer) error {
		if err := cmp.Or(locomotiveOf(t).Check(by.Actor, kind), by.reach(tx.World(), t.Summary())); err != nil {
			return err
		}
		// Only now is its land loaded, which a stranger must not be able to cause.
		r.host.Train(tx, id)
		return do(tx, t, a)
	}
	if r.isLocal(tx, id) {
		a.report(r.actHere(tx, id, a, checked))
		return
	}
	background(src, a, tx, func(a answer) error { return r.actInAnyWorld(id, a, checked) })
}

// actOn is like act, with 0 for no ID.
func (r railway) actOn(src cmd.Source, a answer, tx *world.Tx, id int64, kind owner.Action, do action) {
	if id != 0 {
		r.actByID(src, a, tx, id, kind, do)
		return
	}
	t, err := r.targetTrain(src)
	if err == nil {
		err = locomotiveOf(t).Check(r.callerOf(src).Actor, kind)
	}
	if err == nil {
		err = do(tx, t, a)
	}
	a.report(err)
}

// targetTrain returns the train that src rides, or failing that looks at.
func (r railway) targetTrain(src cmd.Source) (*locomotive.Train, error) {
	p, ok := src.(*player.Player)
	if !ok {
		return nil, lang.GiveID.Err()
	}
	if c, ok := r.host.Riding(p); ok {
		if t, ok := r.host.TrainOf(p.Tx(), c); ok {
			return t, nil
		}
	}
	c, ok := cartInSight(p)
	if !ok {
		return nil, lang.RideOrLook.Err()
	}
	t, ok := r.host.TrainOf(p.Tx(), c)
	if !ok {
		return nil, lang.NotInTrain.Err()
	}
	return t, nil
}

// isLocal reports whether the train with the ID given is in the world of tx, which may be nil.
func (r railway) isLocal(tx *world.Tx, id int64) bool {
	if tx == nil {
		return false
	}
	_, ok := r.host.AnyTrain(tx, id)
	return ok
}

// actHere applies do to a train of the world of tx, which may not be loaded.
func (r railway) actHere(tx *world.Tx, id int64, a answer, do action) error {
	t, ok := r.host.AnyTrain(tx, id)
	if !ok {
		return lang.NoSuchTrain(id).Err()
	}
	return do(tx, t, a)
}

// actInAnyWorld is actHere in whichever world has the train, from a background job.
func (r railway) actInAnyWorld(id int64, a answer, do action) error {
	w, _, err := r.locate(id)
	if err != nil {
		return err
	}
	return doAndWait(w, func(tx *world.Tx) error { return r.actHere(tx, id, a, do) })
}

// locate searches every world for a train, from a background job, and loads nothing.
// Worlds that are saved apart number their trains apart, so an ID can be ambiguous.
func (r railway) locate(id int64) (w *world.World, s locomotive.Summary, err error) {
	r.eachWorld(func(tx *world.Tx) {
		switch found, ok := r.summaryOf(tx, id); {
		case !ok || err != nil:
		case w != nil:
			err = lang.AmbiguousID(r.worldName(w), r.worldName(tx.World()), id).Err()
		default:
			w, s = tx.World(), found
		}
	})
	if w == nil {
		err = lang.NoSuchTrain(id).Err()
	}
	return w, s, err
}

// summaryOf describes a train of the world of tx, and loads nothing.
func (r railway) summaryOf(tx *world.Tx, id int64) (locomotive.Summary, bool) {
	t, ok := r.host.AnyTrain(tx, id)
	if !ok {
		return locomotive.Summary{}, false
	}
	return t.Summary(), true
}

// eachWorld runs f in each world in turn, from a background job.
func (r railway) eachWorld(f func(tx *world.Tx)) {
	for _, w := range r.host.Worlds() {
		// A world that has just closed has no trains to speak of.
		_ = doAndWait(w, func(tx *world.Tx) error { f(tx); return nil })
	}
}

// firstWorld returns the first world of a dimension, which is the server's own.
func (r railway) firstWorld(dim world.Dimension) (*world.World, bool) {
	for _, w := range r.host.Worlds() {
		if w.Dimension() == dim {
			return w, true
		}
	}
	return nil, false
}
