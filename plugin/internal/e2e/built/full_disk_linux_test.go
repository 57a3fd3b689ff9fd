package built_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestStopOnAFullDiskLeavesTheLastGoodSave(t *testing.T) {
	t.Parallel()
	dir := folder(t, "")
	// The first world is new, and the second has been saved once.
	for range 2 {
		p := serve(t, dir)
		// From here on, no file of the server's can grow.
		if err := unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{}, nil); err != nil {
			t.Fatal(err)
		}
		p.stop(os.Interrupt)
		p.await("file too large")
		serve(t, dir).stop(os.Interrupt)
	}
}

func TestKillWhileTheWorldClosesKeepsItsSettings(t *testing.T) {
	t.Parallel()
	dir := folder(t, "")
	serve(t, dir).stop(os.Interrupt)
	level := filepath.Join(dir, "world", "level.dat")
	if err := os.Rename(level, level+"_old"); err != nil {
		t.Fatal(err)
	}
	write(t, level, "")
	serve(t, dir).stop(os.Interrupt)
}
