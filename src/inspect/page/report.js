// Draws one row for each pass, with time running down through three columns: data flow, queues and memory.
// Text from the diagram only ever becomes text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const diagram = JSON.parse(byId("diagram").textContent);
const items = new Map();
for (const [kind, list] of [["pass", diagram.passes], ["resource", diagram.resources], ["sync", diagram.syncs]]) {
  list.forEach((entry, index) => items.set(`${kind}-${index}`, { kind, ...entry }));
}
const heapBytes = diagram.heaps.reduce((sum, size) => sum + size, 0);
const rowHeight = diagram.passes.length > 24 ? 32 : 44;
const headHeight = 52;
const rowTop = (pass) => pass * rowHeight + 6;
const rowMiddle = (pass) => rowTop(pass) + rowHeight / 2;
// Steps of the golden angle keep neighbours apart.
const hueOf = (resource) => `--hue:${(215 + resource * 137.5) % 360}`;

function append(parent, element, attributes, text) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}
const html = (parent, tag, attributes = {}, text) => append(parent, document.createElement(tag), attributes, text);
const svg = (parent, tag, attributes = {}, text) =>
  append(parent, document.createElementNS(byId("body").namespaceURI, tag), attributes, text);

function bytesText(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(2)} KiB` : `${(bytes / 2 ** 20).toFixed(2)} MiB`;
}

const ruler = document.createElement("canvas").getContext("2d");
function textWidth(text, font) {
  ruler.font = `${font} system-ui, "Segoe UI", Helvetica, Arial, sans-serif`;
  return ruler.measureText(text).width;
}

// Cuts the middle, since the names of one chain often differ only at the end.
function shortened(text, width, font) {
  const full = textWidth(text, font);
  if (full <= width) return text;
  const letters = [...text];
  const kept = Math.floor((letters.length * width) / full) - 2;
  if (kept < 4) return "";
  const tail = Math.ceil(kept * 0.4);
  return `${letters.slice(0, kept - tail).join("")}…${letters.slice(-tail).join("")}`;
}

function layOut() {
  const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
  const widest = (texts, font) => texts.reduce((most, text) => Math.max(most, textWidth(text, font)), 0);
  const available = byId("chart").clientWidth;
  const reach = diagram.edges.reduce((most, edge) => Math.max(most, edge.from < 0 ? 0 : Math.abs(edge.to - edge.from)), 1);
  const dots = clamp(56 + 20 * Math.sqrt(reach), 100, 160);
  const labels = Math.max(widest(diagram.passes.map((pass) => pass.item.name), "600 13px"),
                          widest(diagram.passes.map((pass) => pass.item.detail), "11px"));
  const queues = dots + 30 + clamp(labels, 120, Math.max(200, available * 0.3));
  const laneWidth = diagram.lanes.length > 2 ? 72 : 88;
  const memory = queues + Math.max(1, diagram.lanes.length) * laneWidth + 20;
  const width = Math.max(available, memory + 260);
  const heapGap = 10;
  const scale = (width - memory - 36 - heapGap * (diagram.heaps.length - 1)) / Math.max(1, heapBytes);
  let next = memory + 18;
  const heapStarts = diagram.heaps.map((size) => (next += size * scale + heapGap) - size * scale - heapGap);
  return {
    width, dots, queues, memory, laneWidth, reach, scale, heapStarts,
    height: rowTop(diagram.passes.length) + 6,
    laneMiddle: (lane) => queues + 16 + (lane + 0.5) * laneWidth,
  };
}

function selectable(parent, key, classes, attributes = {}) {
  const { name, detail } = items.get(key).item;
  const group = svg(parent, "g", { "data-key": key, class: classes, tabindex: 0, role: "button", ...attributes });
  svg(group, "title", {}, detail ? `${name}\n${detail}` : name);
  return group;
}

// A line that is easy to hit, with a head at (x, y) that points along `angle`.
function arrow(group, d, x, y, angle) {
  svg(group, "path", { d, class: "hit" });
  svg(group, "path", { d, class: "stroke" });
  svg(group, "path", { d: "M1 0l-7 -3.5v7z", class: "solid", transform: `translate(${x} ${y}) rotate(${angle})` });
}

function drawHead(head, layout) {
  const columns = [[16, "DATA FLOW"], [layout.dots + 14, "PASS"], [layout.queues + 16, "QUEUES"], [layout.memory + 18, "MEMORY BY OFFSET"]];
  for (const [x, text] of columns) svg(head, "text", { x, y: 18, class: "heading" }, text);
  diagram.lanes.forEach((name, lane) =>
    svg(head, "text", { x: layout.laneMiddle(lane), y: 38, class: "small middle" }, shortened(name, layout.laneWidth - 6, "11px")));
  diagram.heaps.forEach((size, heap) => {
    const [x, width] = [layout.heapStarts[heap], size * layout.scale];
    svg(head, "path", { d: `M${x} 46v5h${width}v-5`, class: "rule" });
    if (width > 90) svg(head, "text", { x, y: 38, class: "small" }, "0");
    if (width > 60) svg(head, "text", { x: x + width, y: 38, class: "small end" }, bytesText(size));
  });
}

function drawRows(body, layout) {
  const room = layout.queues - layout.dots - 24;
  diagram.passes.forEach(({ item, signal }, index) => {
    const row = selectable(body, `pass-${index}`, `row ${index % 2 ? "odd" : ""} ${signal ? "" : "culled"}`);
    const [x, y] = [layout.dots + 14, rowMiddle(index)];
    svg(row, "rect", { y: rowTop(index), width: layout.width, height: rowHeight, class: "band" });
    svg(row, "circle", { cx: layout.dots, cy: y, r: 3.5, class: "dot" });
    svg(row, "text", { x, y: y - 7, class: "name" }, shortened(item.name, room, "600 13px"));
    svg(row, "text", { x, y: y + 8, class: "small" }, shortened(item.detail, room, "11px"));
  });
  for (const x of [layout.queues, layout.memory]) svg(body, "path", { d: `M${x} 0V${layout.height}`, class: "rule" });
}

// Returns a function that says how often it has been given the same route before, so that such arrows can fan out.
function repeatCounter() {
  const counts = new Map();
  return (...route) => counts.set(route.join(), (counts.get(route.join()) ?? -1) + 1).get(route.join());
}

function drawEdges(body, layout) {
  const x = layout.dots - 6;
  const repeats = repeatCounter();
  for (const edge of diagram.edges) {
    const classes = `edge ${edge.previous_frame ? "previous" : ""} ${diagram.passes[edge.to].signal ? "" : "culled"}`;
    const group = selectable(body, `resource-${edge.resource}`, classes,
                             { style: hueOf(edge.resource), tabindex: edge.from < 0 ? 0 : -1, "data-from": edge.from, "data-to": edge.to });
    const to = rowMiddle(edge.to) - 3;
    const fan = 9 * Math.min(4, repeats(edge.from, edge.to));
    if (edge.from < 0) {
      arrow(group, `M${x - 34 - fan} ${to + 3}H${x}`, x, to + 3, 0);
      svg(group, "rect", { x: x - 40 - fan, y: to - 0.5, width: 7, height: 7, class: "solid" });
      continue;
    }
    const from = rowMiddle(edge.from) + 3;
    const span = Math.abs(edge.to - edge.from) + (edge.previous_frame ? 0.5 : 0);
    const depth = 22 + (x * 1.33 - 56) * Math.sqrt(Math.max(0, span - 0.9) / layout.reach) + fan;
    const bend = x - Math.min(depth, x * 1.28);
    const swell = span < 1 ? 12 : 0;
    arrow(group, `M${x} ${from}C${bend - swell} ${from + swell} ${bend - swell} ${to - swell} ${x} ${to}`, x, to, 0);
  }
}

function drawSync(group, sync, layout, repeat) {
  const [x1, x2] = [sync.from, sync.to].map((pass) => layout.laneMiddle(diagram.passes[pass].lane));
  const [y1, y2] = [rowMiddle(sync.from), rowMiddle(sync.to)];
  if (sync.kind === "event") {
    const bend = x1 - 20 - Math.min(30, 7 * Math.sqrt(sync.to - sync.from));
    return arrow(group, `M${x1 - 11} ${y1 + 3}C${bend} ${y1 + 6} ${bend} ${y2 - 6} ${x2 - 12} ${y2 - 3}`, x2 - 12, y2 - 3, 15);
  }
  // A transfer usually joins the same two passes as a wait, so it runs a little below.
  const side = Math.sign(x2 - x1);
  const drop = sync.kind === "wait" ? -3 : 6;
  const [start, end, middle] = [x1 + side * 11, x2 - side * 12, (x1 + x2) / 2 - side * (drop + 5 * repeat)];
  const d = `M${start} ${y1 + drop}C${middle} ${y1 + drop} ${middle} ${y2 + drop} ${end} ${y2 + drop}`;
  arrow(group, d, end, y2 + drop, side > 0 ? 0 : 180);
  if (sync.kind === "transfer") {
    const x = (start + end) / 8 + middle * 0.75;
    svg(group, "path", { d: `M${x} ${(y1 + y2) / 2 + drop + 9 * repeat - 5}l5 5l-5 5l-5 -5z`, class: "solid" });
  }
}

function drawQueues(body, layout) {
  diagram.lanes.forEach((_, lane) => svg(body, "path", { d: `M${layout.laneMiddle(lane)} 0V${layout.height}`, class: "lane" }));
  const repeats = repeatCounter();
  diagram.syncs.forEach((sync, index) =>
    drawSync(selectable(body, `sync-${index}`, sync.kind), sync, layout, repeats(sync.kind, sync.from, sync.to)));
  diagram.passes.forEach(({ lane, signal }, index) => {
    if (!signal) return;
    const node = selectable(body, `pass-${index}`, "row", { tabindex: -1 });
    const [x, y] = [layout.laneMiddle(lane), rowMiddle(index)];
    const half = Math.max(10, 3 + 3.5 * `${signal}`.length);
    svg(node, "rect", { x: x - half, y: y - 10, width: 2 * half, height: 20, rx: 10, class: "node" });
    svg(node, "text", { x, y, class: "signal" }, signal);
  });
}

function drawMemory(body, layout) {
  if (heapBytes === 0) return svg(body, "text", { x: layout.memory + 18, y: rowMiddle(0), class: "small" }, "Nothing is placed in a heap.");
  diagram.resources.forEach(({ item, heap, offset, size, first, last }, index) => {
    if (!size) return;
    const block = selectable(body, `resource-${index}`, "block", { style: hueOf(index) });
    const [x, y] = [layout.heapStarts[heap] + offset * layout.scale + 1, rowTop(first) + 2];
    const [width, height] = [Math.max(2, size * layout.scale - 2), rowTop(last + 1) - y - 2];
    svg(block, "rect", { x, y, width, height, rx: Math.min(4, width / 3) });
    const across = shortened(item.name, width - 10, "11px");
    const down = width < 13 ? "" : shortened(item.name, height - 10, "11px");
    if (down.length > across.length) {
      svg(block, "text", { transform: `translate(${x + width / 2} ${y + 6}) rotate(90)` }, down);
      return;
    }
    svg(block, "text", { x: x + 6, y: y + 13 }, across);
    if (width > 80 && height > 38) svg(block, "text", { x: x + 6, y: y + 28, class: "small" }, bytesText(size));
  });
  if (diagram.heaps.length === 1) {
    svg(body, "path", { d: `M${layout.heapStarts[0] + diagram.peak_live * layout.scale} 0V${layout.height}`, class: "limit" });
  }
}

function drawTotals() {
  if (heapBytes === 0) return;
  const most = Math.max(diagram.unshared, heapBytes);
  for (const [label, bytes, kind, note] of [
    ["Unshared", diagram.unshared, "", "if nothing shared memory"],
    ["Heap", heapBytes, "heap", `${(heapBytes / diagram.peak_live).toFixed(2)}× the floor`],
    ["Floor", diagram.peak_live, "floor", "the most alive at once"],
  ]) {
    const totals = byId("totals");
    html(totals, "span", {}, label);
    html(totals, "div", { class: `bar ${kind}`, style: `width:${(100 * bytes) / most}%` });
    html(totals, "b", {}, bytesText(bytes));
    html(totals, "span", { class: "soft" }, note);
  }
}

function drawLegend() {
  const has = (kind) => diagram.syncs.some((sync) => sync.kind === kind);
  for (const [shown, classes, text] of [
    [true, "edge", "data, from its writer to a reader"],
    [diagram.edges.some((edge) => edge.previous_frame), "edge previous", "data of an earlier frame"],
    [diagram.edges.some((edge) => edge.from < 0), "edge outside", "data from outside"],
    [has("wait"), "wait", "wait for another queue"],
    [has("event"), "event", "event within a queue"],
    [has("transfer"), "transfer", "transfer of ownership"],
    [diagram.heaps.length === 1, "floor", "the floor of the heap"],
  ]) {
    if (!shown) continue;
    const sample = svg(svg(byId("legend"), "svg", { width: 36, height: 14 }), "g", { class: classes });
    if (classes === "floor") svg(sample, "path", { d: "M18 0v14", class: "limit" });
    else arrow(sample, "M2 7H32", 32, 7, 0);
    if (classes.endsWith("outside")) svg(sample, "rect", { y: 3.5, width: 7, height: 7, class: "solid" });
    html(byId("legend"), "span", {}, text);
  }
}

// Found here, on demand, because all pairs together could be very many.
function sharingFacts(own) {
  const heading = "Shares memory with";
  const facts = diagram.resources.flatMap((other, index) => {
    const bytes = Math.min(own.offset + own.size, other.offset + other.size) - Math.max(own.offset, other.offset);
    if (other.item === own.item || other.heap !== own.heap || bytes <= 0) return [];
    const note = `${bytesText(bytes)}, ${other.first < own.first ? "earlier" : "later"} in the frame`;
    return [{ heading, text: other.item.name, note, link: `resource-${index}` }];
  });
  return facts.length ? facts : [{ heading, text: "nothing" }];
}

// What the panel shows while nothing is selected. 
function overview() {
  const placed = diagram.resources.map((resource, index) => ({ ...resource, index })).filter(({ size }) => size);
  const facts = placed.sort((a, b) => b.size - a.size).slice(0, 6).map(({ item, size, index }) =>
    ({ heading: "Largest in memory", text: item.name, note: [bytesText(size), item.detail].filter(Boolean).join(" · "), link: `resource-${index}` }));
  const why = "Time runs down. Click a pass, an arrow or a block of memory to see why it is there and what it touches.";
  return { kind: "overview", item: { name: "Select anything", why, facts } };
}

function explain(entry, facts) {
  const details = byId("details");
  details.replaceChildren();
  html(details, "p", { class: "kind" }, entry.kind);
  html(details, "h2", {}, entry.item.name);
  if (entry.signal !== 0) html(details, "p", { class: "soft" }, entry.item.detail);
  html(details, "p", { class: "why" }, entry.item.why);
  const lists = new Map();
  for (const { heading, text, note, link } of facts) {
    if (!lists.has(heading)) {
      html(details, "h3", {}, heading);
      lists.set(heading, html(details, "ul"));
    }
    const line = html(lists.get(heading), "li");
    html(line, link ? "a" : "span", link ? { href: `#${link}` } : {}, text);
    if (note) html(line, "span", { class: "soft" }, note);
  }
}

