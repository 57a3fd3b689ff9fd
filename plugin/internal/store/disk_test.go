package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/player"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/goleveldb/leveldb"
)

// yard stands in for a world, and holds its loaded records.
type yard struct {
	*Store
	ledger  *Ledger
	records []Record
}

func (*yard) Loading(world.ChunkPos)                         {}
func (*yard) Saving(*world.Tx)                               {}
func (y *yard) Stored(pos world.ChunkPos, col *chunk.Column) { y.ledger.keeper.Stored(pos, col) }
func (*yard) Standing(data player.Config) player.Config      { return data }
func (y *yard) Records() []Record                            { return slices.Clone(y.records) }

// open opens the store in dir for an overworld, with all of its records loaded.
func open(t testing.TB, dir string, log *slog.Logger) *yard {
	t.Helper()
	s, err := NewSaver(log, nil).Open(Config{Dir: dir, Provider: world.NopProvider{}})
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	y := &yard{Store: s}
	y.ledger, _ = s.Ledger(world.Overworld, y, true)
	for _, r := range y.ledger.TakeArrivals() {
		y.records = append(y.records, *r)
	}
	return y
}

// save does what a world's save does, and waits for the disk.
func (y *yard) save(records []Record) error {
	y.records = records
	y.ledger.Provider().SaveSettings(y.Settings())
	return y.saver.Flush()
}

func (y *yard) holds(t *testing.T, want []Record) {
	t.Helper()
	if !slices.EqualFunc(y.records, want, same) {
		t.Errorf("the store holds %+v, want %+v", y.records, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled returns a closed store of the samples: two in a table, where no later write
// replaces them, and the rest in the log.
func filled(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "trains")
	for _, records := range [][]Record{samples()[1:3], samples()} {
		y := open(t, dir, quiet)
		must(t, y.save(records))
		must(t, y.Close())
	}
	return dir
}

func copyOf(t *testing.T, dir string) string {
	to := t.TempDir()
	must(t, os.CopyFS(to, os.DirFS(dir)))
	return to
}

func files(t *testing.T, dir string) map[string][]byte {
	entries, err := os.ReadDir(dir)
	must(t, err)
	found := map[string][]byte{}
	for _, e := range entries {
		found[e.Name()], err = os.ReadFile(filepath.Join(dir, e.Name()))
		must(t, err)
	}
	return found
}

// edit changes the files that match pattern, or removes them if change is nil.
func edit(t *testing.T, dir, pattern string, change func([]byte) []byte) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, pattern))
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, errors.Join(err, os.Remove(path)))
		if change != nil {
			must(t, os.WriteFile(path, change(data), 0o644))
		}
	}
}

// refused checks that the store in dir gives the error wanted and is not changed.
func refused(t *testing.T, dir string, want error) {
	t.Helper()
	before := files(t, dir)
	s, err := NewSaver(quiet, nil).Open(Config{Dir: dir, Provider: world.NopProvider{}})
	if err == nil {
		_ = s.Close()
	}
	if !errors.Is(err, want) || !strings.Contains(err.Error(), dir) {
		t.Errorf("opening gave %v, want %q and the folder", err, want)
	}
	if !maps.EqualFunc(before, files(t, dir), bytes.Equal) {
		t.Error("the store was changed")
	}
}

func TestDamagedStoreIsRefusedUntouched(t *testing.T) {
	flip := func(share float64) func([]byte) []byte {
		return func(b []byte) []byte {
			b[int(share*float64(len(b)-1))] ^= 0x40
			return b
		}
	}
	harms := map[string]func([]byte) []byte{
		"first byte": flip(0), "middle byte": flip(0.5), "last byte": flip(1), "missing": nil,
		"halved":  func(b []byte) []byte { return b[:len(b)/2] },
		"clipped": func(b []byte) []byte { return b[:len(b)-1] },
		"emptied": func([]byte) []byte { return nil },
	}
	whole := filled(t)
	for _, pattern := range []string{"*.log", "*.ldb", "MANIFEST-*", "CURRENT*"} {
		for name, harm := range harms {
			t.Run(pattern+" "+name, func(t *testing.T) {
				dir := copyOf(t, whole)
				edit(t, dir, pattern, harm)
				edit(t, dir, "LOCK", nil)
				refused(t, dir, ErrDamaged)
			})
		}
	}
}

