package lang

import "github.com/df-mc/dragonfly/server/block/cube"

// LeftAtPortal is for the riders of a train that breaks at a portal.
var LeftAtPortal = text("portal.leftBehind", "§cThe locomotive has gone through the portal without its train.")

// Why a train does not go through a portal.
var (
	NoPortal        = text1[string]("stuck.noPortal", `no track leads through a lit portal to "{{.Station}}"`, "Station")
	PortalOut       = text1[cube.Pos]("stuck.portalOut", "the portal at {{.Pos}} is not lit", "Pos")
	NoFarPortal     = text1[cube.Pos]("stuck.noFarPortal", "the portal at {{.Pos}} leads to no other", "Pos")
	FarTrackShort   = text1[cube.Pos]("stuck.farTrackShort", "the track beyond the portal at {{.Pos}} is too short for it", "Pos")
	FarTrackBlocked = text1[cube.Pos]("stuck.farTrackBlocked", "carts leave it no room beyond the portal at {{.Pos}}", "Pos")
	FarTrackEnds    = text2[string, cube.Pos]("stuck.farTrackEnds", `the track to "{{.Station}}" ends beyond the portal, at {{.Pos}}`, "Station", "Pos")
)
