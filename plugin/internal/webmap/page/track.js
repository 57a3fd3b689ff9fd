// Drawing the land and the track, which are kept as a picture between changes.

const tileBlocks = 256;
// A picture that took longer than cheapMillis is only stretched while the view moves, and is
// drawn again after a pause in proportion to its cost.
const cheapMillis = 6, restFactor = 10;
// Points are marked from this scale on, in pixels a block.
const pointsScale = 2.5;
// Copper goes on top.
const beds = ["plain", "oxidised", "weathered", "exposed", "copper"];

// trackWidth returns the width of a line in pixels. From afar it is far wider than a rail.
export const trackWidth = scale => Math.max(Math.min(1.2 + 1.3 * scale, 6), 0.7 * scale);

export class TrackLayer {
  #picture = document.createElement("canvas");
  #view;
  #world;
  #content = "";
  #restUntil = 0;

  paint(target, camera, railway, world, colours) {
    const content = [railway.trackVersion, colours.land, target.canvas.width, target.canvas.height].join();
    const moved = ["x", "z", "scale"].some(key => this.#view?.[key] !== camera[key]);
    const start = performance.now();
    if (world !== this.#world || (moved || content !== this.#content) && start >= this.#restUntil) {
      const tiles = railway.tilesOf(world);
      this.#world = world;
      this.#content = content;
      this.#view = { ...camera };
      this.#draw(target.canvas, camera, tiles, colours);
      const cost = performance.now() - start;
      this.#restUntil = cost < cheapMillis || tiles.length === 0 ? 0 : start + cost * restFactor;
    }
    const { x, z, scale, width, height } = this.#view;
    const stretch = camera.scale / scale;
    const [left, top] = camera.toScreen([x - width / 2 / scale, z - height / 2 / scale]);
    target.drawImage(this.#picture, left, top, width * stretch, height * stretch);
  }

  #draw(like, camera, tiles, colours) {
    this.#picture.width = like.width;
    this.#picture.height = like.height;
    // Kept off the graphics card, the picture costs what the clock says that it does.
    const pen = this.#picture.getContext("2d", { willReadFrequently: true });
    pen.scale(like.width / camera.width, like.height / camera.height);
    drawGrid(pen, camera, colours);

    const half = tileBlocks / 2, width = trackWidth(camera.scale);
    const seen = tiles.filter(tile => camera.sees(camera.toScreen([tile.x + half, tile.z + half]), half * camera.scale + width));
    pen.lineCap = "round";
    pen.lineWidth = width;
    for (const bed of beds) {
      pen.strokeStyle = colours[bed];
      for (const tile of seen) drawLines(pen, camera, tile.lines[bed] ?? []);
    }
    for (const tile of seen) {
      pen.fillStyle = colours.land;
      if (camera.scale >= pointsScale) tile.points?.forEach(at => dot(pen, camera.toScreen(at), width / 4));
      tile.portals?.forEach(at => drawPortal(pen, camera.toScreen(at), width + 2, colours));
    }
  }
}

function drawGrid(pen, camera, colours) {
  const blocks = 16 * 4 ** Math.max(Math.ceil(Math.log2(2 / camera.scale) / 2), 0), step = blocks * camera.scale;
  const [left, top] = camera.toScreen([0, 0]);
  pen.fillStyle = colours.grid;
  for (let x = left % step; x < camera.width; x += step) pen.fillRect(Math.round(x), 0, 1, camera.height);
  for (let y = top % step; y < camera.height; y += step) pen.fillRect(0, Math.round(y), camera.width, 1);
}

function drawLines(pen, camera, lines) {
  const { scale } = camera, [left, top] = camera.toScreen([0, 0]);
  pen.beginPath();
  for (const [x1, z1, x2, z2] of lines) {
    // From afar, the line on either side of a corner covers it.
    if (lines.length > 2 && (Math.abs(x2 - x1) + Math.abs(z2 - z1)) * scale < 0.5 && x2 - x1 === 0.5) continue;
    pen.moveTo(left + x1 * scale, top + z1 * scale);
    pen.lineTo(left + x2 * scale, top + z2 * scale);
  }
  pen.stroke();
}

function drawPortal(pen, [x, y], size, colours) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(Math.PI / 4);
  pen.fillStyle = colours.portal;
  pen.beginPath();
  pen.roundRect(-size, -size, 2 * size, 2 * size, size / 3);
  pen.fill();
  pen.fillStyle = colours.land;
  pen.fillRect(-size / 3, -size / 3, size / 1.5, size / 1.5);
  pen.restore();
}

export function dot(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
