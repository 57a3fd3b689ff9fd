package main

import (
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/demo"
	"github.com/go-gl/mathgl/mgl64"
)

// mapScale and closeScale are the pixels to a block, on the map and in a close-up.
const mapScale, closeScale = 8, 32

var (
	// area is the blocks that the map shows, as x and z.
	area = image.Rect(int(demo.Bounds.Min().X()), int(demo.Bounds.Min().Z()), int(demo.Bounds.Max().X()), int(demo.Bounds.Max().Z())).Inset(-3)
	// closeSize is the blocks that a close-up shows: enough for a train of eight carts.
	closeSize = image.Pt(15, 4)
)

// camera shows some blocks in one part of the picture.
type camera struct {
	blocks image.Rectangle
	corner image.Point
	scale  int
}

// pixels returns the part of the picture in which c shows blocks.
func (c camera) pixels(blocks image.Rectangle) image.Rectangle {
	r := blocks.Intersect(c.blocks).Sub(c.blocks.Min)
	return image.Rectangle{r.Min.Mul(c.scale), r.Max.Mul(c.scale)}.Add(c.corner)
}

// paint colours those points of blocks that colourAt says it covers.
func (c camera) paint(img draw.Image, blocks image.Rectangle, colourAt func(mgl64.Vec2) (color.RGBA, bool)) {
	place := func(pixel, first int) float64 { return float64(first) + (float64(pixel)+0.5)/float64(c.scale) }
	r := c.pixels(blocks)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if colour, ok := colourAt(mgl64.Vec2{place(x-c.corner.X, c.blocks.Min.X), place(y-c.corner.Y, c.blocks.Min.Y)}); ok {
				img.Set(x, y, colour)
			}
		}
	}
}

func fill(img draw.Image, r image.Rectangle, c color.Color) {
	draw.Draw(img, r, image.NewUniform(c), image.Point{}, draw.Src)
}

// backdrop draws all that does not move: the map, and inside the loop a close-up of
// each station. It returns the cameras too.
func backdrop(l *land) (*image.RGBA, []camera) {
	whole := camera{blocks: area, scale: mapScale}
	img, cameras := image.NewRGBA(whole.pixels(area)), []camera{whole}
	ground := func(p mgl64.Vec2) (color.RGBA, bool) { return l.colourAt(p), true }
	whole.paint(img, area, ground)

	for text, at := range l.sights() {
		// A caption goes inside the loop.
		inward := image.Pt(0, -4)
		if at.Y < 0 {
			inward.Y = 4
		}
		corner := whole.pixels(image.Rect(0, 0, 1, 1).Add(at.Add(inward))).Min
		write(img, corner.Sub(image.Pt(len(text)*letterWidth/2-mapScale, 0)), text, paper)
	}
	for i, s := range demo.Stations {
		middle := cellOf(mgl64.Vec2{float64(s.Stop.X()), float64(s.Stop.Z())}.Sub(towards(s.Heading).Mul(5)))
		blocks := image.Rectangle{Max: closeSize}.Add(middle.Sub(closeSize.Div(2)))
		platform := s.Heading.RotateRight()
		if platform == cube.South {
			blocks = blocks.Add(image.Pt(0, 1))
		}
		c := camera{blocks, image.Pt(108+i*96, 132+i*180), closeScale}
		frame, onMap := c.pixels(blocks), whole.pixels(blocks)

		// A line leads from the station to its close-up.
		x := (onMap.Min.X + onMap.Max.X) / 2
		fill(img, image.Rect(x-1, onMap.Min.Y, x+1, frame.Min.Y), paper)
		fill(img, onMap.Inset(-2), paper)
		whole.paint(img, blocks, ground)

		card := frame.Inset(-4)
		card.Min.Y -= 22
		fill(img, card.Add(image.Pt(4, 4)), shade(floorColour(block.Grass{}, image.Point{}), shadow))
		fill(img, card, paper)
		write(img, card.Min.Add(image.Pt(8, 6)), l.names[s.Stop.Side(platform.Face())], ink)
		c.paint(img, blocks, ground)
		cameras = append(cameras, c)
	}
	return img, cameras
}

// animate draws a frame for each shot. A frame holds only the pixels that changed.
func animate(l *land, shots []shot) *gif.GIF {
	still, cameras := backdrop(l)
	bounds := still.Bounds()
	film := &gif.GIF{Config: image.Config{Width: bounds.Dx(), Height: bounds.Dy()}}
	palette, indices := color.Palette{color.Transparent}, map[color.RGBA]uint8{}

	shown, next := image.NewRGBA(bounds), image.NewRGBA(bounds)
	for _, s := range shots {
		copy(next.Pix, still.Pix)
		for _, c := range cameras {
			s.draw(next, c)
		}
		frame, changed := image.NewPaletted(bounds, nil), image.Rectangle{}
		for y := range bounds.Dy() {
			for x := range bounds.Dx() {
				colour := next.RGBAAt(x, y)
				if colour == shown.RGBAAt(x, y) {
					continue
				}
				if indices[colour] == 0 {
					indices[colour], palette = uint8(len(palette)), append(palette, colour)
				}
				frame.SetColorIndex(x, y, indices[colour])
				changed = changed.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		if !changed.Empty() {
			film.Image, film.Delay = append(film.Image, frame.SubImage(changed).(*image.Paletted)), append(film.Delay, 0)
		}
		film.Delay[len(film.Delay)-1] += int(frameTime / (10 * time.Millisecond))
		shown, next = next, shown
	}
	film.Config.ColorModel = palette
	for _, frame := range film.Image {
		frame.Palette = palette
	}
	return film
}

// draw draws the leashes of s, and its carts over them.
func (s shot) draw(img draw.Image, c camera) {
	for _, part := range []func(wagon, mgl64.Vec2) (color.RGBA, bool){wagon.leashAt, wagon.bodyAt} {
		for _, w := range s {
			around := image.Rect(-2, -2, 3, 3).Add(cellOf(w.at))
			c.paint(img, around, func(p mgl64.Vec2) (color.RGBA, bool) { return part(w, p) })
		}
	}
}
