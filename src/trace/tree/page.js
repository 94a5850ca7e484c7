// The search tree's page: folding, panning, zooming and replay.
//
// Nodes are numbered in the order of the search, so a parent comes before its children and a
// node's number is its step. Only what is in sight is in the document. The program's text enters
// the document through `textContent` alone.
"use strict";

/**
 * @typedef {object} Step A node, with the edge that leads to it.
 * @property {number} id
 * @property {Step | undefined} parent
 * @property {Step[]} children
 * @property {string} kind
 * @property {string[]} label The clause, then the bindings.
 * @property {string[]} lines
 * @property {number} width
 * @property {number} labelWidth
 * @property {number[]} clause The source's number, then the first and last line.
 * @property {number[]} goal The source's number and the line.
 * @property {number} size The nodes below it.
 * @property {number} answers
 * @property {boolean} folded
 * @property {Step} [leap] The end of an unbranched run below it that is drawn as one edge.
 * @property {Step} [above] Its parent in the drawing.
 * @property {number} depth In the drawing.
 * @property {number} x
 *
 * @typedef {[number, string, number, number, number[], number[], number[], number[]]} Packed
 * @typedef {{ start: number, label: number, top: number, bottom: number }} Row
 * @typedef {{ shift: number, left: number[], right: number[] }} Contour Deepest level first.
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @type {{ query: string, summary: string, texts: string[], sources: [string, string][],
 *   nodes: Packed[], line: number, labelLine: number, padding: number, gap: number }}
 */
const data = JSON.parse(element("data").textContent ?? "");
const sources = data.sources.map(([name, text]) => ({ name, lines: text.split(/\r\n?|\n/) }));
const canvas = element("canvas");
const slider = /** @type {HTMLInputElement} */ (element("slider"));

/** With more nodes in sight than this, only the tree's outline is drawn. */
const MOST_DRAWN = 700;
/** A larger tree starts as an overview. */
const MOST_UNFOLDED = 60;
/** The lines of source shown on either side of the lit one. */
const CONTEXT = 200;
const FOLD_WIDTH = 210;
const LEAP_WIDTH = 110;

/** @type {Step[]} */
const nodes = [];
for (const [above, kind, width, labelWidth, label, lines, clause, goal] of data.nodes) {
  const parent = nodes[above];
  /** @type {Step} */
  const node = {
    id: nodes.length, parent, children: [], kind, width, labelWidth, clause, goal,
    label: label.map((text) => data.texts[text]),
    lines: lines.map((text) => data.texts[text]),
    size: 0, answers: Number(kind === "success"), folded: false, depth: 0, x: 0,
  };
  parent?.children.push(node);
  nodes.push(node);
}
for (const { parent, size, answers } of nodes.toReversed()) {
  if (parent) {
    parent.size += size + 1;
    parent.answers += answers;
  }
}

/** @type {Step[]} The nodes outside folds. */
let shown = [];
/** @type {Row[]} */
let rows = [];
const view = { x: 0, y: 0, scale: 1 };
let current = nodes[0];
let replaying = false;

/** @param {Step} node */
const widthOf = (node) => Math.max(node.width, node.folded ? FOLD_WIDTH : 0);
/** @param {Step} node */
const heightOf = (node) => (node.lines.length + Number(node.folded)) * data.line + data.padding;
/** @param {Step} node */
const rightOf = (node) => Math.max(widthOf(node) / 2, node.above?.leap ? LEAP_WIDTH : node.labelWidth);
/** @param {Step} node */
const below = (node) => (node.folded ? [] : node.leap ? [node.leap] : node.children);
/** @param {Step} node */
const labelOf = ({ above, size, label }) => (above?.leap ? [counted(above.size - size, "step")] : label);
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Places the nodes outside folds, by the method of layout.rs. */
function layOut() {
  shown = [nodes[0]];
  for (const node of shown) {
    for (const child of below(node)) shown.push(Object.assign(child, { above: node, depth: node.depth + 1 }));
  }
  /** @type {Contour[]} */
  const contours = Array.from({ length: nodes.length });
  const sizes = shown.slice(0, shown[shown.length - 1].depth + 1).map(() => ({ fan: 0, label: 0, box: 0 }));
  for (const node of shown.toReversed()) {
    const children = below(node);
    let all = children.length ? contours[children[0].id] : { shift: 0, left: [], right: [] };
    let last = 0;
    for (const child of children) {
      if (child !== children[0]) [all, last] = join(all, contours[child.id]);
      child.x = last;
    }
    for (const child of children) child.x -= last / 2;
    all.shift -= last / 2;
    all.left.push(-widthOf(node) / 2 - all.shift);
    all.right.push(rightOf(node) - all.shift);
    contours[node.id] = all;
    const size = sizes[node.depth];
    size.fan = Math.max(size.fan, last ? Math.min(20 + last / 20, 80) : 0);
    size.label = Math.max(size.label, labelOf(node).length * data.labelLine);
    size.box = Math.max(size.box, heightOf(node));
  }
  for (const node of shown) node.x = node.above ? node.above.x + node.x : 0;
  let bottom = 0;
  rows = sizes.map((size, depth) => {
    const label = bottom + (sizes[depth - 1]?.fan ?? 0);
    const top = label + size.label + 2 * data.padding;
    return { start: bottom, label, top, bottom: (bottom = top + size.box) };
  });
}

