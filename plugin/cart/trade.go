package cart

// trade notes that items are passing between c and the chunks around it.
func (c *Cart) trade() {
	y := c.yard
	if a := &c.chunk.Data; a.traded != y.land.Generation() {
		a.traded = y.land.Generation()
		y.around(c.chunk.Pos, func(ch *chunk) {
			if !y.land.Mark(ch) {
				// It may load, and take part, before the next save.
				a.traded = 0
			}
			y.entangle(ch)
		})
	}
}

// entangle ties the saving of carts to that of ch, if the world will store it.
func (y *Yard) entangle(ch *chunk) {
	if ch.Data.entangled != y.land.Generation() && ch.Marked() {
		ch.Data.entangled = y.land.Generation()
		y.host.Entangle(ch.Pos)
	}
}

// cargoChanged has the cargo of c saved with the chunk that it is in.
func (c *Cart) cargoChanged() {
	c.yard.changed = true
	if c.chunk != nil && !c.removed {
		c.yard.entangle(c.chunk)
	}
}
