package testkit

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// aloneVariable names, in the environment, the test that a process was started for.
const aloneVariable = "TESTKIT_ALONE"

// processes limits the tests that run alone at once.
var processes = make(chan struct{}, maxProcesses)

// RunAlone runs the top-level test t in a process of its own, side by side with other
// tests, and reports true. In that process it reports false. Under -short it skips t.
// Every test that builds a server starts with it:
//
//	if testkit.RunAlone(t) {
//		return
//	}
//
// Dragonfly's commands and recipes are global. Servers in one process could not run at
// once, and each would add every recipe again, which makes all later logins dearer.
func RunAlone(t *testing.T) bool {
	t.Helper()
	if name, alone := os.LookupEnv(aloneVariable); alone {
		return name != t.Name()
	}
	SkipShort(t)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, flagsFor(t)...)
	cmd.Env = append(os.Environ(), aloneVariable+"="+t.Name())

	var out []byte
	done := make(chan struct{})
	go func() {
		defer close(done)
		processes <- struct{}{}
		out, err = cmd.CombinedOutput()
		<-processes
	}()
	t.Parallel()
	<-done
	if err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Errorf("the test did not pass in its process (%v):\n%s", err, out)
	} else {
		t.Logf("%s", out)
	}
	return true
}

// flagsFor returns the flags that run t, and those of its subtests that were asked for.
func flagsFor(t *testing.T) []string {
	run := "^" + t.Name() + "$"
	if _, subtests, ok := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); ok {
		run += "/" + subtests
	}
	flags := []string{"-test.v", "-test.run=" + run}
	flag.Visit(func(f *flag.Flag) {
		name, standard := strings.CutPrefix(f.Name, "test.")
		if !standard || name == "timeout" || name == "skip" || name == "gocoverdir" {
			flags = append(flags, "-"+f.Name+"="+f.Value.String())
		}
	})
	return flags
}