/**
 * Sets a subtree as close beside its elder siblings as it goes.
 * @param {Contour} elder @param {Contour} next @returns {[Contour, number]} Both, and its offset.
 */
function join(elder, next) {
  const levels = Math.min(elder.left.length, next.left.length);
  const [a, b] = [elder.left.length - levels, next.left.length - levels];
  let offset = 0;
  for (let level = 0; level < levels; level++) {
    const overlap = elder.right[a + level] + elder.shift - next.left[b + level] - next.shift;
    offset = Math.max(offset, overlap + data.gap);
  }
  next.shift += offset;
  for (let level = 0; level < levels; level++) {
    if (a > 0) elder.right[a + level] = next.right[level] + next.shift - elder.shift;
    else next.left[b + level] = elder.left[level] + elder.shift - next.shift;
  }
  return [a > 0 ? elder : next, offset];
}

/**
 * @param {Element} parent @param {string} name
 * @param {Record<string, string | number>} attributes @param {string} [text]
 */
function add(parent, name, attributes, text = "") {
  const child = document.createElementNS(canvas.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, String(value));
  child.textContent = text;
  return parent.appendChild(child);
}

/** @param {Step} node @param {Step} parent */
function edge(node, parent) {
  const { start, label, top } = rows[node.depth];
  return `M${parent.x} ${rows[parent.depth].top + heightOf(parent)}V${start}L${node.x} ${label}V${top}`;
}

/** @param {Element} scene @param {Step} node @param {boolean} onPath */
function drawNode(scene, node, onPath) {
  const marks = {
    fruitful: node.answers, parent: node.size, folded: node.folded, leap: node.above?.leap, path: replaying && onPath,
    current: replaying && node === current, future: replaying && node.id > current.id,
  };
  const classes = Object.entries(marks).filter((mark) => mark[1]).map((mark) => mark[0]);
  const group = add(scene, "g", { class: `node ${node.kind} ${classes.join(" ")}`, "data-step": node.id });
  const { x, lines } = node;
  const label = labelOf(node);
  const { top } = rows[node.depth];
  if (node.above) add(group, "path", { class: "edge", d: edge(node, node.above) });
  label.forEach((text, index) => {
    const y = top - data.padding - 3 - (label.length - 1 - index) * data.labelLine;
    add(group, "text", { class: index ? "binding" : "clause", x: x + 7, y }, text);
  });
  const [width, height] = [widthOf(node), heightOf(node)];
  const rx = node.kind === "success" ? 13 : 4;
  add(group, "rect", { class: "box", x: x - width / 2, y: top, width, height, rx });
  const inside = `▸ ${counted(node.size, "node")}, ${counted(node.answers, "answer")}`;
  (node.folded ? [...lines, inside] : lines).forEach((text, index) => {
    const style = index === lines.length ? "inside" : index ? "rest" : "first";
    add(group, "text", { class: style, x, y: top + (index + 1) * data.line - 1 }, text);
  });
}

/** Draws the edges alone, each pixel's worth once. @param {Element} scene @param {Step[]} visible */
function drawOutline(scene, visible) {
  /** @param {Step} node */
  const point = (node) => [node.x, rows[node.depth].top].map((at) => Math.round(at * view.scale) / view.scale);
  const paths = [new Set(), new Set()];
  for (const node of visible) {
    if (node.above && !(replaying && node.id > current.id)) {
      paths[Number(node.answers > 0)].add(`M${point(node.above)}L${point(node)}`);
    }
  }
  add(scene, "path", { class: "outline", d: [...paths[0]].join("") });
  add(scene, "path", { class: "outline fruitful", d: [...paths[1]].join("") });
}

