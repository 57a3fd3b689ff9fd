// Package browser starts headless Chromium, for the tests of the map and for the README's picture.
package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// ErrNotFound is returned if no browser is installed.
var ErrNotFound = errors.New("neither Chromium nor Chrome is on the PATH")

// Open returns the context of a tab, whose browser starts on first use and ends with stop.
func Open(ctx context.Context) (tab context.Context, stop func(), err error) {
	path, err := find()
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		// The map is all that it may reach.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		// It does not start as root with its sandbox on.
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	tab, _ = chromedp.NewContext(ctx)
	return tab, stop, nil
}

func find() (string, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNotFound
}

// Prefer has a tab ask for the "light" or the "dark" colour scheme.
func Prefer(tab context.Context, scheme string) error {
	_, err := chromedp.Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	return err
}
