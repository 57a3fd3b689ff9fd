//go:build !race

package testkit

// maxProcesses is more than the parallel tests that a small machine would run, since
// servers mostly wait for their next tick.
const maxProcesses = 12
