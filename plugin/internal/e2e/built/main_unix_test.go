//go:build unix

package built_test

import (
	"fmt"
	"syscall"
	"testing"
)

func TestRunsOnAsABackgroundJob(t *testing.T) {
	t.Parallel()
	p := serve(t, folder(t, ""))
	// A terminal sends this to a job in the background that reads from it.
	if err := p.cmd.Process.Signal(syscall.SIGTTIN); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(p.stdin, "train stats")
	p.await("Overworld")
}

func TestSecondServerOnOneWorld(t *testing.T) {
	t.Parallel()
	first := serve(t, folder(t, ""))
	second := execute(t, first.dir, "-offline")
	second.exits(1)
	second.await("is another server using world")
}
