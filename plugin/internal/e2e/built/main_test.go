package built_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
)

const (
	// patience bounds any one wait on the server. Only a failing test uses it up.
	patience = 2 * time.Minute
	// anyPort starts a config file that lets the system pick a port on this computer.
	anyPort = "[Network]\nAddress = \"127.0.0.1:0\"\n"
	// anyMapPort does the same for the map, which the demo would put on a port of its own.
	anyMapPort = "[Map]\nAddress = \"127.0.0.1:0\"\n"
)

// binary builds the server on its first call, and returns its path.
var binary func() (string, error)

func TestMain(m *testing.M) {
	// These tests mostly wait for their servers. The command line overrides this.
	_ = flag.Set("test.parallel", "8")
	flag.Parse()
	if testing.Short() {
		fmt.Println("-short skips the built server")
		return
	}
	dir, err := os.MkdirTemp("", "trains")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = sync.OnceValues(func() (string, error) {
		path := filepath.Join(dir, "trains.exe")
		if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "github.com/dragonfly-trains/trains").CombinedOutput(); err != nil {
			return "", fmt.Errorf("go build: %w\n%s", err, out)
		}
		return path, nil
	})
	m.Run()
}

// process is one run of the built server. To restart it, serve its dir again.
type process struct {
	// dir is its working folder, and addr where it listens, once it does.
	dir, addr string
	stdin     io.WriteCloser

	t      *testing.T
	cmd    *exec.Cmd
	exited chan struct{}

	mu      sync.Mutex
	printed strings.Builder
	// awaited is how much of what it printed await has gone past.
	awaited int
	grew    chan struct{}
}

// folder returns a new working folder whose config.toml is anyPort and then tables.
func folder(t *testing.T, tables string) string {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "config.toml"), anyPort+tables)
	return dir
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// serve starts the server in dir with -offline and flags, and waits until it is up.
func serve(t *testing.T, dir string, flags ...string) *process {
	t.Helper()
	return execute(t, dir, append(flags, "-offline")...).ready()
}

// execute starts the server in dir with just the flags given, and kills it when the
// test ends. Sign-in calls outside hosts, so the flags or the config must prevent it.
func execute(t *testing.T, dir string, flags ...string) *process {
	t.Helper()
	path, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	p := &process{dir: dir, t: t, cmd: exec.Command(path, flags...), exited: make(chan struct{}), grew: make(chan struct{}, 1)}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = dir, p, p
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.kill()
		if strings.Contains(p.output(), "goroutine ") {
			t.Error("the server printed a stack trace")
		}
		if t.Failed() {
			t.Logf("the server printed:\n%s", p.output())
		}
	})
	return p
}

// ready waits until p takes players.
func (p *process) ready() *process {
	p.t.Helper()
	p.addr = p.await(`[Ll]istener running\. addr=(\S+)`)[1]
	p.await(`server started`)
	return p
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case p.grew <- struct{}{}:
	default:
	}
	return p.printed.Write(b)
}

// output returns all that p has printed, to either stream.
func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.printed.String()
}

// await waits for p to print a match of pattern after the one last awaited, and
// returns it with its groups.
func (p *process) await(pattern string) []string {
	p.t.Helper()
	re, timeout := regexp.MustCompile(pattern), time.After(patience)
	for over := false; ; {
		fresh := p.output()[p.awaited:]
		if at := re.FindStringIndex(fresh); at != nil {
			p.awaited += at[1]
			return re.FindStringSubmatch(fresh)
		}
		if over {
			p.t.Fatalf("the server never printed %#q", pattern)
		}
		select {
		case <-p.grew:
		case <-p.exited:
			over = true
		case <-timeout:
			over = true
		}
	}
}

// console types a line into p.
func (p *process) console(line string) {
	p.t.Helper()
	if _, err := fmt.Fprintln(p.stdin, line); err != nil {
		p.t.Fatal(err)
	}
}

