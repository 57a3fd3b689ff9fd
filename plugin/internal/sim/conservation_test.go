package sim_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"
)

// sandpit is a walled square of four chunks, in which random things are done.
type sandpit struct {
	*rand.Rand
	t       *rapid.T
	f       *testkit.Folder
	w       *testkit.World
	track   []railphysics.Piece
	hoppers []cube.Pos
	rider   testkit.Player
	// made counts the carts and the diamonds that have been put in, by item name, and
	// swept those that have been picked up off the floor.
	made, swept map[string]int
	// idle is whether the last action had no cart or train to act on.
	idle bool
}

const diamond = "minecraft:diamond"

// Track keeps within sandpitReach of the middle, and the walls stand at sandpitWall.
const sandpitFloor, sandpitReach, sandpitWall = 63, 11, 14

func newSandpit(t *testing.T, rt *rapid.T, seed uint64) *sandpit {
	p := &sandpit{Rand: rand.New(rand.NewPCG(seed, 0)), t: rt, made: map[string]int{diamond: 0}, swept: map[string]int{diamond: 0}}
	// A blast destroys what it drops by chance, which nothing could count.
	p.f = testkit.NewFolder(t, testkit.NoUnattended, func(s *config.Settings) { s.Carts.TNT = false })
	p.open()
	rt.Cleanup(p.close)
	p.w.Do(func(tx *world.Tx) {
		for pos := range cube.Range3D(cube.Pos{-sandpitWall, sandpitFloor - 1, -sandpitWall}, cube.Pos{sandpitWall, sandpitFloor + 9, sandpitWall}) {
			if pos.Y() <= sandpitFloor || pos.Y() == sandpitFloor+9 || max(pos.X(), -pos.X(), pos.Z(), -pos.Z()) == sandpitWall {
				tx.SetBlock(pos, block.Stone{}, terrain.Quiet)
			}
		}
	})
	for range 3 {
		p.lay()
	}
	return p
}

func (p *sandpit) open() {
	p.w = p.f.Open()
	p.w.Preload(cube.Pos{-16, 0, -16}, cube.Pos{})
	// Someone who watches from outside pushes nothing and picks nothing up.
	p.rider = p.w.Player(mgl64.Vec3{0, 100, 0}, world.GameModeCreative)
}

func (p *sandpit) close() {
	p.rider.Do(func(tx *world.Tx, rider *player.Player) { tx.RemoveEntity(rider) })
	p.f.Close()
}

