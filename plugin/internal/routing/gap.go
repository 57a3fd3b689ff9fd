package routing

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// This file finds where the track ends on a way through portals.

// widestGap is the most blocks between two lines that are taken for one with rails missing. Beyond
// that, the train's line more likely ends at a portal of its own that has gone out.
const widestGap = 32

// gapBefore returns where the track to a station of the other world ends, if that can be told,
// for a train that needs some room and has the legs given before it.
func (j *Journey) gapBefore(station track.StationID, here legs, room float64) (gap locomotive.Problem) {
	c, loco := j.control, j.engine.Locomotive()
	mouths, direct := c.chart.Load().mouths, legs{}
	for _, m := range mouths {
		direct[track.MouthID(m.End)] = leg{ticks: m.Pos.Vec3().Sub(loco.Position()).Len()}
	}
	if hops := c.hopsTo(station, direct, room); len(hops) > 0 {
		// There is a way from that mouth on, so the gap may be in this world.
		if end, ok := c.dispatcher.Gap(j.train, track.MouthID(hops[0].enter.End), widestGap); ok {
			return locomotive.Problem{Kind: locomotive.TrackEnds, Pos: end}
		}
	}
	sign, least := j.state.Stops[j.state.Next].Sign, math.Inf(1)
	for _, m := range mouths {
		if _, reached := here[track.MouthID(m.End)]; !reached {
			continue
		}
		end, ok := c.endBeyond(m.Pos)
		if dist := end.Sub(sign).Vec3().Len(); ok && dist < least {
			gap, least = locomotive.Problem{Kind: locomotive.FarTrackEnds, Pos: end}, dist
		}
	}
	return gap
}

// endBeyond returns the last rail of the line that goes on from a mouth at pos in the other world,
// unless that comes to points or another portal. A chart holds no more of the track than that.
func (c *Control) endBeyond(pos cube.Pos) (cube.Pos, bool) {
	near := c.chart.Load()
	_, far := c.farChart()
	i := slices.IndexFunc(near.mouths, func(m mouth) bool { return m.Pos == pos })
	if i < 0 || far == nil {
		return cube.Pos{}, false
	}
	x := near.exit(&near.mouths[i], far)
	if x == nil || x.other.Kind != track.DeadEnd || slices.ContainsFunc(far.mouths, func(m mouth) bool { return m.End == x.other }) {
		return cube.Pos{}, false
	}
	return x.other.Pos, true
}
