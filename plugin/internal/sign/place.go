package sign

import "github.com/df-mc/dragonfly/server/block/cube"

// Beside lists where a sign may be, from its rail: next to it, on the side of its
// bed, or on a post.
var Beside = [...]cube.Pos{
	{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1},
	{1, 1, 0}, {-1, 1, 0}, {0, 1, 1}, {0, 1, -1},
	{1, -1, 0}, {-1, -1, 0}, {0, -1, 1}, {0, -1, -1},
}
