package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// TestRestartLeavesNoTrace runs each scene twice, once with a restart at an awkward
// moment, and wants the same of both in every tick from then on.
func TestRestartLeavesNoTrace(t *testing.T) {
	testkit.SkipShort(t)
	for name, play := range map[string]func(w *testkit.World){
		"two trains on a loop": func(w *testkit.World) {
			track := w.Lay("E20 S10 W20 N10")
			w.MailTrain(track[8])
			w.Train(track[40], testkit.Minecarts(7)...)
			w.Step(70)
		},
		"waiting behind another": func(w *testkit.World) {
			track := w.Lay("E30")
			train := w.MailTrain(track[6])
			w.Do(w.Train(track[18]).Stop)
			w.Until(200, func() bool { return train.Summary().Status == locomotive.Following && train.Locomotive().Speed() == 0 })
		},
		"in a hairpin": func(w *testkit.World) {
			train := w.MailTrain(w.Lay("copper E24 S1 W30")[6])
			w.Until(200, func() bool { return train.Carts()[1].Velocity().X() < 0 && train.Carts()[3].Velocity().X() > 0 })
		},
		"in flight": func(w *testkit.World) {
			train := w.MailTrain(w.Lay("copper E26 G4 V1 G1 E30 S3 W3")[5])
			w.Until(200, func() bool { return !train.Locomotive().OnRails() && !train.Carts()[1].OnRails() })
		},
		"braking for a station": func(w *testkit.World) {
			track := w.Lay("E30")
			w.Signpost(track[14], "[station]\nHalt\n1")
			train := w.MailTrain(track[6])
			w.Until(200, func() bool { return train.Summary().Status == locomotive.Approaching })
		},
		"overrunning a station after a jump": func(w *testkit.World) {
			track := w.Lay("E20 G1 E30")
			w.Signpost(track[21], "[station]\nFar bank\n1")
			train := w.MailTrain(track[6])
			w.Until(200, func() bool { return train.Locomotive().Position().X() > float64(track[23].X) })
		},
		"waiting to turn at a station": func(w *testkit.World) {
			track := w.Lay("E30")
			w.Signpost(track[20], "[station]\nTerminus\n1\nturn")
			train := w.MailTrain(track[6])
			w.Until(200, func() bool { return train.Summary().Status == locomotive.AtStation })
			w.Step(7)
		},
		"parked": func(w *testkit.World) {
			train := w.MailTrain(w.Lay("E10 brake E3 plain E9")[6])
			w.Until(200, func() bool { return train.Fire().Parked })
		},
		"with a lit fuse": func(w *testkit.World) {
			c := w.Cart(cart.TNT, w.Lay("activator E1")[0])
			w.Until(5, c.Primed)
			w.Step(40)
		},
		"rolling back downhill": func(w *testkit.World) {
			c := w.Cart(cart.Minecart, w.Lay("E20 U12")[19])
			w.Do(func(*world.Tx) { c.SetSpeed(0.3) })
			w.Until(100, func() bool { return c.Velocity().X() < 0 })
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := testkit.NewFolder(t, testkit.NoUnattended)
			control := testkit.NewWorld(t, testkit.NoUnattended)
			play(control)
			play(f.Open())
			w := f.Restart()
			// Carts halt at land that is not loaded, and a restart loads only their own.
			for _, w := range []*testkit.World{w, control} {
				w.Preload(cube.Pos{-16, 0, -16}, cube.Pos{95, 0, 31})
			}
			for range 60 {
				w.WantManifest(control.Manifest())
				w.Step(1)
				control.Step(1)
			}
		})
	}
}

// unshared gives each world settings of its own, as a host's provider may. Dragonfly
// then has every one of them close it.
type unshared struct{ world.NopProvider }

func TestWorldsWithTheirOwnSettingsShareAStore(t *testing.T) {
	f := testkit.NewFolder(t)
	f.Provider = unshared{}
	w := f.Open()
	_ = f.Start(world.Config{Dim: world.Nether, Synchronous: true}).Close()
	w.MailTrain(w.Lay("E9")[6])
	want := w.Manifest()
	f.Restart().WantManifest(want)
}

// editPlainly opens the database of f with no plugin.
func editPlainly(t *testing.T, f *testkit.Folder, edit func(db *mcdb.DB)) {
	db := testkit.OpenLevel(t, f.Dir)
	edit(db)
	// A world may have closed it.
	_ = db.Close()
}

func TestCartsOutliveACopyAndARunWithoutThePlugin(t *testing.T) {
	f := testkit.NewFolder(t)
	w := f.Open()
	w.MailTrain(w.Lay("E30")[6])
	w.Step(25)
	want := w.Manifest()
	f.Close()

	f = f.Copy()
	editPlainly(t, f, func(db *mcdb.DB) {
		plain := world.Config{Provider: db, Synchronous: true, Log: testkit.Log(t)}.New()
		plain.Do(func(tx *world.Tx) {
			tx.SetBlock(cube.Pos{1, 70, 1}, block.Stone{}, nil)
			tx.SetBlock(cube.Pos{17, 70, 1}, block.Stone{}, nil)
			if n := len(slices.Collect(tx.Entities())); n != 0 {
				t.Errorf("the chunks hold %d entities", n)
			}
		})
		_ = plain.Close()
	})

	f.Open().WantManifest(want)
}

