package cart

import (
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// Tag is a word attached to a cart. Hosts may add their own, which are saved with it.
type Tag vehicle.Tag

// The tags through which locomotives run their trailers. They are the real state:
// a trailer that loses TagTrain drops out of its train. A furnace cart has neither.
const (
	// TagTrain marks a cart that belongs to a train.
	TagTrain = Tag(vehicle.TagTrain)
	// TagTrainMove marks a cart that a locomotive moves, so that it does not move itself.
	TagTrainMove = Tag(vehicle.TagTrainMove)
)

// Tags returns the tags of c.
func (c *Cart) Tags() (tags []Tag) {
	for _, t := range c.engine().Tags() {
		tags = append(tags, Tag(t))
	}
	return tags
}

// HasTag reports whether c has the tag t.
func (c *Cart) HasTag(t Tag) bool { return c.engine().HasTag(vehicle.Tag(t)) }

// AddTag gives c the tag t.
func (c *Cart) AddTag(t Tag) { c.engine().AddTag(vehicle.Tag(t)) }

// RemoveTag takes the tag t from c.
func (c *Cart) RemoveTag(t Tag) { c.engine().RemoveTag(vehicle.Tag(t)) }
