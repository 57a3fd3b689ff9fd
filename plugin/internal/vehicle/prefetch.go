package vehicle

// Prefetch brings the carts of some trains, and the chunks at their ends, into the processor's cache.
// Each loop follows one more pointer. The result means nothing, but unless it is used nothing is read.
func Prefetch(trains [][]*Cart) (sum int) {
	for _, carts := range trains {
		for _, c := range carts {
			sum += int(c.x + c.body.Piece.Y)
		}
	}
	for _, carts := range trains {
		first, last := carts[0].chunk, carts[len(carts)-1].chunk
		sum += int(first.Pos[0] + first.Data.carts + last.Pos[0] + last.Data.carts)
	}
	for _, carts := range trains {
		sum += carts[0].chunk.Prefetch() + carts[len(carts)-1].chunk.Prefetch()
	}
	return sum
}
