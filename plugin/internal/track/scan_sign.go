package track

import (
	"strings"
	"unicode"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"golang.org/x/text/unicode/norm"
)

// decodeSign notes be if it belongs to a sign that may be meant for trains.
func (s *scan) decodeSign(be chunk.BlockEntity) {
	if s.info(be.Pos, 0).Feature() != terrain.Sign {
		return
	}
	if sign, ok := s.states.Block(s.state(be.Pos, 0)).(block.Sign); ok {
		s.noteSign(be.Pos, sign.DecodeNBT(be.Data).(block.Sign))
	}
}

// noteSign notes b if it is a sign that may be meant for trains.
func (s *scan) noteSign(pos cube.Pos, b world.Block) {
	sign, ok := b.(block.Sign)
	if !ok || !bracketed(sign.Front.Text) && !bracketed(sign.Back.Text) {
		return
	}
	if i := s.info(pos, 0); i.Feature() == terrain.Sign {
		s.note(pos, i)
		s.signs = append(s.signs, Sign{Pos: pos, Front: sign.Front.Text, Back: sign.Back.Text, Facing: sign.Attach.Rotation().Orientation()})
	}
}

// bracketed reports whether the first thing to be seen of text is a square bracket.
func bracketed(text string) bool {
	code := false
	for _, r := range text {
		switch {
		case code:
			code = false
		case r == '§':
			code = true
		case !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r):
			return strings.HasPrefix(norm.NFKC.String(string(r)), "[")
		}
	}
	return false
}
