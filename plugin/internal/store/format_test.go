package store

import (
	"log/slog"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/enchantment"
	"github.com/df-mc/dragonfly/server/item/potion"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

var quiet = slog.New(slog.DiscardHandler)

// samples returns records that between them use every field of format 1. They are also
// what testdata/format1 holds, so they must stay as they are.
func samples() []Record {
	world.DefaultBlockRegistry.Finalize()
	curve := railphysics.NewPiece(cube.Pos{-17, 64, 31}, railphysics.NorthEast, cube.North, cube.East)
	slope := railphysics.NewPiece(cube.Pos{-16, 64, 31}, railphysics.Ascending(cube.East), cube.West, cube.East)
	on := func(p railphysics.Piece, along float64, reversed bool) railphysics.Body {
		return railphysics.Body{Pos: p.At(along), Piece: p, Along: along, Speed: 0.3, OnRails: true, Reversed: reversed}
	}
	box := block.ShulkerBox{}.DecodeNBT(map[string]any{"Items": []any{
		map[string]any{"Name": "minecraft:diamond", "Count": byte(9), "Slot": byte(4)},
	}})
	cargo := make([]item.Stack, 27)
	copy(cargo[20:], []item.Stack{
		item.NewStack(item.Sword{Tier: item.ToolTierIron}, 1).Damage(17).WithAnvilCost(3).WithCustomName("Érable §6剣").
			WithLore("one", "two").WithEnchantments(item.NewEnchantment(enchantment.Sharpness, 4)),
		item.NewStack(item.WrittenBook{Title: "Timetable", Author: "The Railway", Pages: []string{"Up", "Down"}}, 2),
		item.NewStack(box.(world.Item), 1),
		item.NewStack(item.Potion{Type: potion.Healing()}, 1),
		item.NewStack(block.Wool{Colour: item.ColourLime()}, 64),
		item.NewStack(item.Stick{}, 1).WithValue("ticket", 7),
	})
	coupled := []vehicle.Tag{vehicle.TagTrain, vehicle.TagTrainMove}
	return []Record{
		{
			Carts: []vehicle.State{
				{ID: 1, UUID: uuid.UUID{15: 1}, Kind: vehicle.Furnace, Name: "Rocket", Body: on(slope, 0.875, false), PortalWait: 120},
				{
					ID: 5, UUID: uuid.UUID{15: 5}, Kind: vehicle.Chest, Tags: append(coupled, "mail"), Body: on(curve, 0.125, false), Cargo: cargo,
					Sealed: []map[string]any{{"Name": "other:gadget", "Count": byte(2), "Slot": byte(0)}},
				},
				{ID: 3, UUID: uuid.UUID{15: 3}, Kind: vehicle.Hopper, Tags: coupled, Body: on(curve, 0.5, true), Locked: true, Unplaced: 12},
			},
			Train: &Train{
				Fire: locomotive.Fire{Fuel: 61050 * time.Millisecond, Lit: true},
				Rake: trailer.State{Spared: 4,
					Trail: railphysics.Trail{Head: 101.5, Spans: []railphysics.Span{{Piece: curve, Start: 99.875}, {Piece: slope, Start: 100.625}}},
					Links: []trailer.Link{{At: 100, OnTrail: true}, {At: 98.5}},
				},
				Call: station.State{Sign: cube.Pos{-16, 65, 32}, At: 101.5, Called: true, Standing: true, Wait: 77},
			},
		},
		{Carts: []vehicle.State{{ID: 2, Kind: vehicle.TNT, Fuse: 33, Damage: 12.5, Body: railphysics.Body{
			Pos: mgl64.Vec3{29999999.1, -60.25, 0.1}, Vel: mgl64.Vec3{1.9, -0.3, 0}, Heading: mgl64.Vec3{1, 0, 0}, Fall: 2.5,
		}}}},
		{Carts: []vehicle.State{{ID: 4, Kind: vehicle.Dispenser, Right: true, Body: railphysics.Body{Heading: mgl64.Vec3{0, 0, -1}, Grounded: true}}}},
		{
			Carts: []vehicle.State{{ID: 6, Kind: vehicle.Furnace, Body: on(slope, 0, true)}},
			Train: &Train{Fire: locomotive.Fire{Parked: true, Stopped: true}},
		},
		{Carts: []vehicle.State{{ID: 7, Kind: vehicle.Minecart, Body: on(curve, 0.25, false)}}},
	}
}

// format2Samples adds what format 2 has besides, and is what testdata/format2 holds.
func format2Samples() []Record {
	records := samples()
	records[0] = routedSample()
	carts := records[0].Carts
	carts[0].Deed, carts[2].Deed = owner.Deed{Owner: uuid.UUID{1}, Locked: true}, owner.Deed{Owner: uuid.UUID{2}}
	cargo := carts[1].Cargo
	cargo[2], cargo[7], cargo[26] = cargo[24].Grow(-9), cargo[25].Grow(2), cargo[21]
	return records
}

// same reports whether two records are alike. Stacks have IDs that are not saved.
func same(a, b Record) bool {
	return reflect.DeepEqual(a.Train, b.Train) && slices.EqualFunc(a.Carts, b.Carts, func(a, b vehicle.State) bool {
		cargo := slices.EqualFunc(a.Cargo, b.Cargo, item.Stack.Equal)
		a.Cargo, b.Cargo = nil, nil
		return cargo && reflect.DeepEqual(a, b)
	})
}

func TestRecordsKeepEveryField(t *testing.T) {
	for _, want := range format2Samples() {
		if got, err := decodeRecord(want.encode(quiet)); err != nil || !same(*got, want) {
			t.Errorf("%+v came back as %+v (%v)", want, got, err)
		}
	}
}

func TestRecordCutShortIsRefused(t *testing.T) {
	data := new(routedSample()).encode(quiet)
	for n := range data {
		if _, err := decodeRecord(data[:n]); err == nil {
			t.Fatalf("its first %d bytes of %d were accepted", n, len(data))
		}
	}
}

func TestAlikeStacksAreStoredOnce(t *testing.T) {
	stick, sword := item.NewStack(item.Stick{}, 1), item.NewStack(item.Sword{Tier: item.ToolTierIron}, 1)
	want := []item.Stack{stick.Grow(63), sword, {}, stick.WithCustomName("Baton"), stick.Grow(4), sword.Damage(9), stick}
	items := encodeStacks(want, quiet)
	if got, sealed := decodeStacks(items, len(want)); len(items) != 4 || !slices.EqualFunc(got, want, item.Stack.Equal) || sealed != nil {
		t.Errorf("%v came back as %v and %v", items, got, sealed)
	}

	items[0]["Name"] = "other:rod"
	_, sealed := decodeStacks(items, len(want))
	for _, data := range sealed {
		data["Name"] = "minecraft:stick"
	}
	if got, _ := decodeStacks(slices.Concat(items[1:], sealed), len(want)); len(sealed) != 3 || !slices.EqualFunc(got, want, item.Stack.Equal) {
		t.Errorf("sealed as %v, they came back as %v", sealed, got)
	}
}

func TestImpossibleRecordsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(r *Record){
		"no carts":           func(r *Record) { r.Carts, r.Train = nil, nil },
		"loose trailers":     func(r *Record) { r.Carts, r.Train = r.Carts[1:], nil },
		"second locomotive":  func(r *Record) { r.Carts[2].Kind = vehicle.Furnace },
		"missing link":       func(r *Record) { r.Train.Rake.Links = r.Train.Rake.Links[:1] },
		"position of NaN":    func(r *Record) { r.Carts[1].Body.Pos[0] = math.NaN() },
		"infinite speed":     func(r *Record) { r.Carts[0].Body.Speed = math.Inf(1) },
		"negative fuel":      func(r *Record) { r.Train.Fuel = -time.Second },
		"track of no shape":  func(r *Record) { r.Carts[0].Body.Piece.Shape = 10 },
		"odometer at NaN":    func(r *Record) { r.Train.Rake.Trail.Head = math.NaN() },
		"fuse that is spent": func(r *Record) { r.Carts[1].Fuse = -1 },
	} {
		r := samples()[0]
		spoil(&r)
		if _, err := decodeRecord(r.encode(quiet)); err == nil {
			t.Errorf("a record with %s was accepted", name)
		}
	}
}

