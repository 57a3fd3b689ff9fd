package track

import (
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

const ring, ringRails = "copper E60 S40 W60 N40", 200

var home = terrain.ChunkOf(origin)

func TestRailwayIsFollowedOutWithoutLoadingIt(t *testing.T) {
	s := built(t, func(l *land) {
		l.lay(origin, ring)
		l.lay(cube.Pos{500, 64, 500}, "E5")
	})
	l := stepped(t, s)
	l.Want(home)
	l.finish()
	if n := l.rails(); n != ringRails {
		t.Errorf("it found %d rails, want %d", n, ringRails)
	}
	l.do(func(tx *world.Tx) {
		for pos := range l.memory.All() {
			if terrain.Loaded(tx, pos) {
				t.Errorf("chunk %v was loaded", pos)
			}
		}
	})
}

func TestChunkWithNoTrackIsSurveyedOnce(t *testing.T) {
	l := stepped(t, newShelf())
	l.Want(home)
	if !l.Surveying(home) {
		t.Fatal("no survey began")
	}
	l.finish()
	l.Want(home)
	if l.Pending() || l.memory.Chunk(home) != nil || len(l.Changes()) > 0 {
		t.Error("it is surveyed again, or remembered")
	}
}

func TestWallInTheNextChunkComesAndGoesWithTheRail(t *testing.T) {
	last, wall := cube.Pos{15, 64, 8}, cube.Pos{16, 64, 8}
	l := stepped(t, built(t, func(l *land) { l.set(wall, block.Stone{}) }))
	l.set(last, rail.Rail{Shape: railphysics.EastWest})
	l.Changed(home)
	l.finish()
	if !l.memory.Cell(wall).Is(railphysics.Solid) {
		t.Error("the wall is not known")
	}
	l.set(last, nil)
	l.Changed(home)
	l.finish()
	if len(l.memory.chunks) > 0 {
		t.Errorf("%d chunks are still remembered", len(l.memory.chunks))
	}
}

func TestFixturesAtTheLineAreRememberedAndOtherBlocksAreNot(t *testing.T) {
	for _, c := range []struct {
		b       world.Block
		offset  cube.Pos
		feature terrain.Feature
		kept    bool
	}{
		{block.NewHopper(), cube.Pos{0, -1, 0}, terrain.Hopper, true},
		{block.NewChest(), cube.Pos{0, 1, 0}, terrain.Container, true},
		{block.NewHopper(), cube.Pos{0, 0, 1}, terrain.Hopper, true},
		{block.Lava{Depth: 8}, cube.Pos{0, 0, -1}, terrain.Lava, true},
		{block.Portal{Axis: cube.X}, cube.Pos{0, 0, 1}, terrain.NetherPortal, true},
		{block.Cactus{}, cube.Pos{0, 0, 1}, terrain.Nothing, true},
		{block.NewChest(), cube.Pos{0, 0, -2}, terrain.Nothing, false},
		{block.Stone{}, cube.Pos{0, 0, 1}, terrain.Nothing, false},
	} {
		// The line runs along the south border of its chunk.
		l, pos := stepped(t, newShelf()), cube.Pos{5, 64, 15}.Add(c.offset)
		l.lay(cube.Pos{4, 64, 15}, "E3")
		l.set(pos, c.b)
		l.Changed(home)
		l.finish()
		cells := &l.memory.Chunk(terrain.ChunkOf(pos)).Cells
		prickly := c.b == world.Block(block.Cactus{})
		if cells.Fixtures() != c.kept || cells.Feature(pos) != c.feature || cells.Cell(pos).Is(railphysics.Prickly|railphysics.Solid) && !c.kept || prickly != cells.Cell(pos).Is(railphysics.Prickly) {
			t.Errorf("%T at %v reads as %+v with the feature %d", c.b, c.offset, cells.Cell(pos), cells.Feature(pos))
		}
	}
}

func TestOnlyRealChangesAreToldAndSaved(t *testing.T) {
	l := stepped(t, newShelf())
	l.lay(origin, ring)
	l.w.Save()
	l.finish()
	l.Changes()
	var told []world.ChunkPos
	before := l.memory.Chunk(home)
	l.memory.Watch(func(pos world.ChunkPos, old, now *Chunk) {
		told = append(told, pos)
		if old != before || now != l.memory.Chunk(pos) {
			t.Error("the watcher was given the wrong chunks")
		}
	})
	l.set(origin.Add(cube.Pos{3, 0, 1}), block.Stone{})
	l.w.Save()
	l.step(100)
	if len(told) > 0 || len(l.Changes()) > 0 || l.memory.Chunk(home) != before {
		t.Errorf("a block beside the line changed %v", told)
	}

	// Nothing reports this one, so it is left to the patrol.
	l.set(origin.Add(cube.Pos{3, -1, 0}), block.Copper{Oxidation: block.OxidisedOxidation()})
	l.step(patrolEvery * len(l.memory.chunks))
	copper, _ := l.memory.Bed(origin.Add(cube.Pos{3}))
	if changes := l.Changes(); copper != railphysics.Oxidised || !slices.Equal(told, []world.ChunkPos{home}) || len(changes) != 1 {
		t.Errorf("the bed is %v, after changes to %v, of which %v are saved", copper, told, changes)
	}
}

func TestSurveysResumeAfterARestartAtAnyTick(t *testing.T) {
	s := built(t, func(l *land) {
		// Its far end has a wall in a chunk that is known before the end is.
		l.lay(origin, "E40 S20 W33")
		l.lay(origin.Add(cube.Pos{-4}), "S22")
		l.set(cube.Pos{15, 64, 28}, block.Stone{})
	})
	whole := stepped(t, s)
	whole.Want(home)
	whole.finish()
	if !whole.memory.Cell(cube.Pos{15, 64, 28}).Is(railphysics.Solid) {
		t.Fatal("the wall is not known")
	}

	l, disk := stepped(t, s), map[world.ChunkPos]Entry{}
	for l.Want(home); l.Pending(); {
		l.step(1)
		for _, e := range l.Changes() {
			disk[e.Pos] = e
		}
		again := stepped(t, s, slices.Collect(maps.Values(disk))...)
		again.finish()
		again.remembers(whole.memory)
	}
	if stepped(t, s, slices.Collect(maps.Values(disk))...).Pending() {
		t.Error("surveys that had finished began again")
	}
}

func TestEditedChunkIsCorrectedAsItLoads(t *testing.T) {
	old := stepped(t, newShelf())
	old.lay(origin, ring)
	old.w.Save()
	old.finish()
	l := stepped(t, built(t, func(l *land) { l.lay(origin, "E3") }), old.Entries()...)
	l.do(func(tx *world.Tx) { tx.Block(origin) })
	l.Loaded(home)
	l.finish()
	if l.memory.Cell(origin.Add(cube.Pos{5})).Kind != railphysics.None {
		t.Error("a rail that has gone is remembered")
	}
}

func TestSignsKeepTheirWriterAndSignalWhileTheTextStays(t *testing.T) {
	l, pos, ann := stepped(t, newShelf()), origin.Add(cube.Pos{1, 0, 1}), uuid.UUID{1}
	l.lay(origin, "E4")
	l.set(pos, signed("[station]\nHarbour"))
	l.set(pos.Add(cube.Pos{0, 0, 1}), block.RedstoneBlock{})
	l.do(func(tx *world.Tx) { l.Written(tx, pos, ann) })
	l.step(1)
	l.set(origin, nil)
	l.w.Save()
	want := Sign{Pos: pos, Front: "[station]\nHarbour", Facing: 12, Writer: ann, Signal: SignalOn}
	if got, _ := l.memory.Sign(pos); got != want {
		t.Errorf("the sign is %+v, want %+v", got, want)
	}
	l.set(pos, signed("[station]\nMine"))
	l.w.Save()
	if got, ok := l.memory.Sign(pos); !ok || got.Writer != uuid.Nil || got.Signal != SignalUnknown {
		t.Errorf("with new text, the sign is %+v", got)
	}
}

func TestOnlyBracketedSignsAreRemembered(t *testing.T) {
	for text, want := range map[string]bool{
		"[station]": true, "\n §l\u200b[One Way]": true, "［station］": true, "": false, "Keep out": false, "§[x": false, "a [station]": false,
	} {
		l := stepped(t, newShelf())
		l.set(origin, block.Sign{Back: block.SignText{Text: text}})
		l.w.Save()
		if _, got := l.memory.Sign(origin); got != want || (l.memory.Chunk(home) != nil) != want {
			t.Errorf("%q is remembered: %v", text, got)
		}
	}
}

// unloading is a world that unloads what nobody views every second.
var unloading = world.Config{ChunkUnloadInterval: time.Second}

// idle lets a world of a bubble unload everything, and finishes the surveys.
func (l *land) idle() {
	time.Sleep(2 * unloading.ChunkUnloadInterval)
	for pending := true; pending; synctest.Wait() {
		l.do(func(tx *world.Tx) {
			l.Update(tx)
			pending = l.Pending()
		})
	}
}

func TestSlowSurveyNeverOverwritesANewerScan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, release := built(t, func(l *land) { l.lay(origin, "E3") }), make(chan struct{})
		l := newLand(t, s, unloading, Config{Read: func(pos world.ChunkPos) (*chunk.Column, error) {
			defer func() { <-release }()
			return s.read(pos)
		}})
		l.do(func(tx *world.Tx) {
			l.Want(home)
			l.Update(tx)
		})
		synctest.Wait()
		l.lay(origin, "E6")
		time.Sleep(2 * unloading.ChunkUnloadInterval)
		close(release)
		synctest.Wait()
		l.idle()
		if l.rails() != 6 {
			t.Errorf("it remembers %d rails, want 6", l.rails())
		}
	})
}

