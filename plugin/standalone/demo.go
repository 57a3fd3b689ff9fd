package standalone

import (
	"context"
	"io"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/internal/demo"
)

// StartDemo builds the showcase railway in w. Until ctx ends or w closes, it keeps the
// trains in fuel and writes their state to out once a second.
func StartDemo(ctx context.Context, w *world.World, trains *plugin.Trains, out io.Writer) error {
	return demo.Start(ctx, w, trains, out)
}
