package lang

import (
	"time"

	"github.com/nicksnyder/go-i18n/v2/i18n"
)

// The cab's form.
var (
	CabTitle    = text1[int64]("cab.title", "Train {{.ID}}", "ID")
	CabStop     = text("cab.stop", "Stop")
	CabStart    = text("cab.start", "Go")
	CabTurn     = text("cab.turn", "Turn round")
	CabUncouple = text("cab.uncouple", "Uncouple the last cart")

	CabDrive       = text("cab.drive", "Drive")
	CabStopDriving = text("cab.stopDriving", "Stop driving")
	CabGoTo        = text("cab.goTo", "Go to")
	CabTimetable   = text("cab.timetable", "Timetable")
	CabName        = text("cab.name", "Name")
	CabLock        = text("cab.lock", "Lock")
	CabUnlock      = text("cab.unlock", "Unlock")
	CabFriends     = text("cab.friends", "Trust a friend")
)

var cabBody = declare(i18n.Message{
	ID:    "cab.body",
	Other: "Fuel: {{.Fuel}} left\nSpeed: {{printf `%.1f` .Speed}} blocks a second\nCarts: {{.Carts}}\nStatus: {{.Status}}",
}, "Fuel", "Speed", "Carts", "Status")

// CabBody is what the cab shows of its train. The speed is in blocks a second.
func CabBody(fuel time.Duration, speed float64, carts int, status Text) Text {
	return cabBody.with(fuel, speed, carts, status)
}

// Why a button of the cab did nothing.
var (
	CabOutOfReach        = text("cab.outOfReach", "§cThe controls of that train are out of your reach, or not yours to use.")
	CabCannotStart       = text1[Text]("cab.cannotStart", "§cThe train cannot go: it is {{.Status}}.", "Status")
	CabCannotTurn        = text("cab.cannotTurn", "§cThe train can turn only while all of it is on the rails.")
	CabNothingToUncouple = text("cab.nothingToUncouple", "§cThat cart is no longer the last of the train.")
	CabTurnedAlready     = text("cab.turnedAlready", "§cThe train has turned already.")
)
