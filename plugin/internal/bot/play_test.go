package bot_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/player/form"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

func TestBuildInCreative(t *testing.T) {
	t.Parallel()
	s := join(t, "Builder", world.GameModeCreative)
	equal(t, "packs", len(s.Packs()), 1)
	s.must(s.Take(s.ctx, "test:whistle", 2))
	equal(t, "whistles", bot.Count(s.View().Inventory[:], "test:whistle"), 3)

	s.must(s.Take(s.ctx, "minecraft:oak_sign", 2))
	s.must(s.UseOn(s.ctx, s.ground, cube.FaceUp))
	pos := s.ground.Side(cube.FaceUp)
	s.must(s.WriteSign(s.ctx, pos, "[station]", "Crewe"))
	s.onServer(func(tx *world.Tx, p *player.Player) {
		sign, _ := tx.Block(pos).(block.Sign)
		equal(t, "sign", sign.Front.Text, "[station]\nCrewe")
		equal(t, "stacks carried", len(p.Inventory().Items()), 1)
		equal(t, "chunk radius", p.Data().Session.ChunkRadius(), 4)
	})

	s.must(s.Break(s.ctx, pos))
	got, _ := s.View().Block(pos)
	equal[world.Block](t, "broken block", got, block.Air{})
}

func TestDigInSurvival(t *testing.T) {
	t.Parallel()
	s := join(t, "Digger", world.GameModeSurvival)
	if s.Take(s.ctx, "minecraft:dirt", 0) == nil {
		t.Error("took from the creative menu in survival")
	}
	s.give(item.Stack{}, item.NewStack(block.Dirt{}, 5))
	s.must(s.Hold(s.ctx, 1))
	// The drop is thrown at random, and must not land where it would be picked up.
	s.must(s.MoveTo(s.ctx, s.ground.Vec3Middle().Add(mgl64.Vec3{0, 1, -6})))
	s.must(s.UseOn(s.ctx, s.ground, cube.FaceUp))
	pos, before := s.ground.Side(cube.FaceUp), s.View()
	s.must(s.Break(s.ctx, pos))

	got, _ := before.Block(pos)
	equal[world.Block](t, "placed block", got, block.Dirt{})
	equal(t, "dirt left", before.Held().Count, 4)
	equal(t, "heard placing", before.Heard(packet.SoundEventPlace), true)
	drops := s.View().Drops()
	if len(drops) != 1 || drops[0].Item.Name != "minecraft:dirt" {
		t.Fatalf("drops = %+v, want one of dirt", drops)
	}
	equal(t, "saw debris", slices.ContainsFunc(s.View().Particles, func(e bot.Effect) bool {
		return e.Event == packet.LevelEventParticlesDestroyBlock
	}), true)
}

func TestSubChunks(t *testing.T) {
	t.Parallel()
	s := join(t, "Surveyor", world.GameModeSurvival)
	pos := s.set(block.Sign{Wood: block.OakWood(), Front: block.SignText{Text: "Crewe"}})
	// Of these four, the upper two are all air.
	got, err := s.SubChunks(s.ctx, pos.Sub(cube.Pos{1}), pos.Add(cube.Pos{0, 16}))
	s.must(err)
	equal(t, "sub-chunks", len(got), 2)
	equal(t, "sign sent", bytes.Contains(got[cube.Pos{pos.X(), -64, 0}], []byte("Crewe")), true)
	if _, err := s.SubChunks(s.ctx, pos, pos.Sub(cube.Pos{0, 16})); err == nil {
		t.Error("got a sub-chunk from below the world")
	}
}

