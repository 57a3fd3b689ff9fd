// Gliding a train along the track from one frame to the next.

// slack is how far a train may be from where its odometer puts it, in blocks.
const slack = 1;

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

// Motion keeps the way that a train has lately come, as [x, z, reading] from the oldest on.
// The train is drawn along that, so that it takes corners instead of cutting them.
export class Motion {
  #way = [];
  #odometer = 0;
  #length = 0;
  #from = 0;
  #start = 0;
  #millis = 1;

  advance({ body, odometer, speed }, now, millis) {
    const behind = [0];
    for (let i = 1; i < body.length; i++) behind.push(behind[i - 1] + distance(body[i - 1], body[i]));
    this.#length = behind.at(-1);

    const last = this.#way.at(-1);
    const chord = last ? distance(last, body[0]) : 0;
    let run = odometer - this.#odometer;
    // The odometer counts a flight only on landing.
    if (speed > 1 && chord < speed * millis / 500) run = Math.max(run, chord);
    this.#odometer = odometer;

    if (!last || chord > run + slack) {
      // It is new, has turned or has been moved.
      this.#way = body.map(([x, z], i) => [x, z, -behind[i]]).reverse();
      this.#from = 0;
    } else {
      this.#from = this.#reading(now);
      for (let i = body.length - 1; i >= 0; i--) {
        const end = this.#way.at(-1);
        const step = distance(end, body[i]);
        if (behind[i] < run && step > 0) this.#way.push([...body[i], end[2] + step]);
      }
      while (this.#way[1]?.[2] < this.#from - this.#length) this.#way.shift();
    }
    this.#start = now;
    this.#millis = millis;
  }

  #reading(now) {
    const share = Math.min(Math.max((now - this.#start) / this.#millis, 0), 1);
    return this.#from + (this.#way.at(-1)[2] - this.#from) * share;
  }

  #at(reading) {
    const i = this.#way.findIndex(point => point[2] >= reading);
    if (i <= 0) return this.#way.at(i);
    const a = this.#way[i - 1], b = this.#way[i];
    const share = (reading - a[2]) / (b[2] - a[2]);
    return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
  }

  // head returns where the locomotive is to be drawn.
  head(now) {
    return this.#at(this.#reading(now));
  }

  // body returns the corners of the train, from its tail to its head.
  body(now) {
    const head = this.#reading(now), tail = head - this.#length;
    return [this.#at(tail), ...this.#way.filter(point => point[2] > tail && point[2] < head), this.#at(head)];
  }

  // ahead returns the corners from where the train is drawn to where it was last told to be.
  ahead(now) {
    const head = this.#reading(now);
    return [this.#at(head), ...this.#way.filter(point => point[2] > head)];
  }
}
