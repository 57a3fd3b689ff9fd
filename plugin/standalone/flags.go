// Package standalone turns the command line of the ready server into its configuration.
// A host with a main function of its own needs none of it.
package standalone

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"syscall"

	"github.com/df-mc/dragonfly/server"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/guard"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

// Flags are the options of the ready server.
type Flags struct {
	// Config is the path of the settings file.
	Config string
	// Check asks for the settings to be printed, and nothing started or written.
	Check bool
	// Messages, if not empty, is a language whose missing messages are to be printed.
	Messages string
	// Offline turns sign-in off, for players on this computer only.
	Offline bool
	// Demo asks for the showcase railway, in a world that is not saved.
	Demo bool
}

// ParseFlags reads the command line. If that is wrong or asks for help, it prints
// the usage and exits.
func ParseFlags() (f Flags) {
	flag.StringVar(&f.Config, "config", "config.toml", "read the settings from this `file`, which is written if it is missing")
	flag.BoolVar(&f.Check, "check", false, "check the settings and the language files, print the settings and exit")
	flag.StringVar(&f.Messages, "messages", "", "print the messages that this `language` lacks, such as fr, as a file to translate, and exit")
	flag.BoolVar(&f.Offline, "offline", false, "turn Xbox sign-in off, listen on 127.0.0.1 only, and make everyone an operator")
	flag.BoolVar(&f.Demo, "demo", false, "serve a showcase railway and its map, and save no world")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "unexpected argument %q\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	return f
}

// Read returns the settings in force: those of the file, with what f overrides.
// Unless f is a check, a missing file is written first. Names that are no setting are logged.
func (f Flags) Read() (config.File, error) {
	file, err := config.Read(f.Config)
	if errors.Is(err, fs.ErrNotExist) && !f.Check {
		err = config.Create(f.Config)
		if err == nil {
			file, err = config.Read(f.Config)
		}
	}
	if err != nil {
		return file, err
	}
	ignored, err := config.Ignored(f.Config)
	if err != nil {
		return file, err
	}
	for _, note := range ignored {
		slog.Warn(f.Config + ": " + note)
	}
	_, port, err := net.SplitHostPort(file.Network.Address)
	if err == nil {
		_, err = net.LookupPort("udp", port)
	}
	if err != nil {
		return file, fmt.Errorf(`%s: Network.Address must be "host:port" or ":port": %w`, f.Config, err)
	}
	if _, err := lang.ReadBeside(f.Config); err != nil {
		return file, err
	}
	if f.Offline {
		file.Server.AuthEnabled, file.Network.Address = false, net.JoinHostPort("127.0.0.1", port)
	}
	if f.Demo {
		file.World.SaveData, file.Players.SaveData = false, false
	}
	f.Override(&file.Settings)
	return file, nil
}

// Override changes those of the plugin's settings that f decides.
func (f Flags) Override(s *config.Settings) {
	if f.Demo {
		s.Map.Address = cmp.Or(s.Map.Address, demoMapAddress)
	}
}

// PrintMessages writes the messages that the language f.Messages lacks, as a language file.
func (f Flags) PrintMessages(w io.Writer) error {
	languages, err := lang.ReadBeside(f.Config)
	if err != nil {
		return err
	}
	return languages.WriteMissing(w, f.Messages)
}

// Open opens the folders that file names, and returns Dragonfly's configuration.
func (f Flags) Open(file config.File, log *slog.Logger) (server.Config, error) {
	if f.Demo {
		// Dragonfly insists on a folder of resource packs, and would make one.
		empty, err := os.MkdirTemp("", "trains")
		if err != nil {
			return server.Config{}, err
		}
		defer os.Remove(empty)
		file.Resources.Folder = empty
	}
	if file.World.SaveData {
		// A kill may have come while the world was closing.
		if err := guard.RestoreLevel(file.World.Folder); err != nil {
			return server.Config{}, err
		}
	}
	conf, err := file.Config(log)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = fmt.Errorf("is another server using %s or %s? %w", file.World.Folder, file.Players.Folder, err)
	}
	return conf, err
}
