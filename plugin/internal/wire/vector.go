package wire

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

func eyes(feet mgl64.Vec3) mgl32.Vec3 { return vec32(feet).Add(mgl32.Vec3{0, eyeHeight, 0}) }

func feet(eyes mgl32.Vec3) mgl64.Vec3 { return vec64(eyes.Sub(mgl32.Vec3{0, eyeHeight, 0})) }

func vec64(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func vec32(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

func blockAt(pos protocol.BlockPos) *cube.Pos {
	return &cube.Pos{int(pos[0]), int(pos[1]), int(pos[2])}
}
