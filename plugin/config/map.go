package config

import (
	"fmt"
	"net"
)

// Map holds the settings for the live map. They take effect only on a restart.
type Map struct {
	// Address is the "host:port" at which the map is served. If it is empty, the map is off.
	Address string
}

func (m Map) validate() error {
	if m.Address == "" {
		return nil
	}
	_, port, err := net.SplitHostPort(m.Address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil || port == "" {
		return fmt.Errorf(`Map.Address is %s, but must be "host:port", ":port" or empty`, show(m.Address))
	}
	return nil
}
