package locomotive_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestDerailedTrainTakesNothingFromItsTender(t *testing.T) {
	l := testkit.NewLine(t, "E6")
	l.Pave(l.Track, 4, block.Stone{})
	train := l.Train(l.Track[5], cart.Chest)
	l.Until(60, func() bool { return testkit.Derailed(train) })
	tender := train.Trailers()[0].Inventory()
	l.Do(func(tx *world.Tx) {
		_ = tender.SetItem(0, item.NewStack(item.Coal{}, 1))
		train.SetFuel(tx, 0)
	})
	l.Step(5)
	if tender.Empty() || len(train.Trailers()) != 1 {
		t.Errorf("the tender holds %v, and the train is %+v", tender.Items(), train.Summary())
	}
}