func TestChest(t *testing.T) {
	t.Parallel()
	s := join(t, "Porter", world.GameModeSurvival)
	pos := s.set(block.NewChest())
	s.give(item.NewStack(item.Coal{}, 32))
	s.must(s.UseOn(s.ctx, pos, cube.FaceNorth))
	transfer := func(want bool, moves ...bot.Transfer) {
		t.Helper()
		accepted, err := s.Transfer(s.ctx, moves...)
		s.must(err)
		equal(t, fmt.Sprint("acceptance of ", moves), accepted, want)
	}
	empty := s.View()
	transfer(true,
		bot.Transfer{From: bot.InInventory(0), To: bot.InWindow(3), Count: 10},
		bot.Transfer{From: bot.InInventory(0), To: bot.InWindow(26), Count: 5})
	transfer(true, bot.Transfer{From: bot.InWindow(26), To: bot.InInventory(20)})
	transfer(false, bot.Transfer{From: bot.InWindow(3), To: bot.InInventory(1), Count: 11})

	v := s.View()
	equal(t, "coal in the window", bot.Count(v.Window.Slots, "minecraft:coal"), 10)
	equal(t, "coal carried", bot.Count(v.Inventory[:], "minecraft:coal"), 22)
	equal(t, "coal in an earlier snapshot", bot.Count(empty.Window.Slots, "minecraft:coal"), 0)
	s.onServer(func(tx *world.Tx, _ *player.Player) {
		stack, _ := tx.Block(pos).(block.Chest).Inventory(tx, pos).Item(3)
		equal(t, "coal in the chest", stack.Count(), 10)
	})

	s.must(s.CloseWindow(s.ctx))
	transfer(false, bot.Transfer{From: bot.InInventory(0), To: bot.InWindow(0)})
}

func TestCraft(t *testing.T) {
	t.Parallel()
	s := join(t, "Joiner", world.GameModeSurvival)
	s.give(item.NewStack(block.Planks{}, 2), item.NewStack(block.Planks{}, 2), item.NewStack(item.Stick{}, 2))
	s.must(s.UseOn(s.ctx, s.set(block.CraftingTable{}), cube.FaceUp))
	slot, err := s.Craft(s.ctx, "minecraft:wooden_pickaxe")
	s.must(err)
	equal(t, "crafted", s.View().Inventory[slot].Name, "minecraft:wooden_pickaxe")
	equal(t, "planks left", bot.Count(s.View().Inventory[:], "minecraft:oak_planks"), 1)
	s.onServer(func(_ *world.Tx, p *player.Player) {
		stack, _ := p.Inventory().Item(slot)
		equal[world.Item](t, "crafted on the server", stack.Item(), item.Pickaxe{Tier: item.ToolTierWood})
	})
	if _, err := s.Craft(s.ctx, "minecraft:wooden_pickaxe"); err == nil {
		t.Error("crafted without the ingredients")
	}
}

// cab is a command that opens a menu, whose answer opens a yes-or-no form.
type cab struct{}

func (cab) Run(src cmd.Source, o *cmd.Output, _ *world.Tx) {
	o.Print("opened")
	o.Error("no fuel")
	src.(*player.Player).SendForm(form.NewMenu(cab{}, "Cab").WithButtons(form.NewButton("Go on", ""), form.NewButton("Go", "")))
}

func (cab) Submit(to form.Submitter, pressed form.Button, _ *world.Tx) {
	to.SendForm(form.NewModal(confirm{form.NewButton("Yes", ""), form.NewButton("§cNo", "")}, pressed.Text))
}

type confirm struct{ Yes, No form.Button }

func (confirm) Submit(to form.Submitter, pressed form.Button, _ *world.Tx) {
	to.(*player.Player).SendTip(pressed.Text)
}

func TestCommandAndForms(t *testing.T) {
	t.Parallel()
	cmd.Register(cmd.New("cab", "Opens the cab.", nil, cab{}))
	s := join(t, "Driver", world.GameModeSurvival)
	equal(t, "description", s.View().Commands["cab"].Description, "Opens the cab.")
	out, err := s.Command(s.ctx, "/cab")
	s.must(err)
	equal(t, "output", fmt.Sprint(out), "{[opened] [no fuel]}")

	s.must(s.Press(s.ctx, "Go"))
	equal(t, "second form's title", s.View().Form.Title, "Go")
	s.Forget()
	s.must(s.Press(s.ctx, "No"))
	if got, want := s.View().Messages, []bot.Message{{Place: bot.Tip, Text: "§cNo"}}; !slices.Equal(got, want) {
		t.Errorf("messages = %v, want %v", got, want)
	}
}

