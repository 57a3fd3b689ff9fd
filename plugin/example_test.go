package plugin_test

import (
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

func ExampleInstall() {
	conf, err := server.DefaultConfig().Config(slog.Default())
	if err != nil {
		log.Fatal(err)
	}
	srv, _, err := plugin.Install(conf, "config.toml")
	if err != nil {
		log.Fatal(err)
	}
	srv.CloseOnProgramEnd()

	srv.Listen()
	for p := range srv.Accept() {
		p.Message("All aboard!")
	}
}

// A synchronous world ticks only when it is told to, which suits tests and tools.
func Example() {
	trains, err := plugin.Config{Settings: config.Default()}.New(nil)
	if err != nil {
		log.Fatal(err)
	}
	w, err := trains.NewWorld(world.Config{Synchronous: true}, "")
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()

	w.Do(func(tx *world.Tx) {
		if _, err := layout.Lay(tx, cube.Pos{0, 64, 0}, "E30 S10 W30 N10"); err != nil {
			log.Fatal(err)
		}
		train, err := trains.SpawnTrain(tx, cube.Pos{10, 64, 0}, cube.East, cart.Chest, cart.Minecart, cart.Minecart)
		if err != nil {
			log.Fatal(err)
		}
		train.SetFuel(tx, time.Minute)
	})
	for range 5 * cart.TicksPerSecond {
		w.AdvanceTick()
	}
	w.Do(func(tx *world.Tx) {
		for _, t := range trains.List(tx) {
			fmt.Printf("%v with %d trailers at %.1f blocks/s, %v of fuel left\n", t.Status, t.Trailers, t.Speed, t.Fuel)
		}
	})
	// Output: running with 3 trailers at 6.4 blocks/s, 55s of fuel left
}

// exampleLine returns a synchronous world with 40 rails running east from 0, 64, 0.
func exampleLine() (*plugin.Trains, *world.World) {
	trains, _ := plugin.Config{Settings: config.Default()}.New(nil)
	w, _ := trains.NewWorld(world.Config{Synchronous: true}, "")
	w.Do(func(tx *world.Tx) { _, _ = layout.Lay(tx, cube.Pos{0, 64, 0}, "E40") })
	return trains, w
}

// safetyRules keeps TNT out of trains, and reports each trailer that comes off.
type safetyRules struct{ plugin.NopHandler }

func (safetyRules) HandleCouple(ctx *world.Context, _ *locomotive.Train, c *cart.Cart) {
	if c.Kind() == cart.TNT {
		ctx.Cancel()
	}
}

func (safetyRules) HandleUncouple(_ *world.Tx, _ *locomotive.Train, c *cart.Cart, why trailer.Reason) {
	fmt.Println(c.Kind(), "cart", why)
}

func ExampleTrains_Handle() {
	trains, w := exampleLine()
	defer w.Close()
	trains.Handle(safetyRules{})

	w.Do(func(tx *world.Tx) {
		train, err := trains.SpawnTrain(tx, cube.Pos{10, 64, 0}, cube.East, cart.Chest, cart.TNT)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("trailers:", len(train.Trailers()))
		train.Uncouple(tx, train.Trailers()[0])
	})
	// Output:
	// trailers: 1
	// chest cart released
}

// A train is kept by its ID, and found again in each transaction.
func ExampleTrains_Train() {
	trains, w := exampleLine()
	defer w.Close()

	var id int64
	w.Do(func(tx *world.Tx) {
		train, err := trains.SpawnTrain(tx, cube.Pos{10, 64, 0}, cube.East, cart.Chest)
		if err != nil {
			log.Fatal(err)
		}
		id = train.ID()
		tender := train.Trailers()[0]
		tender.AddTag("tender")
		_, _ = tender.Inventory().AddItem(item.NewStack(item.Coal{}, 10))
	})
	w.AdvanceTick()
	w.Do(func(tx *world.Tx) {
		if train, ok := trains.Train(tx, id); ok {
			tender := train.Trailers()[0]
			fmt.Println(train.Fire().Lit, tender.Tags(), tender.Inventory().Items()[0].Count())
		}
	})
	// Output: true [train trainMove tender] 9
}