func TestListLongerThanItsDataIsRefusedUnread(t *testing.T) {
	// A compound whose list Carts claims two thousand million compounds.
	if _, err := decodeRecord([]byte("\x0a\x00\x00\x09\x05\x00Carts\x0a\xff\xff\xff\x7f\x00")); err == nil {
		t.Error("it was accepted")
	}
}

func TestWhatCannotBeEncodedSparesTheRest(t *testing.T) {
	r, want := samples()[0], samples()[0]
	long := strings.Repeat("x", 40_000)
	r.Carts[2].Name, want.Carts[2].Name = long, long
	r.Carts[1].Cargo[1] = item.NewStack(item.Stick{}, 1).WithCustomName(long)
	r.Carts[1].Cargo[2] = item.NewStack(item.Stick{}, 1).WithValue("unregistered", struct{ A int }{})

	var log strings.Builder
	got, err := decodeRecord(r.encode(slog.New(slog.NewTextHandler(&log, nil))))
	if err != nil || !same(*got, want) {
		t.Errorf("the rest came back as %+v (%v)", got, err)
	}
	if n := strings.Count(log.String(), "leaving out"); n != 2 {
		t.Errorf("%d omissions were logged, want 2", n)
	}
}

func FuzzDecodeRecord(f *testing.F) {
	for _, r := range format2Samples() {
		f.Add(r.encode(quiet))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := decodeRecord(data)
		if err != nil {
			return
		}
		for _, c := range r.Carts {
			if b := c.Body; !(b.Pos.Len()+b.Velocity().Len()+b.Rotation().Vec3().Len() < math.Inf(1)) {
				t.Fatalf("accepted the body %+v", b)
			}
		}
		// Whatever is accepted will be saved again, and must then still open.
		again, err := decodeRecord(r.encode(quiet))
		if err != nil || len(again.Carts) != len(r.Carts) || !reflect.DeepEqual(again.Train, r.Train) {
			t.Fatalf("%+v came back as %+v (%v)", r, again, err)
		}
	})
}
