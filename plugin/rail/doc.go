// Package rail adds the four vanilla rail blocks to Dragonfly. Importing it
// registers the blocks, their items and the detector rail's recipe.
//
// A rail that a player places joins up with the rails around it. One that is
// set directly keeps the shape it was given:
//
//	tx.SetBlock(pos, rail.Powered{Shape: railphysics.EastWest}, nil)
//	if b, ok := tx.Block(pos).(rail.Block); ok {
//		fmt.Println(b.Track().Brakes())
//	}
//
// Rails know nothing of how carts move. A cart calls [Press] on the detectors it
// crosses, and rails ask the world's minecart type which carts are on them.
package rail
