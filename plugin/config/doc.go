// Package config holds the settings of Dragonfly Trains and reads them from
// config.toml, a file that they share with Dragonfly's own settings.
//
//	file, err := config.Read("config.toml")
//	if err != nil {
//		log.Fatal(err) // One line for each problem, written for an operator.
//	}
//	conf, err := file.Config(slog.Default()) // Dragonfly's server.Config.
//	settings := file.Settings
//
// A host that has no use for the file starts from [Default] and checks its
// changes with [Settings.Validate].
package config
