package lang

import "time"

// What a rider sees above the hotbar.
var (
	DisplaySpeed     = text1[int]("display.speed", "{{.Speed}} blocks/s", "Speed")
	DisplayStanding  = text1[Text]("display.standing", "The train is {{.Status}}", "Status")
	DisplayNextStop  = text3[Text, string, time.Duration]("display.nextStop", "{{.Speed}} | {{.Station}} in {{.Time}}", "Speed", "Station", "Time")
	DisplayViaPortal = text2[Text, string]("display.viaPortal", "{{.Speed}} | {{.Station}}, through a portal", "Speed", "Station")
	DisplayLeft      = text1[Text]("display.left", "{{.Line}} | left at the next points", "Line")
	DisplayRight     = text1[Text]("display.right", "{{.Line}} | right at the next points", "Line")
	DisplayRun       = text2[Text, Text]("display.run", "{{.Line}} | for {{.Blocks}}", "Line", "Blocks")
	DisplayStood     = text2[Text, time.Duration]("display.stood", "{{.Line}} | for {{.Time}}", "Line", "Time")
	Blocks           = plural("count.blocks", "{{.Count}} block", "{{.Count}} blocks")
	WaitingForTrain  = text1[int64]("display.waitingFor", "waiting for train {{.ID}}", "ID")
)

// What a rider is told as the train leaves a station.
var (
	Departing   = text1[string]("announce.departing", "Leaving {{.Station}}.", "Station")
	DepartingTo = text2[string, string]("announce.departingTo", "Leaving {{.Station}}. Next stop: {{.Next}}.", "Station", "Next")
)

// Driving.
var (
	DriveHelp = text("drive.help",
		"You are driving. Forward speeds up and back brakes. Left or right picks the branch at the next points. Get out to stop.")
	DriveFromSeat = text("drive.fromSeat", "Take a seat in the train first, and open the cab from there.")
	DriverAlready = text("drive.taken", "Someone else is driving this train.")
)

// A station's departures.
var (
	BoardEmpty     = text("board.empty", "No train is due here.")
	BoardLine      = text2[Text, Text]("board.line", "{{.Train}}: {{.When}}", "Train", "When")
	BoardTo        = text2[Text, string]("board.to", "{{.Train}} to {{.Stations}}", "Train", "Stations")
	BoardHere      = text("board.here", "here now")
	BoardIn        = text1[time.Duration]("board.in", "in {{.Time}}", "Time")
	BoardViaPortal = text("board.viaPortal", "after a trip through a portal")
	BoardEdit      = text("board.edit", "Edit the sign")
	Close          = text("form.close", "Close")
)