func TestReadOnlyWorldRevertsToItsProvider(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pos, wc := origin.Add(cube.Pos{0, 0, -1}), unloading
		wc.ReadOnly = true
		l := newLand(t, built(t, func(l *land) {
			l.lay(origin, "E3")
			l.set(pos, signed("[station]"))
		}), wc, Config{Forgetful: true})
		l.lay(origin, ring)
		l.do(func(tx *world.Tx) {
			l.Written(tx, pos, uuid.UUID{1})
			for l.Update(tx); len(l.requested) > 0; {
				l.Update(tx)
			}
			if l.rails() != ringRails {
				t.Errorf("while loaded it has %d rails", l.rails())
			}
		})
		l.idle()
		if sign, _ := l.memory.Sign(pos); l.rails() != 3 || len(l.memory.chunks) != 1 || sign.Writer != (uuid.UUID{1}) {
			t.Errorf("it remembers %d rails in %d chunks, and the sign %+v", l.rails(), len(l.memory.chunks), sign)
		}
	})
}

// endless generates a line along z = 8.
type endless struct{ world.NopGenerator }

func (endless) GenerateChunk(pos world.ChunkPos, c *chunk.Chunk) {
	for x := uint8(0); x < 16 && pos[1] == 0; x++ {
		c.SetBlock(x, 64, 8, 0, world.DefaultBlockRegistry.BlockRuntimeID(rail.Rail{Shape: railphysics.EastWest}))
	}
}

func TestGeneratedRailsAreLearntAsTheyLoad(t *testing.T) {
	for forgetful, want := range map[bool]int{false: 3 * 16, true: 0} {
		synctest.Test(t, func(t *testing.T) {
			wc := unloading
			wc.Generator = endless{}
			l := newLand(t, newShelf(), wc, Config{Forgetful: forgetful})
			l.do(func(*world.Tx) { l.Want(home) })
			for x := range int32(3) {
				l.idle()
				l.do(func(tx *world.Tx) {
					pos := world.ChunkPos{x, 0}
					tx.Block(terrain.Corner(tx, pos))
					l.Loaded(pos)
					l.Update(tx)
				})
			}
			l.idle()
			if l.rails() != want || len(l.shelf.columns) > 0 {
				t.Errorf("forgetful %v: it remembers %d rails, want %d, and %d chunks were stored", forgetful, l.rails(), want, len(l.shelf.columns))
			}
		})
	}
}
