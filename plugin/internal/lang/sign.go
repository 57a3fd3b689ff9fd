package lang

// What the writer of a sign is told.
var (
	SignGoesOn        = text2[string, float64]("sign.goesOn", `§aStation "{{.Name}}": trains wait {{.Seconds}} s, then go on.`, "Name", "Seconds")
	SignTurnsBack     = text2[string, float64]("sign.turnsBack", `§aStation "{{.Name}}": trains wait {{.Seconds}} s, then turn back.`, "Name", "Seconds")
	SignNeedsRail     = text("sign.needsRail", "§eNo train will stop until there is a rail right beside the sign.")
	SignNeedsBrackets = text("sign.needsBrackets", "§eTo stop trains here, write [station] on the first line, in square brackets.")
	SignRefused       = text1[Text]("sign.refused", "§cThis sign is not a station: {{.Reason}}.", "Reason")
)

// Reasons why a sign is not a station.
var (
	SignBadHeading  = text("sign.badHeading", "the first line must be just [station], in square brackets")
	SignNoName      = text("sign.noName", "the second line must be its name")
	SignBadLine     = text1[string]("sign.badLine", `"{{.Line}}" is neither a number of seconds nor "turn"`, "Line")
	SignNameTooLong = text1[int]("sign.nameTooLong", "its name can have {{.Limit}} characters at most", "Limit")
	SignTwoWaits    = text("sign.twoWaits", "it gives two times to wait")
	WaitTooLong     = plural("sign.waitTooLong", "a train can wait {{.Count}} second at most", "a train can wait {{.Count}} seconds at most")
)
