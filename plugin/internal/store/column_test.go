package store

import (
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
)

// A survey may read a held chunk before the save adds what has spilt from a player.
func TestChunkThatCannotAllBeEncodedStillTakesDrops(t *testing.T) {
	blocks := world.DefaultBlockRegistry
	blocks.Finalize()
	long, kept := map[string]any{"Text": strings.Repeat("x", 40_000)}, cube.Pos{1, 2, 3}
	held := newColumn(&chunk.Column{
		Chunk:         chunk.New(blocks, world.Overworld.Range()),
		Entities:      []chunk.Entity{{Data: long}},
		BlockEntities: []chunk.BlockEntity{{Data: long}, {Pos: kept, Data: map[string]any{"id": "Sign"}}},
	}, blocks)
	_, err := held.open(blocks, world.Overworld, quiet)
	must(t, err)
	held.drop(droppedItem{stack: item.NewStack(item.Diamond{}, 3)})
	held.encode(quiet)

	// The second is what a provider gets when it has failed the first time.
	for range 2 {
		col, err := held.release(blocks, world.Overworld, quiet)
		must(t, err)
		if len(col.Entities) != 1 || item.MapNBT(col.Entities[0].Data, "Item").Count() != 3 || len(col.BlockEntities) != 1 || col.BlockEntities[0].Pos != kept {
			t.Errorf("the provider was given %.99v and %.99v", col.Entities, col.BlockEntities)
		}
	}
}
