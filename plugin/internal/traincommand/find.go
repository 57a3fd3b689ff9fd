package traincommand

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// action is what a subcommand does, in the world of its train.
type action func(tx *world.Tx, t *locomotive.Train, a answer) error

// act applies do to the train with the ID given, or else to the one that src rides or looks at.
func (r railway) act(src cmd.Source, a answer, tx *world.Tx, which cmd.Optional[int64], do action) {
	if id, given := which.Load(); given {
		r.actByID(src, a, tx, id, do)
	} else {
		r.actOn(src, a, tx, 0, do)
	}
}

// actOn is like act, with 0 for no ID.
func (r railway) actOn(src cmd.Source, a answer, tx *world.Tx, id int64, do action) {
	if id != 0 {
		r.actByID(src, a, tx, id, do)
		return
	}
	t, err := r.targetTrain(src)
	if err == nil {
		err = do(tx, t, a)
	}
	a.report(err)
}

func (r railway) actByID(src cmd.Source, a answer, tx *world.Tx, id int64, do action) {
	if t, ok := r.localTrain(tx, id); ok {
		a.report(do(tx, t, a))
		return
	}
	background(src, a, tx, func(a answer) error { return r.actInAnyWorld(id, a, do) })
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

// localTrain returns the train with the ID given in the world of tx, which may be nil.
func (r railway) localTrain(tx *world.Tx, id int64) (*locomotive.Train, bool) {
	if tx == nil {
		return nil, false
	}
	return r.host.Train(tx, id)
}

// actInAnyWorld applies do to the train with the ID given, from a background job.
func (r railway) actInAnyWorld(id int64, a answer, do action) error {
	w, _, err := r.locate(id)
	if err != nil {
		return err
	}
	return doAndWait(w, func(tx *world.Tx) error {
		// It may have gone since it was located.
		if t, ok := r.host.Train(tx, id); ok {
			return do(tx, t, a)
		}
		return lang.NoSuchTrain(id).Err()
	})
}

// locate searches every world for a train, from a background job, and loads nothing.
// Worlds that are saved apart number their trains apart, so an ID can be ambiguous.
func (r railway) locate(id int64) (w *world.World, s locomotive.Summary, err error) {
	for _, list := range r.listAll() {
		found, ok := search(list.trains, id)
		if ok && w != nil {
			return nil, s, lang.AmbiguousID(r.worldName(w), r.worldName(list.world), id).Err()
		}
		if ok {
			w, s = list.world, found
		}
	}
	if w == nil {
		return nil, s, lang.NoSuchTrain(id).Err()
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

// worldTrains is the trains of one world, in order of ID.
type worldTrains struct {
	world  *world.World
	trains []locomotive.Summary
}

// listAll asks every world for its trains, from a background job.
func (r railway) listAll() (all []worldTrains) {
	r.eachWorld(func(tx *world.Tx) { all = append(all, worldTrains{tx.World(), r.host.List(tx)}) })
	return all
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
