package lang

import "time"

// Parts of any form.
var (
	Back = text("form.back", "Back")
	More = text("form.more", "More")
)

// Sending a train to a station.
var (
	GoToBody       = text("goTo.body", "The train goes to the station that you pick, and stays there.")
	GoToReplaces   = text("goTo.replaces", "The train gives up its timetable, goes to the station that you pick, and stays there.")
	GoToNoStations = text("goTo.noStations", "There are no stations yet. Write [station] and a name on a sign beside the track.")
	StopsChanged   = text("goTo.stopsChanged", "§cThe train's stops have changed since you opened that form. Open it again.")
)

// Building a timetable.
var (
	EditorEmpty   = text("editor.empty", "With no stops, the train calls at every sign.")
	EditorBody    = text("editor.body", "The train calls at these stops in a loop. Pick one to change it. Nothing changes until you save.")
	EditorStop    = text2[int, string]("editor.stop", "{{.Number}}. {{.Station}}", "Number", "Station")
	EditorAdd     = text("editor.add", "Add a stop")
	EditorPick    = text("editor.pick", "Pick a station. The nearest are first.")
	EditorSave    = text("editor.save", "Save")
	EditorClear   = text("editor.clear", "Remove all stops")
	EditorNoSteps = text("editor.noSteps", "The train waits here as long as the sign says.")
	EditorWait    = text("editor.wait", "Wait")
	EditorLoad    = text("editor.load", "Load")
	EditorUnload  = text("editor.unload", "Unload")
	EditorFuel    = text("editor.fuel", "Take on fuel")
	EditorSignal  = text("editor.signal", "Wait for a redstone signal")
	EditorUndo    = text("editor.undo", "Remove the last step")
	EditorEarlier = text("editor.earlier", "Call here earlier")
	EditorRemove  = text("editor.remove", "Remove this stop")
	EditorHowLong = text("editor.howLong", "How long")
	EditorItem    = text("editor.item", "Item: those that you or the train carry are listed")
	EditorOther   = text("editor.otherItem", "Or type its English name")
	EditorFull    = text("editor.full", "Wait until the train is full")
	EditorAll     = text("editor.all", "Wait until none is left")
)

// The steps at a stop.
var (
	AnyItem       = text("step.anyItem", "anything")
	StepWait      = text1[time.Duration]("step.wait", "Wait {{.Time}}", "Time")
	StepLoad      = text1[Text]("step.load", "Load {{.Item}}", "Item")
	StepLoadFull  = text1[Text]("step.loadFull", "Load {{.Item}} until full", "Item")
	StepUnload    = text1[Text]("step.unload", "Unload {{.Item}}", "Item")
	StepUnloadAll = text1[Text]("step.unloadAll", "Unload {{.Item}} until none is left", "Item")
)

// Naming, locking and trusting.
var (
	NameLabel   = text1[int]("name.label", "The train's name, in {{.Limit}} characters at most", "Limit")
	CabLockedBy = text1[Text]("cab.lockedBy", "Locked by {{.Owner}}", "Owner")
	CabOwnedBy  = text1[Text]("cab.ownedBy", "Owned by {{.Owner}}, and open to all", "Owner")
	FriendsBody = text("friends.body",
		"Those whom you trust may use all of your locked trains and your stations. Players in this world are listed, the nearest first.")
	FriendTrust   = text1[Text]("friends.trust", "Trust {{.Player}}", "Player")
	FriendUntrust = text1[Text]("friends.untrust", "Stop trusting {{.Player}}", "Player")
	FriendOther   = text("friends.other", "Someone else")
	FriendName    = text("friends.name", "Their name")
)
