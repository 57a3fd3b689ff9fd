package lang

// What a train waits for at a stop.
var (
	TrainHeldUp  = text1[Text]("freight.heldUp", "§eThe train is {{.Holdup}}.", "Holdup")
	StatusHeldUp = text2[Text, Text]("freight.status", "{{.Status}}, {{.Holdup}}", "Status", "Holdup")
	AnyCargo     = text("freight.anyCargo", "cargo")

	AwaitsCargo     = text1[Text]("freight.cargo", "waiting for more {{.Cargo}}", "Cargo")
	AwaitsRoom      = text1[Text]("freight.room", "waiting for room to unload its {{.Cargo}}", "Cargo")
	AwaitsFuel      = text("freight.fuel", "waiting for fuel")
	AwaitsLoader    = text("freight.loader", "waiting for a hopper that points into its rails")
	AwaitsUnloader  = text("freight.unloader", "waiting for a hopper under its rails")
	AwaitsUnlocking = text("freight.unlocking", "waiting for a hopper that redstone has locked")
	AwaitsOwnHopper = text("freight.ownHopper", "waiting for a hopper that is not a stranger's")
	AwaitsTrust     = text("freight.trust", `waiting for the sign's writer to trust its owner, or to add "public"`)
	AwaitsHost      = text("freight.host", "waiting for the server to allow the transfer")
	AwaitsLand      = text("freight.land", "waiting for the land there to load")
)
