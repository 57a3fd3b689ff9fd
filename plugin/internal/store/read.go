package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc64"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/goleveldb/leveldb"
)

// read reads and checks the whole store without changing it. Its error completes
// a sentence that starts with the store's name.
func (d *disk) read(snap *snapshot) error {
	db, err := leveldb.OpenFile(d.dir, options(true))
	if errors.Is(err, syscall.EWOULDBLOCK) || errors.Is(err, os.ErrPermission) {
		return fmt.Errorf("cannot be opened (is another server using it?): %w", err)
	}
	if err == nil {
		defer func() { _ = db.Close() }()
		err = d.readAll(db, snap)
	}
	switch {
	case err == nil:
		return nil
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
	if _, err := fmt.Sscan(string(receipt), &finished); err == nil && finished > d.header.Saves {
		return fmt.Errorf("it holds save %d, but save %d was finished", d.header.Saves, finished)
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
		return errors.New("its records do not match their checksum")
	}
	return nil
}

func (d *disk) readEntry(name, value []byte, snap *snapshot) error {
	if len(name) == 0 || name[0] == headerKey {
		return nil
	}
	var k key
	if _, err := binary.Decode(name[1:], binary.BigEndian, &k); err != nil {
		return err
	}
	switch name[0] {
	case recordKey:
		r, err := decodeRecord(value)
		if err != nil {
			return err
		}
		snap.records[k.Dim] = append(snap.records[k.Dim], r)
		d.entries[k] = entry{r, crc64.Checksum(value, checksums)}
	case columnKey:
		snap.columns[chunkKey{k.Dim, world.ChunkPos{int32(k.ID >> 32), int32(k.ID)}}] = &column{data: slices.Clone(value)}
	case importedKey:
		snap.imported[importKey{k.Dim, k.ID}] = struct{}{}
	default:
		return errors.New("unknown kind of key")
	}
	return nil
}
