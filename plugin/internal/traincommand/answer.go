package traincommand

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

// answer is the output of a command, in the language of whoever ran it.
type answer struct {
	output *cmd.Output
	reader lang.Reader
	// chat is the player who ran it, while that is in progress.
	chat *player.Player
}

// answerTo returns an answer for src that is written to o.
func answerTo(src cmd.Source, o *cmd.Output) answer {
	p, _ := src.(*player.Player)
	if r, ok := src.(lang.Reader); ok {
		return answer{o, lang.Locale(r.Locale()), p}
	}
	return answer{o, lang.Server, p}
}

// garbles reports whether the reader's client would spoil s as a command's output, which it
// translates. It shows the chat as it is.
func (a answer) garbles(s string) bool { return a.chat != nil && strings.Contains(s, "%") }

func (a answer) print(t lang.Text) {
	if s := t.For(a.reader); a.garbles(s) {
		a.chat.Message(s)
	} else {
		a.output.Print(s)
	}
}

func (a answer) refuse(t lang.Text) {
	if s := t.For(a.reader); a.garbles(s) {
		a.chat.Message(lang.Refused(t).For(a.reader))
	} else {
		a.output.Error(s)
	}
}

// report adds err as a sentence, unless it is nil.
func (a answer) report(err error) {
	if err == nil {
		return
	}
	reason := lang.Explain(err).For(a.reader)
	first, size := utf8.DecodeRuneInString(reason)
	sentence := string(unicode.ToUpper(first)) + reason[size:]
	if last, _ := utf8.DecodeLastRuneInString(reason); !unicode.Is(unicode.Sentence_Terminal, last) {
		sentence += "."
	}
	a.refuse(lang.Verbatim(sentence))
}

// background runs a job that may wait for worlds or the disk, and gets its answer to
// src. A source in no world can simply wait, which keeps a console's lines in order.
func background(src cmd.Source, a answer, tx *world.Tx, job func(a answer) error) {
	if tx == nil {
		a.report(job(a))
		return
	}
	send := replyTo(src, tx.World())
	go func() {
		late := answer{output: &cmd.Output{}, reader: a.reader}
		late.report(job(late))
		send(late.output)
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

// doAndWait runs f in a transaction of w and waits for it, so it is for background jobs.
// A panic in f comes back as an error: nothing would catch it on their goroutines.
func doAndWait(w *world.World, f func(tx *world.Tx) error) (err error) {
	if failed := w.Do(func(tx *world.Tx) { err = f(tx) }).Wait(context.Background()); failed != nil {
		return failed
	}
	return err
}
