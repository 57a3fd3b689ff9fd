package traincommand

import (
	"slices"
	"strings"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/command"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

// guest is /train for those who are not operators. It takes any line, because Dragonfly
// answers one that does not parse with the usage of every subcommand, allowed or not.
type guest struct {
	railway
	// subcommands is the names of those that an operator has.
	subcommands []string
	Line        cmd.Optional[cmd.Varargs] `cmd:"command"`
}

func (c guest) Allow(src cmd.Source) bool { return !c.operator(src) }

// DescribeParams has clients offer the one line that a guest may run.
func (guest) DescribeParams(cmd.Source) []cmd.ParamInfo {
	return []cmd.ParamInfo{{Name: "info", Value: cmd.SubCommand{}}}
}

func (c guest) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	a := answerTo(src, o)
	switch words := strings.Fields(strings.ToLower(string(c.Line.LoadOr("")))); {
	case slices.Equal(words, []string{"info"}):
		c.describeTarget(src, a, tx)
	case len(words) > 0 && slices.Contains(c.subcommands, words[0]):
		a.refuse(lang.OperatorsOnly)
	default:
		o.Errort(cmd.MessageUsage, "/train info")
	}
}

// namesOf returns the word that each of subcommands starts with.
func namesOf(subcommands []cmd.Runnable) (names []string) {
	for _, params := range cmd.New("", "", nil, subcommands...).Params(command.Console{}) {
		names = append(names, params[0].Name)
	}
	return names
}
