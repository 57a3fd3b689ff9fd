package plugin

import "net/http"

// Map returns the live map, for a host to serve under a path of its own:
//
//	http.Handle("/map/", http.StripPrefix("/map", trains.Map()))
//
// It changes nothing, and asks for no password. It needs no Map.Address.
func (t *Trains) Map() http.Handler { return t.mapHandler }

// MapURL returns the link to the map at Map.Address, or "" if there is none.
func (t *Trains) MapURL() string { return t.mapServer.URL() }
