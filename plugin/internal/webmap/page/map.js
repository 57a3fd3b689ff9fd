// The page: what is being looked at, and how clicks change that.

import { Camera, steer } from "./camera.js";
import { Painter } from "./paint.js";
import { overview, stationPanel, trainPanel, update, worldTabs } from "./panel.js";
import { Railway } from "./railway.js";

// closeScale is the least at which something that was picked from a list is shown, in pixels a block.
const closeScale = 2;

const byId = id => document.getElementById(id);
const canvas = byId("map");

export const camera = new Camera();
export const railway = new Railway(refresh);
const painter = new Painter(canvas, camera);

// selected is {kind, key}, and detail what the server last said of it. fitted is set until the
// view is moved, and keeps all of the railway in it.
const view = { world: 0, selected: undefined, detail: undefined, following: false, fitted: true };
let fittedVersion;
let fetching = false;

function subject() {
  const { kind, key } = view.selected ?? {};
  return kind === "train" ? railway.trains.get(key) : railway.stations.find(station => station.key === key);
}

function refresh() {
  if (!subject()) Object.assign(view, { selected: undefined, detail: undefined, following: false });
  if (view.following) view.world = subject().world;

  const used = new Set([...railway.tiles.values(), ...railway.trains.values()].map(one => one.world));
  if (!used.has(view.world) && used.size > 0) Object.assign(view, { world: Math.min(...used), fitted: true });
  if (view.fitted && fittedVersion !== railway.trackVersion) fit();
  update(byId("worlds"), worldTabs(railway.worlds.filter(({ id }) => used.has(id)), view.world));
  byId("empty").hidden = used.size > 0 || !railway.live;
  byId("link").textContent = railway.live ? "Live" : "Reconnecting";
  byId("link").className = railway.live ? "live" : "";
  showPanel();
  if (view.selected && railway.live && !fetching) fetchDetail();
}

function showPanel() {
  const shown = subject();
  if (!shown) update(byId("panel"), overview(railway, byId("search").value));
  else if (view.selected.kind === "train") update(byId("panel"), trainPanel(railway, shown, view.detail, view.following));
  else update(byId("panel"), stationPanel(railway, shown, view.detail));
}

async function fetchDetail() {
  const asked = view.selected;
  fetching = true;
  try {
    const answer = await fetch(`${asked.kind}s/${asked.key}`, { signal: AbortSignal.timeout(20000) });
    const detail = await answer.json();
    if (view.selected === asked) view.detail = detail;
    showPanel();
  } catch {
    // The next frame asks again.
  }
  fetching = false;
}

function select(selected) {
  Object.assign(view, { selected, detail: undefined, following: false });
  byId("panel").scrollTop = 0;
  refresh();
}

// reveal selects something, and brings it into view if it is not.
function reveal(selected) {
  select(selected);
  const shown = subject();
  if (!shown) return;
  const at = (shown.body ?? shown.platforms)[0];
  if (shown.world === view.world && camera.scale >= closeScale && camera.sees(camera.toScreen(at), 0)) return;
  Object.assign(view, { world: shown.world, fitted: false, following: selected.kind === "train" });
  Object.assign(camera, { x: at[0], z: at[1], scale: Math.max(camera.scale, 2 * closeScale) });
}

function fit() {
  const bounds = railway.bounds(view.world);
  if (bounds) camera.fit(bounds);
  Object.assign(view, { fitted: true, following: false });
  fittedVersion = railway.trackVersion;
}

function zoom(...how) {
  view.fitted = false;
  camera.zoom(...how);
}

function showScale() {
  const blocks = 2 ** Math.ceil(Math.log2(64 / camera.scale));
  update(byId("scale"), [new Text(`${blocks} blocks`)]);
  byId("scale").style.width = `${blocks * camera.scale}px`;
}

function animate(now) {
  requestAnimationFrame(animate);
  if (view.following) [camera.x, camera.z] = subject()?.motion.head(now) ?? [camera.x, camera.z];
  painter.paint(railway, view, now);
  showScale();
}

steer(canvas, {
  zoom,
  pan(dx, dy) {
    Object.assign(view, { fitted: false, following: false });
    camera.pan(dx, dy);
  },
  tap: (x, y) => select(painter.pick(x, y)),
  hover: (x, y) => canvas.classList.toggle("pointing", Boolean(painter.pick(x, y))),
});
byId("zoom-in").onclick = () => zoom(1.6);
byId("zoom-out").onclick = () => zoom(1 / 1.6);
byId("fit").onclick = fit;
byId("search").oninput = () => select();
byId("search").onkeydown = ({ key }) => void (key === "Enter" && byId("panel").querySelector(".row")?.click());
document.onkeydown = ({ key }) => void (key === "Escape" && select());
document.onclick = ({ target }) => {
  const { train, station, back, follow, world } = target.closest("button")?.dataset ?? {};
  if (train) reveal({ kind: "train", key: train });
  else if (station) reveal({ kind: "station", key: station });
  else if (back !== undefined) select();
  else if (follow !== undefined) Object.assign(view, { following: !view.following, fitted: false });
  else if (world) {
    view.world = Number(world);
    fit();
  }
  refresh();
};

new ResizeObserver(() => {
  camera.width = Math.max(canvas.clientWidth, 1);
  camera.height = Math.max(canvas.clientHeight, 1);
  canvas.width = Math.round(camera.width * devicePixelRatio);
  canvas.height = Math.round(camera.height * devicePixelRatio);
  if (view.fitted) fit();
}).observe(canvas);
requestAnimationFrame(animate);
