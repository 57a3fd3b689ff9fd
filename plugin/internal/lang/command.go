package lang

import "github.com/df-mc/dragonfly/server/block/cube"

// Commands in general.
var (
	CommandDescription = text("command.description", "Inspects and controls minecart trains.")
	UnknownCommand     = text1[string]("command.unknown", `There is no command {{printf "%q" .Name}}. Try /train help.`, "Name")
	OperatorsOnly      = text("command.operatorsOnly", "You are not permitted to do that: it is for operators. /train help lists what you may do.")
)

// Finding the train that a command is about.
var (
	NoSuchTrain = text1[int64]("find.noSuchTrain", "There is no train {{.ID}}.", "ID")
	GiveID      = text("find.giveID", "Give the train's ID, which /train list shows.")
	RideOrLook  = text("find.rideOrLook", "Ride a train or look at one first.")
	NotInTrain  = text("find.notInTrain", "That cart is not part of a train.")
	AmbiguousID = text3[Text, Text, int64]("find.ambiguousID",
		"Both {{.World}} and {{.Other}} have a train {{.ID}}: run this in the world you mean.", "World", "Other", "ID")
)

// /train stop, start and remove.
var (
	TrainStopped = text1[int64]("control.stopped", "Stopped train {{.ID}}.", "ID")
	TrainStarted = text1[int64]("control.started", "Started train {{.ID}}.", "ID")
	CannotStart  = text2[int64, Text]("control.cannotStart", "Train {{.ID}} cannot go: it is {{.Status}}.", "ID", "Status")
	TrainRemoved = text2[int64, Text]("control.removed", "Removed train {{.ID}} and its {{.Trailers}}.", "ID", "Trailers")
)

// /train list.
var (
	NoTrains    = text("list.empty", "There are no trains.")
	NoSuchPage  = text2[int, Text]("list.noSuchPage", "There is no page {{.Page}}: the list has {{.Pages}}.", "Page", "Pages")
	ListHeading = text3[Text, int, int]("list.heading", "{{.Trains}}, page {{.Page}} of {{.Last}}:", "Trains", "Page", "Last")
)

// /train spawn.
var (
	TrainSpawned    = text2[int64, Text]("spawn.done", "Spawned train {{.ID}} with {{.Trailers}}.", "ID", "Trailers")
	GivePosition    = text("spawn.givePosition", "Say where, as in /train spawn 3 100 64 -20 east.")
	LookAtRail      = text("spawn.lookAtRail", "Look at a rail or stand on one first.")
	OutsideWorld    = text("spawn.outsideWorld", "That position is outside the world.")
	NoSuchDimension = text("spawn.noSuchDimension", "Trains do not run in that dimension.")
	TrailerRange    = text1[Text]("spawn.trailerRange", "A train can have from 0 to {{.Trailers}}.", "Trailers")
	NoRailAt        = text1[cube.Pos]("spawn.noRail", "There is no rail at {{.Position}}.", "Position")
)

// /train tp.
var (
	Teleported          = text1[int64]("teleport.done", "Teleported you to train {{.ID}}.", "ID")
	OnlyPlayersTeleport = text("teleport.playersOnly", "Only a player can teleport.")
	TeleportCancelled   = text("teleport.cancelled", "The server did not allow that teleport.")
	WorldClosed         = text1[Text]("teleport.worldClosed", "{{.World}} has just closed.", "World")
	NoSafeLanding       = text2[int64, cube.Pos]("teleport.noSafeLanding",
		"There is nowhere safe to stand near train {{.ID}}, at {{.Position}}.", "ID", "Position")
)

// /train reload.
var (
	Reloaded           = text("reload.done", "Reloaded the settings.")
	ReloadFailed       = text("reload.failed", "The old settings stay in force:")
	SavingNeedsRestart = text("reload.savingNeedsRestart", "The change to [Saving] needs a restart.")
)
