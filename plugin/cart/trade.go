package cart

// trade has the chunks around c saved with it, as items are passing between them.
func (c *Cart) trade() {
	y := c.yard
	if a := &c.chunk.Data; a.traded != y.land.Generation() {
		a.traded = y.land.Generation()
		y.around(c.chunk.Pos, func(ch *chunk) {
			if !y.land.Mark(ch) {
				// It may load, and take part, before the next save.
				a.traded = 0
			}
		})
	}
}

func (c *Cart) cargoChanged() {}
