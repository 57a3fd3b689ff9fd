package store

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/df-mc/goleveldb/leveldb"
	"github.com/df-mc/goleveldb/leveldb/util"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

const ring, ringRails = "copper E60 S40 W60 N40", 200

var (
	ringStart = cube.Pos{8, 64, 8}
	signAt    = cube.Pos{10, 64, 7}
)

// keep has y remember track. Every sign has a signal.
func (y *yard) keep() *track.Keeper {
	world.DefaultBlockRegistry.Finalize()
	m := track.NewMemory(terrain.NewStates(world.DefaultBlockRegistry))
	return y.ledger.Keep(m, func(*world.Tx, cube.Pos) track.Signal { return track.SignalOn })
}

// railway is a yard with a real world, which is saved in a folder.
type railway struct {
	*yard
	*track.Keeper
	t *testing.T
	w *world.World
}

func openRailway(t *testing.T, folder string, conf world.Config, log *slog.Logger) *railway {
	t.Helper()
	db, err := mcdb.Config{Log: quiet}.Open(folder)
	must(t, err)
	s, err := NewSaver(log, nil).Open(Config{Dir: filepath.Join(folder, "trains"), Provider: db})
	must(t, err)
	return joinRailway(t, s, conf)
}

func joinRailway(t *testing.T, s *Store, conf world.Config) *railway {
	if conf.Dim == nil {
		conf.Dim = world.Overworld
	}
	r := &railway{yard: &yard{Store: s}, t: t}
	r.ledger, _ = s.Ledger(conf.Dim, r.yard, conf.Synchronous)
	r.Keeper = r.keep()
	conf.Provider, conf.Log, conf.SaveInterval = r.ledger.Provider(), quiet, -1
	r.w = conf.New()
	r.ledger.Start(r.w, time.Minute)
	t.Cleanup(r.stop)
	return r
}

var stepped = world.Config{Synchronous: true}

func (r *railway) stop() { _ = r.w.Close() }

func (r *railway) do(f func(tx *world.Tx)) { must(r.t, r.w.Do(f).Wait(context.Background())) }

// build lays the ring, with a station whose writer is known.
func (r *railway) build() {
	var err error
	r.do(func(tx *world.Tx) {
		_, err = layout.Lay(tx, ringStart, ring)
		tx.SetBlock(signAt.Side(cube.FaceDown), block.Stone{}, nil)
		tx.SetBlock(signAt, block.Sign{Attach: block.StandingAttachment(8), Front: block.SignText{Text: "[station]\nHarbour"}}, nil)
		r.Written(tx, signAt, uuid.UUID{1})
		r.Update(tx)
	})
	must(r.t, err)
}

// survey finishes the surveys of a synchronous world.
func (r *railway) survey() {
	for r.Pending() {
		r.do(r.Update)
	}
}

func countRails(m *track.Memory) (n int) {
	for pos, c := range m.All() {
		for range c.Rails(pos) {
			n++
		}
	}
	return n
}

// hasRing checks that m holds what build makes.
func hasRing(t *testing.T, m *track.Memory) {
	t.Helper()
	want := track.Sign{Pos: signAt, Front: "[station]\nHarbour", Facing: 8, Writer: uuid.UUID{1}, Signal: track.SignalOn}
	sign, _ := m.Sign(signAt)
	pos := ringStart.Add(cube.Pos{30, 0, 0})
	copper, _ := m.Bed(pos)
	if n := countRails(m); n != ringRails || sign != want || copper != railphysics.Fresh || !m.Cell(pos).Lies(railphysics.EastWest) {
		t.Errorf("it remembers %d rails, the sign %+v, and %+v on %v", n, sign, m.Cell(pos), copper)
	}
}

// ringFolder returns a closed world with the ring and the sample carts.
func ringFolder(t *testing.T) string {
	folder := t.TempDir()
	r := openRailway(t, folder, stepped, quiet)
	r.records = samples()
	r.build()
	r.survey()
	r.stop()
	return folder
}

func TestTrackIsSavedWithTheChunksThatUnload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		r := openRailway(t, folder, world.Config{ChunkUnloadInterval: time.Second}, quiet)
		r.build()
		time.Sleep(3 * time.Second)
		must(t, r.saver.Flush())
		// This is what a kill would leave.
		left := open(t, copyOf(t, r.Dir()), quiet)
		hasRing(t, left.keep().Memory())
		must(t, left.Close())
		r.stop()
		time.Sleep(2 * time.Second)
	})
}

