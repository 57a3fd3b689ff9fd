// Drawing one picture: track, a route, stations, trains and names, in that order.

import { colourOf, nameOf } from "./railway.js";
import { TrackLayer, dot, trackWidth } from "./track.js";

// With more trains or stations than this in view, they are plain marks.
const crowd = 250;
// Names are tried for this many trains, and as many stations.
const maxNames = 40;
// Platforms closer than this, in blocks, are drawn as one interchange.
const interchangeBlocks = 12;
// reach is how near a tap must be, in pixels.
const reach = 20;
const font = "Inter, system-ui, sans-serif";

export class Painter {
  #pen;
  #camera;
  #track = new TrackLayer();
  #colours;
  // The two hold what the last picture showed, and where.
  #trains = [];
  #stations = [];
  // taken holds the boxes that names must keep clear of.
  #taken = [];

  constructor(canvas, camera) {
    this.#pen = canvas.getContext("2d", { alpha: false });
    this.#camera = camera;
    this.#readColours();
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.#readColours();
  }

  #readColours() {
    const style = getComputedStyle(document.documentElement);
    this.#colours = new Proxy({}, { get: (known, name) => known[name] ??= style.getPropertyValue(`--${name}`) });
  }

  // pick returns the train or station that is shown nearest to a place on the screen.
  pick(x, y) {
    let best, least = reach;
    for (const { kind, subject, places, box } of [...this.#trains, ...this.#stations]) {
      const named = box && overlaps(box, [x, y, 0, 0]);
      const distance = named ? reach / 2 : Math.min(...places.map(at => Math.hypot(at[0] - x, at[1] - y)));
      if (distance < least) [best, least] = [{ kind, key: subject.key }, distance];
    }
    return best;
  }

  paint(railway, { world, selected, detail }, now) {
    const pen = this.#pen, camera = this.#camera;
    pen.setTransform(pen.canvas.width / camera.width, 0, 0, pen.canvas.height / camera.height, 0, 0);
    pen.fillStyle = this.#colours.land;
    pen.fillRect(0, 0, camera.width, camera.height);
    pen.lineCap = pen.lineJoin = "round";
    this.#track.paint(pen, camera, railway, world, this.#colours);

    this.#stations = this.#find("station", railway.stations, world, selected, station => station.platforms);
    this.#trains = this.#find("train", railway.trains.values(), world, selected, train => [train.motion.head(now)]);
    const width = trackWidth(camera.scale);
    const chosen = selected?.kind === "train" && railway.trains.get(selected.key);
    if (chosen?.world === world && detail?.route) this.#drawRoute(chosen, detail.route, width, now);
    for (const station of this.#stations) this.#drawStation(station, width);
    for (const train of this.#trains) {
      if (this.#trains.length <= crowd || train.urgent) this.#drawTrain(train, width, now);
      else this.#drawMark(train);
    }
    this.#drawNames(width);
  }

  // find returns those of all that are in view, with the urgent ones last so that they lie on top.
  #find(kind, all, world, selected, placesOf) {
    const camera = this.#camera, plain = [], urgent = [];
    for (const subject of all) {
      if (subject.world !== world) continue;
      const places = placesOf(subject).map(at => camera.toScreen(at));
      if (!places.some(at => camera.sees(at, reach + interchangeBlocks * camera.scale))) continue;
      const chosen = selected?.kind === kind && selected.key === subject.key;
      const shown = { kind, subject, places, chosen, urgent: chosen || subject.stuck && urgent.length < crowd };
      (shown.urgent ? urgent : plain).push(shown);
    }
    return plain.concat(urgent);
  }

  #stroke(places, width, colour) {
    const pen = this.#pen;
    pen.lineWidth = width;
    pen.strokeStyle = this.#colours[colour];
    pen.beginPath();
    for (const [x, y] of places) pen.lineTo(x, y);
    // A line of no length would have no ends.
    pen.lineTo(places.at(-1)[0] + 0.01, places.at(-1)[1]);
    pen.stroke();
  }

  #halo(places, width, colour) {
    this.#pen.globalAlpha = 0.22;
    this.#stroke(places, width, colour);
    this.#pen.globalAlpha = 1;
  }

  #drawRoute(train, route, width, now) {
    const places = [...train.motion.ahead(now), ...route].map(at => this.#camera.toScreen(at));
    this.#stroke(places, width, colourOf(train));
  }

  #drawStation({ places, chosen }, width) {
    const near = interchangeBlocks * this.#camera.scale, size = 1.4 * width + 1;
    const links = places.map((at, i) => [at, places.slice(0, i).findLast(other => Math.hypot(at[0] - other[0], at[1] - other[1]) < near) ?? at]);
    if (chosen) for (const link of links) this.#halo(link, size + 20, "ink");
    for (const link of links) this.#stroke(link, size + Math.min(width, 5), "ink");
    for (const link of links) this.#stroke(link, size, "paper");
  }

  #drawMark({ subject, places: [[x, y]] }) {
    this.#pen.fillStyle = this.#colours[colourOf(subject)];
    this.#pen.fillRect(x - 2, y - 2, 4, 4);
  }

  #drawTrain(shown, width, now) {
    const train = shown.subject, colour = colourOf(train), size = Math.max(1.5 * width, 7);
    shown.places = train.motion.body(now).map(at => this.#camera.toScreen(at));
    if (shown.urgent) this.#halo(shown.places, size + 14 + (train.stuck ? 6 * Math.sin(now / 250) : 0), colour);
    this.#stroke(shown.places, size + 3, "land");
    this.#stroke(shown.places, size, colour);
    this.#pen.fillStyle = this.#colours.paper;
    dot(this.#pen, shown.places.at(-1), size / 4.5);
  }

  // Stations are named first, so that their names hold still as trains pass.
  #drawNames(width) {
    const named = all => all.filter(shown => shown.urgent || all.length <= crowd).reverse().slice(0, maxNames);
    const stations = named(this.#stations), pen = this.#pen, colours = this.#colours;
    this.#taken = stations.map(({ places }) => around(places.slice(0, 1), width));
    pen.textBaseline = "middle";

    const small = this.#camera.scale < 2;
    pen.font = `700 ${small ? 11 : 13}px ${font}`;
    pen.lineWidth = 4;
    pen.strokeStyle = colours.land;
    pen.fillStyle = colours.ink;
    for (const shown of stations) {
      const [first] = shown.places, near = interchangeBlocks * this.#camera.scale;
      const together = shown.places.filter(at => Math.hypot(at[0] - first[0], at[1] - first[1]) < near);
      const { name, northSouth } = shown.subject;
      shown.box = this.#place(around(together, width + 6), pen.measureText(name).width, 16, northSouth ? [right, left, below, above] : [below, above, right, left]);
      if (!shown.box) continue;
      pen.strokeText(name, shown.box[0], shown.box[1] + 8);
      pen.fillText(name, shown.box[0], shown.box[1] + 8);
    }

    pen.font = `600 11px ${font}`;
    this.#taken = [...stations.map(({ box }) => box).filter(Boolean), ...named(this.#trains).map(({ places }) => around(places, 3))];
    for (const shown of named(this.#trains)) {
      if (small && !shown.urgent) continue;
      const train = shown.subject, name = (train.stuck ? "! " : "") + nameOf(train);
      const [tail, head] = [shown.places[0], shown.places.at(-1)];
      const sides = Math.abs(head[1] - tail[1]) > 2 * Math.abs(head[0] - tail[0]) ? [left, right] : [above, below, high, low];
      const middle = [(head[0] + tail[0]) / 2, (head[1] + tail[1]) / 2];
      shown.box = this.#place(around([middle], width + 7), pen.measureText(name).width + 14, 18, sides);
      if (!shown.box) continue;
      pen.fillStyle = colours[colourOf(train)];
      pen.beginPath();
      pen.roundRect(...shown.box, 9);
      pen.fill();
      pen.fillStyle = colours.paper;
      pen.fillText(name, shown.box[0] + 7, shown.box[1] + 9.5);
    }
  }

  // place returns a box for a name, on the first of some sides of a box that is free and in view.
  #place(beside, width, height, sides) {
    const fits = box => box[0] > 0 && box[0] + width < this.#camera.width && !this.#taken.some(other => overlaps(box, other));
    const box = sides.map(side => [...side(beside, width, height), width, height]).find(fits);
    if (box) this.#taken.push(box);
    return box;
  }
}

// A box is [left, top, width, height].
function around(places, spare) {
  const xs = places.map(at => at[0]), ys = places.map(at => at[1]);
  const x = Math.min(...xs) - spare, y = Math.min(...ys) - spare;
  return [x, y, Math.max(...xs) + spare - x, Math.max(...ys) + spare - y];
}

const overlaps = (a, b) => a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
const above = ([x, y, w], width, height) => [x + (w - width) / 2, y - height];
const high = ([x, y, w], width, height) => [x + (w - width) / 2, y - 2 * height + 4];
const below = ([x, y, w, h], width) => [x + (w - width) / 2, y + h];
const low = ([x, y, w, h], width, height) => [x + (w - width) / 2, y + h + height + 8];
const left = ([x, y, , h], width, height) => [x - width, y + (h - height) / 2];
const right = ([x, y, w, h], _, height) => [x + w, y + (h - height) / 2];