// storeFiles returns the names and contents of the cart store of f.
func storeFiles(f *testkit.Folder) (all string) {
	paths, _ := filepath.Glob(filepath.Join(f.Dir, "trains*", "*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		f.Must(err)
		all += path + string(data)
	}
	return all
}

func TestReadOnlyAndUnsavedWorldsWriteNothing(t *testing.T) {
	saved := testkit.NewFolder(t)
	w := saved.Open()
	w.MailTrain(w.LayAt(cube.Pos{0, 70, 0}, "E30")[6])
	saved.Close()
	unsaved := testkit.NewFolder(t)
	unsaved.Provider = world.NopProvider{}

	for name, c := range map[string]struct {
		f        *testkit.Folder
		readOnly bool
		carts    int
	}{"read-only": {saved, true, 8}, "read-only and new": {testkit.NewFolder(t), true, 4}, "unsaved": {unsaved, false, 4}} {
		before := storeFiles(c.f)
		w := c.f.Start(world.Config{Synchronous: true, ReadOnly: c.readOnly})
		w.MailTrain(w.Lay("E30")[6])
		w.Step(10)
		w.Save()
		if got := w.Stats().Carts; got != c.carts {
			t.Errorf("%s: %d carts, want %d", name, got, c.carts)
		}
		c.f.Close()
		if storeFiles(c.f) != before {
			t.Errorf("%s: the cart store was written", name)
		}
	}
}

func TestWorldsThatCouldNotBeSavedAreRefused(t *testing.T) {
	f := testkit.NewFolder(t)
	f.Open()
	for says, c := range map[string]struct {
		conf   world.Config
		folder string
	}{
		"need a folder":       {world.Config{Provider: f.Provider}, ""},
		"already has a world": {world.Config{Provider: f.Provider}, f.Dir},
		"read-only":           {world.Config{Provider: f.Provider, Dim: world.Nether, ReadOnly: true}, f.Dir},
	} {
		if _, err := f.Trains.NewWorld(c.conf, c.folder); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}

	damaged := f.Copy()
	f.Must(os.WriteFile(filepath.Join(damaged.Dir, "trains", "SAVED"), []byte("99\n"), 0o644))
	conf := plugin.Config{Settings: testkit.Settings(), Folder: damaged.Dir}
	if _, _, err := conf.NewServer(server.Config{WorldProvider: unshared{}, AuthDisabled: true}); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("a server with a damaged store gave %v", err)
	}
}

// vanillaFolder returns a world in which the game has saved a chest cart on a rail.
func vanillaFolder(t *testing.T) *testkit.Folder {
	f := testkit.NewFolder(t)
	f.Open().Lay("E3")
	f.Close()
	f.Must(os.RemoveAll(filepath.Join(f.Dir, "trains")))
	editPlainly(t, f, func(db *mcdb.DB) {
		col, err := db.LoadColumn(world.ChunkPos{}, world.Overworld)
		f.Must(err)
		col.Entities = []chunk.Entity{{ID: -4294967290, Data: map[string]any{
			"identifier": "minecraft:chest_minecart", "CustomName": "Loot", "Tags": []string{"old"},
			"Pos": []float32{9.5, 64.35, 8.5}, "Motion": []float32{0, 0, 0},
			"Items": []map[string]any{
				{"Name": "", "Count": byte(0), "Slot": byte(0)},
				{"Name": "minecraft:diamond", "Count": byte(7), "Damage": int16(0), "Slot": byte(5)},
				{"Name": "addon:gadget", "Count": byte(1), "Slot": byte(6)},
			},
		}}}
		f.Must(db.StoreColumn(world.ChunkPos{}, world.Overworld, col))
	})

	return f
}

func TestVanillaCartsAreTakenOverOnce(t *testing.T) {
	testkit.SkipShort(t)
	for name, next := range map[string]func(f *testkit.Folder) *testkit.Folder{
		"restart":                func(f *testkit.Folder) *testkit.Folder { f.Close(); return f },
		"kill before any save":   (*testkit.Folder).Copy,
		"kill after a save":      func(f *testkit.Folder) *testkit.Folder { f.Worlds[0].Save(); return f.Copy() },
		"chunk from before that": nil,
	} {
		t.Run(name, func(t *testing.T) {
			f := vanillaFolder(t)
			original := f.Copy()
			if next == nil {
				next = func(f *testkit.Folder) *testkit.Folder {
					f.Close()
					f.Must(os.CopyFS(filepath.Join(original.Dir, "trains"), os.DirFS(filepath.Join(f.Dir, "trains"))))
					return original
				}
			}
			for round := range 2 {
				w := f.Open()
				w.Block(testkit.Origin)
				if got := w.Stats(); got.Carts != 1 || got.Unloaded != 0 {
					t.Fatalf("in run %d the world has %+v", round+1, got)
				}
				w.Step(3)
				w.Do(func(tx *world.Tx) {
					c := w.Trains.Carts(tx)[0]
					diamonds, _ := c.Inventory().Item(5)
					if !c.OnRails() || c.Position().X() != 9.5 || c.NameTag() != "Loot" || !c.HasTag("old") ||
						!diamonds.Equal(item.NewStack(item.Diamond{}, 7)) || len(c.Inventory().Items()) != 1 ||
						len(testkit.Vehicle(c).State().Sealed) != 1 || testkit.Vehicle(c).State().Sealed[0]["Name"] != "addon:gadget" {
						t.Errorf("in run %d the cart is %+v", round+1, testkit.Vehicle(c).State())
					}
				})
				if round == 0 {
					f = next(f)
				}
			}
			f.Close()
			editPlainly(t, f, func(db *mcdb.DB) {
				if col, err := db.LoadColumn(world.ChunkPos{}, world.Overworld); err != nil || len(col.Entities) > 0 {
					t.Errorf("the chunk still holds the cart (%v)", err)
				}
			})

		})
	}
}
