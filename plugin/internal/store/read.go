package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/df-mc/goleveldb/leveldb"
	dberrors "github.com/df-mc/goleveldb/leveldb/errors"
	"github.com/df-mc/goleveldb/leveldb/opt"
	"github.com/df-mc/goleveldb/leveldb/storage"
)

// read reads and checks the whole store without changing it. It takes in any batch that
// a crash cut short after it was sealed, and returns that. Its error completes a sentence
// that starts with the store's name.
func (d *disk) read(snap *snapshot) (pending *leveldb.Batch, err error) {
	lock := filepath.Join(d.dir, "LOCK")
	_, lockErr := os.Stat(lock)
	files, err := storage.OpenFile(d.dir, true)
	if err != nil {
		return nil, fmt.Errorf("cannot be opened (is another server using it?): %w", err)
	}
	defer func() {
		// Even a reader makes that file if it is missing.
		_ = files.Close()
		if errors.Is(lockErr, fs.ErrNotExist) {
			_ = os.Remove(lock)
		}
	}()
	db, err := leveldb.Open(files, options(true))
	if err == nil {
		defer func() { _ = db.Close() }()
		pending, err = d.readAll(db, snap)
	}
	switch {
	case err == nil:
		return pending, nil
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("cannot be read: %w", err)
	case errors.Is(err, ErrNewer):
		return nil, fmt.Errorf("%w; upgrade to open it", err)
	}
	return nil, fmt.Errorf("%w (%w); it has not been changed, so restore the world from a backup, or move the store away to start without carts", ErrDamaged, err)
}

// values is the entries of a store by key, still encoded.
type values map[string][]byte

func (v values) Put(key, value []byte) { v[string(key)] = slices.Clone(value) }
func (v values) Delete(key []byte)     { delete(v, string(key)) }

func readValues(db *leveldb.DB, o *opt.ReadOptions) (values, error) {
	all := values{}
	it := db.NewIterator(nil, o)
	defer it.Release()
	for it.Next() {
		all.Put(it.Key(), it.Value())
	}
	return all, it.Error()
}

func (d *disk) readAll(db *leveldb.DB, snap *snapshot) (pending *leveldb.Batch, err error) {
	all, err := readValues(db, nil)
	if dberrors.IsCorrupted(err) {
		// This skips damaged blocks. The digest then tells whether more than track is lost.
		all, err = readValues(db, &opt.ReadOptions{Strict: opt.StrictOverride})
		d.salvaged = true
	}
	if err := errors.Join(err, d.readHeader(all)); err != nil {
		return nil, err
	}
	pending, err = readPending(d.dir, d.header.Batches)
	if pending != nil && err == nil {
		err = errors.Join(pending.Replay(all), d.readHeader(all))
	}
	if err != nil {
		return nil, err
	}
	// A receipt that is missing or empty proves nothing: it is written after the save.
	var finished uint64
	receipt, _ := os.ReadFile(filepath.Join(d.dir, receiptName))
	if _, err := fmt.Sscan(string(receipt), &finished); err == nil && finished > d.header.Batches {
		return nil, fmt.Errorf("it ends at write %d, but write %d was finished", d.header.Batches, finished)
	}

	d.entries, snap.lastID = map[key]entry{}, d.header.LastID
	for name, value := range all {
		if err := d.readEntry([]byte(name), value, snap); err != nil {
			return nil, fmt.Errorf("key %x: %w", name, err)
		}
	}
	digest := d.header.Digest
	for _, e := range d.entries {
		digest ^= e.sum
	}
	if digest != 0 {
		return nil, errors.New("its entries do not match their checksum")
	}
	if d.salvaged {
		snap.doubtTrack()
	}
	if d.salvaged || len(snap.track) > 0 {
		d.log.Warn("some remembered track is damaged, and will be read again from the world", "store", d.dir)
	}
	return pending, nil
}

func (d *disk) readHeader(all values) error {
	data := all[string(headerKey)]
	// The version comes first in every format.
	if _, err := binary.Decode(data, binary.BigEndian, &d.header.Version); err == nil && d.header.Version > Version {
		return fmt.Errorf("%w (format %d, and this one reads up to %d)", ErrNewer, d.header.Version, Version)
	}
	if _, err := binary.Decode(data, binary.BigEndian, &d.header); err != nil {
		return fmt.Errorf("read header: %w", err)
	}
	return nil
}

func (d *disk) readEntry(name, value []byte, snap *snapshot) error {
	if len(name) == 0 || name[0] == headerKey {
		return nil
	}
	if name[0] == trackKey {
		snap.readTrack(name, value)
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
		col := &column{data: value}
		c, snap.columns[k.chunk()] = col, col
	case playerKey:
		p, err := decodePlayer(value)
		if err != nil {
			return err
		}
		c, snap.players[p.data.UUID] = p, p
	case rosterKey, hoppersKey:
		var err error
		c, err = snap.owners.read(k, value)
		if err != nil {
			return err
		}
	case importedKey:
		c, snap.imported[k] = mark{}, mark{}
	default:
		return errors.New("unknown kind of key")
	}
	d.entries[k] = entry{c, k.checksum(value)}
	return nil
}
