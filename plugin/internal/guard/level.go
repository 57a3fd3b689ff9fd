// Package guard works around faults of Dragonfly's that are not about trains.
package guard

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/df-mc/dragonfly/server/world/mcdb/leveldat"
)

// levelName is a world's settings, and backupName what the game calls its copy of them.
const levelName, backupName = "level.dat", "level.dat_old"

// CloseLevel closes the provider of the world in folder. Dragonfly empties level.dat to
// write it and overlooks a failure, so a full disk would leave a world that cannot be
// opened. The file is moved aside first, which takes no room.
func CloseLevel(folder string, provider io.Closer) error {
	// A new world has none.
	_ = os.Rename(filepath.Join(folder, levelName), filepath.Join(folder, backupName))
	err := provider.Close()
	if !backedUp(folder) && !readable(folder) {
		_ = os.Remove(filepath.Join(folder, levelName))
	}
	return errors.Join(err, RestoreLevel(folder))
}

// RestoreLevel puts back the level.dat that CloseLevel moved aside in folder, unless a
// new one was written whole.
func RestoreLevel(folder string) error {
	if readable(folder) || !backedUp(folder) {
		return nil
	}
	return os.Rename(filepath.Join(folder, backupName), filepath.Join(folder, levelName))
}

func backedUp(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, backupName))
	return err == nil
}

func readable(folder string) bool {
	_, err := leveldat.ReadFile(filepath.Join(folder, levelName))
	return err == nil
}
