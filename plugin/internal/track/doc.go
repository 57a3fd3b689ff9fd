// Package track remembers a world's railway, so that trains can run and plan where no
// land is loaded.
//
// Dragonfly cannot change a block without loading its chunk, so what was true of a
// chunk when it unloaded stays true. A Memory holds what a cart on rails can tell of
// each chunk, and a Keeper keeps it true.
//
// Whatever is not remembered reads as air. A wall that is not known therefore looks like
// an open end, where a train has to load the land anyway.
package track
