package standalone

import (
	"context"
	"fmt"
	"io"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/internal/demo"
)

// demoMapAddress is where the demo serves its map, unless the file names an address.
const demoMapAddress = "127.0.0.1:8132"

// StartDemo builds the showcase railway in w, and writes the link to its map to out. Until ctx
// ends or w closes, it keeps the trains in fuel.
func StartDemo(ctx context.Context, w *world.World, trains *plugin.Trains, out io.Writer) error {
	if err := demo.Start(ctx, w, trains); err != nil {
		return err
	}
	if link := trains.MapURL(); link != "" {
		fmt.Fprintf(out, "\nThe demo's trains are running. Watch them at %s\n\n", link)
	}
	return nil
}
