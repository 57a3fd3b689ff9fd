package main

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
)

const (
	// pitch is the dots from one letter to the next, and dot the pixels across a dot.
	pitch, dot  = 6, 2
	letterWidth = pitch * dot
)

// letters holds the capitals from A to Z, each five dots wide and followed by a space.
var letters = [...]string{
	".###. ####. .###. ####. ##### ##### .###. #...# .###. ....# #...# #.... #...# #...# .###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# #####",
	"#...# #...# #...# #...# #.... #.... #...# #...# ..#.. ....# #..#. #.... ##.## ##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# ....#",
	"#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.# ##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#.",
	"##### ####. #.... #...# ####. ####. #.### ##### ..#.. ....# ##... #.... #.#.# #.#.# #...# ####. #...# ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. ..#..",
	"#...# #...# #.... #...# #.... #.... #...# #...# ..#.. #...# #.#.. #.... #...# #..## #...# #.... #.#.# #.#.. ....# ..#.. #...# .#.#. #.#.# .#.#. ..#.. .#...",
	"#...# #...# #...# #...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...# #..## #...# #.... #..#. #..#. ....# ..#.. #...# .#.#. ##.## #...# ..#.. #....",
	"#...# ####. .###. ####. ##### #.... .###. #...# .###. .###. #...# ##### #...# #...# .###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. #####",
}

// write draws text in capitals. Anything but a letter leaves a gap.
func write(img draw.Image, corner image.Point, text string, c color.Color) {
	for i, r := range []rune(strings.ToUpper(text)) {
		if r < 'A' || r > 'Z' {
			continue
		}
		for y, row := range letters {
			for x, mark := range row[(r-'A')*pitch:][:pitch-1] {
				if mark == '#' {
					fill(img, image.Rect(0, 0, dot, dot).Add(corner).Add(image.Pt(i*pitch+x, y).Mul(dot)), c)
				}
			}
		}
	}
}
