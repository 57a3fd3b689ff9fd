package terrain

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/session"
)

// sessionLag is far longer than a session takes to follow its player to another place.
const sessionLag = 10 * time.Second

// KeepUnder keeps the chunk that p is in loaded for a while. Call it once p has been added
// to a world, and on both sides of a long teleport. Until the session has caught up, that
// chunk has no viewer, and Dragonfly would disconnect p by unloading it.
func KeepUnder(p *player.Player) {
	if s := p.Data().Session; s == nil || s == session.Nop {
		return
	}
	tx, pos := p.Tx(), ChunkOf(cube.PosFromVec3(p.Position()))
	// A loader views a chunk at once only if it is loaded already.
	tx.Block(Corner(tx, pos))
	tx.World().DoAfter(sessionLag, View(tx, pos).Close)
}