func pickOne[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// lay lays a loop of mixed track, which may cut through those before it.
func (p *sandpit) lay() {
	width, depth := 8+p.IntN(2*sandpitReach-8), 2+p.IntN(2*sandpitReach-2)
	style := func() string {
		return pickOne(p.Rand, "plain", "plain", "plain", "boost", "brake", "detector", "activator") + pickOne(p.Rand, " stone", " copper")
	}
	text := fmt.Sprintf("%s E2 %s plain E%d %s S%d plain W%d %s N%d", style(), pickOne(p.Rand, "E4", "E4", "U2 D2", "U1 G1 V1 E2", "G1 E3"),
		width-6, style(), depth, width, style(), depth)
	corner := cube.Pos{p.IntN(2*sandpitReach-width) - sandpitReach, sandpitFloor + 1, p.IntN(2*sandpitReach-depth) - sandpitReach}
	p.track = append(p.track, p.w.LayAt(corner, text)...)
}

func (p *sandpit) stock(c *cart.Cart) {
	p.made[c.Kind().Identifier()]++
	if c.Inventory() != nil {
		n, _ := c.Inventory().AddItem(item.NewStack(item.Diamond{}, p.IntN(200)))
		p.made[diamond] += n
	}
}

// turn is what an action has to hand. Its cart is nil if there are none, and its train
// if that cart is loose.
type turn struct {
	*sandpit
	tx     *world.Tx
	player *player.Player
	piece  railphysics.Piece
	cart   *cart.Cart
	train  *locomotive.Train
}

// action is a thing to do, and how often. Those that the rules refuse do nothing.
type action struct {
	name   string
	weight int
	do     func(p *sandpit)
}

func (a action) GoString() string { return a.name }

var actions = []action{
	{"place a train", 10, onTrack(func(t turn) {
		trailers := []cart.Kind{cart.Minecart, cart.Chest, cart.Hopper, cart.TNT, cart.Dispenser}
		t.Shuffle(len(trailers), func(i, j int) { trailers[i], trailers[j] = trailers[j], trailers[i] })
		if train, err := t.w.Trains.SpawnTrain(t.tx, t.piece.Pos(), t.piece.Out(), trailers[:t.IntN(6)]...); err == nil {
			for _, c := range train.Carts() {
				t.stock(c)
			}
		}
	})},
	{"place a cart", 16, onTrack(func(t turn) {
		if c, err := t.w.Trains.SpawnCart(t.tx, pickOne(t.Rand, cart.Kinds()...), t.piece.Pos(), pickOne(t.Rand, t.piece.In(), t.piece.Out())); err == nil {
			t.stock(c)
		}
	})},
	{"break a cart", 12, onCart(func(t turn) { t.cart.Hurt(5, entity.VoidDamageSource{}) })},
	{"push", 8, onCart(func(t turn) { t.cart.SetSpeed(t.Float64()*2 - 1) })},
	{"fuel", 20, onTrain(func(t turn) {
		t.player.SetHeldItems(item.NewStack(item.Coal{}, 1), item.Stack{})
		testkit.Feed(t.train, t.player)
	})},
	{"uncouple", 4, onTrain(func(t turn) { t.train.Uncouple(t.tx, t.cart) })},
	{"turn round", 4, onTrain(func(t turn) { t.train.Turn(t.tx) })},
	{"get in", 8, onCart(func(t turn) { t.cart.Board(t.player) })},
	{"get out", 2, onTrack(func(t turn) {
		if seat, riding := t.w.Trains.Riding(t.player); riding {
			seat.Eject(t.tx)
		}
	})},
	{"break a rail", 2, onTrack(func(t turn) { t.tx.SetBlock(t.piece.Pos(), nil, nil) })},
	{"lay a rail", 2, onTrack(func(t turn) {
		t.tx.SetBlock(t.piece.Pos(), rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: t.piece.Shape}), nil)
	})},
	{"bury a hopper", 2, onTrack(func(t turn) {
		if below := t.piece.Pos().Side(cube.FaceDown); !slices.Contains(t.hoppers, below) {
			t.hoppers = append(t.hoppers, below)
			t.tx.SetBlock(below, block.NewHopper(), terrain.Quiet)
		}
	})},
	{"switch", 8, onTrack(func(t turn) {
		switch beside := t.piece.Pos().Side(t.piece.Out().RotateRight().Face()); t.tx.Block(beside).(type) {
		case block.RedstoneBlock:
			t.tx.SetBlock(beside, nil, nil)
		case block.Air:
			t.tx.SetBlock(beside, block.RedstoneBlock{}, nil)
		}
	})},
	{"unload", 3, unchanging(func(p *sandpit) { p.w.Do(testkit.DetachAll) })},
	{"restart", 1, unchanging(func(p *sandpit) {
		p.close()
		p.open()
	})},
}

func onTrack(do func(turn)) func(*sandpit) {
	return func(p *sandpit) {
		p.rider.Do(func(tx *world.Tx, rider *player.Player) {
			t := turn{sandpit: p, tx: tx, player: rider, piece: pickOne(p.Rand, p.track...)}
			if carts := p.w.Trains.Carts(tx); len(carts) > 0 {
				t.cart = pickOne(p.Rand, carts...)
				t.train, _ = p.w.Trains.TrainOf(tx, t.cart)
			}
			do(t)
			// Off a cart, the rider would be pushed about by Dragonfly's own dice.
			if _, riding := p.w.Trains.Riding(rider); !riding {
				rider.Teleport(mgl64.Vec3{0, 100, 0})
			}
		})
	}
}

func onCart(do func(turn)) func(*sandpit) {
	return onTrack(func(t turn) {
		t.idle = t.cart == nil
		if !t.idle {
			do(t)
		}
	})
}

func onTrain(do func(turn)) func(*sandpit) {
	return onTrack(func(t turn) {
		t.idle = t.train == nil
		if !t.idle {
			do(t)
		}
	})
}

// unchanging checks that do leaves every cart and train as it was.
func unchanging(do func(*sandpit)) func(*sandpit) {
	return func(p *sandpit) {
		want := p.w.Manifest()
		do(p)
		if got := p.w.Manifest(); got != want {
			p.t.Fatalf("the world has\n%swant\n%s", got, want)
		}
	}
}

// sweep picks up what has been dropped, as Dragonfly moves that in no fixed order.
func (p *sandpit) sweep(tx *world.Tx) {
	for e := range tx.Entities() {
		if e.H().Type() == entity.ItemType {
			s := e.(*entity.Ent).Behaviour().(*entity.ItemBehaviour).Item()
			if name, _ := s.Item().EncodeItem(); p.made[name] > 0 {
				p.swept[name] += s.Count()
			}
			_ = e.Close()
		}
	}
}

