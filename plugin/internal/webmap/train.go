package webmap

import (
	"math"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// maxRouteRails bounds the route that is traced for one request.
const maxRouteRails = 20_000

// train is what the map needs to draw and list a train.
type train struct {
	ID          int64   `json:"id"`
	World       int     `json:"world"`
	Name        string  `json:"name,omitempty"`
	Status      string  `json:"status"`
	Stuck       bool    `json:"stuck,omitempty"`
	Station     string  `json:"station,omitempty"`
	Destination string  `json:"destination,omitempty"`
	Speed       float64 `json:"speed"`
	Odometer    float64 `json:"odometer"`
	Body        path    `json:"body"`
}

// trainDetail is all that is told of a train.
type trainDetail struct {
	train
	Y          int     `json:"y"`
	Carts      int     `json:"carts"`
	Fuel       float64 `json:"fuel"`
	Waited     float64 `json:"waited,omitempty"`
	WaitingFor int64   `json:"waitingFor,omitempty"`
	Problem    string  `json:"problem,omitempty"`
	Holdup     string  `json:"holdup,omitempty"`
	Timetable  []stop  `json:"timetable,omitempty"`
	Route      path    `json:"route,omitempty"`
}

type stop struct {
	Station string   `json:"station"`
	Steps   []string `json:"steps,omitempty"`
	Next    bool     `json:"next,omitempty"`
}

// statusWords remembers the words for each status, which are dear to put together for every train.
type statusWords map[locomotive.Status]string

func (known statusWords) learn(s locomotive.Status) string {
	if known[s] == "" {
		known[s] = s.String()
	}
	return known[s]
}

func newTrain(world int, t *snapshot.Train, words statusWords) train {
	var body path
	for _, pos := range t.Carts {
		body = body.to(point{round(pos.X()), round(pos.Z())})
	}
	return train{
		ID: t.ID, World: world, Name: spelling.Uncolour(t.Name), Status: words.learn(t.Status), Stuck: t.Stuck,
		Station: t.Station, Destination: t.Destination, Speed: round(t.Speed), Odometer: round(t.Odometer), Body: body,
	}
}

// newTrainDetail returns all but the route of t.
func newTrainDetail(world int, t *snapshot.Train, words statusWords) trainDetail {
	d := trainDetail{
		train: newTrain(world, t, words), Y: int(math.Floor(t.Position.Y())), Carts: len(t.Carts),
		Fuel: round(t.Fuel.Seconds()), Waited: round(t.Waited.Seconds()), WaitingFor: t.WaitingFor,
	}
	if err := t.Problem.Err(); err != nil {
		d.Problem = err.Error()
	}
	if err := t.Holdup.Err(); err != nil {
		d.Holdup = err.Error()
	}
	for i, s := range t.Stops {
		d.Timetable = append(d.Timetable, stop{Station: s.Station, Next: i == t.Next})
		for _, step := range s.Steps {
			d.Timetable[i].Steps = append(d.Timetable[i].Steps, step.String())
		}
	}
	return d
}

// traceRoute follows r over the track, from the end of the piece that the train is on.
func traceRoute(track snapshot.Track, r routing.Route) (route path) {
	at := r.From
	if r.End <= at.End() || at == (railphysics.Span{}) {
		return nil
	}
	ahead := r.Crossings
	for range maxRouteRails {
		route = route.to(edge(at.Pos(), at.Out()))
		next, _, stop := railphysics.Follow(track, at.Piece)
		if stop != railphysics.Clear || at.End() >= r.End {
			break
		}
		here := func(c dispatch.Crossing) bool { return c.Pos == next.Pos() && c.In == next.In() }
		if i := slices.IndexFunc(ahead, here); i >= 0 {
			next, ahead = railphysics.NewPiece(next.Pos(), next.Shape, next.In(), ahead[i].Out), ahead[i+1:]
		}
		at = railphysics.Span{Piece: next, Start: at.End()}
	}
	return route
}

// path is the corners of a line that bends.
type path []point

// to returns p carried on to next. Going straight on adds no corner.
func (p path) to(next point) path {
	// straight is the greatest sine of a bend that is only an error of rounding.
	const straight = 0.02
	if n := len(p); n >= 2 {
		ax, az, bx, bz := p[n-1][0]-p[n-2][0], p[n-1][1]-p[n-2][1], next[0]-p[n-1][0], next[1]-p[n-1][1]
		if math.Abs(ax*bz-az*bx) <= straight*(ax*bx+az*bz) {
			p = p[:n-1]
		}
	}
	return append(p, next)
}

// round keeps two decimals of n.
func round(n float64) float64 { return math.Round(n*100) / 100 }