// join connects a player, who must have been sent no fault when the test ends.
func (p *process) join(name string) *bot.Bot {
	p.t.Helper()
	b, err := bot.Dial(patiently(p.t), p.addr, name)
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		_ = b.Close()
		if faults := b.Faults(); len(faults) > 0 {
			p.t.Errorf("%s was sent faults: %q", name, faults)
		}
	})
	return b
}

// patiently returns a context for a bot's actions, which ends if they take too long.
func patiently(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// stop sends p a signal, and ends the test unless it then exits with status 0.
func (p *process) stop(sig os.Signal) {
	p.t.Helper()
	if runtime.GOOS == "windows" {
		p.t.Skip("Windows cannot send a process that signal")
	}
	if err := p.cmd.Process.Signal(sig); err != nil {
		p.t.Fatal(err)
	}
	p.exits(0)
}

// kill ends p as a crash would, and waits until it has gone.
func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

// exits waits for p to exit, and ends the test unless it does so with status.
func (p *process) exits(status int) {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatal("the server did not exit")
	}
	if state := p.cmd.ProcessState; state.ExitCode() != status {
		p.t.Fatalf("the server ended with %v, want status %d", state, status)
	}
}

// leaves checks that the working folder of p holds just the names given, in order.
func (p *process) leaves(names ...string) {
	p.t.Helper()
	entries, err := os.ReadDir(p.dir)
	var found []string
	for _, e := range entries {
		found = append(found, e.Name())
	}
	if err != nil || !slices.Equal(found, names) {
		p.t.Errorf("the folder holds %q (%v), want %q", found, err, names)
	}
}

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

func TestOnlyOfflineMakesEveryoneAnOperator(t *testing.T) {
	t.Parallel()
	dir := folder(t, "[Server]\nAuthEnabled = false\n[Trains]\nOperators = [\"Alex\"]\n")
	for flag, want := range map[string]bool{"-offline": true, "-offline=false": false} {
		p := execute(t, dir, flag).ready()
		out, err := p.join("Alex").Command(patiently(t), "/train remove 1")
		if err != nil {
			t.Fatal(err)
		}
		if refused := strings.Contains(strings.Join(out.Errors, "\n"), "not permitted"); refused == want {
			t.Errorf("with %s, an operator's command gave %q", flag, out)
		}
		p.kill()
	}
}

func TestDemo(t *testing.T) {
	t.Parallel()
	p := serve(t, folder(t, anyMapPort), "-demo")
	first, ctx := p.mapped(), patiently(t)
	for now := first; len(now) < 8 || len(first) == 0 || now[0].Odometer == first[0].Odometer; now = p.mapped() {
		if ctx.Err() != nil {
			t.Fatalf("with nobody online the map shows %v, and then %v", first, now)
		}
	}
	b := p.join("Alex")
	if err := b.Await(patiently(t), func(v *bot.View) bool { return len(v.Entities("minecraft:minecart")) > 0 }); err != nil {
		t.Errorf("no cart came into view of the spawn: %v", err)
	}
	p.stop(os.Interrupt)
	p.leaves("config.toml")
}

func TestConsole(t *testing.T) {
	t.Parallel()
	p := serve(t, folder(t, anyMapPort), "-demo")
	p.console("/train stop 1\n\n  train   list \r\nfly")
	p.await(`Stopped train 1\.`)
	p.await(`Overworld .* stopped\n`)
	p.await(`There is no command "fly"`)

	write(t, filepath.Join(p.dir, "config.toml"), anyPort+"[Trains]\nMaxTrailers = 2\n")
	p.console("train reload")
	p.await(`\[Map\] needs a restart`)
	for ctx := patiently(t); p.mapped()[0].Carts != 3; {
		if ctx.Err() != nil {
			t.Fatal("the train is as long as before")
		}
	}

	// The last line needs no line end, and the server outlives its input.
	_, _ = io.WriteString(p.stdin, "train start 1")
	_ = p.stdin.Close()
	p.await(`Started train 1\.`)
	p.join("Alex")
	p.stop(os.Interrupt)
}
