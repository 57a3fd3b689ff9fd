// Package vehicle is the engine of the six minecarts, and the Registry of those in one
// world. Hosts see it through package cart.
//
// A Cart is data that stays in memory for as long as its world is open. It has an entity
// only while the land under it is loaded. What sets one kind apart from another is its
// behaviour, in a file of that kind's name.
//
// Carts do not move themselves, because Dragonfly ticks entities in a random order.
// Package sim steps them, through a Tx.
package vehicle
