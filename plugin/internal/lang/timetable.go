package lang

// Where a mistake in a timetable is, and what may have been meant.
var (
	MistakeInStop = text2[int, Text]("timetable.inStop", "stop {{.Stop}}: {{.Mistake}}", "Stop", "Mistake")
	MistakeInStep = text3[int, int, Text]("timetable.inStep", "stop {{.Stop}}, step {{.Step}}: {{.Mistake}}", "Stop", "Step", "Mistake")
	DidYouMean    = text2[Text, string]("timetable.didYouMean", `{{.Mistake}}. Did you mean "{{.Word}}"?`, "Mistake", "Word")
)

// Mistakes in a timetable.
var (
	UnknownStation = text1[string]("timetable.unknownStation", `there is no station "{{.Name}}"`, "Name")
	UnknownItem    = text1[string]("timetable.unknownItem", `there is no item "{{.Name}}"`, "Name")
	UnknownStep    = text1[string]("timetable.unknownStep",
		`"{{.Word}}" is not a number of seconds, load, unload, fuel or signal`, "Word")
	CannotFollow  = text2[string, string]("timetable.cannotFollow", `"{{.Word}}" cannot follow {{.Step}}`, "Word", "Step")
	MissingComma  = text1[string]("timetable.missingComma", `a comma must come before "{{.Word}}"`, "Word")
	MissingName   = text("timetable.missingName", "the station's name is missing")
	UnclosedQuote = text("timetable.unclosedQuote", "the quote before the station's name is never closed")
)

// Limits of a timetable.
var (
	TimetableTooLong = plural("timetable.tooLong",
		"a timetable can be {{.Count}} character long at most", "a timetable can be {{.Count}} characters long at most")
	NameTooLong = plural("timetable.nameTooLong",
		"a name can be {{.Count}} character long at most", "a name can be {{.Count}} characters long at most")
	TooManyStops = plural("timetable.tooManyStops",
		"a timetable can have {{.Count}} stop at most", "a timetable can have {{.Count}} stops at most")
	TooManySteps = plural("timetable.tooManySteps",
		"a stop can have {{.Count}} step at most", "a stop can have {{.Count}} steps at most")
)
