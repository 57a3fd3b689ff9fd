package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/goleveldb/leveldb"
	"github.com/df-mc/goleveldb/leveldb/storage"
)

// read reads and checks the whole store without changing it. Its error completes
// a sentence that starts with the store's name.
func (d *disk) read(snap *snapshot) error {
	lock := filepath.Join(d.dir, "LOCK")
	_, lockErr := os.Stat(lock)
	files, err := storage.OpenFile(d.dir, true)
	if err != nil {
		return fmt.Errorf("cannot be opened (is another server using it?): %w", err)
	}
	defer func() {
		// Even a reader makes that file if it is missing.
		if _ = files.Close(); errors.Is(lockErr, fs.ErrNotExist) {
			_ = os.Remove(lock)
		}
	}()
	db, err := leveldb.Open(files, options(true))
	if err == nil {
		defer func() { _ = db.Close() }()
		err = d.readAll(db, snap)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot be read: %w", err)
	case errors.Is(err, ErrNewer):
		return fmt.Errorf("%w; upgrade to open it", err)
	}
	return fmt.Errorf("%w (%w); it has not been changed, so restore the world from a backup, or move the store away to start without carts", ErrDamaged, err)
}

func (d *disk) readAll(db *leveldb.DB, snap *snapshot) error {
	data, err := db.Get([]byte{headerKey}, nil)
	if err != nil {
		return fmt.Errorf("read header: %w", err)
	}
	// The version comes first in every format.
	if _, err := binary.Decode(data, binary.BigEndian, &d.header.Version); err == nil && d.header.Version > Version {
		return fmt.Errorf("%w (format %d, and this one reads up to %d)", ErrNewer, d.header.Version, Version)
	}
	if _, err := binary.Decode(data, binary.BigEndian, &d.header); err != nil {
		return fmt.Errorf("read header: %w", err)
	}
	// A receipt that is missing or empty proves nothing: it is written after the save.
	var finished uint64
	receipt, _ := os.ReadFile(filepath.Join(d.dir, receiptName))
	if _, err := fmt.Sscan(string(receipt), &finished); err == nil && finished > d.header.Batches {
		return fmt.Errorf("it ends at write %d, but write %d was finished", d.header.Batches, finished)
	}

	d.entries, snap.lastID = map[key]entry{}, d.header.LastID
	it := db.NewIterator(nil, nil)
	defer it.Release()
	for it.Next() {
		if err := d.readEntry(it.Key(), it.Value(), snap); err != nil {
			return fmt.Errorf("key %x: %w", it.Key(), err)
		}
	}
	if err := it.Error(); err != nil {
		return err
	}
	digest := d.header.Digest
	for _, e := range d.entries {
		digest ^= e.sum
	}
	if digest != 0 {
		return errors.New("its entries do not match their checksum")
	}
	return nil
}

func (d *disk) readEntry(name, value []byte, snap *snapshot) error {
	if len(name) == 0 || name[0] == headerKey {
		return nil
	}
	var k key
	if _, err := binary.Decode(name, binary.BigEndian, &k); err != nil {
		return err
	}
	var c content
	switch k.Kind {
	case recordKey:
		r, err := decodeRecord(value)
		if err != nil {
			return err
		}
		c, snap.records[k.Dim] = r, append(snap.records[k.Dim], r)
	case columnKey:
		col := &column{data: slices.Clone(value)}
		c, snap.columns[chunkKey{k.Dim, world.ChunkPos{int32(k.ID >> 32), int32(k.ID)}}] = col, col
	case importedKey:
		c, snap.imported[k] = mark{}, mark{}
	default:
		return errors.New("unknown kind of key")
	}
	d.entries[k] = entry{c, k.checksum(value)}
	return nil
}
