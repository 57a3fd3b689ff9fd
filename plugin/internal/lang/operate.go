package lang

import (
	"fmt"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

// Parts of other messages.
var (
	Place       = text2[Text, cube.Pos]("describe.place", "{{.World}} {{.Position}}", "World", "Position")
	OwnedBy     = text2[Text, Text]("describe.ownedBy", "{{.Line}}; owner {{.Owner}}", "Line", "Owner")
	LockedLine  = text1[Text]("describe.locked", "{{.Line}}, locked", "Line")
	Stations    = plural("count.stations", "{{.Count}} station", "{{.Count}} stations")
	Platforms   = plural("count.platforms", "{{.Count}} platform", "{{.Count}} platforms")
	trainNumber = text1[int64]("describe.trainNumber", "{{.ID}}", "ID")
	trainNamed  = text2[int64, string]("describe.trainNamed", `{{.ID}} "{{.Name}}"`, "ID", "Name")
)

// TrainCalled returns the ID of a train, and its name if it has one.
func TrainCalled(id int64, name string) Text {
	if name == "" {
		return trainNumber(id)
	}
	return trainNamed(id, name)
}

// Dimension returns the name of dim.
func Dimension(dim world.Dimension) Text {
	switch dim {
	case world.Overworld:
		return Overworld
	case world.Nether:
		return Nether
	case world.End:
		return End
	}
	return Verbatim(fmt.Sprint(dim))
}

// What the owner of a train is told.
var (
	StuckNotice = text3[Text, Text, Text]("stuck.notice", "§eYour train {{.Train}} has been stuck for a minute at {{.Place}}: {{.Cause}}.", "Train", "Place", "Cause")
	StillStuck  = text3[Text, Text, Text]("stuck.still", "§eYour train {{.Train}} is stuck at {{.Place}}: {{.Cause}}.", "Train", "Place", "Cause")
	MoreStuck   = text1[Text]("stuck.more", "§eYou have more that are stuck, {{.Trains}} in all here. /train list stuck shows them.", "Trains")
	InTheWay    = text3[Text, Text, Text]("stuck.inTheWay", "§eYour train {{.Train}} at {{.Place}} is in the way of a train of {{.Owner}}.", "Train", "Place", "Owner")
)

// /train name, lock, unlock, trust and untrust.
var (
	TrainRenamed  = text2[int64, string]("owner.renamed", `Train {{.ID}} is now called "{{.Name}}".`, "ID", "Name")
	TrainUnnamed  = text1[int64]("owner.unnamed", "Train {{.ID}} has no name now.", "ID")
	TrainLocked   = text1[int64]("owner.locked", "Locked train {{.ID}}. Anyone may still ride it and fuel it.", "ID")
	TrainUnlocked = text1[int64]("owner.unlocked", "Unlocked train {{.ID}}.", "ID")
	NowTrusted    = text1[Text]("trust.added", "You trust {{.Name}} with your trains and stations.", "Name")
	NotTrusted    = text1[Text]("trust.removed", "You do not trust {{.Name}} with your trains and stations.", "Name")
	TrustList     = text1[string]("trust.list", "You trust {{.Names}}.", "Names")
	TrustNobody   = text("trust.nobody", "You trust nobody.")
	OnlyPlayers   = text("trust.playersOnly", "Only a player can trust another.")
)

// /train list, stations, stop all, start all and save.
var (
	NoOwnTrains    = text("list.noneOwn", "You have no trains. One becomes yours when you place its locomotive.")
	NoTrainMatches = text("list.noneMatch", "No train matches that.")
	NoStations     = text("stations.empty", "There are no stations.")
	StationLine    = text3[string, Text, Text]("stations.line", `"{{.Name}}": {{.Place}}, {{.Platforms}}`, "Name", "Place", "Platforms")
	StoppedAll     = text1[Text]("control.stoppedAll", "Stopped {{.Trains}}.", "Trains")
	StartedAll     = text1[Text]("control.startedAll", "Started {{.Trains}}.", "Trains")
	Saved          = text("save.done", "Saved the worlds, their trains and the players.")
	NotSaving      = text("save.off", "This server saves no world.")
)

// /train help.
var (
	HelpLine      = text2[string, Text]("help.line", "/train {{.Usage}}: {{.Purpose}}", "Usage", "Purpose")
	HelpNoID      = text("help.noID", "With no id, a command is about the train that you ride or look at.")
	HelpInfo      = text("help.info", "describes a train")
	HelpList      = text("help.list", "lists trains")
	HelpStations  = text("help.stations", "lists stations")
	HelpGo        = text("help.go", "sends a train to a station")
	HelpTimetable = text("help.timetable", "gives a train stops, such as Mine: load; Town: unload, and locks it")
	HelpStop      = text("help.stop", "stops a train")
	HelpStart     = text("help.start", "starts a train")
	HelpName      = text("help.name", "names a train")
	HelpLock      = text("help.lock", "keeps strangers from a train")
	HelpUnlock    = text("help.unlock", "opens a train to all")
	HelpTrust     = text("help.trust", "lets a player use your trains and stations, or lists those who may")
	HelpUntrust   = text("help.untrust", "takes that back")
	HelpStopAll   = text("help.stopAll", "stops every train")
	HelpStartAll  = text("help.startAll", "starts every train")
	HelpTeleport  = text("help.teleport", "takes you to a train")
	HelpSpawn     = text("help.spawn", "places a running train")
	HelpRemove    = text("help.remove", "removes a train")
	HelpStats     = text("help.stats", "shows what trains cost the server")
	HelpSave      = text("help.save", "saves everything now")
	HelpReload    = text("help.reload", "applies the settings file again")
)
