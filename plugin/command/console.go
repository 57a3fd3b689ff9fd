// Package command lets a host run /train, or any other command, from outside the game:
//
//	go command.Console{Out: os.Stdout}.Serve(os.Stdin)
package command

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/text"
)

// Privileged is a command source, other than a player, that may be an operator. A
// host's own console implements it; any other source is taken not to be one.
type Privileged interface {
	cmd.Source
	// TrainOperator reports whether the source may use all of /train.
	TrainOperator() bool
}

// Console runs any registered command as an operator who is in no world. It waits
// for worlds, so it must not be used from one of their transactions.
type Console struct {
	// Out receives what commands print, without colour codes.
	Out io.Writer
}

// Serve runs each line of in as a command, one after another, until in ends.
func (c Console) Serve(in io.Reader) {
	lines := bufio.NewReader(in)
	for {
		line, err := lines.ReadString('\n')
		c.Run(line)
		if err != nil {
			return
		}
	}
}

// Run runs one command, with or without its slash, and returns once it has answered.
func (c Console) Run(line string) {
	words := strings.Fields(strings.TrimPrefix(strings.TrimSpace(line), "/"))
	if len(words) == 0 {
		return
	}
	if command, ok := cmd.ByAlias(strings.ToLower(words[0])); ok {
		command.Execute(strings.Join(words[1:], " "), c, nil)
		return
	}
	o := &cmd.Output{}
	o.Error(lang.UnknownCommand(words[0]).For(lang.Server))
	c.SendCommandOutput(o)
}

// SendCommandOutput writes o to c.Out.
func (c Console) SendCommandOutput(o *cmd.Output) {
	for _, message := range o.Messages() {
		fmt.Fprintln(c.Out, text.Clean(message.String()))
	}
	for _, err := range o.Errors() {
		fmt.Fprintln(c.Out, text.Clean(err.Error()))
	}
}

// Position returns the zero vector: a console is nowhere.
func (Console) Position() mgl64.Vec3 { return mgl64.Vec3{} }

// TrainOperator returns true.
func (Console) TrainOperator() bool { return true }
