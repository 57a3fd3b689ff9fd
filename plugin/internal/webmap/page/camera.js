// What part of a world is in view, and the gestures that change it.

// Scales are in pixels a block.
const minScale = 1 / 4096, maxScale = 40, maxFitScale = 8;
// margin leaves room for names around a railway that is fitted, and tapSlop is how far a tap may stray.
const margin = 64, tapSlop = 6, keyStep = 80;

export class Camera {
  x = 0;
  z = 0;
  scale = 3;
  width = 1;
  height = 1;

  toScreen([x, z]) {
    return [(x - this.x) * this.scale + this.width / 2, (z - this.z) * this.scale + this.height / 2];
  }

  // sees reports whether a place on the screen is within some pixels of the view.
  sees([x, y], spare) {
    return x > -spare && y > -spare && x < this.width + spare && y < this.height + spare;
  }

  pan(dx, dy) {
    this.x -= dx / this.scale;
    this.z -= dy / this.scale;
  }

  // zoom keeps one place on the screen still.
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.scale = Math.min(Math.max(this.scale * factor, minScale), maxScale);
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  fit({ west, north, east, south }) {
    const spare = 2 * Math.min(margin, this.width / 12);
    this.x = (west + east) / 2;
    this.z = (north + south) / 2;
    this.scale = Math.min((this.width - spare) / (east - west), (this.height - spare) / (south - north), maxFitScale);
    this.zoom(1);
  }
}

// steer turns the mouse, touches and keys on canvas into calls of pan, zoom, tap and hover.
export function steer(canvas, { pan, zoom, tap, hover }) {
  const pointers = new Map();
  let strayed = 0;

  canvas.onpointerdown = event => {
    canvas.setPointerCapture(event.pointerId);
    strayed = pointers.size === 0 ? 0 : Infinity;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    const was = pointers.get(pointerId);
    if (!was) return hover(x, y);
    const other = [...pointers.values()].find(place => place !== was);
    pointers.set(pointerId, [x, y]);
    strayed += Math.hypot(x - was[0], y - was[1]);
    if (other) {
      const apart = ([a, b]) => Math.max(Math.hypot(a - other[0], b - other[1]), 1);
      zoom(apart([x, y]) / apart(was), ...other);
    } else if (strayed > tapSlop) {
      pan(x - was[0], y - was[1]);
    }
  };
  canvas.onpointerup = event => {
    if (pointers.delete(event.pointerId) && strayed <= tapSlop) tap(event.offsetX, event.offsetY);
  };
  canvas.onpointercancel = event => pointers.delete(event.pointerId);
  canvas.addEventListener("wheel", event => {
    event.preventDefault();
    // A pinch on a touchpad comes as a slow wheel with Ctrl held.
    const rate = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL ? 0.06 : event.ctrlKey ? 0.01 : 0.002;
    zoom(Math.exp(-event.deltaY * rate), event.offsetX, event.offsetY);
  }, { passive: false });

  const keys = {
    ArrowLeft: () => pan(keyStep, 0), ArrowRight: () => pan(-keyStep, 0),
    ArrowUp: () => pan(0, keyStep), ArrowDown: () => pan(0, -keyStep),
    "+": () => zoom(1.5), "=": () => zoom(1.5), "-": () => zoom(1 / 1.5),
  };
  canvas.onkeydown = event => void keys[event.key]?.();
}