// written returns the kinds of key that the next write of y would put or delete.
func (y *yard) written(t *testing.T) (kinds keyKinds) {
	y.ledger.stage()
	c, err := y.disk.diff(y.snapshot(), quiet)
	must(t, err)
	if c != nil {
		must(t, c.batch.Replay(&kinds))
	}
	return kinds
}

type keyKinds string

func (k *keyKinds) Put(key, _ []byte) { *k += keyKinds(key[:1]) }
func (k *keyKinds) Delete(key []byte) { *k += keyKinds(key[:1]) }

func TestOnlyTrackThatChangedIsWritten(t *testing.T) {
	folder := ringFolder(t)
	r := openRailway(t, folder, stepped, quiet)
	hasRing(t, r.Memory())
	if got := r.written(t); got != "" || r.Pending() {
		t.Errorf("with nothing changed it writes %q, and surveys: %v", got, r.Pending())
	}
	gap := ringStart.Add(cube.Pos{30, 0, 0})
	r.do(func(tx *world.Tx) { tx.SetBlock(gap, nil, nil) })
	r.Changed(terrain.ChunkOf(gap))
	r.survey()
	if got := r.written(t); got != "th" {
		t.Errorf("for one rail it writes %q", got)
	}

	must(t, r.disk.db.SetReadOnly())
	if r.save(nil) == nil {
		t.Fatal("the write did not fail")
	}
	must(t, r.save(nil))
	if got := r.written(t); got != "" {
		t.Errorf("after the save it writes %q again", got)
	}
	if n := countRails(open(t, copyOf(t, r.Dir()), quiet).keep().Memory()); n != ringRails-1 {
		t.Errorf("%d rails were saved", n)
	}
}

func TestTrackThatIsTakenUpLeavesTheStore(t *testing.T) {
	folder := ringFolder(t)
	r := openRailway(t, folder, stepped, quiet)
	r.do(func(tx *world.Tx) {
		tx.BuildStructure(cube.Pos{0, 64, 0}, clearing{})
	})
	r.w.Save()
	r.survey()
	r.stop()
	if left := openRailway(t, folder, stepped, quiet).Entries(); len(left) > 0 {
		t.Errorf("the store still has %v", left)
	}
}

type clearing struct{}

func (clearing) Dimensions() [3]int { return [3]int{80, 1, 80} }
func (clearing) At(int, int, int, func(x, y, z int) world.Block) (world.Block, world.Liquid) {
	return block.Air{}, nil
}

func TestWorldThatIsMadeAgainHasItsTrack(t *testing.T) {
	first, conf := openRailway(t, t.TempDir(), stepped, quiet), stepped
	conf.Dim = world.Nether
	nether := joinRailway(t, first.Store, conf)
	nether.build()
	nether.stop()
	hasRing(t, joinRailway(t, first.Store, conf).Memory())
	if n := countRails(first.Memory()); n > 0 {
		t.Errorf("the overworld has %d rails", n)
	}
}

func TestSurveySeesChunksThatTheStoreHolds(t *testing.T) {
	r := openRailway(t, t.TempDir(), stepped, quiet)
	r.build()
	must(t, r.disk.db.SetReadOnly())
	r.w.Save()
	if r.saver.Flush() == nil {
		t.Fatal("the write did not fail")
	}
	if col, err := r.ledger.Read(terrain.ChunkOf(signAt)); err != nil || len(col.BlockEntities) != 1 {
		t.Errorf("the chunk is %+v (%v)", col, err)
	}
}

func TestDamagedTrackIsReadAgainFromTheWorld(t *testing.T) {
	name := chunkKey{0, world.ChunkPos{2, 0}}.key(trackKey).bytes()
	whole := ringFolder(t)
	for harm, change := range map[string]func(db *leveldb.DB) error{
		"garbled":   func(db *leveldb.DB) error { return db.Put(name, []byte("not track"), nil) },
		"lost":      func(db *leveldb.DB) error { return db.Delete(name, nil) },
		"short key": func(db *leveldb.DB) error { return db.Put(name[:3], []byte{1}, nil) },
	} {
		t.Run(harm, func(t *testing.T) {
			folder := copyOf(t, whole)
			db, err := leveldb.OpenFile(filepath.Join(folder, "trains"), nil)
			must(t, err)
			must(t, errors.Join(change(db), db.Close()))
			r := openRailway(t, folder, stepped, quiet)
			r.survey()
			r.stop()
			y := open(t, r.Dir(), quiet)
			y.holds(t, samples())
			hasRing(t, y.keep().Memory())
		})
	}
}

