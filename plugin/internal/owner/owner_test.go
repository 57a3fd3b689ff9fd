package owner_test

import (
	"strings"
	"testing"

	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/google/uuid"
)

func TestCheck(t *testing.T) {
	alex, friend, stranger := uuid.UUID{1}, uuid.UUID{2}, uuid.UUID{3}
	r := owner.NewRegistry()
	if err := r.Trust(alex, friend); err != nil {
		t.Fatal(err)
	}
	// Trust goes one way, and is not passed on.
	_, _ = r.Trust(stranger, alex), r.Trust(friend, stranger)
	for act := owner.Open; act <= owner.Command; act++ {
		for _, tc := range []struct {
			who  owner.Actor
			deed owner.Deed
			want bool
		}{
			{owner.Actor{ID: alex}, owner.Deed{Owner: alex, Locked: true}, true},
			{owner.Actor{ID: friend}, owner.Deed{Owner: alex, Locked: true}, true},
			{owner.Actor{ID: stranger, Operator: true}, owner.Deed{Owner: alex, Locked: true}, true},
			{owner.Actor{ID: stranger}, owner.Deed{Owner: alex, Locked: true}, false},
			{owner.Actor{}, owner.Deed{Owner: alex, Locked: true}, false},
			{owner.Actor{}, owner.Deed{Locked: true}, false},
			{owner.Actor{ID: stranger}, owner.Deed{Owner: alex}, act < owner.Lock},
			{owner.Actor{ID: stranger}, owner.Deed{}, act != owner.Command},
		} {
			if err := r.Check(tc.who, tc.deed, act); (err == nil) != tc.want || err != nil && !strings.HasSuffix(err.Error(), ".") {
				t.Errorf("action %d by %v on %v: %v", act, tc.who, tc.deed, err)
			}
		}
	}
	r.Enforce(false)
	if !r.Allows(owner.Actor{ID: stranger}, owner.Deed{Owner: alex, Locked: true}, owner.Open) {
		t.Error("a lock counts while locks are off")
	}
}

func TestTrustHasALimit(t *testing.T) {
	r := owner.NewRegistry()
	for i := range owner.MaxTrusted + 1 {
		if err := r.Trust(uuid.UUID{1}, uuid.UUID{2, byte(i)}); (err == nil) != (i < owner.MaxTrusted) {
			t.Fatalf("trusting player %d: %v", i, err)
		}
	}
}

func TestNamesArePlainText(t *testing.T) {
	longest := strings.Repeat("鉄", owner.MaxName)
	for typed, want := range map[string]string{
		"": "", "\tNight  Mail\t": "Night Mail", "§kA§": "A", "a\nb\x1b\u202ec": "a b c", "<b>%s</b>": "<b>%s</b>", longest: longest,
	} {
		if got, err := owner.ParseName(typed); got != want || err != nil || owner.Shorten(typed) != want {
			t.Errorf("%q is %q (%v), and shortened %q, want %q", typed, got, err, owner.Shorten(typed), want)
		}
	}
	if _, err := owner.ParseName(longest + "x"); err == nil || owner.Shorten(longest+"x") != longest {
		t.Error("a name over the limit got through")
	}
	if n := testing.AllocsPerRun(10, func() { owner.Shorten("Night Mail") }); n > 0 {
		t.Errorf("a plain name costs %v allocations", n)
	}
}
