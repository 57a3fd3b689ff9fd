// Package bot is a headless Bedrock player for a Dragonfly server with sign-in
// turned off. It sends what the game would send, and keeps a [View] of what it
// has been told, so that a test reads like play (errors left out):
//
//	b, err := bot.Dial(ctx, "127.0.0.1:19132", "Alex")
//	defer b.Close()
//	b.Take(ctx, "minecraft:minecart", 0)
//	b.UseOn(ctx, railPos, cube.FaceUp)
//	cart := b.View().Entities("minecraft:minecart")[0]
//	b.Click(ctx, cart.ID)
//	b.Push(ctx, mgl64.Vec2{0, 1})
//	b.Await(ctx, func(v *bot.View) bool { return v.Self.Position.Z() > 20 })
//	b.Leave(ctx)
//	fmt.Println(b.Faults())
//
// An action returns once the server has handled it and its immediate effects
// are in the View. That the server ignored it, as when a block is out of reach,
// is not an error. Effects that take a world tick need [Bot.Await], or
// [Bot.Watch] if they pass by themselves.
//
// The bot has no physics: it neither falls nor collides, and stays where it is
// put. Its View has only the blocks that changed while it watched; the rest take
// [Bot.SubChunks].
package bot
