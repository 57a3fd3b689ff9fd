package wire

import (
	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/session"
)

// Listener wraps l, so that every connection it accepts goes through h.
func (h *Hub) Listener(l server.Listener) server.Listener { return listener{l, h} }

type listener struct {
	server.Listener
	hub *Hub
}

func (l listener) Accept() (session.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return l.hub.Wrap(conn), nil
}

// Disconnect unwraps conn, because listeners assert the type of their own.
func (l listener) Disconnect(conn session.Conn, reason string) error {
	if c, ok := conn.(*Client); ok {
		c.unregister()
		conn = c.Conn
	}
	return l.Listener.Disconnect(conn, reason)
}
