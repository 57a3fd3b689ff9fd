// Package locomotive makes a furnace cart the head of a train: it burns fuel,
// couples the carts behind it and pulls them.
//
// Every furnace cart has a Train, even with no trailers. A host gets one from the
// plugin and uses it in a transaction of its world:
//
//	train.SetFuel(tx, 5*time.Minute)
//	for _, c := range train.Trailers() {
//		fmt.Println(c.Kind(), c.Position())
//	}
package locomotive
