package built_test

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

var loadFor = flag.Duration("load", 0, "run TestLoad for this long")

// TestLoad runs the built server with 2,200 full routed trains on one network and the map open. Twenty
// players ride among the 200 trains of one corner. It logs the tick rate and the memory ten times.
// It is a measurement, so it runs only when asked.
func TestLoad(t *testing.T) {
	if *loadFor == 0 {
		t.Skip("give -load a duration")
	}
	const players, trains, spells = 20, 2200, 10
	n := testkit.NewNetwork(t, trains)
	f := n.Surveyed(t)
	ids := n.Populate(f, trains, 1, cart.Minecart, cart.Minecart, cart.Minecart, cart.Minecart, cart.Minecart, cart.Chest, cart.Chest)
	n.Save(f)
	dir := folder(t, anyMapPort)
	f.Must(os.Rename(f.Dir, dir+"/world"))

	// Built after this, it would leave the compiler's own trace in the build cache.
	_, _ = binary()
	t.Setenv("GODEBUG", "gctrace=1")
	p := serve(t, dir)
	p.console("train stop all")
	riders := make([]*bot.Bot, players)
	for i := range riders {
		// They are spread over ten towns by ten.
		riders[i] = p.seat(fmt.Sprint("Player", i), ids[n.StationAt(i%5*2+1, i/5*5/2+1)])
	}
	before := p.mapped()
	p.console("train start all")
	frames := p.watchMap()

	for spell := range spells {
		// The world sends its time once in every 20 ticks.
		clock, used := riders[0].Record(packet.IDSetTime), p.cpu()
		select {
		case <-time.After(*loadFor / spells):
		case <-p.exited:
			t.Fatal("the server stopped")
		}
		mean, slowest := tickRates(t, clock.Stop())
		cores := float64(p.cpu()-used) / float64(*loadFor/spells)
		p.console("train stats")
		t.Logf("%v: %.2f ticks a second (%.1f over the slowest 20), %s MB live, %d MB resident, %.2f cores, %d map frames; %s",
			*loadFor/spells*time.Duration(spell+1), mean, slowest, p.liveHeap(), p.resident()>>20, cores, frames.Swap(0), p.await(`Overworld: .*`)[0])
	}

	for i, b := range riders {
		if err := b.Sync(patiently(t)); err != nil || len(b.Faults()) > 0 || !b.View().Self.Riding() {
			t.Errorf("player %d: error %v, faults %q, riding %v", i, err, b.Faults(), b.View().Self.Riding())
		}
	}
	whole, moved := 0, 0
	for i, train := range p.mapped() {
		if train.Carts == 8 {
			whole++
		}
		if train.Odometer != before[i].Odometer {
			moved++
		}
	}
	t.Logf("%d of %d trains are whole, and %d have moved", whole, trains, moved)
	// They all ask for their first routes at once.
	if whole != trains || moved != trains && *loadFor >= 2*time.Minute {
		t.Fail()
	}
	p.stop(os.Interrupt)
}

// seat connects a player, and has them board the train with an ID, which must be standing.
func (p *process) seat(name string, train int64) *bot.Bot {
	p.t.Helper()
	must := func(err error) {
		p.t.Helper()
		if err != nil {
			p.t.Fatal(name, ": ", err)
		}
	}
	b, err := bot.Config{ChunkRadius: 12}.Dial(patiently(p.t), p.addr, name)
	must(err)
	p.t.Cleanup(func() { _ = b.Close() })
	spawn := b.View().Self.Position
	_, err = b.Command(patiently(p.t), fmt.Sprint("/train tp ", train))
	must(err)

	var seat uint64
	must(b.Await(patiently(p.t), func(v *bot.View) bool {
		distance := func(e bot.Entity) float64 { return e.Position.Sub(v.Self.Position).Len() }
		carts := slices.DeleteFunc(v.Entities("minecraft:minecart"), func(e bot.Entity) bool {
			_, furnace := e.DisplayBlock()
			return furnace || distance(e) > 5
		})
		if len(carts) == 0 || v.Self.Position == spawn {
			return false
		}
		seat = slices.MinFunc(carts, func(a, b bot.Entity) int { return cmp.Compare(distance(a), distance(b)) }).ID
		return true
	}))
	must(b.Click(patiently(p.t), seat))
	must(b.Await(patiently(p.t), func(v *bot.View) bool { return v.Self.Vehicle == seat }))
	return b
}

// watchMap reads the map's events until p stops, as a browser would, and counts the frames.
func (p *process) watchMap() *atomic.Int64 {
	p.t.Helper()
	answer, err := http.Get(p.mapLink() + "events")
	if err != nil {
		p.t.Fatal(err)
	}
	var frames atomic.Int64
	go func() {
		defer answer.Body.Close()
		lines := bufio.NewScanner(answer.Body)
		for lines.Buffer(nil, 1<<26); lines.Scan(); {
			if string(lines.Bytes()) == "event: trains" {
				frames.Add(1)
			}
		}
	}()
	return &frames
}

// tickRates returns the ticks a second over all of some times that a player was sent, and between the
// two that lie furthest apart.
func tickRates(t *testing.T, times []bot.Arrival) (mean, slowest float64) {
	if len(times) < 2 {
		t.Fatal("the run is too short to time")
	}
	rate := func(from, to bot.Arrival) float64 {
		return float64(to.Packet.(*packet.SetTime).Time-from.Packet.(*packet.SetTime).Time) / to.Time.Sub(from.Time).Seconds()
	}
	slowest = rate(times[0], times[1])
	for i := range times[1:] {
		slowest = min(slowest, rate(times[i], times[i+1]))
	}
	return rate(times[0], times[len(times)-1]), slowest
}

// procField returns a number from one of the files in which Linux describes p, or 0 elsewhere.
func (p *process) procField(file string, index int) (n int) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.cmd.Process.Pid, file))
	if fields := strings.Fields(string(text)); index < len(fields) {
		n, _ = strconv.Atoi(fields[index])
	}
	return n
}

// liveHeap returns the megabytes that the last collection left, which p must have been told to print.
func (p *process) liveHeap() string {
	all := regexp.MustCompile(`->(\d+) MB, \d+ MB goal`).FindAllStringSubmatch(p.output(), -1)
	return all[len(all)-1][1]
}

// resident returns the bytes of memory that p holds.
func (p *process) resident() int { return p.procField("statm", 1) * os.Getpagesize() }

// cpu returns the processor time that p has used.
func (p *process) cpu() time.Duration {
	const user, system, unit = 13, 14, 10 * time.Millisecond
	return time.Duration(p.procField("stat", user)+p.procField("stat", system)) * unit
}
