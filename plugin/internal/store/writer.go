package store

import (
	"errors"
	"fmt"
	"maps"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
)

// writer is the part of a Saver that puts snapshots on the disk.
type writer struct {
	// due holds the snapshots that the writer has yet to begin on.
	due map[*Store]*snapshot
	// enqueued counts the calls of enqueue, and written those that have been dealt with.
	enqueued, written uint64
	writing           bool
	// failure is the error of the latest write.
	failure error
}

// enqueue hands what stores have staged to the writer. sv.mu must be held.
func (sv *Saver) enqueue(stores ...*Store) {
	if sv.due == nil {
		sv.due = map[*Store]*snapshot{}
	}
	for _, s := range stores {
		sv.due[s] = s.snapshot()
	}
	sv.enqueued++
	if !sv.writing {
		sv.writing = true
		go sv.writeDue()
	}
}

// awaitWriter waits for what has been enqueued, and returns the error of the last write.
// sv.mu must be held.
func (sv *Saver) awaitWriter() error {
	for wanted := sv.enqueued; sv.written < wanted; {
		sv.progress.Wait()
	}
	return sv.failure
}

func (sv *Saver) writeDue() {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	for sv.due != nil {
		due, upTo := sv.due, sv.enqueued
		sv.due = nil
		for _, snap := range due {
			snap.forgetPassed()
		}

		sv.mu.Unlock()
		err := sv.write(due)
		if err != nil {
			sv.log.Error("save carts: " + err.Error() + " (will try again at the next save)")
		}
		sv.mu.Lock()

		sv.failure, sv.written = err, upTo
		sv.progress.Broadcast()
	}
	sv.writing = false
}

func (sv *Saver) write(due map[*Store]*snapshot) error {
	var changes []*change
	for s, snap := range due {
		c, err := s.disk.diff(snap, sv.log)
		if err != nil {
			return err
		}
		if c != nil {
			changes = append(changes, c)
		}
	}
	if err := applyJointly(changes); err != nil {
		return err
	}
	var errs []error
	for s, snap := range due {
		s.trackWritten(snap)
		errs = append(errs, s.pass(snap))
	}
	return errors.Join(errs...)
}

// trackWritten has the store forget the changes to the track in snap, which is on the disk.
func (s *Store) trackWritten(snap *snapshot) {
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	for _, c := range snap.track {
		c.written = true
	}
	snap.track = nil
	s.staged.forgetPassed()
}

// pass gives the chunks and players of snap, which is safely on the disk, to the host's
// own providers, and has the store forget them.
func (s *Store) pass(snap *snapshot) error {
	sv, rest := s.saver, *snap
	if err := s.passColumns(snap.columns); err != nil {
		return err
	}
	rest.columns = nil
	var playersErr error
	rest.players, playersErr = sv.playersSaved().pass(snap.players)
	if len(snap.columns) == 0 && len(rest.players) == len(snap.players) {
		return playersErr
	}
	c, err := s.disk.diff(&rest, sv.log)
	if err == nil {
		err = c.apply()
	}
	if err != nil {
		return err
	}

	sv.mu.Lock()
	defer sv.mu.Unlock()
	for _, col := range snap.columns {
		col.passed = true
	}
	for id, p := range snap.players {
		p.passed = rest.players[id] == nil
	}
	maps.DeleteFunc(s.held, func(_ chunkKey, col *column) bool { return col.passed })
	s.staged.forgetPassed()
	return playersErr
}

func (s *Store) passColumns(columns map[chunkKey]*column) error {
	// Dragonfly's database keeps one record for an entity, and the chunk that it has left
	// deletes that. So the chunks with entities are stored once more, after all the rest.
	var again []func() error
	for key, held := range columns {
		dim, ok := s.dimension(key.dim)
		if !ok {
			return fmt.Errorf("chunk %v is of the unknown dimension %d", key.pos, key.dim)
		}
		col, err := held.release(s.blocks, dim, s.saver.log)
		if err != nil {
			return err
		}
		if err := s.storeColumn(key.pos, dim, col); err != nil {
			return err
		}
		if len(col.Entities) > 0 && len(columns) > 1 {
			again = append(again, func() error { return s.storeColumn(key.pos, dim, col) })
		}
	}
	for _, store := range again {
		if err := store(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) storeColumn(pos world.ChunkPos, dim world.Dimension, col *chunk.Column) error {
	s.lane(dim).Lock()
	defer s.lane(dim).Unlock()
	return s.Provider.StoreColumn(pos, dim, col)
}

// dimension returns the dimension with the ID given, which may be a host's own.
func (s *Store) dimension(id int32) (world.Dimension, bool) {
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	if l := s.ledgers[id]; l != nil {
		return l.dimension, true
	}
	return world.DimensionByID(int(id))
}
