//go:build unix

package standalone

import (
	"os/signal"
	"syscall"
)

// A shell stops a background job that reads its terminal. With this the read fails
// instead, so that the console ends and the server runs on.
func init() { signal.Ignore(syscall.SIGTTIN) }