function draw() {
  const [left, top] = [-view.x / view.scale, -view.y / view.scale];
  const [right, bottom] = [left + canvas.clientWidth / view.scale, top + canvas.clientHeight / view.scale];
  const touching = shown.filter((node) => {
    const from = node.above ?? node;
    return rows[node.depth].bottom > top && rows[from.depth].top < bottom
      && Math.max(from.x, node.x + rightOf(node)) > left && Math.min(from.x, node.x - widthOf(node)) < right;
  });
  // Every edge of a very wide fan crosses the window, so only some of those that leave it are drawn.
  const stride = Math.ceil(touching.length / MOST_DRAWN * 5);
  const visible = touching.filter((node, index) => index % stride === 0 || touching.length <= MOST_DRAWN
    || (node.x + rightOf(node) > left && node.x - widthOf(node) < right && rows[node.depth].label < bottom));
  const scene = element("scene");
  scene.replaceChildren();
  scene.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
  if (visible.length > MOST_DRAWN) return drawOutline(scene, visible);
  const path = new Set([current]);
  for (const node of path) if (node.above) path.add(node.above);
  for (const node of visible) drawNode(scene, node, path.has(node));
}

let frame = 0;
function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
}

/** @returns {number[]} The drawing's left and right end, and its height. */
const extent = () => [
  shown.reduce((end, node) => Math.min(end, node.x - widthOf(node) / 2), 0),
  shown.reduce((end, node) => Math.max(end, node.x + rightOf(node)), 0),
  rows[rows.length - 1].bottom,
];

/** Offers the tree as it is folded now, as a file. */
function save() {
  const [left, right, bottom] = extent();
  const [x, width, height] = [left - data.gap, right - left + 2 * data.gap, bottom + data.gap];
  const holder = document.createElement("div");
  const picture = add(holder, "svg", { class: "tree", width, height, viewBox: `${x} 0 ${width} ${height}` });
  add(picture, "style", {}, element("picture").textContent ?? "");
  add(picture, "rect", { x, width, height, fill: "#fff" });
  for (const node of shown) drawNode(picture, node, false);
  const file = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "tree.svg" }).click();
}

/** Shows the whole tree, or its top if that would take a scale below `least`. */
function fit(least = 0) {
  const [left, right, bottom] = extent();
  const across = (canvas.clientWidth - 40) / (right - left);
  const down = (canvas.clientHeight - 50) / bottom;
  const whole = Math.min(1.25, across, down);
  view.scale = whole < least ? 0.8 : whole;
  view.x = canvas.clientWidth / 2 - (view.scale <= across ? view.scale * (left + right) / 2 : 0);
  view.y = 8;
  redraw();
}

/** @param {number} factor */
function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const scale = Math.min(4, Math.max(1e-5, view.scale * factor));
  view.x = x - (x - view.x) * scale / view.scale;
  view.y = y - (y - view.y) * scale / view.scale;
  view.scale = scale;
  redraw();
}

/** The end of the unbranched run below a node, or the goal that fails there. @param {Step} node */
function endOfRun(node) {
  let end = node;
  while (end.children.length === 1 && !["failure", "error"].includes(end.children[0].kind)) end = end.children[0];
  return node.size - end.size > 1 ? end : undefined;
}

/** Unfolds everything, or gives an overview: branches without answers folded, and runs as edges. */
function refold(overview = false) {
  for (const node of nodes) {
    const { parent, answers, size } = node;
    node.folded = overview && size > 1 && !answers && Boolean(parent?.answers);
    node.leap = overview && parent?.children.length !== 1 ? endOfRun(node) : undefined;
  }
  layOut();
  const crowded = overview ? shown.at(MOST_UNFOLDED)?.depth : undefined;
  if (crowded) {
    for (const node of shown) node.folded ||= node.depth >= Math.max(crowded - 1, 2) && node.size > 1;
    layOut();
  }
  fit(0.5);
}

/** @param {Step} node */
function toggle(node) {
  const [x, y] = [node.x, rows[node.depth].top];
  if (node.leap && !node.folded) node.leap = undefined;
  else node.folded = !node.folded && node.size > 0;
  layOut();
  view.x -= (node.x - x) * view.scale;
  view.y -= (rows[node.depth].top - y) * view.scale;
  tell(node);
  draw();
}

