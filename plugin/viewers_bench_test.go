package plugin_test

import (
	"fmt"
	"log/slog"
	"runtime"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/player/skin"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// audience is a hand-stepped world with real sessions in it.
type audience struct {
	*testkit.World
	sessions []*session.Session
	meters   []*testkit.Meter
}

// join adds a player at pos whose session sees radius chunks, or nothing if that is 0.
// A session that is not wrapped gets one ViewEntityMovement for each cart that moves.
// The function returned takes the player out again.
func (a *audience) join(pos mgl64.Vec3, radius int, wrapped bool) (leave func()) {
	m := &testkit.Meter{ID: uuid.New(), Drained: make(chan struct{}, 1)}
	var conn session.Conn = m
	if wrapped {
		conn = a.Hub().Wrap(m)
	}
	s := session.Config{Log: slog.New(slog.DiscardHandler), MaxChunkRadius: 8, HandleStop: func(*world.Tx, session.Controllable) {}}.New(conn)
	h := world.EntitySpawnOpts{ID: m.ID}.New(player.Type, player.Config{Session: s, UUID: m.ID, Position: pos, GameMode: world.GameModeSpectator})
	s.SetHandle(h, skin.New(64, 64))
	a.Hub().Player = func(uuid.UUID) (*world.EntityHandle, bool) { return h, true }
	l := world.NewLoader(radius, a.World.World, s)
	a.Do(func(tx *world.Tx) {
		tx.AddEntity(h)
		if radius > 0 {
			l.Move(tx, pos)
			l.Load(tx, 4*(radius+1)*(radius+1))
		}
	})
	// The first read is what joins a wrapped connection to its session.
	_, _ = conn.ReadPacket()
	a.sessions, a.meters = append(a.sessions, s), append(a.meters, m)
	return func() {
		s.CloseConnection()
		a.Do(func(tx *world.Tx) {
			p, _ := h.Entity(tx)
			l.Close(tx)
			s.Close(nil, p.(*player.Player))
			tx.RemoveEntity(p)
		})
	}
}

// play steps the world until all of it is encoded, and returns the bytes so far.
func (a *audience) play(ticks int) (total int) {
	a.Step(ticks)
	for i, s := range a.sessions {
		s.ViewTime(testkit.DrainTime)
		<-a.meters[i].Drained
		total += a.meters[i].Bytes
	}
	return total
}

// leashBytes returns the part of what play returned that refreshed leashes.
func (a *audience) leashBytes() (total int) {
	for _, m := range a.meters {
		total += m.LeashBytes
	}
	return total
}

// BenchmarkViewers compares three worlds with the same trains and players, who are
// sent the carts our way, the plain way and not at all. An op is one tick.
func BenchmarkViewers(b *testing.B) {
	const viewers, carts, radius = 20, 1000, 8
	// On one processor, the time that passes is the time that all goroutines take.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))

	s := trainsScene(carts)
	var worlds [3]audience
	ours, plain, blind := 0, 1, 2
	for i := range worlds {
		a := &worlds[i]
		a.World = s.build(b)
		for v := range viewers {
			pos := mgl64.Vec3{float64(v%5)*3 + 1, 70, float64(v/5)*4 + 1}
			if i == blind {
				b.Cleanup(a.join(pos, 0, false))
			} else {
				b.Cleanup(a.join(pos, radius, i == ours))
			}
		}
	}

	var spent [3]time.Duration
	var first, sent [3]int
	for i := range worlds {
		first[i] = worlds[i].play(roundTicks)
	}
	ticks, leashes := 0.0, -worlds[ours].leashBytes()
	for b.Loop() {
		for i := range worlds {
			a := &worlds[i]
			s.round(b, a.World, func() { spent[i] += timed(func() { sent[i] = a.play(roundTicks) - first[i] }) })
		}
		ticks += roundTicks
	}
	for _, m := range worlds[ours].meters {
		if m.Carts != carts {
			b.Fatalf("a viewer sees %d carts, want %d", m.Carts, carts)
		}
	}
	b.ReportMetric(float64(spent[ours])/ticks, "ns/op")
	b.ReportMetric(float64(sent[ours])/ticks/viewers, "B/viewer")
	b.ReportMetric(float64(sent[ours])/float64(sent[plain]), "x-bytes")
	b.ReportMetric(float64(leashes+worlds[ours].leashBytes())/float64(sent[plain]), "x-bytes-leashes")
	b.ReportMetric(float64(spent[ours]-spent[blind])/float64(spent[plain]-spent[blind]), "x-cpu")
}

// BenchmarkJoin times a player joining beside a yard of resting carts, until all that
// they see is encoded. x-empty compares that with joining beside the bare track.
func BenchmarkJoin(b *testing.B) {
	for _, carts := range []int{80, 2000} {
		b.Run(fmt.Sprint("yard-", carts), func(b *testing.B) {
			s := yardScene(carts)
			full := s.build(b)
			bare, _ := s.bare(b)
			var spent [2]time.Duration
			joins := 0.0
			for b.Loop() {
				for i, w := range []*testkit.World{full, bare} {
					var leave func()
					a := audience{World: w}
					spent[i] += timed(func() {
						leave = a.join(mgl64.Vec3{64, 70, 8}, 8, true)
						a.play(0)
					})
					leave()
				}
				joins++
			}
			b.ReportMetric(float64(spent[0])/joins, "ns/op")
			b.ReportMetric(float64(spent[0])/float64(spent[1]), "x-empty")
		})
	}
}
