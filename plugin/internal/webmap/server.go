package webmap

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
)

const (
	// maxConnections leaves room to turn away those beyond maxStreams and maxRequests.
	maxConnections = 512
	maxHeaderBytes = 16 << 10
	// readPatience is how long a request may take to come, and a connection may lie idle.
	readPatience = 10 * time.Second
)

// Server serves the map at an address of its own. A nil Server is a map that is off.
type Server struct {
	http     http.Server
	listener net.Listener
}

// Listen starts to serve h at address. If that is empty, it returns nil.
func Listen(address string, h http.Handler, log *slog.Logger) (*Server, error) {
	if address == "" {
		return nil, nil
	}
	l, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("the map cannot be served at Map.Address %q: %w", address, err)
	}
	return serve(l, h, log), nil
}

func serve(l net.Listener, h http.Handler, log *slog.Logger) *Server {
	s := &Server{listener: netutil.LimitListener(l, maxConnections), http: http.Server{
		Handler: h, MaxHeaderBytes: maxHeaderBytes, ReadTimeout: readPatience, WriteTimeout: writePatience,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}}
	go func() {
		if err := s.http.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("The map has stopped.", "err", err)
		}
	}()
	log.Info("Map running.", "url", s.URL())
	return s
}

// URL returns the link to s for a browser on this computer, or "" if s is off.
func (s *Server) URL() string {
	if s == nil {
		return ""
	}
	at := s.listener.Addr().(*net.TCPAddr)
	if at.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/", at.Port)
	}
	return fmt.Sprintf("http://%s/", at)
}

// Close drops every browser, and frees the address.
func (s *Server) Close() {
	if s != nil {
		_ = s.http.Close()
		// Serve may not have taken it up yet.
		_ = s.listener.Close()
	}
}
