package lang

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
	"github.com/dragonfly-trains/trains/plugin/internal/tomlfile"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
)

// Folder is where an operator's language files are, beside the settings file.
const Folder = "train-languages"

var (
	// action matches {{.ID}} and the like, and field the names within one.
	action = regexp.MustCompile(`(?s){{.*?}}`)
	field  = regexp.MustCompile(`[{\s(|]\.\pL[\pL\d.]*`)
	// halfAction matches a name in single braces, which would be shown as it stands.
	halfAction = regexp.MustCompile(`{\s*\.?(\pL+)\s*}`)
)

// ReadBeside reads the language files beside the settings file at path, which may be empty.
// The error has a line for each mistake.
func ReadBeside(path string) (*Languages, error) {
	if path == "" {
		return builtIn(), nil
	}
	dir := filepath.Join(filepath.Dir(path), Folder)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var (
		wordings []*wording
		mistakes []error
	)
	files := map[language.Tag]string{}
	for _, e := range entries {
		// Notepad adds .txt unasked. What else lies there is backups, notes and hidden files.
		code, ok := strings.CutSuffix(strings.TrimSuffix(strings.ToLower(e.Name()), ".txt"), ".toml")
		if !ok || strings.HasPrefix(code, ".") {
			continue
		}
		path := filepath.Join(dir, e.Name())
		w, err := readWording(path, code)
		switch {
		case err != nil:
			mistakes = append(mistakes, err)
		case files[w.tag] != "":
			mistakes = append(mistakes, fmt.Errorf("%s: %s is for the same language; keep one", path, files[w.tag]))
		default:
			files[w.tag], wordings = e.Name(), append(wordings, w)
		}
	}
	if len(mistakes) > 0 {
		return nil, errors.Join(mistakes...)
	}
	return newLanguages(append(wordings, builtIn().wordings...)), nil
}

func parseCode(code string) (language.Tag, error) {
	tag, err := language.Parse(code)
	if err != nil || tag == language.Und {
		return tag, fmt.Errorf("%q is not the code of a language, as fr and pt_BR are", code)
	}
	return tag, nil
}

func readWording(path, code string) (*wording, error) {
	tag, err := parseCode(code)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	data, err := tomlfile.Read(path)
	if err != nil {
		return nil, err
	}
	return parseWording(path, tag, data)
}

// parseWording returns the sound messages of a file, even if it has mistakes too.
func parseWording(name string, tag language.Tag, data []byte) (*wording, error) {
	w := newWording(tag)
	document, err := tomlfile.Parse(name, data)
	if err != nil {
		return w, err
	}
	mistakes := w.addTable("", document)
	for _, id := range slices.Sorted(maps.Keys(w.messages)) {
		if w.messages[id].Other == "" {
			mistakes = append(mistakes, fmt.Errorf(`%s lacks its form "other"`, id))
		}
	}
	if err := w.bundle.AddMessages(tag, slices.Collect(maps.Values(w.messages))...); err != nil {
		mistakes = append(mistakes, err)
	}
	for i, mistake := range mistakes {
		mistakes[i] = fmt.Errorf("%s: %w", name, mistake)
	}
	return w, errors.Join(mistakes...)
}

// addTable adds the messages of a table whose keys follow prefix, and returns its mistakes.
func (w *wording) addTable(prefix string, table map[string]any) (mistakes []error) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		switch key := prefix + name; value := table[name].(type) {
		case map[string]any:
			mistakes = append(mistakes, w.addTable(key+".", value)...)
		case string:
			if err := w.add(key, strings.ReplaceAll(value, "\r\n", "\n")); err != nil {
				mistakes = append(mistakes, err)
			}
		default:
			mistakes = append(mistakes, fmt.Errorf("%s must be text in quotes", key))
		}
	}
	return mistakes
}

// add adds a message, or one plural form of it.
func (w *wording) add(key, text string) error {
	m, form := findMessage(key), "other"
	if dot := strings.LastIndex(key, "."); m == nil && dot >= 0 {
		if counted := findMessage(key[:dot]); counted != nil && slices.Contains(counted.params, countParam) {
			m, form = counted, spelling.Key(key[dot+1:])
		}
	}
	if m == nil {
		return unknownMessage(key)
	}
	text, err := m.checkTemplate(text)
	if err != nil {
		return fmt.Errorf("%s %w", key, err)
	}
	to := w.messages[m.ID]
	if to == nil {
		to = &i18n.Message{ID: m.ID}
	}
	slot := map[string]*string{"zero": &to.Zero, "one": &to.One, "two": &to.Two, "few": &to.Few, "many": &to.Many, "other": &to.Other}[form]
	switch {
	case slot == nil:
		return fmt.Errorf("%s has no form %q; the forms are zero, one, two, few, many and other", m.ID, form)
	case *slot != "":
		return fmt.Errorf("%s is set twice; keep one", key)
	}
	*slot, w.messages[m.ID] = text, to
	return nil
}

func findMessage(key string) *message {
	for _, m := range catalogue {
		if m != verbatim && strings.EqualFold(m.ID, strings.TrimSpace(key)) {
			return m
		}
	}
	return nil
}

func unknownMessage(key string) error {
	var ids []string
	for _, m := range catalogue {
		ids = append(ids, m.ID)
	}
	if nearest, ok := spelling.Nearest(key, ids); ok {
		return fmt.Errorf("there is no message %q; did you mean %s?", key, nearest)
	}
	return fmt.Errorf("there is no message %q", key)
}

// checkTemplate returns a new wording of m with its fields in their proper letter case.
func (m *message) checkTemplate(text string) (checked string, err error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("is empty; leave it out to keep the usual words")
	}
	for _, match := range halfAction.FindAllStringSubmatch(action.ReplaceAllString(text, ""), -1) {
		if param, ok := m.param(match[1]); ok {
			return "", fmt.Errorf("has %s; write {{.%s}}", match[0], param)
		}
	}
	checked = action.ReplaceAllStringFunc(text, func(a string) string {
		return field.ReplaceAllStringFunc(a, func(f string) string {
			before, name, _ := strings.Cut(f, ".")
			param, ok := m.param(name)
			if !ok {
				err = fmt.Errorf("has no field %q; %s", name, m.listParams())
			}
			return before + "." + param
		})
	})
	if err != nil {
		return "", err
	}
	if _, err := template.New("line").Parse(checked); err != nil {
		return "", fmt.Errorf("has a mistake in its braces (%s); %s", strings.TrimPrefix(err.Error(), "template: "), m.listParams())
	}
	return checked, nil
}

// param returns the parameter of m that has a name, in any letter case.
func (m *message) param(name string) (string, bool) {
	for _, param := range m.params {
		if strings.EqualFold(param, name) {
			return param, true
		}
	}
	return "", false
}

func (m *message) listParams() string {
	if len(m.params) == 0 {
		return "it takes no fields"
	}
	return "it takes {{." + strings.Join(m.params, "}}, {{.") + "}}"
}
