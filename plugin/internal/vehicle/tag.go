package vehicle

import "slices"

// Tag is a word attached to a cart. Hosts may add their own, which are saved with it.
type Tag string

// The tags through which locomotives run their trailers. They are the real state:
// a trailer that loses TagTrain drops out of its train. A furnace cart has neither.
const (
	// TagTrain marks a cart that belongs to a train.
	TagTrain Tag = "train"
	// TagTrainMove marks a cart that a locomotive moves, so that it does not move itself.
	TagTrainMove Tag = "trainMove"
)

// tagBits holds the two tags that every tick asks about.
type tagBits uint8

const (
	trainBit tagBits = 1 << iota
	moveBit
)

func (t Tag) bit() tagBits {
	switch t {
	case TagTrain:
		return trainBit
	case TagTrainMove:
		return moveBit
	}
	return 0
}

// HasTag reports whether c has the tag t.
func (c *Cart) HasTag(t Tag) bool {
	if bit := t.bit(); bit != 0 {
		return c.tags&bit != 0
	}
	return slices.Contains(c.otherTags, t)
}

// AddTag gives c the tag t.
func (c *Cart) AddTag(t Tag) {
	switch bit := t.bit(); {
	case c.HasTag(t):
	case bit == 0:
		c.otherTags = append(c.otherTags, t)
	case c.kind != Furnace:
		c.tags |= bit
	}
}

// RemoveTag takes the tag t from c.
func (c *Cart) RemoveTag(t Tag) {
	c.tags &^= t.bit()
	c.otherTags = slices.DeleteFunc(c.otherTags, func(other Tag) bool { return other == t })
}

// Tags returns the tags of c.
func (c *Cart) Tags() []Tag {
	var tags []Tag
	for _, t := range [...]Tag{TagTrain, TagTrainMove} {
		if c.HasTag(t) {
			tags = append(tags, t)
		}
	}
	return append(tags, c.otherTags...)
}
