package lang

import (
	_ "embed"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/language"
)

var (
	//go:embed es.toml
	spanishFile []byte
	// builtIn is read on first use, since the catalogue is not whole until then.
	builtIn = sync.OnceValue(func() *Languages {
		// A test vouches for the file.
		spanish, _ := parseWording("es.toml", language.Spanish, spanishFile)
		return newLanguages([]*wording{spanish})
	})
	inUse atomic.Pointer[Languages]
)

// wording is the messages of one file.
type wording struct {
	*i18n.Localizer
	bundle *i18n.Bundle
	tag    language.Tag
	// messages holds those that the file has, by ID.
	messages map[string]*i18n.Message
}

func newWording(tag language.Tag) *wording {
	bundle := i18n.NewBundle(tag)
	return &wording{i18n.NewLocalizer(bundle), bundle, tag, map[string]*i18n.Message{}}
}

// Languages is the built-in translations with an operator's files over them. It never changes.
type Languages struct {
	// wordings has an operator's before the built-in ones.
	wordings []*wording
	tags     []language.Tag
	matcher  language.Matcher
}

func newLanguages(wordings []*wording) *Languages {
	tags := []language.Tag{language.English}
	for _, w := range wordings {
		tags = append(tags, w.tag)
	}
	return &Languages{wordings, tags, language.NewMatcher(tags)}
}

// Use puts l in force. Like Dragonfly's commands, that holds for the whole process.
func (l *Languages) Use() { inUse.Store(l) }

func current() *Languages {
	if l := inUse.Load(); l != nil {
		return l
	}
	return builtIn()
}

// wordingsFor returns where to look for a reader's messages, in order: for one in Mexico, es_MX,
// then es, then en.
func (l *Languages) wordingsFor(reader language.Tag) []*wording {
	_, best, confidence := l.matcher.Match(reader)
	if confidence < language.High {
		best = 0
	}
	return l.wordingsOf(l.tags[best], withoutRegion(l.tags[best]), language.English)
}

func (l *Languages) wordingsOf(tags ...language.Tag) (found []*wording) {
	for _, tag := range tags {
		for _, w := range l.wordings {
			if w.tag == tag && !slices.Contains(found, w) {
				found = append(found, w)
			}
		}
	}
	return found
}

func withoutRegion(tag language.Tag) language.Tag {
	base, _ := tag.Base()
	return language.Make(base.String())
}

// WriteMissing writes, in English and as a language file, the messages that no file of the
// language with the code given has.
func (l *Languages) WriteMissing(out io.Writer, code string) error {
	tag, err := parseCode(code)
	if err != nil {
		return err
	}
	wordings, missing := l.wordingsOf(tag, withoutRegion(tag)), map[string]string{}
	for _, m := range catalogue {
		switch {
		case m == verbatim || slices.ContainsFunc(wordings, func(w *wording) bool { return w.messages[m.ID] != nil }):
		case m.One == "":
			missing[m.ID] = m.Other
		default:
			missing[m.ID+".one"], missing[m.ID+".other"] = m.One, m.Other
		}
	}
	return toml.NewEncoder(out).Encode(missing)
}
