// Package cart holds the six minecarts, as hosts use them.
//
// A cart is a Dragonfly entity, so a handler or a search of the world finds one
// with a type assertion:
//
//	for e := range tx.EntitiesWithin(box) {
//		if c, ok := e.(*cart.Cart); ok && c.Kind() == cart.Chest {
//			c.Inventory().AddItem(item.NewStack(item.Coal{}, 64))
//		}
//	}
//
// Like any entity, a cart may be used only in the transaction that it was found in.
// To come back to one, keep its handle or its ID.
package cart