/** Says what happens at a node, and lights its lines of the source. @param {Step} node */
function tell(node) {
  const { parent, label, lines, kind } = node;
  const from = parent?.lines[0].replace(/,$/, "");
  let before = node.id - 1;
  while (nodes[before]?.kind === "cut") before--;
  const story = [];
  if (parent && kind === "cut") {
    story.push(`The cut throws away what is left to try for ${from}`);
  } else if (parent && kind !== "unexplored") {
    story.push(`${parent.id === before ? "From" : "Backtrack to"} ${from}`);
  }
  if (label.length) story.push(label.map((line) => line.replace(/,$/, "")).join(", "));
  story.push(kind === "goal" ? `To prove: ${lines.join(" ")}` : lines.join(" "));
  element("story").textContent = story.join("\n");

  const [file, lit] = [node.goal, node.clause, parent?.goal ?? []].find((place) => place.length) ?? [0, 0];
  const source = sources[file] ?? { name: "No program text", lines: [] };
  const first = Math.max(0, lit - CONTEXT);
  element("file").textContent = source.name;
  element("source").replaceChildren(...source.lines.slice(first, lit + CONTEXT).map((text, index) => {
    const [row, line] = [document.createElement("div"), first + index + 1];
    const used = node.clause[0] === file && node.clause[1] <= line && line <= node.clause[2];
    row.dataset.line = String(line);
    row.className = line === lit ? "lit" : used ? "used" : "";
    row.textContent = text;
    return row;
  }));
  document.querySelector(".lit")?.scrollIntoView({ block: "nearest" });
}

/** Replays the search up to a step, and brings its node into sight. @param {number} step */
function go(step, replay = true) {
  current = nodes[Math.max(0, Math.min(step, nodes.length - 1))];
  replaying = replay;
  let hidden = false;
  for (let above = current.parent; above; above = above.parent) {
    const leapsOver = above.leap && above.leap.id > current.id;
    if (above.folded || leapsOver) hidden = true;
    if (leapsOver) above.leap = undefined;
    above.folded = false;
  }
  if (hidden) layOut();
  if (view.scale < 0.3) view.scale = 0.8;
  const [x, y] = [current.x * view.scale, rows[current.depth].top * view.scale];
  const [across, down] = [canvas.clientWidth, canvas.clientHeight];
  if (Math.abs(view.x + x - across / 2) > across / 2 - rightOf(current) * view.scale) view.x = across / 2 - x;
  if (view.y + y < 0 || view.y + y > down - 120) view.y = Math.min(8, down / 2 - y);
  slider.value = String(current.id);
  element("counter").textContent = `Step ${current.id + 1} of ${nodes.length}`;
  tell(current);
  draw();
}

/** @type {Record<string, () => void>} What each button does. */
const actions = {
  back: () => go(current.id - 1),
  forward: () => go(current.id + 1),
  whole: () => go(current.id, false),
  in: () => zoom(1.3),
  out: () => zoom(1 / 1.3),
  fit: () => fit(),
  overview: () => refold(true),
  unfold: () => refold(),
  save,
};
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  ArrowLeft: actions.back, ArrowUp: actions.back, ArrowRight: actions.forward, ArrowDown: actions.forward,
  Home: () => go(0), End: () => go(Infinity), Escape: actions.whole,
  "+": actions.in, "=": actions.in, "-": actions.out, 0: actions.fit,
};
for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", action);
slider.addEventListener("input", () => go(slider.valueAsNumber));
addEventListener("resize", redraw);
addEventListener("keydown", (event) => {
  const action = keys[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const { left, top } = canvas.getBoundingClientRect();
  zoom(Math.exp(-event.deltaY / (event.deltaMode ? 12 : 400)), event.clientX - left, event.clientY - top);
}, { passive: false });

/** @type {{ x: number, y: number, moved: number, node: Step | undefined } | undefined} */
let drag;
canvas.addEventListener("pointerdown", ({ target, button, clientX, clientY, pointerId }) => {
  if (button !== 0) return;
  const step = /** @type {Element} */ (target).closest(".node")?.getAttribute("data-step");
  drag = { x: clientX, y: clientY, moved: 0, node: nodes[Number(step ?? -1)] };
  canvas.setPointerCapture(pointerId);
});
canvas.addEventListener("pointermove", ({ clientX, clientY }) => {
  if (!drag) return;
  const [across, down] = [clientX - drag.x, clientY - drag.y];
  drag = { ...drag, x: clientX, y: clientY, moved: drag.moved + Math.hypot(across, down) };
  view.x += across;
  view.y += down;
  redraw();
});
canvas.addEventListener("pointerup", () => {
  if (drag?.node && drag.moved < 5) toggle(drag.node);
});
canvas.addEventListener("lostpointercapture", () => (drag = undefined));

element("query").textContent = `?- ${data.query}.`;
element("summary").textContent = data.summary;
slider.max = String(nodes.length - 1);
refold(nodes.length > MOST_UNFOLDED);
go(0, false);
