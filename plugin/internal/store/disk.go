package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc64"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/df-mc/goleveldb/leveldb"
	"github.com/df-mc/goleveldb/leveldb/opt"
	"github.com/df-mc/goleveldb/leveldb/util"
)

// Version is the format that this code writes, and the newest that it reads.
const Version = 2

// The first byte of each key says what it holds. Numbers are big-endian.
const (
	// headerKey holds a header.
	headerKey = 'h'
	// recordKey, a dimension and a cart's ID hold a Record.
	recordKey = 'r'
	// columnKey, a dimension and a chunk's x and z hold a column.
	columnKey = 'c'
	// importedKey, a dimension and an entity's ID say that it has been taken over.
	importedKey = 'i'
	// playerKey, a zero and a running number hold a player.
	playerKey = 'p'
	// trackKey, a dimension and a chunk's x and z hold a track.Entry.
	trackKey = 't'
	// rosterKey and two zeros hold an owner.Roster.
	rosterKey = 'o'
	// hoppersKey, a dimension and a zero hold owner.Placers.
	hoppersKey = 'f'
)

// receiptName is a file that holds the number of the last finished batch. LevelDB
// takes a damaged end of its log for a write that a crash cut short, and drops it
// silently; the receipt tells the two apart.
const receiptName = "SAVED"

// Errors that Open wraps.
var (
	ErrNewer   = errors.New("was written by a newer version of Dragonfly Trains")
	ErrDamaged = errors.New("is damaged")
)

// header describes the whole store.
type header struct {
	Version uint32
	Batches uint64
	LastID  int64
	// Digest is the checksums of all other entries but track, XORed.
	Digest uint64
}

// key names any entry but the header.
type key struct {
	Kind byte
	Dim  int32
	ID   int64
}

func (k key) bytes() []byte {
	b, _ := binary.Append(nil, binary.BigEndian, k)
	return b
}

func (k key) checksum(value []byte) uint64 {
	return crc64.Update(crc64.Checksum(k.bytes(), checksums), checksums, value)
}

var checksums = crc64.MakeTable(crc64.ECMA)

// content is what an entry is encoded from. It never changes.
type content interface {
	encode(log *slog.Logger) []byte
}

// mark is the content of an entry whose key says it all.
type mark struct{}

func (mark) encode(*slog.Logger) []byte { return nil }

// entry is something that is on the disk.
type entry struct {
	content content
	sum     uint64
}

// disk is the database, and what is known to be in it.
type disk struct {
	dir string
	log *slog.Logger
	// db is nil from a failed write until the next save.
	db      *leveldb.DB
	header  header
	entries map[key]entry
	// salvaged is set if a block of the database is damaged, and held nothing but track.
	salvaged bool
}

// openDisk reads the store in dir into snap. It returns nil if readOnly is set.
func openDisk(dir string, readOnly bool, snap *snapshot, log *slog.Logger) (*disk, error) {
	files, err := os.ReadDir(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("open cart store: %w", err)
	case len(files) > 0:
	case readOnly:
		return nil, nil
	default:
		if err := create(dir); err != nil {
			return nil, fmt.Errorf("create cart store: %w", err)
		}
	}
	// Opening it for writing would repair it, so it is read and checked first.
	d := &disk{dir: dir, log: log}
	pending, err := d.read(snap)
	if err != nil {
		return nil, fmt.Errorf("the cart store %s %w", dir, err)
	}
	if readOnly {
		return nil, nil
	}
	if d.salvaged {
		d.db, err = salvage(dir)
	} else {
		d.db, err = leveldb.OpenFile(dir, options(false))
	}
	if err == nil && pending != nil {
		err = (&change{d, pending, d.header, d.entries}).apply()
	}
	if err != nil {
		return nil, fmt.Errorf("open cart store %s: %w", dir, err)
	}
	_ = os.Remove(filepath.Join(dir, pendingName))
	return d, nil
}

func options(readOnly bool) *opt.Options {
	// Each entry is read once, so there is nothing to cache.
	return &opt.Options{ReadOnly: readOnly, Compression: opt.SnappyCompression, DisableBlockCache: true}
}

// salvage opens a database that has a damaged block, and compacts it to be rid of that.
// LevelDB would otherwise refuse all writes from the time that it came upon the block.
func salvage(dir string) (*leveldb.DB, error) {
	o := options(false)
	o.Strict = opt.DefaultStrict &^ opt.StrictCompaction
	db, err := leveldb.OpenFile(dir, o)
	if err != nil {
		return nil, err
	}
	// Only the tables that newer keys overlap are rewritten, and these two span them all.
	if err := errors.Join(db.Delete([]byte{0}, nil), db.Delete([]byte{0xff}, nil), db.CompactRange(util.Range{})); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// create makes an empty store beside dir and then moves it there, so that a crash
// cannot leave half of one.
func create(dir string) error {
	draft := dir + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	db, err := leveldb.OpenFile(draft, options(false))
	if err != nil {
		return err
	}
	h, _ := binary.Append(nil, binary.BigEndian, header{Version: Version})
	if err := errors.Join(db.Put([]byte{headerKey}, h, &opt.WriteOptions{Sync: true}), db.Close()); err != nil {
		return err
	}
	// dir is empty, if it exists.
	_ = os.Remove(dir)
	return os.Rename(draft, dir)
}

// change is one atomic write, and what the disk holds after it.
type change struct {
	disk    *disk
	batch   *leveldb.Batch
	header  header
	entries map[key]entry
}

// diff returns the change that makes the store hold snap, or nil if it does already.
func (d *disk) diff(snap *snapshot, log *slog.Logger) (*change, error) {
	if d.db == nil {
		// The failed batch may or may not have landed.
		landed := newSnapshot()
		reopened, err := openDisk(d.dir, false, &landed, log)
		if err != nil {
			return nil, err
		}
		*d = *reopened
	}
	batch, entries := new(leveldb.Batch), make(map[key]entry, len(d.entries))
	h := header{Version: Version, Batches: d.header.Batches + 1, LastID: snap.lastID}
	for k, c := range snap.contents {
		e := d.entries[k]
		if e.content != c {
			data := c.encode(log)
			sum := k.checksum(data)
			if e.content == nil || sum != e.sum {
				batch.Put(k.bytes(), data)
			}
			e = entry{c, sum}
		}
		entries[k] = e
	}
	for _, e := range entries {
		h.Digest ^= e.sum
	}
	for k := range d.entries {
		if _, ok := entries[k]; !ok {
			batch.Delete(k.bytes())
		}
	}
	for about, c := range snap.track {
		c.addTo(batch, about)
	}
	if batch.Len() == 0 && h.LastID == d.header.LastID {
		d.entries = entries
		return nil, nil
	}
	data, _ := binary.Append(nil, binary.BigEndian, h)
	batch.Put([]byte{headerKey}, data)
	return &change{d, batch, h, entries}, nil
}

func (c *change) apply() error {
	d := c.disk
	if err := d.db.Write(c.batch, &opt.WriteOptions{Sync: true}); err != nil {
		// LevelDB refuses all writes once one has failed.
		_ = d.close()
		return fmt.Errorf("write %s: %w", d.dir, err)
	}
	d.header, d.entries = c.header, c.entries

	receipt := filepath.Join(d.dir, receiptName)
	if err := os.WriteFile(receipt+".new", fmt.Appendln(nil, c.header.Batches), 0o644); err != nil {
		return err
	}
	return os.Rename(receipt+".new", receipt)
}

func (d *disk) close() (err error) {
	if d.db != nil {
		err, d.db = d.db.Close(), nil
	}
	return err
}
