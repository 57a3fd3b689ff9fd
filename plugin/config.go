package plugin

import (
	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/config"
)

// Config describes how trains are added to a server.
type Config struct {
	// Settings are the tables of config.toml. Start from config.Default().
	Settings config.Settings
	// Folder is the folder of the server's world, which carts are saved in too. It
	// is needed only if the server has a world provider.
	Folder string
	// Path is the file that /train reload reads the settings from, if any. Language
	// files are read from the folder train-languages beside it, for the whole process.
	Path string
	// Override, if not nil, changes the settings that a reload has read, before they apply.
	// It lets a host who changed Settings keep those changes.
	Override func(s *config.Settings)
	// Operator reports whether a player may use the operators' commands. If it is
	// nil, those named in the settings may, provided that sign-in vouches for them.
	Operator func(p *player.Player) bool
}

// ReadConfig returns the Config that the file at path describes. Dragonfly's stock
// config.toml will do: every setting that it lacks takes its default.
func ReadConfig(path string) (Config, error) {
	f, err := config.Read(path)
	return Config{Settings: f.Settings, Folder: f.World.Folder, Path: path}, err
}

// Install takes the place of conf.New for a host that keeps its settings in the
// file at path. It is ReadConfig followed by Config.NewServer.
func Install(conf server.Config, path string) (*server.Server, *Trains, error) {
	c, err := ReadConfig(path)
	if err != nil {
		return nil, nil, err
	}
	return c.NewServer(conf)
}