// checkTrains returns what is wrong with the loaded carts and trains, if anything.
func checkTrains(tx *world.Tx, trains *plugin.Trains) error {
	trainOf := map[*cart.Cart]int64{}
	for _, train := range trains.Loaded(tx) {
		for _, c := range train.Carts() {
			if trainOf[c] != 0 || c.Dead() || c.Locomotive() != train.Locomotive() {
				return fmt.Errorf("cart %d is wrongly in train %d", c.ID(), train.ID())
			}
			trainOf[c] = train.ID()
		}
	}
	ids := map[int64]bool{}
	for _, c := range trains.Carts(tx) {
		trailer := trainOf[c] != 0 && c.Kind() != cart.Furnace
		_, inWorld := c.H().Entity(tx)
		switch {
		case ids[c.ID()] || !inWorld:
			return fmt.Errorf("cart %d is not in the world exactly once", c.ID())
		case c.HasTag(cart.TagTrain) != trailer || c.HasTag(cart.TagTrainMove) != trailer || (c.Locomotive() != nil) != (trainOf[c] != 0):
			return fmt.Errorf("cart %d of train %d has the tags %v", c.ID(), trainOf[c], c.Tags())
		case !(c.Position().Len()+c.Velocity().Len() < math.Inf(1)):
			return fmt.Errorf("cart %d is at %v, going %v", c.ID(), c.Position(), c.Velocity())
		}
		ids[c.ID()] = true
	}
	return nil
}

// audit returns what is wrong with the world, if anything.
func (p *sandpit) audit(tx *world.Tx) error {
	p.sweep(tx)
	if err := checkTrains(tx, p.w.Trains); err != nil {
		return err
	}
	found := maps.Clone(p.swept)
	for _, c := range p.w.Trains.Carts(tx) {
		found[c.Kind().Identifier()]++
		if c.Inventory() != nil {
			found[diamond] += diamondsIn(c.Inventory().Items())
		}
	}
	for _, pos := range p.hoppers {
		if hopper, ok := tx.Block(pos).(block.Hopper); ok {
			found[diamond] += diamondsIn(hopper.Inventory(tx, pos).Items())
		}
	}
	if !maps.Equal(found, p.made) {
		return fmt.Errorf("found %v, want %v", found, p.made)
	}
	return nil
}

func diamondsIn(stacks []item.Stack) (n int) {
	for _, s := range stacks {
		if _, ok := s.Item().(item.Diamond); ok {
			n += s.Count()
		}
	}
	return n
}

// play does a and lets some ticks pass, all as the dice say. It returns what the world is
// like afterwards.
func (p *sandpit) play(a action, dice uint64) string {
	p.Rand, p.idle = rand.New(rand.NewPCG(dice, 0)), false
	a.do(p)
	for tick := range 1 + p.IntN(12) {
		var err error
		p.w.Do(func(tx *world.Tx) { err = p.audit(tx) })
		if err != nil {
			p.t.Fatalf("%d ticks after %s: %v\n%s", tick, a.name, err, p.w.Manifest())
		}
		p.w.Step(1)
	}
	return p.w.Manifest()
}

// This keeps the property tests seeded and quick. The command line overrides it.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "5", "rapid.steps": "100", "rapid.nofailfile": "true"} {
		_ = flag.Set(name, value)
	}
}

func TestRandomPlayConservesEverything(t *testing.T) {
	testkit.SkipShort(t)
	var deck []action
	for _, a := range actions {
		deck = append(deck, slices.Repeat([]action{a}, a.weight)...)
	}
	played, ran := map[string]bool{}, false
	rapid.Check(t, func(rt *rapid.T) {
		seed := rapid.Uint64().Draw(rt, "track")
		first, second := newSandpit(t, rt, seed), newSandpit(t, rt, seed)
		play := func(a action) {
			dice := rapid.Uint64().Draw(rt, "dice")
			one, other := first.play(a, dice), second.play(a, dice)
			if one != other {
				rt.Fatalf("one run has\n%sand the other\n%s", one, other)
			}
			if !first.idle {
				played[a.name] = true
			}
			ran = ran || strings.Contains(one, "trainMove") && strings.Contains(one, "Lit:true")
		}
		rt.Repeat(map[string]func(*rapid.T){"play": func(rt *rapid.T) { play(rapid.SampledFrom(deck).Draw(rt, "action")) }})
		// A short run can miss the rare actions, so every run ends with one of each.
		for _, a := range actions {
			play(a)
		}
	})
	if len(played) < len(actions) || !ran {
		t.Errorf("only %v were played, and whether a train ran is %v", played, ran)
	}
}
