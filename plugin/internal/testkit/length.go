package testkit

import (
	"flag"
	"testing"
)

var long = flag.Bool("long", false, "run soak tests at their full length")

// Long reports whether -long was given.
func Long() bool { return *long }

// Length returns how long a soak test runs: short under -short, full under -long, and
// otherwise usual.
func Length(short, usual, full int) int {
	switch {
	case *long:
		return full
	case testing.Short():
		return short
	}
	return usual
}

// SkipShort skips tb under -short.
func SkipShort(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("too slow for -short")
	}
}
