// Package table gives things small numbers to be known by. A number is half the size
// of a pointer, and the collector need not look at it.
package table

import "iter"

// Index is the number of an entry in a Table, or 0 for none.
type Index uint32

// Table holds entries by Index. Its zero value is empty and ready to use.
type Table[T any] struct {
	entries []*T
	vacant  []Index
}

// Add enters v, at the Index of an entry that has gone if there is one.
func (t *Table[T]) Add(v *T) (i Index) {
	if n := len(t.vacant); n > 0 {
		i, t.vacant = t.vacant[n-1], t.vacant[:n-1]
		t.entries[i] = v
		return i
	}
	if t.Empty() {
		t.entries = make([]*T, 1)
	}
	t.entries = append(t.entries, v)
	return Index(len(t.entries) - 1)
}

// At returns the entry at i, or nil for 0. t must not be empty.
func (t *Table[T]) At(i Index) *T { return t.entries[i] }

// Remove takes out the entry at i. The last to go takes the memory of t with it.
func (t *Table[T]) Remove(i Index) {
	t.entries[i], t.vacant = nil, append(t.vacant, i)
	if t.Len() == 0 {
		*t = Table[T]{}
	}
}

// Empty reports whether t has no entries.
func (t *Table[T]) Empty() bool { return t.entries == nil }

// Len returns the number of entries in t.
func (t *Table[T]) Len() int { return max(len(t.entries)-1, 0) - len(t.vacant) }

// All yields the entries of t, in the order of their indices.
func (t *Table[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, v := range t.entries {
			if v != nil && !yield(v) {
				return
			}
		}
	}
}
