package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/df-mc/goleveldb/leveldb"
	"github.com/google/uuid"
)

// No LevelDB batch spans two stores. So each is first given its batch as a file, and one
// more file, the seal, then makes all of those count at once. A store that is opened with
// such a batch applies it if the seal is there, and otherwise ignores it.
const (
	pendingName = "PENDING"
	sealPrefix  = "SEAL-"
)

// pendingData is the stored form of a batch that is part of a joint write.
type pendingData struct {
	// Seal is the path of the seal, from the store's folder.
	Seal string
	// Number is that of the write, as in the header.
	Number int64
	Batch  []byte
}

// applyJointly applies changes so that a crash leaves all of them or none.
func applyJointly(changes []*change) error {
	switch len(changes) {
	case 0:
		return nil
	case 1:
		return changes[0].apply()
	}
	seal, err := prepare(changes)
	if err != nil {
		return err
	}
	var errs []error
	for _, c := range changes {
		err := c.apply()
		if err == nil {
			err = os.Remove(filepath.Join(c.disk.dir, pendingName))
		}
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return os.Remove(seal)
}

// prepare gives each store its batch, seals them and returns the path of the seal.
func prepare(changes []*change) (seal string, err error) {
	seal = filepath.Join(changes[0].disk.dir, sealPrefix+uuid.NewString())
	for _, c := range changes {
		way, err := filepath.Rel(c.disk.dir, seal)
		if err != nil {
			// They are on different drives.
			way = seal
		}
		data, err := marshal(pendingData{Seal: filepath.ToSlash(way), Number: int64(c.header.Batches), Batch: c.batch.Dump()})
		if err != nil {
			return "", err
		}
		if err := replaceFile(filepath.Join(c.disk.dir, pendingName), data); err != nil {
			return "", err
		}
	}
	return seal, replaceFile(seal, nil)
}

// replaceFile puts data at path, whole or not at all.
func replaceFile(path string, data []byte) error {
	f, err := os.Create(path + ".new")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

// readPending returns the sealed batch that follows the write with the number given, or
// nil if the store in dir has none.
func readPending(dir string, after uint64) (*leveldb.Batch, error) {
	data, err := os.ReadFile(filepath.Join(dir, pendingName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var p pendingData
	if err == nil {
		err = unmarshal(data, &p)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", pendingName, err)
	}
	seal := filepath.FromSlash(p.Seal)
	if !filepath.IsAbs(seal) {
		seal = filepath.Join(dir, seal)
	}
	if _, err := os.Stat(seal); err != nil || uint64(p.Number) != after+1 {
		return nil, nil
	}
	batch := new(leveldb.Batch)
	return batch, batch.Load(p.Batch)
}