// crowded returns a closed store with the sample carts and so many chunks, each with
// 16 rails, all in tables.
func crowded(tb testing.TB, chunks int) string {
	dir := filepath.Join(tb.TempDir(), "trains")
	y := open(tb, dir, quiet)
	rail := terrain.Air | terrain.Info(railphysics.Plain)
	for i := range int32(chunks) {
		var cells []terrain.Placed
		for z := range 16 {
			cells = append(cells, terrain.Place(cube.Pos{1 + int(i%14), int(i % 300), z}, rail))
		}
		e := track.Entry{Pos: world.ChunkPos{i / 1000, i % 1000}, Chunk: &track.Chunk{Cells: terrain.NewSparse(cells)}}
		y.ledger.freshTrack = append(y.ledger.freshTrack, &trackChange{Entry: e})
	}
	must(tb, y.save(samples()))
	must(tb, errors.Join(y.disk.db.CompactRange(util.Range{}), y.Close()))
	return dir
}

func TestDamagedBlockOfTrackCostsNoCart(t *testing.T) {
	const chunks = 2000
	dir := crowded(t, chunks)
	edit(t, dir, "*.ldb", func(b []byte) []byte {
		b[len(b)/2] ^= 0x40
		return b
	})
	before := files(t, dir)
	s, err := NewSaver(quiet, nil).Open(Config{Dir: dir, ReadOnly: true, Provider: world.NopProvider{}})
	must(t, err)
	if !maps.EqualFunc(before, files(t, dir), bytes.Equal) || len(s.staged.records[0]) != len(samples()) {
		t.Error("reading it changed it, or lost carts")
	}

	for _, warned := range []bool{true, false} {
		var log strings.Builder
		y := open(t, dir, slog.New(slog.NewTextHandler(&log, nil)))
		y.holds(t, samples())
		left := y.keep().Entries()
		if len(left) == chunks || len(left) < chunks*9/10 || strings.Contains(log.String(), "WARN") != warned {
			t.Errorf("%d chunks are left, and it logged %q", len(left), log.String())
		}
		if warned && slices.ContainsFunc(left, func(e track.Entry) bool { return !e.Stale }) {
			t.Error("some are not surveyed again")
		}
		must(t, errors.Join(y.disk.db.CompactRange(util.Range{}), y.Close()))
	}
}

// TestFormat2Opens reads a store that format 2 wrote, and that a crash left holding
// a player. Never write that fixture anew: add another for a new format.
func TestFormat2Opens(t *testing.T) {
	y := open(t, copyOf(t, filepath.Join("testdata", "format2")), quiet)
	y.holds(t, format2Samples())
	memory, hopper := y.keep().Memory(), ringStart.Add(cube.Pos{5, 1, 0})
	hasRing(t, memory)
	var hoppers owner.Hoppers
	y.ledger.KeepHoppers(&hoppers)
	feature := memory.Chunk(terrain.ChunkOf(hopper)).Cells.Feature(hopper)
	if placer, _ := hoppers.Placer(hopper); feature != terrain.Hopper || placer != (uuid.UUID{2}) {
		t.Errorf("the hopper came back as %v, placed by %v", feature, placer)
	}
	roster := []owner.Player{{ID: uuid.UUID{1}, Name: "Ann", Operator: true, Trusted: []uuid.UUID{{2}}}, {ID: uuid.UUID{2}, Name: "Bo"}}
	if got := y.saver.Owners.Roster().Players; !reflect.DeepEqual(got, roster) {
		t.Errorf("the owners came back as %+v", got)
	}
	p := y.staged.players[samplePlayer().UUID]
	if p == nil || p.dim != 0 || describePlayer(p.data) != describePlayer(samplePlayer()) {
		t.Errorf("the player came back as %+v", p)
	}
}

// BenchmarkMillionRails opens a store that remembers a million rails, and saves one cart in it.
func BenchmarkMillionRails(b *testing.B) {
	const rails = 1_000_000
	dir := crowded(b, rails/16)
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			y := open(b, dir, quiet)
			y.keep()
			b.StopTimer()
			must(b, y.Close())
			b.StartTimer()
		}
	})
	b.Run("save", func(b *testing.B) {
		y := open(b, dir, quiet)
		if n := countRails(y.keep().Memory()); n != rails {
			b.Fatalf("it remembers %d rails", n)
		}
		for i := 0; b.Loop(); i++ {
			r := samples()[1]
			r.Carts[0].Fuse = i
			must(b, y.save([]Record{r}))
		}
	})
}
