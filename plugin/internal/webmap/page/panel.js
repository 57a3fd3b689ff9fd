// The lists and details beside the map. Text from the server only ever goes into text nodes.

import { colourOf, nameOf } from "./railway.js";

// maxRows bounds each list. Searching finds the rest.
const maxRows = 50;

function element(tag, { colour, ...attributes }, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  if (colour) made.style.setProperty("--colour", `var(--${colour})`);
  made.append(...children.filter(Boolean));
  return made;
}

// update makes the children of parent like those wanted. It keeps the nodes that it can, so that
// a click, the focus and a selection outlive a frame.
export function update(parent, wanted) {
  wanted.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) update(old, [...node.childNodes]);
    else old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function duration(seconds) {
  if (seconds < 60) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

function doing({ status, station, destination, speed }) {
  if (station && speed === 0) return `at ${station}`;
  if (!destination) return status;
  return speed > 0 ? `to ${destination}` : `${status}, for ${destination}`;
}

function trainRow(train, below = doing(train), aside = train.speed > 0 && `${train.speed.toFixed(0)} b/s`) {
  return element("button", { class: train.stuck ? "row alarm" : "row", "data-train": train.key, colour: colourOf(train) },
    element("i", {}),
    element("span", {}, element("b", {}, nameOf(train)), element("small", {}, below)),
    aside && element("small", {}, aside));
}

function stationRow(station) {
  return element("button", { class: "row", "data-station": station.key },
    element("i", { class: "key-station" }), element("span", {}, element("b", {}, station.name)));
}

function list(title, all, row) {
  if (all.length === 0) return [];
  const more = all.length > maxRows ? [element("small", {}, `and ${all.length - maxRows} more: search to find one`)] : [];
  return [element("h3", {}, `${title} · ${all.length}`), ...all.slice(0, maxRows).map(one => row(one)), ...more];
}

export function overview(railway, query) {
  const matches = (...texts) => texts.some(text => text.toLowerCase().includes(query.trim().toLowerCase()));
  const trains = [...railway.trains.values()].filter(train => matches(nameOf(train), `train ${train.id}`));
  const rows = [
    ...list("Stuck", trains.filter(train => train.stuck), trainRow),
    ...list("Trains", trains.filter(train => !train.stuck), trainRow),
    ...list("Stations", railway.stations.filter(station => matches(station.name)), stationRow),
  ];
  return rows.length > 0 ? rows : [element("small", {}, query ? "Nothing has that name." : "No trains or stations yet.")];
}

const back = () => element("button", { "data-back": "" }, "‹ Everything");
const fact = (value, label) => element("div", {}, element("b", {}, value), element("small", {}, label));

// trainPanel describes a train. Its detail comes a moment later.
export function trainPanel(railway, train, detail, following) {
  const colour = colourOf(train), [x, z] = train.body[0].map(Math.floor);
  const parts = [
    element("div", { class: "actions" }, back(), element("button", { "data-follow": "", "aria-pressed": following }, "Follow")),
    element("h2", { colour }, nameOf(train)),
    element("p", { class: "status" }, doing(train)),
  ];
  if (!detail) return parts;
  if (detail.holdup) parts.push(element("p", { class: "status" }, detail.holdup));
  if (detail.problem) parts.push(element("p", { class: "alarm" }, `${detail.problem}.`));
  parts.push(element("div", { class: "facts" },
    fact(train.speed.toFixed(1), "blocks/s"), fact(duration(detail.fuel), "fuel"), fact(`${detail.carts}`, "carts")));

  const stops = detail.timetable?.map(({ station, steps, next }) => element("li", { class: next ? "next" : "" },
    station, steps && element("small", {}, steps.map(step => isNaN(step) ? step : `wait ${step} s`).join(", "))));
  parts.push(element("h3", {}, "Timetable"),
    stops ? element("ol", { class: "timetable", colour }, ...stops) : element("small", {}, "None: it calls at every station."));
  const blocker = railway.trains.get(railway.keyOf(train.world, detail.waitingFor));
  if (blocker) parts.push(element("h3", {}, detail.waited ? `Waiting ${duration(detail.waited)} for` : "Slowing for"), trainRow(blocker));
  return [...parts, element("small", {}, `Train ${train.id}, at ${x} ${detail.y} ${z}`)];
}

export function stationPanel(railway, station, detail) {
  const [x, z] = station.platforms[0].map(Math.floor), count = station.platforms.length;
  const parts = [
    element("div", { class: "actions" }, back()),
    element("h2", {}, station.name),
    element("p", { class: "status" }, `${count} ${count === 1 ? "platform" : "platforms"}, at ${x} ${z}`),
    element("h3", {}, "Departures"),
  ];
  if (!detail) return parts;
  const when = ({ seconds, viaPortal }) => viaPortal ? "via portal" : seconds < 1 ? "now" : duration(seconds);
  const trainOf = ({ train }) => railway.trains.get(railway.keyOf(station.world, train));
  const rows = detail.departures.filter(trainOf).map(one => trainRow(trainOf(one), one.to ? `for ${one.to.join(", ")}` : "calls here", when(one)));
  return parts.concat(rows.length > 0 ? rows : element("small", {}, "No train is due."));
}

const dimensions = { overworld: "Overworld", nether: "Nether", end: "End" };

// worldTabs offers the worlds given, if there is a choice.
export function worldTabs(worlds, current) {
  if (worlds.length < 2) return [];
  return worlds.map(({ id, name, dimension }) => {
    const first = worlds.find(other => other.dimension === dimension).id === id;
    return element("button", { "data-world": id, "aria-pressed": id === current }, first && dimensions[dimension] || name);
  });
}
