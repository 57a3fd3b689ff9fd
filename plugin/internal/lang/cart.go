package lang

// Carts and their items.
var (
	FurnaceCart   = text("cart.furnace", "Minecart with Furnace")
	DispenserCart = text("cart.dispenser", "Minecart with Dispenser")
	UnknownStacks = text1[int]("cart.unknownStacks", "Stacks inside that this server does not know: {{.Stacks}}", "Stacks")
	FiresLeft     = text("cart.firesLeft", "Fires to the left")
	FiresRight    = text("cart.firesRight", "Fires to the right")
)

// Placing a cart.
var (
	PlaceOnRail = text("place.onRail", "Place it on a rail")
	CannotPlace = text1[Text]("place.refused", "§cCannot place the cart: {{.Reason}}.", "Reason")
)

// Reasons why a cart cannot be placed.
var (
	Occupied     = text("place.occupied", "another cart is in the way")
	ChunkFull    = text("place.chunkFull", "this chunk has as many carts as the server allows")
	WorldFull    = text("place.worldFull", "this world has as many carts as the server allows")
	NoCarts      = text("place.noCarts", "carts do not run in this world")
	ShortTrack   = text("place.shortTrack", "there is not enough track behind the locomotive")
	CargoDamaged = text1[string]("place.cargoDamaged", "the cargo in its item is damaged: {{.Error}}", "Error")
)
