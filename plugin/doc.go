// Package plugin adds minecart trains to a Dragonfly server.
//
// Where a host would call conf.New(), it calls:
//
//	srv, trains, err := plugin.Install(conf, "config.toml")
//	if err != nil {
//		panic(err)
//	}
//
// The server is an ordinary one, with the host's listeners and providers. The
// plugin takes none of its player or world handlers. The Trains that comes with it
// finds, spawns and watches trains:
//
//	srv.World().Do(func(tx *world.Tx) {
//		train, err := trains.SpawnTrain(tx, pos, cube.East, cart.Chest, cart.Minecart)
//		if err == nil {
//			train.SetFuel(tx, 10*time.Minute)
//		}
//	})
//
// Importing the package registers the rails and the cart items with Dragonfly.
package plugin
