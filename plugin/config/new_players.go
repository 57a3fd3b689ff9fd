package config

import "github.com/df-mc/dragonfly/server/world"

// NewPlayers holds the settings for players who join for the first time.
type NewPlayers struct {
	// GameMode is the one that they start in. It becomes the default of the server's worlds.
	GameMode GameMode
}

// GameMode is the name of a game mode, or empty for the one that the world has.
type GameMode string

func (GameMode) choices() []string {
	return []string{"", "survival", "creative", "adventure", "spectator"}
}

// Mode returns the game mode that m names, if any.
func (m GameMode) Mode() (world.GameMode, bool) {
	mode, ok := map[GameMode]world.GameMode{
		"survival": world.GameModeSurvival, "creative": world.GameModeCreative,
		"adventure": world.GameModeAdventure, "spectator": world.GameModeSpectator,
	}[m]
	return mode, ok
}
