package store

import (
	"os"
	"testing"
)

func TestJointWriteCutShortLeavesAllOrNone(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	before, after := [2][]Record{samples()[:2], nil}, [2][]Record{samples()[:1], samples()[1:2]}
	for _, c := range []struct {
		name    string
		sealed  bool
		applied int
		want    [2][]Record
	}{{"before the seal", false, 0, before}, {"after the seal", true, 0, after}, {"half way", true, 1, after}, {"at the end", true, 2, after}} {
		t.Run(c.name, func(t *testing.T) {
			dirs := [2]string{t.TempDir(), t.TempDir()}
			var changes []*change
			for i, dir := range dirs {
				y := open(t, dir, quiet)
				must(t, y.save(before[i]))
				y.records = after[i]
				y.ledger.stage()
				change, err := y.disk.diff(y.snapshot(), quiet)
				must(t, err)
				changes = append(changes, change)
			}
			seal, err := prepare(changes)
			must(t, err)
			if !c.sealed {
				must(t, os.Remove(seal))
			}
			for _, change := range changes[:c.applied] {
				must(t, change.apply())
			}
			for i, change := range changes {
				d := change.disk
				// The second opening finds what the first has put right.
				for range 2 {
					must(t, d.close())
					y := open(t, dirs[i], quiet)
					y.holds(t, c.want[i])
					d = y.disk
				}
			}
		})
	}
}
