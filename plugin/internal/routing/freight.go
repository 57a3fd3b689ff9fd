package routing

import (
	"cmp"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/chunkloader"
	"github.com/dragonfly-trains/trains/plugin/internal/freight"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/google/uuid"
)

// TradesAtStops reports whether the train trades only as the steps of its timetable say.
func (j *Journey) TradesAtStops() bool { return j.routed && j.control.freight }

// trustedBy reports whether the train may load at a station of writer's that is not public.
func (j *Journey) trustedBy(tx *vehicle.Tx, writer uuid.UUID) bool {
	owners := tx.Carts.Owners()
	return owners.Allows(owners.Absent(j.engine.Locomotive().Deed().Owner), owner.Station(writer), owner.Load)
}

// Trading reports whether the train is at a step that moves items.
func (j *Journey) Trading() bool {
	if !j.TradesAtStops() || !j.state.Calling {
		return false
	}
	step, ok := j.step()
	return ok && freight.Trades(step.Action)
}

// work does a tick of such a step, and tells the riders of a holdup that is new.
func (j *Journey) work(tx *vehicle.Tx) {
	step, _ := j.step()
	j.state.Wait = 0
	done := j.trade.Work(tx, j.engine, step, (*platform)(j))
	switch holdup := j.trade.Holdup(); {
	case !j.Trading():
		// A handler has ended the call.
	case done:
		j.begin(j.state.Step + 1)
	case holdup != j.stop.told && holdup.Kind != locomotive.NoHoldup:
		j.stop.told = holdup
		for p := range j.engine.Riders(tx) {
			p.Message(lang.TrainHeldUp(lang.Explain(holdup.Err())).For(p))
		}
	}
}

// KeepLand asks for the land that the train's trade needs in this tick.
func (j *Journey) KeepLand(tx *vehicle.Tx, needs *chunkloader.Needs) {
	if j.Trading() {
		j.trade.KeepStop(tx, j.engine, needs)
	}
	j.trade.Smelteries.Keep(tx, needs)
}

// Smelteries returns the places whose furnaces the train keeps at work.
func (j *Journey) Smelteries() freight.Smelteries { return j.trade.Smelteries }

// platform is a Journey as the freight.Stop at which its train stands.
type platform Journey

func (p *platform) Calling() bool { return p.state.Calling }

// writer returns who wrote the station's sign, or uuid.Nil if that is not known.
func (p *platform) writer(tx *vehicle.Tx) uuid.UUID {
	s, _ := tx.Track().Sign(p.state.Sign)
	return cmp.Or(s.Writer, p.state.Stops[p.state.Next].Writer)
}

func (p *platform) MayLoad(tx *vehicle.Tx) bool {
	if (*Journey)(p).trustedBy(tx, p.writer(tx)) {
		return true
	}
	station, _ := sign.Read(tx.KnownLand().Sign(p.state.Sign))
	return station.Public
}

// Admits lets in the station's own hoppers too, as the train's owner has sent it to trade there.
func (p *platform) Admits(tx *vehicle.Tx, hopper cube.Pos) bool {
	placer, _ := tx.Carts.Hoppers.Placer(hopper)
	writer := p.writer(tx)
	return p.engine.Locomotive().AdmitsHopper(hopper) || writer != uuid.Nil && tx.Carts.Owners().Trusts(writer, placer)
}

// Offers keeps a sign from giving away what is in somebody else's hopper.
func (p *platform) Offers(tx *vehicle.Tx, hopper cube.Pos) bool {
	loco, owners, writer := p.engine.Locomotive(), tx.Carts.Owners(), p.writer(tx)
	placer, _ := tx.Carts.Hoppers.Placer(hopper)
	allows := func(id uuid.UUID) bool { return owners.Allows(owners.Absent(id), owner.Station(placer), owner.Load) }
	agreed := writer == uuid.Nil || owners.Trusts(writer, placer) || allows(writer) || allows(loco.Deed().Owner)
	return agreed && loco.MayLoadFrom(tx, hopper)
}

func (p *platform) Allow(tx *vehicle.Tx, t locomotive.Transfer) bool {
	h, ctx := p.control.handler(), tx.Event()
	if h != nil {
		t.Station = p.state.Stops[p.state.Next].Station
		h.HandleTransfer(ctx, p.engine.Train(), t)
	}
	return !ctx.Cancelled()
}
