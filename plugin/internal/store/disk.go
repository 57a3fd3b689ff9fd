package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc64"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"

	"github.com/df-mc/goleveldb/leveldb"
	"github.com/df-mc/goleveldb/leveldb/opt"
)

// Version is the format that this code writes, and the newest that it reads.
const Version = 1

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
)

// receiptName is a file that holds the number of the last finished save. LevelDB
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
	Saves   uint64
	LastID  int64
	// Digest is the checksums of all records, XORed.
	Digest uint64
}

// key is the rest of a key after its first byte.
type key struct {
	Dim int32
	ID  int64
}

func (k key) bytes(kind byte) []byte {
	b, _ := binary.Append([]byte{kind}, binary.BigEndian, k)
	return b
}

func (k chunkKey) bytes() []byte {
	return key{k.dim, int64(k.pos[0])<<32 | int64(uint32(k.pos[1]))}.bytes(columnKey)
}

var checksums = crc64.MakeTable(crc64.ECMA)

// entry is a record as it is on the disk.
type entry struct {
	record *Record
	sum    uint64
}

// disk is the database, and what is known to be in it.
type disk struct {
	dir      string
	db       *leveldb.DB
	header   header
	entries  map[key]entry
	imported map[importKey]struct{}
	// broken is set once a write has failed, which leaves the database closed.
	broken bool
}

// openDisk reads the store in dir into snap. It returns nil if readOnly is set.
func openDisk(dir string, readOnly bool, snap *snapshot) (*disk, error) {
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
	d := &disk{dir: dir}
	if err := d.read(snap); err != nil {
		return nil, fmt.Errorf("the cart store %s %w", dir, err)
	}
	if readOnly {
		return nil, nil
	}
	if d.db, err = leveldb.OpenFile(dir, options(false)); err != nil {
		return nil, fmt.Errorf("open cart store %s: %w", dir, err)
	}
	d.imported = maps.Clone(snap.imported)
	return d, nil
}

func options(readOnly bool) *opt.Options {
	return &opt.Options{ReadOnly: readOnly, Compression: opt.SnappyCompression}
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

// save makes the store hold snap, in one batch.
func (d *disk) save(snap *snapshot, log *slog.Logger) error {
	if d.broken {
		// The failed batch may or may not have landed.
		landed := newSnapshot()
		reopened, err := openDisk(d.dir, false, &landed)
		if err != nil {
			return err
		}
		*d = *reopened
	}
	batch, entries := new(leveldb.Batch), make(map[key]entry, len(d.entries))
	h := header{Version: Version, Saves: d.header.Saves + 1, LastID: snap.lastID}
	for dim, records := range snap.records {
		for _, r := range records {
			k := key{dim, r.ID()}
			e := d.entries[k]
			if e.record != r {
				data := r.encode(log)
				sum := crc64.Checksum(data, checksums)
				if e.record == nil || sum != e.sum {
					batch.Put(k.bytes(recordKey), data)
				}
				e = entry{r, sum}
			}
			entries[k] = e
		}
	}
	for _, e := range entries {
		h.Digest ^= e.sum
	}
	for k := range d.entries {
		if _, ok := entries[k]; !ok {
			batch.Delete(k.bytes(recordKey))
		}
	}
	for k := range snap.imported {
		if _, ok := d.imported[k]; !ok {
			batch.Put(key{k.dim, k.id}.bytes(importedKey), nil)
		}
	}
	for k, col := range snap.columns {
		batch.Put(k.bytes(), col.bytes(log))
	}
	if batch.Len() == 0 && h.LastID == d.header.LastID {
		return nil
	}
	data, _ := binary.Append(nil, binary.BigEndian, h)
	batch.Put([]byte{headerKey}, data)
	if err := d.write(batch); err != nil {
		return err
	}
	d.header, d.entries, d.imported = h, entries, snap.imported

	receipt := filepath.Join(d.dir, receiptName)
	if err := os.WriteFile(receipt+".new", fmt.Appendln(nil, h.Saves), 0o644); err != nil {
		return err
	}
	return os.Rename(receipt+".new", receipt)
}

// forget deletes chunks that the world's own provider now has.
func (d *disk) forget(columns map[chunkKey]*column) error {
	batch := new(leveldb.Batch)
	for k := range columns {
		batch.Delete(k.bytes())
	}
	return d.write(batch)
}

// write writes batch. LevelDB refuses all writes once one has failed, so the next
// save opens the database afresh.
func (d *disk) write(batch *leveldb.Batch) error {
	err := d.db.Write(batch, &opt.WriteOptions{Sync: true})
	if err != nil {
		_ = d.db.Close()
		d.broken = true
	}
	return err
}
