package built_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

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
	p.stdin, err = p.cmd.StdinPipe()
	if err == nil {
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
