package webmap

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
)

// pipes is a listener in memory, whose deadlines go by a bubble's clock.
type pipes struct {
	waiting chan net.Conn
	close   func()
}

func (l pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (l pipes) Close() error {
	l.close()
	return nil
}

func (l pipes) Accept() (net.Conn, error) {
	if c, ok := <-l.waiting; ok {
		return c, nil
	}
	return nil, net.ErrClosed
}

// servePipes serves the map of an empty world, and returns a function that connects and sends some text.
func servePipes(t *testing.T) (send func(text string) net.Conn) {
	waiting := make(chan net.Conn, maxConnections+1)
	h := NewHandler(func(context.Context, []snapshot.Sign) []*snapshot.World { return []*snapshot.World{{}} })
	t.Cleanup(serve(pipes{waiting, sync.OnceFunc(func() { close(waiting) })}, h, slog.New(slog.DiscardHandler)).Close)
	return func(text string) net.Conn {
		ours, theirs := net.Pipe()
		t.Cleanup(func() { _ = ours.Close() })
		waiting <- theirs
		go func() { _, _ = io.WriteString(ours, text) }()
		return ours
	}
}

func request(path string) string { return "GET " + path + " HTTP/1.1\r\nHost: map\r\n\r\n" }

func TestSlowAndIdleConnectionsAreClosed(t *testing.T) {
	for _, text := range []string{"", "GET / HTTP/1.1\r\nHost: map\r\n", request("/railway.json")} {
		synctest.Test(t, func(t *testing.T) {
			start, c := time.Now(), servePipes(t)(text)
			if _, err := io.ReadAll(c); err != nil || time.Since(start) != readPatience {
				t.Errorf("after %q the connection ended in %v with %v", text, time.Since(start), err)
			}
		})
	}
}

func TestStreamLastsOnlyWhileItIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := servePipes(t)(request("/events"))
		for start := time.Now(); time.Since(start) < 2*writePatience; {
			if _, err := c.Read(make([]byte, 1024)); err != nil {
				t.Fatalf("the stream ended after %v: %v", time.Since(start), err)
			}
		}
		time.Sleep(writePatience + time.Second)
		if _, err := c.Read(make([]byte, 1)); err == nil {
			t.Error("a stream that nobody read is still open")
		}
	})
}

func TestConnectionsBeyondTheLimitWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, send := time.Now(), servePipes(t)
		for range maxConnections {
			send("")
		}
		if got := statusOf(t, send(request("/railway.json"))); got != http.StatusOK || time.Since(start) != readPatience {
			t.Errorf("one connection too many got %d after %v", got, time.Since(start))
		}
	})
}

func TestLongRequestIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := servePipes(t)(request("/" + strings.Repeat("x", 2*maxHeaderBytes)))
		if got := statusOf(t, c); got != http.StatusRequestHeaderFieldsTooLarge {
			t.Errorf("got %d", got)
		}
		// The server lingers before it hangs up.
		time.Sleep(time.Second)
	})
}

func statusOf(t *testing.T, c net.Conn) int {
	t.Helper()
	answer, err := http.ReadResponse(bufio.NewReader(c), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	return answer.StatusCode
}
