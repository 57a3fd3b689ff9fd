package vehicle

import (
	"image"
	"image/color"
	"slices"
)

// The icons are drawn a letter a pixel: a block, and the tub that it sits in.
var (
	furnaceArt = []string{
		"                ",
		"    ########    ",
		"    #ssssss#    ",
		"    #s####s#    ",
		"    #ssssss#    ",
		"    #s#ry#s#    ",
		"    #sryyrs#    ",
	}
	dispenserArt = []string{
		"                ",
		"    ########    ",
		"    #ssssss#    ",
		"    #s#ss#s#    ",
		"    #ss##ss#    ",
		"    #s####s#    ",
		"    #ss##ss#    ",
	}
	tubArt = []string{
		" ############## ",
		" #llllllllllll# ",
		" #iiiiiiiiiiii# ",
		"  #i#iiiiii#i#  ",
		"  #iiiiiiiiii#  ",
		"  ############  ",
		"   #s#    #s#   ",
		"   ###    ###   ",
		"                ",
	}
	palette = map[rune]color.RGBA{
		'#': {0x2b, 0x2b, 0x30, 0xff},
		's': {0x7d, 0x7d, 0x7d, 0xff},
		'i': {0x9a, 0x9f, 0xa8, 0xff},
		'l': {0xd4, 0xd8, 0xde, 0xff},
		'r': {0xe0, 0x5a, 0x14, 0xff},
		'y': {0xff, 0xd2, 0x3c, 0xff},
	}
)

func icon(k Kind) image.Image {
	load := dispenserArt
	if k == Furnace {
		load = furnaceArt
	}
	img := image.NewRGBA(image.Rect(0, 0, 16, 16))
	for y, row := range slices.Concat(load, tubArt) {
		for x, r := range row {
			img.SetRGBA(x, y, palette[r])
		}
	}
	return img
}
