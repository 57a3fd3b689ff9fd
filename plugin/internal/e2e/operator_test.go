package e2e_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// operator is a bot that may run all of /train.
type operator struct {
	testkit.Bot
	t *testing.T
}

// startWithOperator starts a server, and returns its Overworld and an operator who has joined it.
func startWithOperator(t *testing.T) (*testkit.World, operator) {
	s := testkit.ServerConfig{Adjust: func(_ *server.Config, c *plugin.Config) {
		c.Operator = func(*player.Player) bool { return true }
	}}.Start(t)
	return s.Overworld, operator{s.Join("Alex"), t}
}

// ask runs a line, and waits for an answer that holds want.
func (o operator) ask(line, want string) {
	o.t.Helper()
	o.Forget()
	_, err := o.Command(testkit.Context(o.t), line)
	o.Must(err)
	o.Expect(want, func(v *bot.View) bool { return v.Told(want) })
}
