package lang

// MapNeedsRestart answers a reload that has changed the address of the map.
var MapNeedsRestart = text("reload.mapNeedsRestart", "The change to [Map] needs a restart.")
