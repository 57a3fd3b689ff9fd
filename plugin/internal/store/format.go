package store

import (
	"errors"
	"log/slog"
	"math"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
)

// These types are the stored form of a Record, in the layout of pack.go. They stand apart from
// the live ones so that no change to those can change what is stored by accident. Format 1 has
// them as NBT, so their fields must keep their names.
type (
	recordData struct {
		Carts []cartData
		// Train has one entry for a train, and none for a loose cart.
		Train []trainData
	}
	cartData struct {
		ID   int64
		UUID [16]byte
		Kind string
		Name string
		Tags []string
		Pos  []float64
		// Deed has one entry for a cart that has an owner or a lock.
		Deed []deedData

		// Track has one entry for a cart on rails, and none for one off them.
		Track        []spanData
		Speed        float64
		Reversed     bool
		Vel, Heading []float64
		Grounded     bool
		Fall         float64

		Items                      []map[string]any
		Locked, Right              bool
		Damage                     float64
		Fuse, PortalWait, Unplaced int32
	}
	// spanData is a piece of track. At is the odometer at its start in a trail, and
	// the distance along it under a cart.
	spanData struct {
		X, Y, Z        int32
		Shape, In, Out byte
		At             float64
	}
	trainData struct {
		FuelMillis           int64
		Lit, Parked, Stopped bool
		Spared               int64
		Head                 float64
		Trail                []spanData
		Links                []linkData

		SignX, SignY, SignZ int32
		CallAt              float64
		Called, Standing    bool
		Wait                int32

		Journey []journeyData
	}
	deedData struct {
		Owner  [16]byte
		Locked bool
	}
	linkData struct {
		At      float64
		OnTrail bool
	}
)

// encode returns the stored form of r. A stack that NBT cannot hold, as with a text of over
// 32 kB, is logged and left out, or it would stop every cart from being saved.
func (r *Record) encode(log *slog.Logger) []byte {
	d := recordData{Carts: make([]cartData, len(r.Carts))}
	for i := range r.Carts {
		d.Carts[i] = encodeCart(&r.Carts[i], log)
	}
	if r.Train != nil {
		d.Train = []trainData{encodeTrain(r.Train)}
	}
	data, err := packRecord(&d)
	if err != nil {
		log.Error("save cart: leaving out what cannot be encoded: "+err.Error(), "ID", r.ID())
		for i := range d.Carts {
			d.Carts[i].Items = encodable(d.Carts[i].Items)
		}
		for i := range d.Train {
			d.Train[i].Journey = encodable(d.Train[i].Journey)
		}
		data, _ = packRecord(&d)
	}
	return data
}

func encodeCart(s *vehicle.State, log *slog.Logger) cartData {
	b := &s.Body
	d := cartData{
		ID: s.ID, UUID: s.UUID, Kind: s.Kind.Identifier(), Name: s.Name, Pos: b.Pos[:],
		Items: append(encodeStacks(s.Cargo, log), s.Sealed...), Locked: s.Locked, Right: s.Right, Damage: s.Damage,
		Fuse: int32(s.Fuse), PortalWait: int32(s.PortalWait), Unplaced: int32(s.Unplaced),
	}
	if s.Deed != (owner.Deed{}) {
		d.Deed = []deedData{{s.Deed.Owner, s.Deed.Locked}}
	}
	for _, t := range s.Tags {
		d.Tags = append(d.Tags, string(t))
	}
	if b.OnRails {
		d.Track, d.Speed, d.Reversed = []spanData{encodeSpan(b.Piece, b.Along)}, b.Speed, b.Reversed
	} else {
		d.Vel, d.Heading, d.Grounded, d.Fall = b.Vel[:], b.Heading[:], b.Grounded, b.Fall
	}
	return d
}

func encodeSpan(p railphysics.Piece, at float64) spanData {
	return spanData{p.X, p.Y, p.Z, byte(p.Shape), byte(p.In()), byte(p.Out()), at}
}

func encodeTrain(t *Train) trainData {
	call := t.Call
	d := trainData{
		FuelMillis: t.Fuel.Milliseconds(), Lit: t.Lit, Parked: t.Parked, Stopped: t.Stopped, Spared: t.Rake.Spared, Head: t.Rake.Trail.Head,
		SignX: int32(call.Sign[0]), SignY: int32(call.Sign[1]), SignZ: int32(call.Sign[2]),
		CallAt: call.At, Called: call.Called, Standing: call.Standing, Wait: int32(call.Wait),
		Journey: encodeJourney(&t.Journey),
	}
	d.Trail = make([]spanData, len(t.Rake.Trail.Spans))
	for i, s := range t.Rake.Trail.Spans {
		d.Trail[i] = encodeSpan(s.Piece, s.Start)
	}
	for _, l := range t.Rake.Links {
		d.Links = append(d.Links, linkData{l.At, l.OnTrail})
	}
	return d
}

