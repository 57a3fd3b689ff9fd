package plugin_test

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
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

var playSeeds = flag.Uint64("seeds", 4, "the `number` of seeds that TestRandomPlayConservesEverything plays")

// sandpit is a walled square of four chunks, in which random things are done.
type sandpit struct {
	*rand.Rand
	t       *testing.T
	f       *worldFolder
	w       *testkit.World
	track   []railphysics.Piece
	hoppers []cube.Pos
	rider   testkit.Player
	// made counts the carts and the diamonds that have been put in, by item name, and
	// swept those that have been picked up off the floor.
	made, swept map[string]int
}

const diamond = "minecraft:diamond"

// Track keeps within sandpitReach of the middle, and the walls stand at sandpitWall.
const sandpitFloor, sandpitReach, sandpitWall = 63, 11, 14

func newSandpit(t *testing.T, seed uint64) *sandpit {
	p := &sandpit{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, made: map[string]int{}, swept: map[string]int{}}
	// A blast destroys what it drops by chance, which nothing could count.
	p.f = newWorldFolder(t, unkept, func(s *config.Settings) { s.Carts.TNT = false })
	p.open()
	p.w.Do(func(tx *world.Tx) {
		for pos := range cube.Range3D(cube.Pos{-sandpitWall, sandpitFloor - 1, -sandpitWall}, cube.Pos{sandpitWall, sandpitFloor + 9, sandpitWall}) {
			if pos.Y() <= sandpitFloor || pos.Y() == sandpitFloor+9 || max(pos.X(), -pos.X(), pos.Z(), -pos.Z()) == sandpitWall {
				tx.SetBlock(pos, block.Stone{}, layout.Quiet)
			}
		}
	})
	for range 3 {
		p.lay()
	}
	return p
}

func (p *sandpit) open() {
	p.w = p.f.open()
	preload(p.w, cube.Pos{-16, 0, -16}, cube.Pos{})
	// Someone who watches from outside pushes nothing and picks nothing up.
	p.rider = p.w.Player(mgl64.Vec3{0, 100, 0}, world.GameModeCreative)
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
	if p.made[c.Kind().Identifier()]++; c.Inventory() != nil {
		n, _ := c.Inventory().AddItem(item.NewStack(item.Diamond{}, p.IntN(200)))
		p.made[diamond] += n
	}
}

// act does one random thing. Those that the rules refuse do nothing.
func (p *sandpit) act() {
	piece, roll := pickOne(p.Rand, p.track...), p.IntN(100)
	if roll < 4 {
		want := manifest(p.w)
		if roll == 0 {
			p.rider.Do(func(tx *world.Tx, rider *player.Player) { tx.RemoveEntity(rider) })
			p.f.close()
			p.open()
		} else {
			p.w.Do(p.w.Trains.UnloadAll)
		}
		wantManifest(p.t, p.w, want)
		return
	}
	p.rider.Do(func(tx *world.Tx, rider *player.Player) {
		trains, trailers := p.w.Trains, []cart.Kind{cart.Minecart, cart.Chest, cart.Hopper, cart.TNT, cart.Dispenser}
		carts := trains.Carts(tx)
		switch {
		case roll < 20 || len(carts) == 0:
			if c, err := trains.SpawnCart(tx, pickOne(p.Rand, cart.Kinds()...), piece.Pos(), pickOne(p.Rand, piece.In(), piece.Out())); err == nil {
				p.stock(c)
			}
			return
		case roll < 30:
			p.Shuffle(len(trailers), func(i, j int) { trailers[i], trailers[j] = trailers[j], trailers[i] })
			if train, err := trains.SpawnTrain(tx, piece.Pos(), piece.Out(), trailers[:p.IntN(6)]...); err == nil {
				for _, c := range train.Carts() {
					p.stock(c)
				}
			}
			return
		}
		c := pickOne(p.Rand, carts...)
		train, coupled := trains.TrainOf(tx, c)
		switch {
		case roll < 42:
			c.Hurt(5, entity.VoidDamageSource{})
		case roll < 62 && coupled:
			rider.SetHeldItems(item.NewStack(item.Coal{}, 1), item.Stack{})
			train.Feed(rider)
		case roll < 66 && coupled:
			train.Uncouple(tx, c)
		case roll < 70 && coupled:
			train.Turn(tx)
		case roll < 76:
			c.SetSpeed(p.Float64()*2 - 1)
		case roll < 84:
			c.Board(rider)
		case roll < 86:
			if seat, riding := trains.Riding(rider); riding {
				seat.Eject(tx)
			}
		case roll < 88:
			tx.SetBlock(piece.Pos(), nil, nil)
		case roll < 90:
			tx.SetBlock(piece.Pos(), rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: piece.Shape}), nil)
		case roll < 92:
			if below := piece.Pos().Side(cube.FaceDown); !slices.Contains(p.hoppers, below) {
				p.hoppers = append(p.hoppers, below)
				tx.SetBlock(below, block.NewHopper(), layout.Quiet)
			}
		default:
			beside := piece.Pos().Side(piece.Out().RotateRight().Face())
			if _, on := tx.Block(beside).(block.RedstoneBlock); on {
				tx.SetBlock(beside, nil, nil)
			} else if _, free := tx.Block(beside).(block.Air); free {
				tx.SetBlock(beside, block.RedstoneBlock{}, nil)
			}
		}
		// Off a cart, the rider would be pushed about by Dragonfly's own dice.
		if _, riding := trains.Riding(rider); !riding {
			rider.Teleport(mgl64.Vec3{0, 100, 0})
		}
	})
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

// audit returns what is wrong with the world, if anything.
func (p *sandpit) audit(tx *world.Tx) error {
	p.sweep(tx)
	found, trainOf := maps.Clone(p.swept), map[*cart.Cart]int64{}
	for _, train := range p.w.Trains.Loaded(tx) {
		for _, c := range train.Carts() {
			if trainOf[c] != 0 || c.Dead() || c.Locomotive() != train.Locomotive() {
				return fmt.Errorf("cart %d is wrongly in train %d", c.ID(), train.ID())
			}
			trainOf[c] = train.ID()
		}
	}
	ids := map[int64]bool{}
	for _, c := range p.w.Trains.Carts(tx) {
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
		if found[c.Kind().Identifier()]++; c.Inventory() != nil {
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

// play returns what the world was like after each action.
func (p *sandpit) play() (history []string) {
	for turn := range 250 {
		p.act()
		for tick := range 1 + p.IntN(12) {
			var err error
			if p.w.Do(func(tx *world.Tx) { err = p.audit(tx) }); err != nil {
				p.t.Fatalf("%d ticks after action %d: %v\n%s", tick, turn, err, manifest(p.w))
			}
			p.w.Step(1)
		}
		history = append(history, manifest(p.w))
	}
	if all := strings.Join(history, ""); !strings.Contains(all, "trainMove") || !strings.Contains(all, "Lit:true") {
		p.t.Error("no train ever ran")
	}
	return history
}

func TestRandomPlayConservesEverything(t *testing.T) {
	for seed := range *playSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			first, second := newSandpit(t, seed).play(), newSandpit(t, seed).play()
			for turn := range first {
				if first[turn] != second[turn] {
					t.Fatalf("after action %d one run has\n%sand the other\n%s", turn, first[turn], second[turn])
				}
			}
		})
	}
}
