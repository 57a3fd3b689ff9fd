package built_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
)

func TestSignalsStopTheServerCleanly(t *testing.T) {
	t.Parallel()
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		p := serve(t, folder(t, ""))
		b := p.join("Alex")
		p.stop(sig)
		p.await("Server closed")
		p.leaves("config.toml", "players", "resources", "world")
		if err := b.Await(patiently(t), func(*bot.View) bool { return false }); errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%v left the player connected", sig)
		}
	}
}

func TestInterruptDuringStartUp(t *testing.T) {
	t.Parallel()
	for _, demo := range []string{"-demo=false", "-demo"} {
		p := execute(t, folder(t, anyMapPort), "-offline", demo)
		// The worlds have yet to be opened at this point.
		p.await("[Ll]istener running")
		p.stop(os.Interrupt)
	}
}

func TestFirstStartWritesTheConfig(t *testing.T) {
	t.Parallel()
	// A file in the world's place ends the run before it takes the default port.
	dir := t.TempDir()
	write(t, filepath.Join(dir, "world"), "")
	p := execute(t, dir, "-offline", "-config", "mine.toml")
	p.exits(1)
	p.await("create world provider")
	p.leaves("mine.toml", "world")

	written, _ := os.ReadFile(filepath.Join(dir, "mine.toml"))
	if shipped, err := os.ReadFile("../../../../config.toml"); err != nil || string(written) != string(shipped) {
		t.Errorf("the new file is not the commented config.toml (%v):\n%s", err, written)
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := execute(t, dir, "-check")
	p.exits(1)
	p.await("config.toml")
	p.leaves()

	write(t, filepath.Join(dir, "mine.toml"), "[Network]\nAddress = \":19200\"\n[Trains]\nMaxTrailers = 3\n")
	for flag, want := range map[string]struct {
		address string
		signIn  bool
	}{"-offline=false": {":19200", true}, "-offline": {"127.0.0.1:19200", false}} {
		p := execute(t, dir, "-check", "-config", "mine.toml", flag)
		p.exits(0)
		p.leaves("mine.toml")
		printed := filepath.Join(t.TempDir(), "printed.toml")
		if err := os.WriteFile(printed, []byte(p.output()), 0o600); err != nil {
			t.Fatal(err)
		}
		f, err := config.Read(printed)
		if err != nil || f.Trains.MaxTrailers != 3 || f.Network.Address != want.address || f.Server.AuthEnabled != want.signIn {
			t.Errorf("with %s, the settings in force are wrong (%v)", flag, err)
		}
	}
}

func TestBadStartsSayWhy(t *testing.T) {
	t.Parallel()
	taken, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	takenByWeb, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer takenByWeb.Close()
	address, mapAddress := "[Network]\nAddress = %q\n", anyPort+"[Map]\nAddress = %q\n"

	for name, c := range map[string]struct {
		config, flag, says string
		status             int
	}{
		"port taken":      {fmt.Sprintf(address, taken.LocalAddr()), "-demo=false", "no listener came up: .*" + taken.LocalAddr().String(), 1},
		"map port taken":  {fmt.Sprintf(mapAddress, takenByWeb.Addr()), "-demo", "the map cannot be served at Map.Address .*" + takenByWeb.Addr().String(), 1},
		"bad map address": {fmt.Sprintf(mapAddress, "8132"), "-demo", `config.toml: Map.Address is "8132", but must be "host:port"`, 1},
		"no port":         {fmt.Sprintf(address, "127.0.0.1"), "-check", `config.toml: Network.Address must be "host:port"`, 1},
		"port too high":   {fmt.Sprintf(address, ":70000"), "-check", "Network.Address .* invalid port", 1},
		"misspelt key":    {anyPort + "[Trains]\nMaxTrailer = 3\n", "-demo=false", "config.toml: .*MaxTrailer", 1},
		"checked value":   {anyPort + "[Trains]\nMaxTrailers = 99\n", "-check", "config.toml: .*MaxTrailers.*31", 1},
		"unknown flag":    {anyPort, "-dmeo", "not defined: -dmeo", 2},
		"flag, no hyphen": {anyPort, "demo", `unexpected argument "demo"`, 2},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, filepath.Join(dir, "config.toml"), c.config)
			p := execute(t, dir, "-offline", c.flag)
			p.exits(c.status)
			p.await(c.says)
		})
	}
}

func TestDamagedCartStoreStopsStartUp(t *testing.T) {
	t.Parallel()
	dir := folder(t, "")
	store := filepath.Join("world", "trains")
	if err := os.MkdirAll(filepath.Join(dir, store), 0o755); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, store, "CURRENT"), "scribble")
	p := execute(t, dir, "-offline")
	p.exits(1)
	p.await(regexp.QuoteMeta(store))
}
