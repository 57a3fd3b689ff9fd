package routing

import (
	"math"
	"slices"
	"strings"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/timetable"
	"github.com/google/uuid"
)

// State is what is saved of a Journey. The dispatcher needs nothing more than where the trains stand.
type State struct {
	// Stops is empty for a plain train.
	Stops []Stop
	// Once is set for a single trip, after which the train stays.
	Once bool
	// Next is the stop that it is at or is going to. MayTurn is set until it first sets off.
	Next    int
	MayTurn bool
	// Calling is set while it stands at Sign, which asks for a wait of SignWait ticks. It is
	// then at the step with the index Step, with Wait ticks of that to go.
	Calling              bool
	Sign                 cube.Pos
	SignWait, Step, Wait int
	Points               []SetPoints
}

// Stop is a stop of a timetable, and the station that was meant by its name.
type Stop struct {
	timetable.Stop
	// Writer wrote the station's signs, of which Sign was one.
	Writer uuid.UUID
	Sign   cube.Pos
}

// stays reports whether the train is at a station and has no other to go to.
func (s *State) stays() bool {
	return s.Calling && !slices.ContainsFunc(s.Stops, func(stop Stop) bool { return stop.Station != s.Stops[0].Station })
}

// State returns what is to be saved of j.
func (j *Journey) State() State {
	s := j.state
	s.Points = slices.Clone(s.Points)
	return s
}

// Restore makes j the journey that was saved.
func (j *Journey) Restore(s State) {
	for _, p := range s.Points {
		j.control.note(p)
	}
	j.state = s
	j.reset()
}

// Timetable returns the train's timetable.
func (j *Journey) Timetable() (t timetable.Timetable) {
	for _, s := range j.state.Stops {
		t = append(t, timetable.Stop{Station: s.Station, Steps: slices.Clone(s.Steps)})
	}
	return t
}

// SetTimetable gives the train the timetable in text, or makes it plain if that is blank. Where
// several stations have one name, author helps to settle which is meant.
func (j *Journey) SetTimetable(tx *vehicle.Tx, text string, author uuid.UUID) error {
	return j.route(tx, text, author, false)
}

// Go sends the train to one station, where it stays.
func (j *Journey) Go(tx *vehicle.Tx, station string, author uuid.UUID) error {
	if sign.Key(station) == "" {
		return lang.MissingName.Err()
	}
	return j.route(tx, timetable.Stop{Station: station}.String(), author, true)
}

func (j *Journey) route(tx *vehicle.Tx, text string, author uuid.UUID, once bool) error {
	c, here := j.control, cube.PosFromVec3(j.engine.Locomotive().Position())
	t, err := c.parse(text)
	if railway := &tx.Rules.Railway; (err != nil || len(t) > 0) && (!railway.Timetables || !railway.Stations) {
		return lang.TimetablesOff.Err()
	}
	if err != nil {
		// A host may have put up the sign in this very transaction.
		c.keeper.ScanLoaded(tx.Tx, terrain.ChunkOf(here))
		t, err = c.parse(text)
	}
	if err != nil {
		return err
	}

	s := State{Once: once, MayTurn: true, Points: j.state.Points}
	for _, stop := range t {
		meant := j.meant(stop.Station, author, here)
		stop.Station = meant.Name
		s.Stops = append(s.Stops, Stop{stop, meant.ID.Writer, meant.Signs[0]})
	}
	at := j.Station()
	j.state = s
	j.resetAt(at)
	return nil
}

// parse reads a timetable of the stations that are known.
func (c *Control) parse(text string) (timetable.Timetable, error) {
	// Of thousands of stations, only a mistake needs more than those that text mentions.
	key := sign.Key(text)
	t, err := timetable.ParseFor(text, c.names(func(s *track.Station) bool { return strings.Contains(key, s.ID.Key) }))
	if err != nil {
		return timetable.ParseFor(text, c.names(func(*track.Station) bool { return true }))
	}
	return t, nil
}

// names returns those of some of the stations, here and then beyond the portals.
func (c *Control) names(of func(*track.Station) bool) (names []string) {
	for _, stations := range [...][]track.Station{c.network.Stations(), c.farStations()} {
		for i := range stations {
			if of(&stations[i]) {
				names = append(names, stations[i].Name)
			}
		}
	}
	return names
}

// meant returns the station of a name that author wrote, that the train stops at already, or that
// its owner wrote, in that order. Failing those it is the nearest, which may be a stranger's.
func (j *Journey) meant(name string, author uuid.UUID, near cube.Pos) track.Station {
	stations := j.control.named(name)
	for _, preferred := range [...]func(track.Station) bool{writtenBy(author), j.stopsAt, writtenBy(j.engine.Locomotive().Deed().Owner)} {
		if i := slices.IndexFunc(stations, preferred); i >= 0 {
			return stations[i]
		}
	}
	return nearestStation(stations, near)
}

func writtenBy(writer uuid.UUID) func(track.Station) bool {
	return func(s track.Station) bool { return writer != uuid.Nil && s.ID.Writer == writer }
}

func (j *Journey) stopsAt(s track.Station) bool {
	return slices.ContainsFunc(j.state.Stops, func(stop Stop) bool { return stop.Writer == s.ID.Writer && sign.Key(stop.Station) == s.ID.Key })
}

func nearestStation(stations []track.Station, near cube.Pos) (best track.Station) {
	least := math.Inf(1)
	for _, s := range stations {
		for _, sign := range s.Signs {
			if dist := sign.Sub(near).Vec3().Len(); dist < least {
				best, least = s, dist
			}
		}
	}
	return best
}

// rebind follows the next stop's sign, if it had no known writer and has since been given one. It
// reports whether it has.
func (j *Journey) rebind() bool {
	stop := j.state.Stops[j.state.Next]
	named := j.control.named(stop.Station)
	i := slices.IndexFunc(named, func(s track.Station) bool { return slices.Contains(s.Signs, stop.Sign) })
	if stop.Writer != uuid.Nil || i < 0 || named[i].ID.Writer == uuid.Nil {
		return false
	}
	// A State that is being saved shares the slice.
	j.state.Stops = slices.Clone(j.state.Stops)
	j.state.Stops[j.state.Next].Writer = named[i].ID.Writer
	j.reset()
	return true
}

// stops returns the train's stops as the dispatcher needs them.
func (j *Journey) stops() (stops []dispatch.Stop) {
	for _, s := range j.state.Stops {
		stop := dispatch.Stop{Station: track.NewStationID(s.Station, s.Writer)}
		for _, step := range s.Steps {
			stop.Wait += step.Duration
		}
		stops = append(stops, stop)
	}
	return stops
}
