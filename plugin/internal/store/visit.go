package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/google/uuid"
)

const (
	// attempts is how often a save starts over, because a cart or a player changed worlds
	// in the middle of it, before it is put off.
	attempts = 3
	// strayPatience bounds the wait for the players in worlds that are not saved here.
	strayPatience = time.Second
)

// visit is the saving of one world. Its carts and players have to be copied in the very
// transaction that stores its chunks, but Dragonfly tells a provider neither which world
// is saving nor whether it is only unloading. So one chunk, the witness, is kept in view:
// it cannot unload, and the world is saving when that chunk is stored.
type visit struct {
	ledger  *Ledger
	witness world.ChunkPos
	loader  *world.Loader
	// players are those in the world, with their live inventories, and loose is what
	// they hold besides.
	players map[uuid.UUID]*savedPlayer
	loose   map[uuid.UUID][]item.Stack
	// spilt is what does not fit into those inventories, as dropped items.
	spilt map[world.ChunkPos][]droppedItem

	// The saver's lock guards the rest. ends counts the saves of any world that have ended.
	copied bool
	ends   int
}

// stageAll stages the worlds one after another, and reports whether they agree.
func (sv *Saver) stageAll(ledgers []*Ledger) bool {
	var (
		online []*world.EntityHandle
		loose  map[uuid.UUID][]item.Stack
		began  int64
	)
	players := sv.playersSaved()
	if players != nil {
		var resume func()
		loose, resume = sv.clients.PauseItems()
		defer resume()
		began, online = players.moments.Load(), sv.clients.Players()
	}

	stagedIn := map[uuid.UUID]*world.World{}
	for _, l := range ledgers {
		v := &visit{ledger: l, loose: loose}
		if !v.run(players) {
			return false
		}
		for id := range v.players {
			if stagedIn[id] != nil {
				return false
			}
			stagedIn[id] = l.w
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), strayPatience)
	defer cancel()
	for _, h := range online {
		if stagedIn[h.UUID()] == nil && !players.stageStray(ctx, h, ledgers, loose[h.UUID()]) {
			return false
		}
	}

	sv.mu.Lock()
	defer sv.mu.Unlock()
	if players != nil {
		for id, p := range players.quit {
			// They may have come from another world since that was staged, or before it was.
			if p.moment > began && stagedIn[id] != p.w {
				return false
			}
		}
	}
	return !slices.ContainsFunc(ledgers, func(l *Ledger) bool { return l.owed })
}

// run stages the world, and reports whether that is as it was at a single moment.
func (v *visit) run(players *Players) bool {
	l, sv := v.ledger, v.ledger.store.saver
	saved := make(chan struct{})
	v.do(func(tx *world.Tx) {
		defer queueSave(tx, saved)
		v.begin(tx, players)
	})
	select {
	case <-saved:
	case <-l.closing.Done():
	}
	sv.mu.Lock()
	sv.visit = nil
	whole := v.copied && v.ends == 1
	sv.mu.Unlock()

	if v.do(func(tx *world.Tx) { whole = v.end(tx, players) && whole }) {
		return whole
	}
	// A second Close returns when the first has finished.
	_ = l.w.Close()
	l.finish()
	v.players = nil
	return true
}

// queueSave has the world save after tx, and then closes saved. World.Save never returns if the
// world has closed, which it cannot do during tx.
func queueSave(tx *world.Tx, saved chan<- struct{}) {
	w, started := tx.World(), make(chan struct{})
	go func() {
		close(started)
		w.Save()
		close(saved)
	}()
	<-started
}

// do runs f in the world, and reports whether that is still open.
func (v *visit) do(f func(tx *world.Tx)) bool {
	_ = v.ledger.w.Do(f).Wait(context.Background())
	return !v.ledger.Closing()
}

func (v *visit) begin(tx *world.Tx, players *Players) {
	l, sv := v.ledger, v.ledger.store.saver
	l.world.Saving(tx)
	v.players = map[uuid.UUID]*savedPlayer{}
	for _, p := range players.within(tx) {
		v.players[p.UUID()] = players.observe(l.world.Standing(p.Data()), tx.World())
		// Dragonfly overlooks an item that is thrown into a chunk that it has not changed.
		terrain.MarkAround(tx, cube.PosFromVec3(p.Position()))
		if p.Dead() {
			// They may have died, and dropped those, since the items were paused.
			delete(v.loose, p.UUID())
		}
	}

	witness, anyLoaded := l.loadedChunk(tx)
	if anyLoaded {
		v.witness, v.loader = witness, terrain.View(tx, witness)
		terrain.MarkModified(tx, witness)
	} else {
		v.copy()
	}
	sv.mu.Lock()
	defer sv.mu.Unlock()
	sv.visit = v
	if !anyLoaded {
		l.stageColumns(nil)
	}
}

// copy stages the carts and players, as they are at this moment.
func (v *visit) copy() {
	var players []*savedPlayer
	v.spilt = map[world.ChunkPos][]droppedItem{}
	for id, live := range v.players {
		p, spilt := live.copy(v.loose[id])
		players = append(players, p)
		for _, s := range spilt {
			pos := terrain.ChunkOf(cube.PosFromVec3(p.data.Position))
			v.spilt[pos] = append(v.spilt[pos], droppedItem{s, p.data.Position})
		}
	}
	v.ledger.stageCarts(players)

	sv := v.ledger.store.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()
	v.copied = true
}

// end reports whether nobody has come into the world or left it for another.
func (v *visit) end(tx *world.Tx, players *Players) bool {
	if v.loader != nil {
		v.loader.Close(tx)
	}
	left := maps.Clone(v.players)
	for _, p := range players.within(tx) {
		if left[p.UUID()] == nil {
			return false
		}
		delete(left, p.UUID())
	}
	for id := range left {
		if !players.hasQuit(id, tx.World()) {
			return false
		}
	}
	return true
}

// stageStray stages a player who was in none of the worlds as they saved. It reports
// false if that is because they were on their way between two of them.
func (ps *Players) stageStray(ctx context.Context, h *world.EntityHandle, ledgers []*Ledger, loose []item.Stack) bool {
	var in *world.World
	saved, err := player.Call(ctx, h, func(tx *world.Tx, p *player.Player) (*savedPlayer, error) {
		in = tx.World()
		saved, _ := ps.observe(p.Data(), tx.World()).copy(loose)
		return saved, nil
	})
	if err != nil {
		// They have quit, or are in no world and can trade with nothing.
		return true
	}
	if slices.ContainsFunc(ledgers, func(l *Ledger) bool { return l.w == in }) {
		return false
	}
	ps.saver.mu.Lock()
	defer ps.saver.mu.Unlock()
	ps.stage(saved)
	return true
}