let selection = "";
function select(key) {
  selection = items.has(key) ? key : "";
  const entry = items.get(key) ?? overview();
  const facts = [...entry.item.facts];
  if (entry.size) facts.splice(1, 0, ...sharingFacts(entry));
  const related = new Set(selection ? facts.map((fact) => fact.link) : []);
  byId("body").classList.toggle("has-selection", Boolean(selection));
  for (const element of byId("body").querySelectorAll("[data-key]")) {
    const { key: own, from, to } = element.dataset;
    const isElsewhere = to && entry.kind === "pass" && key !== `pass-${from}` && key !== `pass-${to}`;
    element.classList.toggle("selected", own === key);
    element.classList.toggle("related", related.has(own) && !isElsewhere);
  }
  explain(entry, facts);
}

function reveal() {
  byId("body").querySelector(".selected")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// The address names the selection, so that it can be passed on.
function choose(key) {
  select(key);
  history.replaceState(null, "", `#${selection}`);
}

function draw() {
  const layout = layOut();
  for (const [id, height, painters] of [["head", headHeight, [drawHead]], ["body", layout.height, [drawRows, drawEdges, drawQueues, drawMemory]]]) {
    byId(id).replaceChildren();
    byId(id).setAttribute("width", layout.width);
    byId(id).setAttribute("height", height);
    for (const paint of painters) paint(byId(id), layout);
  }
  select(selection);
}

function followAddress() {
  select(location.hash.slice(1));
  reveal();
}

document.title = `${diagram.title} · Frameloom`;
byId("title").textContent = diagram.title;
byId("subtitle").textContent = diagram.subtitle;
drawTotals();
drawLegend();
draw();
followAddress();

addEventListener("resize", draw);
addEventListener("hashchange", followAddress);
byId("chart").addEventListener("click", (event) => {
  const key = event.target.closest("[data-key]")?.dataset.key;
  choose(key === selection ? "" : key);
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") choose("");
  if (event.key === "Enter" && byId("body").contains(event.target)) choose(event.target.dataset.key);
});
