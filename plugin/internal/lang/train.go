package lang

// What a train tells those who fuel and ride it.
var (
	NeedsFuel     = text("train.needsFuel", "Needs fuel, such as coal")
	NoRoomForFuel = text("train.noRoomForFuel", "No room for that much fuel")
	Derailed      = text("train.derailed", "§cThe train has derailed.")
)

// statuses is in the order of locomotive.Status, whose package imports this one.
var statuses = [...]Text{
	text("status.running", "running"),
	text("status.following", "waiting for another train"),
	text("status.approaching", "approaching a station"),
	text("status.atStation", "at a station"),
	text("status.blocked", "blocked"),
	text("status.parked", "parked"),
	text("status.stopped", "stopped"),
	text("status.outOfFuel", "out of fuel"),
	text("status.derailed", "derailed"),
	text("status.halted", "halted at the edge of loaded land"),
	text("status.stuck", "stuck"),
	text("status.atPortal", "at a portal"),
	text("status.driven", "being driven"),
}

// Status returns the words for a locomotive.Status.
func Status[S ~uint8](s S) Text { return statuses[s] }