// decoder turns stored data back into a Record, and remembers the first value that
// no world could have saved.
type decoder struct{ err error }

func (d *decoder) require(ok bool, what string) {
	if !ok && d.err == nil {
		d.err = errors.New("impossible " + what)
	}
}

// Bounds on stored numbers, far beyond real ones.
const (
	maxCoordinate = 1 << 31
	maxSpeed      = 1 << 8
	maxReading    = 1 << 50
)

func (d *decoder) number(v, bound float64) float64 {
	d.require(math.Abs(v) <= bound, "number")
	return v
}

func (d *decoder) vector(parts []float64, bound float64) (v mgl64.Vec3) {
	d.require(len(parts) == len(v), "vector")
	copy(v[:], parts)
	d.number(v.Len(), bound)
	return v
}

func (d *decoder) piece(s spanData) railphysics.Piece {
	const sides = 4
	d.require(s.Shape <= byte(railphysics.NorthEast) && s.In < sides && s.Out < sides && s.In != s.Out, "track")
	if d.err != nil {
		return railphysics.Piece{}
	}
	return railphysics.NewPiece(cube.Pos{int(s.X), int(s.Y), int(s.Z)}, railphysics.Shape(s.Shape), cube.Direction(s.In), cube.Direction(s.Out))
}

func decodeRecord(data []byte) (*Record, error) {
	var stored recordData
	if err := unpackRecord(data, &stored); err != nil {
		return nil, err
	}
	var d decoder
	r := &Record{Carts: make([]vehicle.State, len(stored.Carts))}
	for i := range stored.Carts {
		r.Carts[i] = d.cart(&stored.Carts[i])
		d.require((r.Carts[i].Kind == vehicle.Furnace) == (i == 0 && len(stored.Train) > 0), "place for a furnace cart")
	}
	trailers := 0
	if len(stored.Train) > 0 {
		r.Train = d.train(&stored.Train[0])
		trailers = len(r.Train.Rake.Links)
	}
	d.require(len(r.Carts) == trailers+1, "number of carts")
	if d.err != nil {
		return nil, d.err
	}
	return r, nil
}

func (d *decoder) cart(c *cartData) vehicle.State {
	kind, ok := vehicle.KindOf(c.Kind)
	d.require(ok, "kind of cart")
	d.require(c.Fuse >= 0 && c.Speed >= 0, "negative number")
	s := vehicle.State{
		ID: c.ID, UUID: c.UUID, Kind: kind, Name: c.Name, Locked: c.Locked, Right: c.Right, Damage: d.number(c.Damage, maxSpeed),
		Fuse: int(c.Fuse), PortalWait: int(c.PortalWait), Unplaced: int(c.Unplaced),
	}
	if len(c.Deed) > 0 {
		s.Deed = owner.Deed{Owner: c.Deed[0].Owner, Locked: c.Deed[0].Locked}
	}
	for _, t := range c.Tags {
		s.Tags = append(s.Tags, vehicle.Tag(t))
	}
	s.Cargo, s.Sealed = decodeStacks(c.Items, kind.Slots())

	b := &s.Body
	b.Pos = d.vector(c.Pos, maxCoordinate)
	b.OnRails = len(c.Track) > 0
	if b.OnRails {
		b.Piece, b.Along = d.piece(c.Track[0]), d.number(c.Track[0].At, 2)
		b.Speed, b.Reversed = d.number(c.Speed, maxSpeed), c.Reversed
	} else {
		b.Vel, b.Heading = d.vector(c.Vel, maxSpeed), d.vector(c.Heading, 2)
		b.Grounded, b.Fall = c.Grounded, d.number(c.Fall, maxCoordinate)
	}
	return s
}

func (d *decoder) train(t *trainData) *Train {
	d.require(t.FuelMillis >= 0 && t.FuelMillis <= locomotive.MaxFuel.Milliseconds(), "fuel")
	train := &Train{
		Fire: locomotive.Fire{Fuel: time.Duration(t.FuelMillis) * time.Millisecond, Lit: t.Lit, Parked: t.Parked, Stopped: t.Stopped},
		Rake: trailer.State{Spared: t.Spared, Trail: railphysics.Trail{Head: d.number(t.Head, maxReading)}},
		Call: station.State{
			Sign: cube.Pos{int(t.SignX), int(t.SignY), int(t.SignZ)},
			At:   d.number(t.CallAt, maxReading), Called: t.Called, Standing: t.Standing, Wait: int(t.Wait),
		},
		Journey: d.journey(t.Journey),
	}
	for _, s := range t.Trail {
		train.Rake.Trail.Spans = append(train.Rake.Trail.Spans, railphysics.Span{Piece: d.piece(s), Start: d.number(s.At, maxReading)})
	}
	for _, l := range t.Links {
		train.Rake.Links = append(train.Rake.Links, trailer.Link{At: d.number(l.At, maxReading), OnTrail: l.OnTrail})
	}
	return train
}
