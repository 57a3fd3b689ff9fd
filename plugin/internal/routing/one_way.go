package routing

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// sectionsAround is how many Sections, the nearest first, count as the line that a one-way sign is on.
const sectionsAround = 64

// CheckOneWay returns why who may not put up a one-way sign at pos. It would bind every routed train,
// so each locked one that stops on that line has to trust them, or stop at a station that does.
func (c *Control) CheckOneWay(tx *vehicle.Tx, who owner.Actor, pos cube.Pos) error {
	c.repair(tx)
	line := c.stationsAround(pos)
	onLine := func(s Stop) bool { return line[track.NewStationID(s.Station, s.Writer)] }
	hosts := func(s Stop) bool { return tx.Carts.Owners().Trusts(s.Writer, who.ID) }
	for _, j := range c.journeys {
		if !slices.ContainsFunc(j.state.Stops, onLine) || slices.ContainsFunc(j.state.Stops, hosts) {
			continue
		}
		if err := j.engine.Locomotive().Check(who, owner.Divert); err != nil {
			return err
		}
	}
	return nil
}

// stationsAround returns the stations of the line that a sign at pos stands beside.
func (c *Control) stationsAround(pos cube.Pos) map[track.StationID]bool {
	var sections []*track.Section
	add := func(s *track.Section) {
		if len(sections) < sectionsAround && !slices.Contains(sections, s) {
			sections = append(sections, s)
		}
	}
	for _, offset := range sign.Beside {
		at := pos.Sub(offset)
		if r := c.keeper.Memory().Cell(at).Rail; r.Kind != railphysics.None {
			a, b := r.Shape.Ends()
			if spot, ok := c.network.Locate(railphysics.NewPiece(at, r.Shape, a, b)); ok {
				add(spot.Way.Section)
			}
		}
	}
	stations := map[track.StationID]bool{}
	for i := 0; i < len(sections); i++ {
		way := track.Way{Section: sections[i]}
		for _, p := range way.Platforms {
			stations[p.Station] = true
		}
		for _, exit := range slices.Concat(c.network.Exits(way), c.network.Exits(way.Reverse())) {
			add(exit.To.Section)
		}
	}
	return stations
}