func TestForeignChangesAreRefusedUntouched(t *testing.T) {
	newer := binary.BigEndian.AppendUint32(nil, Version+1)
	whole := filled(t)
	for name, c := range map[string]struct {
		key, value []byte
		want       error
	}{
		"newer format":  {[]byte{headerKey}, newer, ErrNewer},
		"no header":     {[]byte{headerKey}, nil, ErrDamaged},
		"lost record":   {key{recordKey, 0, 2}.bytes(), nil, ErrDamaged},
		"copied record": {key{recordKey, 1, 2}.bytes(), samples()[1].encode(quiet), ErrDamaged},
		"stale chunk":   {key{columnKey, 0, 0}.bytes(), []byte{1}, ErrDamaged},
		"unknown entry": {key{'z', 0, 0}.bytes(), []byte{1}, ErrDamaged},
	} {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, whole)
			db, err := leveldb.OpenFile(dir, nil)
			must(t, err)
			if c.value == nil {
				err = db.Delete(c.key, nil)
			} else {
				err = db.Put(c.key, c.value, nil)
			}
			must(t, errors.Join(err, db.Close()))
			refused(t, dir, c.want)
		})
	}
}

func TestStoreTornByAKillOpens(t *testing.T) {
	whole := filled(t)
	y := open(t, whole, quiet)
	before := files(t, whole)
	must(t, y.save(samples()[3:]))
	must(t, y.Close())
	for _, share := range []float64{0, 0.02, 0.5, 0.99, 1} {
		// The kill comes while the batch is being written, and so before its receipt.
		dir := copyOf(t, whole)
		edit(t, dir, "*.log", func(b []byte) []byte { return b[:int(share*float64(len(b)))] })
		edit(t, dir, receiptName, func([]byte) []byte { return before[receiptName] })
		want := samples()
		if share == 1 {
			want = want[3:]
		}
		open(t, dir, quiet).holds(t, want)
	}
}

func TestStoreInUseIsNotCalledDamaged(t *testing.T) {
	dir := filled(t)
	open(t, dir, quiet)
	if _, err := NewSaver(quiet, nil).Open(Config{Dir: dir, Provider: world.NopProvider{}}); err == nil || !strings.Contains(err.Error(), "another server") {
		t.Errorf("a second opening gave %v", err)
	}
}

func TestFailedWriteIsLoggedAndTriedAgain(t *testing.T) {
	for name, again := range map[string]func(y *yard) error{
		"next save": func(y *yard) error { return y.save(y.records) },
		"close":     (*yard).Close,
	} {
		t.Run(name, func(t *testing.T) {
			var log strings.Builder
			dir := filled(t)
			y := open(t, dir, slog.New(slog.NewTextHandler(&log, nil)))
			must(t, y.disk.db.SetReadOnly())
			if err := y.save(samples()[1:]); err == nil || !strings.Contains(log.String(), "ERROR") {
				t.Fatalf("the save gave %v and logged %q", err, log.String())
			}
			must(t, again(y))
			open(t, copyOf(t, dir), quiet).holds(t, samples()[1:])
		})
	}
}

// TestFormat1Opens reads a store that format 1 wrote, and that a crash left holding
// a chunk. Never write that fixture anew: add another for a new format.
func TestFormat1Opens(t *testing.T) {
	want := samples()
	y := open(t, copyOf(t, filepath.Join("testdata", "format1")), quiet)
	y.holds(t, want[:4])
	nether, _ := y.Ledger(world.Nether, y, true)
	if got := nether.TakeArrivals(); len(got) != 1 || !same(*got[0], want[4]) {
		t.Errorf("the Nether holds %+v", got)
	}
	if id := y.NextID(); id != 8 {
		t.Errorf("the next ID is %d, want 8", id)
	}

	y.blocks = world.DefaultBlockRegistry
	col, err := y.LoadColumn(world.ChunkPos{-2, -3}, world.Overworld)
	must(t, err)
	hopper := y.blocks.BlockRuntimeID(block.Hopper{})
	if col.Chunk.Block(1, 63, 2, 0) != hopper || len(col.BlockEntities) != 1 || col.BlockEntities[0].Data["CustomName"] != "Loader" ||
		!slices.Equal(col.ScheduledBlocks, []chunk.ScheduledBlockUpdate{{Pos: cube.Pos{-31, 63, -46}, Block: hopper, Tick: 90}}) {
		t.Errorf("the chunk came back as %+v", col)
	}
	// It also holds a minecart of the game's that has been taken over already.
	if len(col.Entities) != 1 || col.Entities[0].Data["identifier"] != "minecraft:item" || len(y.ledger.arrivals) != 0 {
		t.Errorf("the chunk has the entities %v, and gave %d carts", col.Entities, len(y.ledger.arrivals))
	}
}
