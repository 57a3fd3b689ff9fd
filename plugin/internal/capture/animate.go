package main

import (
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"maps"
	"slices"
	"time"
)

// animate returns shots as a GIF. Each frame holds only the pixels that have changed, which keeps it small.
func animate(shots []shot) (*gif.GIF, error) {
	pictures := make([]image.Image, len(shots))
	for i, s := range shots {
		picture, err := s.decode()
		if err != nil {
			return nil, err
		}
		pictures[i] = picture
	}
	palette := commonest(pictures[0], pictures[len(pictures)-1])
	nearest := map[color.Color]uint8{}
	shown := make([]uint8, width*height)
	animation := new(gif.GIF)
	for n, picture := range pictures {
		frame := image.NewPaletted(image.Rect(0, 0, width, height), palette)
		for i := range shown {
			c := picture.At(i%width, i/width)
			if nearest[c] == 0 {
				nearest[c] = uint8(1 + palette[1:].Index(c))
			}
			if index := nearest[c]; index != shown[i] {
				frame.Pix[i], shown[i] = index, index
			}
		}
		animation.Image = append(animation.Image, frame)
		animation.Delay = append(animation.Delay, int(shots[n].lasts/(10*time.Millisecond)))
	}
	return animation, nil
}

// commonest returns a palette of transparency, and then the colours that pictures have most of.
func commonest(pictures ...image.Image) color.Palette {
	counts := map[color.Color]int{}
	for _, picture := range pictures {
		for i := range width * height {
			counts[picture.At(i%width, i/width)]++
		}
	}
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b color.Color) int { return cmp.Compare(counts[b], counts[a]) })
	return append(color.Palette{color.Transparent}, colours[:min(len(colours), 255)]...)
}
