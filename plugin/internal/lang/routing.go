package lang

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
)

// Why a train is stuck.
var (
	TrainStuck = text1[Text]("stuck.train", "§cThe train is stuck: {{.Problem}}.", "Problem")
	NoPlatform = text1[string]("stuck.noPlatform", `"{{.Station}}" has no sign beside a rail`, "Station")
	TrackEnds  = text2[string, cube.Pos]("stuck.trackEnds", `the track to "{{.Station}}" ends at {{.Pos}}`, "Station", "Pos")
	NoRoute    = text1[string]("stuck.noRoute",
		`one-way signs, locked points or the lie of the track keep it from "{{.Station}}"`, "Station")
	Crowded = text1[cube.Pos]("stuck.crowded", "the line cannot carry its trains, and a passing loop near {{.Pos}} would help", "Pos")
)

// What is added to a train's status.
var (
	BoundFor   = text2[Text, string]("journey.boundFor", `{{.Status}}, bound for "{{.Station}}"`, "Status", "Station")
	StandingAt = text1[string]("journey.standingAt", `at "{{.Station}}"`, "Station")
	WaitingFor = text2[int64, time.Duration]("journey.waitingFor", "waiting for train {{.ID}} for {{.Time}}", "ID", "Time")
	StuckFor   = text2[time.Duration, Text]("journey.stuckFor", "stuck for {{.Time}} ({{.Problem}})", "Time", "Problem")
)

// Giving a train its stops.
var (
	TimetablesOff    = text("routing.off", "timetables are turned off")
	TimetableRefused = text1[Text]("routing.refused", "The train keeps the stops that it had: {{.Mistake}}", "Mistake")
	TimetableSet     = text2[int64, string]("routing.set", "Train {{.ID}} now runs: {{.Timetable}}", "ID", "Timetable")
	TimetableCleared = text1[int64]("routing.cleared", "Train {{.ID}} has no timetable now, and calls at every sign.", "ID")
	TrainSent        = text2[int64, string]("routing.sent", `Sent train {{.ID}} to "{{.Station}}".`, "ID", "Station")
)
