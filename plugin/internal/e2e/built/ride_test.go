package built_test

import (
	"math"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// ring is the cells of a closed line, in order.
type ring []cube.Pos

// newRing returns a clockwise line of 15 by 7 cells, with a hump in its south side.
func newRing(corner cube.Pos) (r ring) {
	pos := corner
	for side, way := range []cube.Face{cube.FaceEast, cube.FaceSouth, cube.FaceWest, cube.FaceNorth} {
		for i := range []int{14, 6}[side%2] {
			cell := pos
			if way == cube.FaceWest && i >= 6 && i <= 8 {
				cell[1]++
			}
			r, pos = append(r, cell), pos.Side(way)
		}
	}
	return r
}

// along returns how far round r a point lies, seen from above, and the length of r.
// Track runs straight across each cell, between the middles of the edges that it joins.
func (r ring) along(x, z float64) (at, length float64) {
	edge := func(i int) mgl64.Vec2 {
		v := r[i%len(r)].Vec3Middle().Add(r[(i+1)%len(r)].Vec3Middle()).Mul(0.5)
		return mgl64.Vec2{v.X(), v.Z()}
	}
	at = math.NaN()
	for i, p := 0, (mgl64.Vec2{x, z}); i < len(r); i++ {
		from, to := edge(i), edge(i+1)
		span := to.Sub(from).Len()
		if p.Sub(from).Len()+p.Sub(to).Len() < span+1e-4 {
			at = length + p.Sub(from).Len()
		}
		length += span
	}
	return at, length
}

// chain returns the carts that v shows on leashes behind the furnace cart, with it first.
// Each leash must end in a knot that rides the cart ahead.
func chain(v *bot.View) (ids []uint64) {
	behind := map[uint64]uint64{}
	for _, e := range v.Entities("minecraft:minecart") {
		holder, _ := e.LeashHolder()
		if knot, _ := v.Entity(holder); knot.Type == "minecraft:leash_knot" {
			behind[knot.Vehicle] = e.ID
		}
		if _, furnace := e.DisplayBlock(); furnace {
			ids = append(ids, e.ID)
		}
	}
	for len(ids) > 0 && behind[ids[len(ids)-1]] != 0 {
		ids = append(ids, behind[ids[len(ids)-1]])
	}
	return ids
}

// awaitMoves waits until b has seen an entity make more than n further moves.
func awaitMoves(t *testing.T, b *bot.Bot, id uint64, n int) {
	t.Helper()
	start, _ := b.View().Entity(id)
	if err := b.Await(patiently(t), func(v *bot.View) bool {
		e, _ := v.Entity(id)
		return e.Moves > start.Moves+n
	}); err != nil {
		t.Fatal(err)
	}
}

// watchTrain has b watch a 1+7 train run for some ticks at full speed round line.
func watchTrain(t *testing.T, b *bot.Bot, line ring, ticks int) (low, high float32) {
	t.Helper()
	var train []uint64
	if err := b.Await(patiently(t), func(v *bot.View) bool {
		train = chain(v)
		return len(train) == 8 && len(v.Entities("minecraft:leash_knot")) == 7
	}); err != nil {
		t.Fatalf("the leashed train has %d carts, want 8 with 7 knots: %v", len(train), err)
	}
	rec := b.Record(packet.IDMoveActorDelta, packet.IDSetActorLink, packet.IDSetActorData)
	awaitMoves(t, b, train[0], ticks)

	// A tick is a move of the locomotive, and those of its trailers follow.
	var places [][]float64
	var length float64
	links, leashes := map[uint64][]int{}, map[uint64][]int{}
	low, high = math.MaxFloat32, -math.MaxFloat32
	for _, arrival := range rec.Stop() {
		switch pk := arrival.Packet.(type) {
		case *packet.MoveActorDelta:
			i, pos := slices.Index(train, pk.EntityRuntimeID), arrival.Position
			if i == 0 {
				places, low, high = append(places, nil), min(low, float32(pos.Y())), max(high, float32(pos.Y()))
			}
			if tick := len(places) - 1; i >= 0 && tick >= 0 {
				var at float64
				at, length = line.along(pos.X(), pos.Z())
				places[tick] = append(places[tick], at)
			}
		case *packet.SetActorLink:
			if id := uint64(pk.EntityLink.RiddenEntityUniqueID); pk.EntityLink.Type == protocol.EntityLinkPassenger {
				links[id] = append(links[id], len(places))
			}
		case *packet.SetActorData:
			leashes[pk.EntityRuntimeID] = append(leashes[pk.EntityRuntimeID], len(places))
		}
	}
	apart := func(ahead, behind, want float64) bool {
		return math.Abs(math.Mod(ahead-behind+length, length)-want) < 0.001
	}
	for tick := 1; tick < ticks; tick++ {
		now := places[tick]
		if len(now) != 8 || !apart(now[0], places[tick-1][0], 4.8/20) {
			t.Fatalf("the train went from %.3f to %.3f in a tick, want 8 carts at 4.8 blocks/s", places[tick-1], now)
		}
		for i := 1; i < 8; i++ {
			if !apart(now[i-1], now[i], 1.5) {
				t.Fatalf("the carts are at %.3f, want gaps of 1.5", now)
			}
		}
	}
	for i := range 7 {
		// A knot is also linked again whenever the rider beside it is.
		knot, leash := links[train[i]], leashes[train[i+1]]
		unlinked := slices.ContainsFunc(leash, func(tick int) bool { return tick > 0 && !slices.Contains(knot, tick) })
		if n := len(leash); n < 2 || leash[n-1]-leash[0] != 20*(n-1) || unlinked {
			t.Errorf("coupling %d had its knot sent in the ticks %v and its leash in %v, want every 20th", i+1, knot, leash)
		}
	}
	return low, high
}

func TestBuildAndRideATrain(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	p := serve(t, folder(t, ""))
	b := p.join("Alex")
	const ground = -60
	line := newRing(cube.Pos{-7, ground, -3})
	must(b.MoveTo(patiently(t), mgl64.Vec3{0.5, ground, 0.5}))
	must(b.Look(patiently(t), -90, 0))

	must(b.Take(patiently(t), "minecraft:stone", 0))
	for _, pos := range line {
		if pos.Y() > ground {
			must(b.UseOn(patiently(t), pos.Sub(cube.Pos{0, 2}), cube.FaceUp))
		}
	}
	must(b.Take(patiently(t), "minecraft:rail", 1))
	for _, pos := range line {
		must(b.UseOn(patiently(t), pos.Side(cube.FaceDown), cube.FaceUp))
	}
	must(b.Take(patiently(t), "minecraft:minecart", 2))
	for _, pos := range line[2:10] {
		must(b.UseOn(patiently(t), pos, cube.FaceUp))
	}
	must(b.Take(patiently(t), "trains:furnace_minecart", 3))
	must(b.UseOn(patiently(t), line[10], cube.FaceUp))
	carts := b.View().Entities("minecraft:minecart")
	if len(carts) != 9 {
		t.Fatalf("%d carts were placed, want 9", len(carts))
	}
	eighth, seat, loco := carts[0], carts[3], carts[8]

	must(b.Click(patiently(t), seat.ID))
	// Bamboo burns out before the train can come round to the eighth cart.
	must(b.Take(patiently(t), "minecraft:bamboo", 4))
	must(b.Click(patiently(t), loco.ID))
	// By the time that the last trailer has gone two blocks, the train is drawn out.
	must(b.Await(patiently(t), func(v *bot.View) bool {
		last, _ := v.Entity(carts[1].ID)
		return v.Self.Vehicle == seat.ID && last.Position.X() > carts[1].Position.X()+2
	}))
	left, _ := b.View().Entity(eighth.ID)
	if _, held := left.LeashHolder(); held || left.Position.Sub(eighth.Position).Len() > 0.5 {
		t.Errorf("the eighth cart was not left behind: it is at %v", left.Position)
	}
	must(b.Attack(patiently(t), eighth.ID))
	must(b.Take(patiently(t), "minecraft:coal", 5))
	must(b.Click(patiently(t), loco.ID))
	// It is at full speed within ten ticks, and a lap from anywhere takes it over the hump.
	const runUp, lap = 10, 162
	awaitMoves(t, b, loco.ID, runUp)
	if low, high := watchTrain(t, b, line, lap); math.Abs(float64(high-low)-1) > 0.001 {
		t.Errorf("the locomotive ran between the heights %v and %v, want it over the hump", low, high)
	}
	late := p.join("Steve")
	watchTrain(t, late, line, 42)
	v := late.View()
	if rider, _ := v.Player("Alex"); rider.Vehicle != chain(v)[5] || !rider.Riding() {
		t.Errorf("the late joiner sees the rider in %d, want the fifth trailer of %v", rider.Vehicle, chain(v))
	}

	must(b.Leave(patiently(t)))
	must(b.Await(patiently(t), func(v *bot.View) bool { return v.Self.Vehicle == 0 && !v.Self.Riding() }))
	must(b.Walk(patiently(t), b.View().Self.Position.Add(mgl64.Vec3{0.5})))
}
