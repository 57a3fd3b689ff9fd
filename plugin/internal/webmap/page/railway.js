// The railway as the server last told it.

import { Motion } from "./motion.js";

const retryMillis = 1500;
// Frames come about once a second at worst, so a stream this quiet has broken.
const silenceMillis = 20000;

export class Railway {
  worlds = [];
  tiles = new Map();
  stations = [];
  // trains goes by key.
  trains = new Map();
  // trackVersion changes whenever tiles does.
  trackVersion = 0;
  live = false;

  #onChange;
  #numbered = 0;
  #lastFrame = 0;
  #frameMillis = 250;

  constructor(onChange) {
    this.#onChange = onChange;
    this.#connect();
  }

  // An EventSource gives up for good if it is refused, so this does its own retrying.
  #connect() {
    const events = new EventSource("events");
    const retry = () => {
      events.close();
      clearTimeout(watchdog);
      this.live = false;
      this.#onChange();
      setTimeout(() => this.#connect(), retryMillis);
    };
    let watchdog = setTimeout(retry, silenceMillis);
    const on = (name, handle) => events.addEventListener(name, event => {
      clearTimeout(watchdog);
      watchdog = setTimeout(retry, silenceMillis);
      handle(JSON.parse(event.data));
    });

    // The old picture stays until the new stream has told all of its own.
    const tiles = new Map();
    on("tile", tile => {
      const key = `${tile.world},${tile.x},${tile.z}`;
      if (tile.lines) tiles.set(key, tile);
      else tiles.delete(key);
      this.trackVersion++;
    });
    on("stations", stations => this.stations = stations.map(station => ({ ...station, key: station.id })));
    on("trains", frame => {
      if (!this.live) this.trackVersion++;
      this.tiles = tiles;
      this.#advance(frame);
    });
    events.onerror = retry;
  }

  #advance({ worlds, trains }) {
    const now = performance.now();
    if (this.live) this.#frameMillis += (Math.min(now - this.#lastFrame, 3000) - this.#frameMillis) / 4;
    else this.#numbered = 0;
    const before = this.live ? this.trains : new Map();
    this.worlds = worlds;
    this.trains = new Map();
    for (const train of trains.sort((a, b) => a.id - b.id)) {
      train.key = this.keyOf(train.world, train.id);
      const was = before.get(train.key);
      train.motion = was?.world === train.world ? was.motion : new Motion();
      // Allowing more than a frame keeps a train gliding when the next is late.
      train.motion.advance(train, now, 1.5 * this.#frameMillis);
      train.number = was?.number ?? this.#numbered++;
      this.trains.set(train.key, train);
    }
    // Worlds are not seen at the same instant, so a train in a portal may miss a frame.
    for (const [key, was] of before) {
      if (!this.trains.has(key) && !was.missed) this.trains.set(key, { ...was, missed: true });
    }
    this.#lastFrame = now;
    this.live = true;
    this.#onChange();
  }

  // keyOf tells a train from one with the same ID in a world that is saved elsewhere.
  keyOf(world, id) {
    return `${this.worlds[world]?.series}/${id}`;
  }

  tilesOf(world) {
    return [...this.tiles.values()].filter(tile => tile.world === world);
  }

  // bounds returns the box around the track and trains of a world, or nothing if it has none.
  bounds(world) {
    const box = { west: Infinity, north: Infinity, east: -Infinity, south: -Infinity };
    const add = (x, z) => {
      box.west = Math.min(box.west, x);
      box.east = Math.max(box.east, x);
      box.north = Math.min(box.north, z);
      box.south = Math.max(box.south, z);
    };
    for (const tile of this.tilesOf(world)) {
      for (const [x1, z1, x2, z2] of Object.values(tile.lines).flat()) {
        add(x1, z1);
        add(x2, z2);
      }
    }
    for (const train of this.trains.values()) {
      if (train.world === world) add(...train.body[0]);
    }
    return box.west <= box.east ? box : undefined;
  }
}

const trainColours = 8;

export const nameOf = train => train.name || `Train ${train.id}`;

// colourOf returns the name of a colour in the style sheet.
export const colourOf = train => train.stuck ? "alarm" : `train${train.number % trainColours}`;
