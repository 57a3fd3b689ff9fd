package lang_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

var (
	// showsText matches the calls that put text before a player. A cmd.Output is always named o or output.
	showsText = regexp.MustCompile(`\.(Messagef?|Send(Tip|Popup|JukeboxPopup|Toast)|With(Body|Subtitle|ActionText|Lore))$` +
		`|^(o|output)\.(Print|Error)f?$|^(form|title|bossbar|scoreboard)\.New|^lang\.Verbatim$`)
	// word matches two letters together, which a colour code or a format verb does not have.
	word = regexp.MustCompile(`\pL\pL`)
)

func TestNoTextForPlayersOutsideTheCatalogue(t *testing.T) {
	files, calls := token.NewFileSet(), 0
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || !showsText.MatchString(calledName(call)) {
				continue
			}
			calls++
			for _, arg := range call.Args {
				// This compiles, but would be English for everyone.
				if s := types.ExprString(arg); strings.HasPrefix(s, "lang.") && !strings.Contains(s, ".For(") {
					t.Errorf("%v: %s has no reader", files.Position(arg.Pos()), s)
				}
			}
			for inner := range ast.Preorder(call) {
				if s, ok := inner.(*ast.BasicLit); ok && s.Kind == token.STRING && word.MatchString(s.Value) {
					t.Errorf("%v: %s belongs in the catalogue", files.Position(s.Pos()), s.Value)
				}
			}
		}
		return nil
	})
	if err != nil || calls == 0 {
		t.Fatalf("found %d calls that show text: %v", calls, err)
	}
}

// calledName returns "x.F" for a call of x.F, and ".F" where x is more than a name.
func calledName(call *ast.CallExpr) string {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	if x, ok := selector.X.(*ast.Ident); ok {
		return x.Name + "." + selector.Sel.Name
	}
	return "." + selector.Sel.Name
}

func TestEachStatusHasItsOwnWords(t *testing.T) {
	for status, want := range map[locomotive.Status]string{
		locomotive.Running:     "running",
		locomotive.Following:   "waiting for another train",
		locomotive.Approaching: "approaching a station",
		locomotive.AtStation:   "at a station",
		locomotive.Blocked:     "blocked",
		locomotive.Driven:      "being driven",
		locomotive.Parked:      "parked",
		locomotive.Stopped:     "stopped",
		locomotive.OutOfFuel:   "out of fuel",
		locomotive.Derailed:    "derailed",
		locomotive.Halted:      "halted at the edge of loaded land",
	} {
		if got := lang.Status(status).For(lang.Server); got != want || status.String() != want {
			t.Errorf("status %d reads %q and prints %q, want %q", status, got, status, want)
		}
	}
}
