package store

import (
	"log/slog"
	"sync"
	"time"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/google/uuid"
)

// saveGap is the least time from one save to another that nobody is waiting for, as
// after a player has quit. It keeps players from having the worlds do little else.
const saveGap = time.Second

// Clients are the players who are online.
type Clients interface {
	// Players returns their handles.
	Players() []*world.EntityHandle
	// PauseItems keeps them from moving items until resume is called. It returns what
	// each holds outside their inventories, on the cursor or a crafting grid.
	PauseItems() (loose map[uuid.UUID][]item.Stack, resume func())
}

// Saver saves all the worlds of a server together, since carts and players carry items
// from one to another. It takes the place of the worlds' own automatic saves.
type Saver struct {
	// Owners is saved in every store.
	Owners *owner.Registry

	log     *slog.Logger
	clients Clients

	// mu guards all that the saver, its stores and their ledgers share.
	mu sync.Mutex
	// progress is signalled whenever a save or a write ends.
	progress sync.Cond
	stores   []*Store
	players  *Players

	// requested counts the calls for a save, and served those that one has answered.
	requested, served uint64
	timer             *time.Timer
	// lastSave is when the latest save ended, and urgent is set if Flush is waiting.
	lastSave       time.Time
	urgent, saving bool
	// torn is set while the worlds, as staged, may disagree with each other.
	torn bool
	// visit is the world that is being asked to save, if any.
	visit *visit

	writer
}

// NewSaver returns a Saver with no stores.
func NewSaver(log *slog.Logger, clients Clients) *Saver {
	sv := &Saver{Owners: owner.NewRegistry(), log: log, clients: clients, lastSave: time.Now()}
	sv.progress.L = &sv.mu
	return sv
}

// Request has the worlds saved soon, and reports whether any is saved at all.
func (sv *Saver) Request() bool {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	sv.request()
	return len(sv.ticking()) > 0
}

// request has the worlds saved soon. sv.mu must be held.
func (sv *Saver) request() {
	sv.requested++
	sv.schedule()
}

// schedule sets the timer for the next save. sv.mu must be held.
func (sv *Saver) schedule() {
	if sv.saving {
		return
	}
	if sv.timer != nil {
		sv.timer.Stop()
	}
	ledgers := sv.ticking()
	if len(ledgers) == 0 {
		sv.served, sv.torn = sv.requested, false
		sv.progress.Broadcast()
		return
	}
	const never = time.Duration(1<<63 - 1)
	wait := never
	for _, l := range ledgers {
		if l.interval > 0 {
			wait = min(wait, l.interval)
		}
	}
	switch {
	case sv.served == sv.requested:
	case sv.urgent:
		wait = 0
	default:
		wait = min(wait, saveGap)
	}
	if wait != never {
		sv.timer = time.AfterFunc(time.Until(sv.lastSave.Add(wait)), sv.save)
	}
}

// ticking returns the ledgers of the open worlds that run by themselves. A synchronous
// world belongs to its host's goroutine, and is never asked to save. sv.mu must be held.
func (sv *Saver) ticking() (ledgers []*Ledger) {
	for _, s := range sv.stores {
		for _, l := range s.ledgers {
			if l.w != nil && !l.synchronous && !l.finished {
				ledgers = append(ledgers, l)
			}
		}
	}
	return ledgers
}

// save has every world save, and then writes them.
func (sv *Saver) save() {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.saving {
		return
	}
	ledgers, answered := sv.ticking(), sv.requested
	sv.saving, sv.torn, sv.urgent = true, true, false

	sv.mu.Unlock()
	agree := false
	for attempt := 0; attempt < attempts && !agree; attempt++ {
		agree = sv.stageAll(ledgers)
	}
	sv.mu.Lock()

	sv.saving, sv.torn, sv.lastSave = false, !agree, time.Now()
	if agree {
		sv.served = answered
		sv.commit()
	} else {
		sv.requested++
	}
	sv.progress.Broadcast()
	sv.schedule()
}

// commit has what is staged written, unless a world still holds in it a cart that has
// left for another. sv.mu must be held.
func (sv *Saver) commit() {
	if sv.torn {
		return
	}
	for _, s := range sv.stores {
		for _, l := range s.ledgers {
			if !l.owed {
				continue
			}
			if !l.synchronous {
				sv.request()
			}
			return
		}
	}
	sv.enqueue(sv.stores...)
}

// Flush waits until the saves that have been called for are on the disk, and returns
// the error of the last. It may wait for any world, so no transaction may call it.
func (sv *Saver) Flush() error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	wanted := sv.requested
	if sv.served < wanted {
		sv.urgent = true
		sv.schedule()
	}
	for sv.served < wanted {
		sv.progress.Wait()
	}
	return sv.awaitWriter()
}
