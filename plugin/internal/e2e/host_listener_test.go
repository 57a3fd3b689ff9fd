package e2e_test

import (
	"context"
	"errors"
	"testing"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// doorman is a host's own listener, with connections of its own type.
type doorman struct {
	server.Listener
	refused chan struct{}
}

type badged struct{ session.Conn }

func (d doorman) Accept() (session.Conn, error) {
	conn, err := d.Listener.Accept()
	return badged{conn}, err
}

func (d doorman) Disconnect(conn session.Conn, reason string) error {
	select {
	case d.refused <- struct{}{}:
	default:
	}
	return d.Listener.Disconnect(conn.(badged).Conn, reason)
}

// cartSpotter is a host's own world handler.
type cartSpotter struct {
	world.NopHandler
	carts int
}

func (s *cartSpotter) HandleEntitySpawn(_ *world.Tx, e world.Entity) {
	if _, ok := e.(*cart.Cart); ok {
		s.carts++
	}
}

func TestHostKeepsItsListenerAndWorldHandler(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	refused, spotter := make(chan struct{}, 1), &cartSpotter{}
	srv := testkit.ServerConfig{Adjust: func(conf *server.Config, _ *plugin.Config) {
		listen := conf.Listeners[0]
		conf.Listeners[0] = func(conf server.Config) (server.Listener, error) {
			l, err := listen(conf)
			return doorman{l, refused}, err
		}
	}}.Start(t)
	srv.Overworld.Handle(spotter)
	s := &site{Server: srv, t: t, origin: testkit.Origin}
	c := srv.Overworld.Cart(cart.Minecart, s.lay("E3")[1])
	if spotter.carts != 1 {
		t.Errorf("the host's handler saw %d carts spawn, want 1", spotter.carts)
	}
	g := guest{s: s, name: "Ann"}.rejoin()
	g.board(c)

	// A second login under the rider's name is turned away, and leaves them be.
	ctx, stop := context.WithCancel(s.ctx())
	defer stop()
	go func() {
		select {
		case <-refused:
			stop()
		case <-ctx.Done():
		}
	}()
	if _, err := bot.Dial(ctx, srv.Addr, g.name); err == nil || !errors.Is(ctx.Err(), context.Canceled) {
		t.Fatalf("the host's listener did not refuse the second login: %v", err)
	}

	g.Must(g.Leave(s.ctx()))
	g.standing()
}