func TestTravel(t *testing.T) {
	t.Parallel()
	s := join(t, "Rambler", world.GameModeSurvival)
	agree := func(want mgl64.Vec3) {
		t.Helper()
		s.onServer(func(_ *world.Tx, p *player.Player) {
			if p.Position().Sub(want).Len() > 0.01 || s.View().Self.Position.Sub(want).Len() > 0.01 {
				t.Errorf("server has %v and bot has %v, want %v", p.Position(), s.View().Self.Position, want)
			}
		})
	}
	landing, further := mgl64.Vec3{64, -60, 64}, mgl64.Vec3{80, -60, 64}
	s.onServer(func(_ *world.Tx, p *player.Player) { p.Teleport(landing) })
	agree(landing)
	s.must(s.MoveTo(s.ctx, further))
	agree(further)
	s.must(s.Walk(s.ctx, further.Add(mgl64.Vec3{-1, 0, 0})))
	agree(further.Add(mgl64.Vec3{-1, 0, 0}))
	s.must(s.Sneak(s.ctx, true))
	s.onServer(func(_ *world.Tx, p *player.Player) {
		equal(t, "facing", p.Rotation().Direction(), cube.West)
		equal(t, "sneaking", p.Sneaking(), true)
	})

	srv, _ := stock()
	s.onServer(func(tx *world.Tx, p *player.Player) {
		handle := tx.RemoveEntity(p)
		srv.Nether().Do(func(tx *world.Tx) { tx.AddEntity(handle).(*player.Player).Teleport(mgl64.Vec3{0, 4, 0}) })
	})
	s.await("the Nether", func(v *bot.View) bool { return v.Dimension == world.Nether && v.Chunks() > 0 })
	s.must(s.Sync(s.ctx))
	s.onServer(func(_ *world.Tx, p *player.Player) {
		equal(t, "still on the loading screen", p.Data().Session.ChangingDimension(), false)
		p.Hurt(100, entity.VoidDamageSource{})
	})
	equal(t, "health when dead", s.View().Health, 0)
	s.must(s.Respawn(s.ctx))
	s.await("the Overworld", func(v *bot.View) bool { return v.Dimension == world.Overworld && v.Health == 20 })
}

// wounds reports whether an update of attributes leaves less than full health.
func wounds(update bot.Arrival) bool {
	return slices.ContainsFunc(update.Packet.(*packet.UpdateAttributes).Attributes, func(a protocol.Attribute) bool {
		return a.Name == "minecraft:health" && a.Value < a.Max
	})
}

func TestMeetAndRejoin(t *testing.T) {
	t.Parallel()
	s, other := join(t, "Alex", world.GameModeSurvival), join(t, "Sam", world.GameModeSurvival)
	spot := s.ground.Vec3Middle().Add(mgl64.Vec3{0, 1, 0})
	s.must(other.MoveTo(s.ctx, spot))
	var sam bot.Entity
	s.await("Sam", func(v *bot.View) (ok bool) {
		sam, ok = v.Player("Sam")
		return ok && sam.Position.Sub(spot).Len() < 0.01
	})
	// A fed player can heal a punch within the tick, so the View may never show it.
	updates := other.Record(packet.IDUpdateAttributes)
	s.must(s.Attack(s.ctx, sam.ID))
	s.must(other.Sync(s.ctx))
	equal(t, "Sam felt the blow", slices.ContainsFunc(updates.Stop(), wounds), true)

	srv, _ := stock()
	for p := range srv.Players(nil) {
		if p.Name() == "Sam" {
			p.Disconnect("Mind the gap")
		}
	}
	err := other.Await(s.ctx, func(*bot.View) bool { return false })
	reason, _ := errors.AsType[minecraft.DisconnectError](err)
	equal(t, "reason", reason, "Mind the gap")

	s.must(s.Close())
	join(t, "Alex", world.GameModeSurvival)
}

func TestBurstArrivesInOrder(t *testing.T) {
	t.Parallel()
	const burst = 20000
	s := join(t, "Listener", world.GameModeSurvival)
	rec := s.Record(packet.IDText)
	s.onServer(func(_ *world.Tx, p *player.Player) {
		for i := range burst {
			p.SendTip(i)
		}
	})
	arrivals := rec.Stop()
	equal(t, "packets", len(arrivals), burst)
	for i, a := range arrivals {
		if got := a.Packet.(*packet.Text).Message; got != strconv.Itoa(i) {
			t.Fatalf("packet %d says %s", i, got)
		}
	}
	if v := s.View(); len(v.Messages) > 512 || !v.Told(strconv.Itoa(burst-1)) {
		t.Errorf("kept %d messages, want only the latest", len(v.Messages))
	}
}
