package traincommand

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
)

// background runs a job that may wait for worlds or the disk, and gets its answer to
// src. A source in no world can simply wait, which keeps a console's lines in order.
func background(src cmd.Source, o *cmd.Output, tx *world.Tx, job func(o *cmd.Output) error) {
	if tx == nil {
		report(o, job(o))
		return
	}
	send := replyTo(src, tx.World())
	go func() {
		late := &cmd.Output{}
		report(late, job(late))
		send(late)
	}()
}

// replyTo returns a function that sends output to src, which is now in w, from any
// goroutine and after its command has returned.
func replyTo(src cmd.Source, w *world.World) func(o *cmd.Output) {
	p, ok := src.(*player.Player)
	if !ok {
		return func(o *cmd.Output) { w.Do(func(*world.Tx) { src.SendCommandOutput(o) }) }
	}
	h := p.H()
	// This goes as chat, which a client shows as it is. Command output is translated,
	// and that would garble a % in a world's name or in a line of the config file.
	return func(o *cmd.Output) {
		h.Do(func(_ *world.Tx, e world.Entity) {
			p := e.(*player.Player)
			for _, message := range o.Messages() {
				p.Message(message)
			}
			for _, err := range o.Errors() {
				p.Message("§c" + err.Error())
			}
		})
	}
}

// report adds err to o as a sentence, unless it is nil.
func report(o *cmd.Output, err error) {
	if err != nil {
		first, size := utf8.DecodeRuneInString(err.Error())
		o.Error(string(unicode.ToUpper(first)) + strings.TrimSuffix(err.Error()[size:], ".") + ".")
	}
}

// visit runs f in a transaction of w and waits for it, so it is for background jobs.
// A panic in f comes back as an error: nothing would catch it on their goroutines.
func visit(w *world.World, f func(tx *world.Tx) error) (err error) {
	if failed := w.Do(func(tx *world.Tx) { err = f(tx) }).Wait(context.Background()); failed != nil {
		return failed
	}
	return err
}
