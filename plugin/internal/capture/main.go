// Capture records the demo's map as the README's moving picture. It needs Chromium. Start the
// demo, and run this beside it:
//
//	go run . -demo -offline
//	go run ./plugin/internal/capture
package main

import (
	"bytes"
	"context"
	"flag"
	"image"
	"image/gif"
	"image/png"
	"log"
	"os"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/dragonfly-trains/trains/plugin/internal/browser"
)

const (
	width, height = 1040, 540
	length        = 14 * time.Second
	interval      = 100 * time.Millisecond
)

func main() {
	out := flag.String("o", "docs/demo.gif", "the `file` to write")
	flag.Parse()
	if err := capture(*out); err != nil {
		log.Fatal(err)
	}
}

func capture(out string) error {
	tab, stop, err := browser.Open(context.Background())
	if err != nil {
		return err
	}
	defer stop()
	err = chromedp.Do(tab, chromedp.EmulateViewport(width, height), chromedp.Navigate("http://127.0.0.1:8132/"), chromedp.Sleep(2*time.Second))
	if err != nil {
		return err
	}
	all, err := record(tab, nil)
	if err != nil {
		return err
	}
	// The second half shows the timetable and the route of the second train.
	if err := chromedp.Do(tab, chromedp.Evaluate[chromedp.Void](`document.querySelectorAll(".row")[1].click()`)); err != nil {
		return err
	}
	all, err = record(tab, all)
	if err != nil {
		return err
	}
	animation, err := animate(all)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, animation); err != nil {
		return err
	}
	return os.WriteFile(out, file.Bytes(), 0o644)
}

// shot is a screenshot, and how long it lasts.
type shot struct {
	png   []byte
	lasts time.Duration
}

func (s shot) decode() (image.Image, error) { return png.Decode(bytes.NewReader(s.png)) }

// record appends half of the picture to shots.
func record(tab context.Context, shots []shot) ([]shot, error) {
	for end := time.Now().Add(length / 2); time.Now().Before(end); {
		start := time.Now()
		taken, err := chromedp.Call(tab, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
		if err != nil {
			return nil, err
		}
		time.Sleep(interval - time.Since(start))
		shots = append(shots, shot{taken.Data, time.Since(start)})
	}
	return shots, nil
}
