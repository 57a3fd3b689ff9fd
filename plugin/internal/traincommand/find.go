package traincommand

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

func errNoTrain(id int64) error { return fmt.Errorf("there is no train %d", id) }

// action is what a subcommand does, in the world of its train.
type action func(tx *world.Tx, t *locomotive.Train, o *cmd.Output) error

// act applies do to the train with the ID given, or else to the one at hand.
func (r railway) act(src cmd.Source, o *cmd.Output, tx *world.Tx, which cmd.Optional[int64], do action) {
	id, given := which.Load()
	if !given {
		t, err := r.atHand(src)
		if err == nil {
			err = do(tx, t, o)
		}
		report(o, err)
		return
	}
	if t, ok := r.here(tx, id); ok {
		report(o, do(tx, t, o))
		return
	}
	background(src, o, tx, func(o *cmd.Output) error { return r.elsewhere(id, o, do) })
}

// atHand returns the train that src rides, or failing that looks at.
func (r railway) atHand(src cmd.Source) (*locomotive.Train, error) {
	p, ok := src.(*player.Player)
	if !ok {
		return nil, errors.New("give the train's ID, which /train list shows")
	}
	if c, ok := r.host.Riding(p); ok {
		if t, ok := r.host.TrainOf(p.Tx(), c); ok {
			return t, nil
		}
	}
	c, ok := cartInSight(p)
	if !ok {
		return nil, errors.New("ride a train or look at one first")
	}
	t, ok := r.host.TrainOf(p.Tx(), c)
	if !ok {
		return nil, errors.New("that cart is not part of a train")
	}
	return t, nil
}

// here returns the train with the ID given in the world of tx, which may be nil.
func (r railway) here(tx *world.Tx, id int64) (*locomotive.Train, bool) {
	if tx == nil {
		return nil, false
	}
	return r.host.Train(tx, id)
}

// elsewhere applies do to the train with the ID given, from a background job.
func (r railway) elsewhere(id int64, o *cmd.Output, do action) error {
	w, _, err := r.locate(id)
	if err != nil {
		return err
	}
	return visit(w, func(tx *world.Tx) error {
		// It may have gone since it was located.
		if t, ok := r.host.Train(tx, id); ok {
			return do(tx, t, o)
		}
		return errNoTrain(id)
	})
}

// locate searches every world for a train, from a background job, and loads nothing.
// Worlds that are saved apart number their trains apart, so an ID can be ambiguous.
func (r railway) locate(id int64) (w *world.World, s locomotive.Summary, err error) {
	for _, roster := range r.rosters() {
		found, ok := search(roster.trains, id)
		if ok && w != nil {
			return nil, s, fmt.Errorf("both %s and %s have a train %d: run this in the world you mean", r.name(w), r.name(roster.world), id)
		}
		if ok {
			w, s = roster.world, found
		}
	}
	if w == nil {
		return nil, s, errNoTrain(id)
	}
	return w, s, nil
}

// search finds an ID in a list that is in order of ID.
func search(trains []locomotive.Summary, id int64) (locomotive.Summary, bool) {
	i, ok := slices.BinarySearchFunc(trains, id, func(s locomotive.Summary, id int64) int { return cmp.Compare(s.ID, id) })
	if !ok {
		return locomotive.Summary{}, false
	}
	return trains[i], true
}

// roster is the trains of one world, in order of ID.
type roster struct {
	world  *world.World
	trains []locomotive.Summary
}

// rosters asks every world for its trains, from a background job.
func (r railway) rosters() (all []roster) {
	r.tour(func(tx *world.Tx) { all = append(all, roster{tx.World(), r.host.List(tx)}) })
	return all
}

// tour runs f in each world in turn, from a background job.
func (r railway) tour(f func(tx *world.Tx)) {
	for _, w := range r.host.Worlds() {
		// A world that has just closed has no trains to speak of.
		_ = visit(w, func(tx *world.Tx) error { f(tx); return nil })
	}
}

// first returns the first world of a dimension, which is the server's own.
func (r railway) first(dim world.Dimension) (*world.World, bool) {
	for _, w := range r.host.Worlds() {
		if w.Dimension() == dim {
			return w, true
		}
	}
	return nil, false
}
