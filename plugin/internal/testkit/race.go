//go:build race

package testkit

// maxProcesses is low, since under the race detector a server is short of CPU.
const maxProcesses = 4
