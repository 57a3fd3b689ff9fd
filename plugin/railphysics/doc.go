// Package railphysics holds track geometry and the motion of a cart, on the
// rails and off them. It knows nothing of entities or transactions: blocks are
// read through World, and other carts are met through Traffic.
//
// Distances are in blocks and speeds in horizontal blocks a tick.
//
//	m := railphysics.Mover{World: w, Traffic: t, Rules: rules}
//	var b railphysics.Body
//	b.Place(railphysics.Facing(pos, railphysics.EastWest, east), 0.5)
//	b.Speed = 0.4
//	for range 20 {
//		m.Step(&b, &railphysics.Drive{Drag: railphysics.EmptyDrag})
//	}
package railphysics
