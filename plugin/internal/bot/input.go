package bot

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

const (
	tickLength = time.Second / 20
	walkSpeed  = 4.317 / 20 // blocks a tick
)

// controls is what the bot's next input will say.
type controls struct {
	stick                 mgl64.Vec2
	sneaking, wasSneaking bool
	goal                  mgl64.Vec3
	speed                 float64 // towards goal, in blocks a tick; zero when there is none
	blockActions          []protocol.PlayerBlockAction
	teleported            bool
	respawning            bool
	lastPosition          mgl32.Vec3
}

func (b *Bot) tickLoop() {
	ticker := time.NewTicker(tickLength)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			// A failure here ends the reader too, which knows the reason.
			_ = b.compose(func(v *View) ([]packet.Packet, error) {
				return []packet.Packet{b.controls.tick(v)}, nil
			})
		case <-b.Done():
			return
		}
	}
}

// tick advances the bot by one tick and returns the input that reports it.
func (c *controls) tick(v *View) *packet.PlayerAuthInput {
	v.Tick++
	c.sneaking = c.sneaking && !v.Seated
	stick := c.stick
	// Dragonfly ignores all movement until one input has stood where it was sent.
	if c.speed > 0 && !c.teleported {
		c.step(&v.Self)
		stick = mgl64.Vec2{0, 1}
	}
	yaw, pitch, pos := float32(v.Self.Yaw), float32(v.Self.Pitch), v.Self.networkPosition()
	if c.teleported || v.Tick == 1 {
		c.lastPosition = pos
	}
	move := mgl32.Vec2{float32(stick[0]), float32(stick[1])}
	pk := &packet.PlayerAuthInput{
		Tick: v.Tick, Position: pos, Delta: pos.Sub(c.lastPosition),
		Yaw: yaw, HeadYaw: yaw, InteractYaw: yaw, Pitch: pitch, InteractPitch: pitch,
		MoveVector: move, RawMoveVector: move,
		InputMode: packet.InputModeTouch, InputData: protocol.NewInputFlags(packet.InputFlagCount),
	}
	set := func(flag int, on bool) {
		if on {
			pk.InputData.Set(flag)
		}
	}
	set(packet.InputFlagUp, stick[1] > 0)
	set(packet.InputFlagDown, stick[1] < 0)
	set(packet.InputFlagLeft, stick[0] > 0)
	set(packet.InputFlagRight, stick[0] < 0)
	set(packet.InputFlagSneaking, c.sneaking)
	set(packet.InputFlagSneakDown, c.sneaking)
	set(packet.InputFlagStartSneaking, c.sneaking && !c.wasSneaking)
	set(packet.InputFlagStopSneaking, !c.sneaking && c.wasSneaking)
	set(packet.InputFlagHandledTeleport, c.teleported)
	if c.blockActions != nil {
		pk.InputData.Set(packet.InputFlagPerformBlockActions)
		pk.BlockActions = protocol.Option(c.blockActions)
	}
	c.wasSneaking, c.teleported, c.blockActions, c.lastPosition = c.sneaking, false, nil, pos
	return pk
}

func (c *controls) step(self *Entity) {
	way := c.goal.Sub(self.Position)
	if way.Len() <= c.speed {
		self.Position, c.speed = c.goal, 0
		return
	}
	self.Yaw = yawOf(way)
	self.Position = self.Position.Add(way.Normalize().Mul(c.speed))
}

func yawOf(direction mgl64.Vec3) float64 {
	return mgl64.RadToDeg(math.Atan2(-direction[0], direction[2]))
}

// steer changes the controls and waits until the server has had the inputs that
// carry the change out.
func (b *Bot) steer(ctx context.Context, change func(*View, *controls)) error {
	var before uint64
	b.update(func(v *View) {
		change(v, &b.controls)
		before = v.Tick
	})
	if err := b.Await(ctx, func(v *View) bool { return v.Tick > before && b.controls.speed == 0 }); err != nil {
		b.update(func(*View) { b.controls.speed = 0 })
		return err
	}
	return b.Sync(ctx)
}

// Look turns the bot. Yaw 0 is south (+Z) and 90 is west (-X); pitch 90 is down.
func (b *Bot) Look(ctx context.Context, yaw, pitch float64) error {
	return b.steer(ctx, func(v *View, _ *controls) { v.Self.Yaw, v.Self.Pitch = yaw, pitch })
}

// LookAt turns the bot's eyes to a point.
func (b *Bot) LookAt(ctx context.Context, point mgl64.Vec3) error {
	way := point.Sub(b.View().Self.Position.Add(eyes))
	return b.Look(ctx, yawOf(way), mgl64.RadToDeg(math.Atan2(-way[1], math.Hypot(way[0], way[2]))))
}

// Sneak holds or releases the sneak button. It fails to hold it while the bot is
// seated, since the game takes that for getting off.
func (b *Bot) Sneak(ctx context.Context, on bool) error {
	if on && b.View().Seated {
		return errors.New("sneak: seated in a vehicle")
	}
	return b.steer(ctx, func(_ *View, c *controls) { c.sneaking = on })
}

// Push holds the movement stick at {left, forward}, each from -1 to 1, until the
// next Push. It is for riders, and does not move the bot by itself.
func (b *Bot) Push(ctx context.Context, stick mgl64.Vec2) error {
	return b.steer(ctx, func(_ *View, c *controls) { c.stick = stick })
}

// Walk takes the bot's feet to pos in a straight line at walking pace, facing the
// way it goes, and waits for the chunks there. It fails if the bot is seated or
// dead, or if the server puts it somewhere else.
func (b *Bot) Walk(ctx context.Context, pos mgl64.Vec3) error {
	return b.travel(ctx, pos, walkSpeed)
}

// MoveTo is [Bot.Walk] in a single tick, without turning. A long drop still hurts.
func (b *Bot) MoveTo(ctx context.Context, pos mgl64.Vec3) error {
	return b.travel(ctx, pos, math.Inf(1))
}

func (b *Bot) travel(ctx context.Context, pos mgl64.Vec3, speed float64) error {
	if b.View().Seated {
		return errors.New("move: seated in a vehicle")
	}
	if err := b.steer(ctx, func(_ *View, c *controls) { c.goal, c.speed = pos, speed }); err != nil {
		return err
	}
	switch v := b.View(); {
	case v.Health == 0:
		return fmt.Errorf("move to %v: the bot is dead", pos)
	case v.Self.Position != pos:
		return fmt.Errorf("move to %v: the server put the bot at %v", pos, v.Self.Position)
	}
	return b.Await(ctx, (*View).surrounded)
}
