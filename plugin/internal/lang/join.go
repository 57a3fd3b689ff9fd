package lang

import "github.com/nicksnyder/go-i18n/v2/i18n"

// Lines returns texts, each on a line of its own.
func Lines(texts ...Text) Text { return join(twoLines, texts) }

// List returns texts as a list within one line.
func List(texts ...Text) Text { return join(twoItems, texts) }

var (
	twoLines = declare(i18n.Message{ID: "join.lines", Other: "{{.First}}\n{{.Next}}"}, "First", "Next")
	twoItems = declare(i18n.Message{ID: "join.list", Other: "{{.First}}, {{.Next}}"}, "First", "Next")
)

func join(two *message, texts []Text) (joined Text) {
	for i, t := range texts {
		if i > 0 {
			t = two.with(joined, t)
		}
		joined = t
	}
	return joined
}
