// Film draws the demo railway from above as an animated picture, from the packets that
// a client receives. Start the demo, give its trains two minutes to settle into their
// round, and run it beside the server:
//
//	go run . -demo -offline
//	go run ./plugin/internal/film
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image/gif"
	"os"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/go-gl/mathgl/mgl64"
)

// viewDistance is the chunks that the client needs to see all of the railway.
const viewDistance = 8

func main() {
	port := flag.Int("port", 19132, "the `port` of the demo on 127.0.0.1")
	out := flag.String("o", "docs/demo.gif", "the `file` to write")
	length := flag.Duration("watch", time.Minute, "how long to watch, which must be more than a lap")
	flag.Parse()
	if err := run(fmt.Sprintf("127.0.0.1:%d", *port), *out, *length); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(addr, out string, length time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), length+time.Minute)
	defer cancel()
	world.DefaultBlockRegistry.Finalize()

	b, err := bot.Config{ChunkRadius: viewDistance}.Dial(ctx, addr, "Camera")
	if err != nil {
		return err
	}
	defer b.Close()
	// In the middle, no train is so far off that its moves come more rarely than frames.
	if err := b.MoveTo(ctx, mgl64.Vec3{0, b.View().Self.Position.Y(), 0}); err != nil {
		return err
	}
	ground, err := survey(ctx, b)
	if err != nil {
		return err
	}
	shots, err := shoot(b, length)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, animate(ground, lap(shots))); err != nil {
		return err
	}
	return os.WriteFile(out, file.Bytes(), 0o644)
}
