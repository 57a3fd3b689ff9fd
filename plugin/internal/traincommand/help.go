package traincommand

import (
	"slices"
	"strings"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

// topic is a line of the help.
type topic struct {
	// words start the subcommand, and params follow them.
	words, params string
	purpose       lang.Text
}

var (
	playerTopics = []topic{
		{"info", "[id]", lang.HelpInfo},
		{"list", "[stuck | owner <player> | station <name>] [page]", lang.HelpList},
		{"go", "[id] <station>", lang.HelpGo},
		{"timetable", "[id] [stops]", lang.HelpTimetable},
		{"stop", "[id]", lang.HelpStop},
		{"start", "[id]", lang.HelpStart},
		{"name", "[id] [name]", lang.HelpName},
		{"lock", "[id]", lang.HelpLock},
		{"unlock", "[id]", lang.HelpUnlock},
		{"trust", "[player]", lang.HelpTrust},
		{"untrust", "<player>", lang.HelpUntrust},
	}
	operatorTopics = []topic{
		{"stations", "[page]", lang.HelpStations},
		{"stop all", "", lang.HelpStopAll},
		{"start all", "", lang.HelpStartAll},
		{"tp", "<id>", lang.HelpTeleport},
		{"spawn", "<trailers> [x y z facing [dimension]]", lang.HelpSpawn},
		{"remove", "[id]", lang.HelpRemove},
		{"stats", "", lang.HelpStats},
		{"save", "", lang.HelpSave},
		{"reload", "", lang.HelpReload},
	}
)

func (t topic) line() lang.Text {
	return lang.HelpLine(strings.TrimSpace(t.words+" "+t.params), t.purpose)
}

// about reports whether a line as it was typed starts with the words of t.
func (t topic) about(line cmd.Varargs) bool {
	return strings.HasPrefix(strings.Join(strings.Fields(strings.ToLower(string(line))), " ")+" ", t.words+" ")
}

func printHelp(a answer, topics []topic) {
	for _, t := range topics {
		a.print(t.line())
	}
	a.print(lang.HelpNoID)
}

// help is that of operators.
type help struct {
	restricted
	Sub cmd.SubCommand `cmd:"help"`
}

func (help) Run(src cmd.Source, o *cmd.Output, _ *world.Tx) {
	printHelp(answerTo(src, o), slices.Concat(playerTopics, operatorTopics))
}

// bareHelp is a bare /train from an operator who has no cab to open.
type bareHelp struct{ railway }

func (c bareHelp) Allow(src cmd.Source) bool { return c.operator(src) && !openCab(c).Allow(src) }

func (bareHelp) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) { help{}.Run(src, o, tx) }

// guestHelp is the help of everyone else. It takes any line that no other subcommand has, because
// Dragonfly would answer that with the usage of all of them, allowed or not.
type guestHelp struct {
	railway
	Line cmd.Optional[cmd.Varargs] `cmd:"command"`
}

func (c guestHelp) Allow(src cmd.Source) bool { return !c.operator(src) }

// DescribeParams has clients offer it as /train help.
func (guestHelp) DescribeParams(cmd.Source) []cmd.ParamInfo {
	return []cmd.ParamInfo{{Name: "help", Value: cmd.SubCommand{}}}
}

func (c guestHelp) Run(src cmd.Source, o *cmd.Output, _ *world.Tx) {
	a := answerTo(src, o)
	meant := func(t topic) bool { return t.about(c.Line.LoadOr("")) }
	switch i := slices.IndexFunc(playerTopics, meant); {
	case slices.ContainsFunc(operatorTopics, meant):
		a.refuse(lang.OperatorsOnly)
	case i >= 0:
		a.refuse(playerTopics[i].line())
	default:
		printHelp(a, playerTopics)
	}
}
