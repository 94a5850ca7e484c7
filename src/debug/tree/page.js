// The search tree's page: folding, panning, zooming and replay.
//
// Nodes are numbered in the order of the search, so a parent comes before its children and a
// node's number is its step. Only what is in sight is in the document. The program's text enters
// the document through `textContent` alone.
//
// How the tree is folded is the user's to say. A replay only holds open what hides its current
// node, for as long as it does.
"use strict";

/**
 * @typedef {object} TreeNode A node, with the edge that leads to it.
 * @property {number} id
 * @property {TreeNode | undefined} parent
 * @property {TreeNode[]} children
 * @property {string} kind
 * @property {string[]} label The clause, then the bindings.
 * @property {string[]} lines
 * @property {number} width
 * @property {number} labelWidth
 * @property {number[]} clause The source's number, then the first and last line.
 * @property {number[]} goal The source's number and the line.
 * @property {number} size The nodes below it.
 * @property {number} answers
 * @property {Fold} fold
 * @property {TreeNode[]} ends Where its leaps go.
 * @property {number} level In the whole tree.
 * @property {TreeNode} [above] Its parent in the drawing.
 * @property {number} depth In the drawing.
 * @property {number} x
 *
 * @typedef {"open" | "folded" | "leap"} Fold A leap draws the way to a later node as one edge.
 * @typedef {[number, string, number, number, number[], number[], number[], number[]]} Packed
 * @typedef {{ start: number, label: number, top: number, bottom: number }} Row
 * @typedef {{ shift: number, left: number[], right: number[] }} Contour Deepest level first.
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * What `page.rs` has written.
 * @type {{ query: string, summary: string, note: string, texts: string[],
 *   sources: { name: string, text: string, isWhole: boolean }[], nodes: Packed[],
 *   line: number, labelLine: number, padding: number, gap: number }}
 */
const data = JSON.parse(element("data").textContent ?? "");
const sources = data.sources.map(({ name, text, isWhole }) => ({ name, isWhole, lines: text.split(/\r\n?|\n/) }));
const canvas = element("canvas");
const slider = /** @type {HTMLInputElement} */ (element("slider"));

/** With more nodes in sight than this, only the tree's outline is drawn. */
const MOST_DRAWN = 700;
/** A larger tree starts as an overview. */
const MOST_UNFOLDED = 60;
/** The lines of source shown on either side of the lit one. */
const CONTEXT = 200;
/** The least scale at which a tree opens, and how far a key pans. */
const LEGIBLE = 0.45;
const PAN = 80;
/** The least scale at which a tree opens if that brings both its root and an answer into sight. */
const DISCERNIBLE = 0.3;
const FOLD_WIDTH = 210;
const LEAP_WIDTH = 110;

/** @type {TreeNode[]} */
const nodes = [];
for (const [above, kind, width, labelWidth, label, lines, clause, goal] of data.nodes) {
  // The root gives its own number, under which there is nothing yet.
  const parent = nodes[above];
  /** @type {TreeNode} */
  const node = {
    id: nodes.length, parent, children: [], kind, width, labelWidth, clause, goal,
    label: label.map((text) => data.texts[text]),
    lines: lines.map((text) => data.texts[text]),
    size: 0, answers: Number(kind === "success"), fold: "open", ends: [], level: parent ? parent.level + 1 : 0, depth: 0, x: 0,
  };
  parent?.children.push(node);
  nodes.push(node);
}
for (const node of nodes.toReversed()) {
  if (node.parent) {
    node.parent.size += node.size + 1;
    node.parent.answers += node.answers;
  }
}
const answers = nodes.filter((node) => node.kind === "success");
const isEmbedded = window.name === "embedded";

/** @type {TreeNode[]} The nodes outside folds. */
let shown = [];
/** @type {Row[]} */
let rows = [];
const view = { x: 0, y: 0, scale: 1 };
let current = nodes[0];
let replaying = false;
/** @type {Set<TreeNode>} The folds that the replay holds open. */
let held = new Set();

/** @param {TreeNode | undefined} node @returns {Fold} */
const foldOf = (node) => (!node || held.has(node) ? "open" : node.fold);
/** @param {TreeNode} node */
const isFolded = (node) => foldOf(node) === "folded";
/** @param {TreeNode} node */
const isLeapt = (node) => foldOf(node.above) === "leap";
/** @param {TreeNode} node */
const widthOf = (node) => Math.max(node.width, isFolded(node) ? FOLD_WIDTH : 0);
/** @param {TreeNode} node */
const heightOf = (node) => (node.lines.length + Number(isFolded(node))) * data.line + data.padding;
/** @param {TreeNode} node */
const rightOf = (node) => Math.max(widthOf(node) / 2, isLeapt(node) ? LEAP_WIDTH : node.labelWidth);
/** @param {TreeNode} node */
const labelOf = (node) => (node.above && isLeapt(node) ? [counted(node.level - node.above.level, "step")] : node.label);
/** @param {TreeNode} node */
const below = (node) => (isFolded(node) ? [] : foldOf(node) === "leap" ? node.ends : node.children);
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
  const a = elder.left.length - levels;
  const b = next.left.length - levels;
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

/** @param {TreeNode} node @param {TreeNode} parent */
function edge(node, parent) {
  const { start, label, top } = rows[node.depth];
  return `M${parent.x} ${rows[parent.depth].top + heightOf(parent)}V${start}L${node.x} ${label}V${top}`;
}

/** @param {Element} scene @param {TreeNode} node @param {boolean} onPath */
function drawNode(scene, node, onPath) {
  const marks = {
    fruitful: node.answers, parent: node.size, folded: isFolded(node), leap: isLeapt(node), path: replaying && onPath,
    current: replaying && node === current, selected: onPath && node === current,
    future: replaying && node.id > current.id,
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
  const width = widthOf(node);
  const height = heightOf(node);
  const rx = node.kind === "success" ? 13 : 4;
  add(group, "rect", { class: "box", x: x - width / 2, y: top, width, height, rx });
  const inside = `▸ ${counted(node.size, "node")}, ${counted(node.answers, "answer")}`;
  (isFolded(node) ? [...lines, inside] : lines).forEach((text, index) => {
    const style = index === lines.length ? "inside" : index ? "rest" : "first";
    add(group, "text", { class: style, x, y: top + (index + 1) * data.line - 1 }, text);
  });
}

/** Draws the edges alone, each pixel's worth once. @param {Element} scene @param {TreeNode[]} visible */
function drawOutline(scene, visible) {
  /** @param {TreeNode} node */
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
  const left = -view.x / view.scale;
  const top = -view.y / view.scale;
  const right = left + canvas.clientWidth / view.scale;
  const bottom = top + canvas.clientHeight / view.scale;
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
  const width = Math.max(right - left, data.note.length * data.padding) + 2 * data.gap;
  const x = left - data.gap;
  const height = bottom + data.gap + (data.note ? data.line : 0);
  const holder = document.createElement("div");
  const picture = add(holder, "svg", { class: "tree", width, height, viewBox: `${x} 0 ${width} ${height}` });
  add(picture, "style", {}, element("picture").textContent ?? "");
  add(picture, "rect", { x, width, height, fill: "#fff" });
  for (const node of shown) drawNode(picture, node, false);
  if (data.note) add(picture, "text", { class: "clause", x: left, y: height - data.padding }, data.note);
  const file = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "tree.svg" }).click();
}

/** The scale at which the whole drawing fits the window. */
function fitting() {
  const [left, right, bottom] = extent();
  return Math.max(1e-5, Math.min(1.25, (canvas.clientWidth - 40) / (right - left), (canvas.clientHeight - 50) / bottom));
}

/** Shows the whole tree, or its top if that would take a scale below `least`. */
function fit(least = 0) {
  const [left, right] = extent();
  view.scale = fitting() < least ? 0.8 : fitting();
  const fitsAcross = view.scale * (right - left) <= canvas.clientWidth;
  view.x = canvas.clientWidth / 2 - (fitsAcross ? view.scale * (left + right) / 2 : 0);
  view.y = 8;
  redraw();
}

/** @param {number} across @param {number} down */
function pan(across, down) {
  view.x += across;
  view.y += down;
  redraw();
}

/** Pans to a node that is not in sight. @param {TreeNode} node */
function reveal(node) {
  const x = node.x * view.scale;
  const y = rows[node.depth].top * view.scale;
  const across = canvas.clientWidth;
  const down = canvas.clientHeight;
  if (Math.abs(view.x + x - across / 2) > across / 2 - rightOf(node) * view.scale) view.x = across / 2 - x;
  if (view.y + y < 0 || view.y + y + heightOf(node) * view.scale > down - 30) view.y = Math.min(8, down / 2 - y);
}

/** @param {number} factor */
function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const scale = Math.min(4, Math.max(1e-5, view.scale * factor));
  view.x = x - (x - view.x) * scale / view.scale;
  view.y = y - (y - view.y) * scale / view.scale;
  view.scale = scale;
  redraw();
}

/** The end of the unbranched run below a node, or the goal that fails there. @param {TreeNode} node */
function endOfRun(node) {
  let end = node;
  while (end.children.length === 1 && !["failure", "error"].includes(end.children[0].kind)) end = end.children[0];
  return node.size - end.size > 1 ? [end] : [];
}

/** Folds the branches without answers, and draws each run without a choice as one edge. */
function foldDeadEnds() {
  for (const node of nodes) {
    node.ends = node.parent?.children.length === 1 ? [] : endOfRun(node);
    const isDead = node.size > 1 && !node.answers && node.parent?.answers;
    node.fold = isDead ? "folded" : node.ends.length ? "leap" : "open";
  }
}

/** Leaves only the answers, and the nodes at which the ways to them part. */
function trimToAnswers() {
  for (const node of nodes.toReversed().filter((step) => step.answers)) {
    const ways = node.children.filter((child) => child.answers);
    node.ends = ways.map((way) => (way.ends.length === 1 ? way.ends[0] : way));
    node.fold = node.children.every((child, index) => child === node.ends[index]) ? "open" : "leap";
  }
}

/** The node and those above it. @param {TreeNode | undefined} node */
function pathTo(node) {
  const path = [];
  for (let step = node; step; step = step.parent) path.push(step);
  return path;
}

/** Folds the tree until it can be read, and shows its answers, or at least the first. */
function overview() {
  leaveReplay();
  foldDeadEnds();
  layOut();
  if (answers.length && (shown.length > MOST_UNFOLDED || fitting() < LEGIBLE)) {
    trimToAnswers();
    layOut();
  }
  const spared = new Set(pathTo(answers[0]));
  /** @param {number} depth */
  const foldFrom = (depth) => {
    for (const node of shown) if (node.depth >= depth && node.size > 1 && !spared.has(node)) node.fold = "folded";
    layOut();
  };
  const crowded = shown.at(MOST_UNFOLDED)?.depth;
  if (crowded) foldFrom(Math.max(crowded - 1, 2));
  // With no answer to look at, the top of the tree is all there is to show.
  for (let depth = rows.length - 2; depth >= 2 && !answers.length && fitting() < LEGIBLE; depth--) foldFrom(depth);
  fit(LEGIBLE);
  if (fitting() < LEGIBLE) showWayTo(answers[0] ?? shown.find((node) => !below(node).length) ?? nodes[0]);
}

/** Shows the root and a node together, or the root alone if they would be too small to read. @param {TreeNode} node */
function showWayTo(node) {
  const ends = [nodes[0], node].flatMap((it) => [it.x - widthOf(it) / 2, it.x + widthOf(it) / 2]);
  const left = Math.min(...ends);
  const right = Math.max(...ends);
  const scale = Math.min(0.8, (canvas.clientWidth - 16) / (right - left), (canvas.clientHeight - 16) / rows[node.depth].bottom);
  view.scale = scale < DISCERNIBLE ? Math.min(0.8, (canvas.clientWidth - 16) / widthOf(nodes[0])) : scale;
  view.x = canvas.clientWidth / 2 - (scale < DISCERNIBLE ? 0 : scale * (left + right) / 2);
}

function unfoldAll() {
  for (const node of nodes) node.fold = "open";
  layOut();
  fit(LEGIBLE);
}

/** The folds that hide a node. @param {TreeNode} node */
function foldsOver(node) {
  const path = pathTo(node);
  const onPath = new Set(path);
  return new Set(path.slice(1).filter(({ fold, ends }) =>
    fold === "folded" || (fold === "leap" && !ends.some((end) => onPath.has(end)))));
}

/** Lays the tree out again, with a node that is drawn staying where it is. @param {TreeNode} node */
function layOutAround(node) {
  const x = node.x;
  const y = rows[node.depth].top;
  layOut();
  pan((x - node.x) * view.scale, (y - rows[node.depth].top) * view.scale);
}

/** The node itself if it is drawn, or else the nearest above it that is. @param {TreeNode} node */
function drawnFor(node) {
  const drawn = new Set(shown);
  return pathTo(node).find((step) => drawn.has(step)) ?? nodes[0];
}

/** Folds or unfolds a node, which becomes the current one. @param {TreeNode} node */
function toggle(node) {
  node.fold = foldOf(node) === "open" && node.size ? "folded" : "open";
  if (replaying) held = foldsOver(node);
  layOutAround(node);
  select(node);
}

/** Closes the folds that the replay held open. */
function leaveReplay() {
  const outermost = [...held].at(-1);
  replaying = false;
  held = new Set();
  if (outermost) layOutAround(outermost);
  redraw();
}

/** Says what happens at a node. @param {TreeNode} node */
function tell(node) {
  const { parent, label, lines, kind } = node;
  const from = parent?.lines[0].replace(/,$/, "");
  let before = node.id - 1;
  while (nodes[before]?.kind === "cut") before--;
  const story = [];
  if (parent && kind === "cut") {
    story.push(`This way on from ${from} is thrown away`);
  } else if (parent && kind !== "unexplored") {
    story.push(`${parent.id === before ? "From" : "Backtrack to"} ${from}`);
  }
  if (label.length) story.push(label.map((line) => line.replace(/,$/, "")).join(", "));
  story.push(kind === "goal" ? `To prove: ${lines.join(" ")}` : lines.join(" "));
  element("story").textContent = story.join("\n");
}

/**
 * Lights the line of a node's goal and the clause that led to it. If the two are too far apart to
 * be seen together, what lies between them is left out.
 * @param {TreeNode} node
 */
function showSource(node) {
  const { clause } = node;
  const [file, lit] = [node.goal, clause, node.parent?.goal ?? []].find((place) => place.length) ?? [0, 0];
  if (isEmbedded) {
    const goal = lit && sources[file].isWhole ? lit : null;
    return window.parent.postMessage({ fourport: "lines", goal, clause: sources[clause[0]]?.isWhole ? clause.slice(1) : null }, "*");
  }
  /** @param {string} text @param {string} line @param {string} className */
  const row = (text, line, className) => {
    const made = Object.assign(document.createElement("div"), { textContent: text, className });
    made.dataset.line = line;
    return made;
  };
  /** @param {number} source @param {number} first @param {number} last */
  const excerpt = (source, first, last) => (sources[source]?.lines ?? []).slice(first - 1, last).map((text, index) => {
    const line = first + index;
    const used = source === clause[0] && clause[1] <= line && line <= clause[2];
    return row(text, String(line), source === file && line === lit ? "lit" : used ? "used" : "");
  });
  const pane = element("source");
  /** Scrolls to the marked lines, and tells whether all are in sight. @param {HTMLElement[]} lines */
  const show = (lines) => {
    pane.replaceChildren(...lines);
    const marked = lines.filter((line) => line.matches(".lit, .used"));
    if (!marked.length) return true;
    const top = marked[0].offsetTop;
    const last = marked[marked.length - 1];
    const bottom = last.offsetTop + last.offsetHeight;
    const spare = pane.clientHeight - (bottom - top);
    if (top < pane.scrollTop || bottom > pane.scrollTop + pane.clientHeight) pane.scrollTop = top - Math.max(0, spare / 2);
    return spare >= 0;
  };
  element("file").textContent = sources[file]?.name ?? "No program text";
  const first = Math.max(1, lit - CONTEXT);
  const last = lit + CONTEXT;
  const fits = show(excerpt(file, first, last));
  const isNear = !clause.length || (clause[0] === file && first <= clause[1] && clause[2] <= last);
  if (clause[0] === file && clause[1] <= lit && lit <= clause[2]) {
    const line = /** @type {HTMLElement} */ (pane.querySelector(".lit"));
    pane.scrollTop = Math.max(pane.scrollTop, line.offsetTop + line.offsetHeight - pane.clientHeight);
  } else if (!(fits && isNear)) {
    const taken = excerpt(clause[0], clause[1], clause[2]);
    const gap = row(clause[0] === file ? "" : sources[clause[0]].name, "⋮", "gap");
    if (clause[0] === file && clause[1] < lit) show([...taken, gap, ...excerpt(file, lit, last)]);
    else show([...excerpt(file, first, lit), gap, ...taken]);
  }
}

/** Makes a node the current one. @param {TreeNode} node */
function select(node) {
  current = node;
  slider.value = String(node.id);
  element("counter").textContent = `Step ${node.id + 1} of ${nodes.length}`;
  tell(node);
  showSource(node);
  draw();
}

/** Replays the search up to a step, and brings its node into sight. @param {number} step */
function go(step) {
  const node = nodes[Math.max(0, Math.min(step, nodes.length - 1))];
  const before = held;
  const drawn = drawnFor(node);
  replaying = true;
  held = foldsOver(node);
  if (held.size !== before.size || [...held].some((fold) => !before.has(fold))) layOutAround(drawn);
  if (view.scale < 0.3) view.scale = 0.8;
  reveal(node);
  select(node);
}

/** Goes to the next answer or the one before, round the ends. @param {boolean} forwards */
function goToAnswer(forwards) {
  const found = forwards
    ? answers.find((answer) => answer.id > current.id) ?? answers[0]
    : answers.findLast((answer) => answer.id < current.id) ?? answers.at(-1);
  if (found) go(found.id);
}

/** @type {Record<string, () => void>} What each button does. */
const actions = {
  back: () => go(current.id - 1),
  forward: () => go(current.id + 1),
  answer: () => goToAnswer(true),
  whole: () => {
    leaveReplay();
    draw();
  },
  in: () => zoom(1.3),
  out: () => zoom(1 / 1.3),
  fit: () => fit(),
  overview,
  unfold: unfoldAll,
  save,
};
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  ArrowLeft: actions.back, ArrowUp: actions.back, ArrowRight: actions.forward, ArrowDown: actions.forward,
  Home: () => go(0), End: () => go(Infinity), Escape: actions.whole,
  n: actions.answer, p: () => goToAnswer(false), f: () => toggle(drawnFor(current)), o: overview, u: unfoldAll,
  "+": actions.in, "=": actions.in, "-": actions.out, 0: actions.fit,
};
/** @type {Record<string, (() => void) | undefined>} */
const shiftedKeys = {
  ArrowLeft: () => pan(PAN, 0), ArrowRight: () => pan(-PAN, 0), ArrowUp: () => pan(0, PAN), ArrowDown: () => pan(0, -PAN),
};
for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", action);
slider.addEventListener("input", () => go(slider.valueAsNumber));
/** @param {{ key: string, shiftKey: boolean }} press */
const actionFor = ({ key, shiftKey }) => (shiftKey && shiftedKeys[key]) || keys[key];
addEventListener("keydown", (event) => {
  const { key, ctrlKey, metaKey, altKey } = event;
  // Keys do not cross a frame's edge, so the two pages pass each other theirs.
  if (isEmbedded && (ctrlKey || metaKey ? ["Enter", "s"] : ["Escape", "F1", "F8"]).includes(key)) {
    event.preventDefault();
    window.parent.postMessage({ fourport: "key", key, ctrlKey, metaKey }, "*");
  }
  const action = actionFor(event);
  if (!action || ctrlKey || metaKey || altKey) return;
  event.preventDefault();
  action();
});
addEventListener("message", ({ source, data: message }) => {
  if (isEmbedded && source === window.parent && message?.fourport === "key") actionFor(message)?.();
});

/** @param {number} factor @param {number} x @param {number} y In the window. */
function zoomAt(factor, x, y) {
  const { left, top } = canvas.getBoundingClientRect();
  zoom(factor, x - left, y - top);
}
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touch pad arrives as small turns of the wheel, with the control key.
  zoomAt(Math.exp(-event.deltaY / (event.deltaMode ? 12 : event.ctrlKey ? 100 : 400)), event.clientX, event.clientY);
}, { passive: false });

/** @type {Map<number, { x: number, y: number }>} Where each finger or the mouse is held down. */
const pointers = new Map();
/** @type {{ node: TreeNode | undefined, moved: number }} What a release would click, unless it has moved. */
let press = { node: undefined, moved: 0 };
canvas.addEventListener("pointerdown", ({ target, button, clientX, clientY, pointerId }) => {
  if (button !== 0) return;
  const step = /** @type {Element} */ (target).closest(".node")?.getAttribute("data-step");
  press = { node: pointers.size ? undefined : nodes[Number(step ?? -1)], moved: 0 };
  pointers.set(pointerId, { x: clientX, y: clientY });
  canvas.setPointerCapture(pointerId);
});
canvas.addEventListener("pointermove", ({ clientX: x, clientY: y, pointerId }) => {
  const from = pointers.get(pointerId);
  if (!from) return;
  pointers.set(pointerId, { x, y });
  press.moved += Math.hypot(x - from.x, y - from.y);
  pan((x - from.x) / pointers.size, (y - from.y) / pointers.size);
  const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
  if (!other) return;
  const [before, after] = [from, { x, y }].map((point) => Math.max(1, Math.hypot(point.x - other.x, point.y - other.y)));
  zoomAt(after / before, (x + other.x) / 2, (y + other.y) / 2);
});
canvas.addEventListener("pointerup", () => {
  if (press.node && press.moved < 5) toggle(press.node);
});
canvas.addEventListener("lostpointercapture", ({ pointerId }) => pointers.delete(pointerId));

function start() {
  if (nodes.length <= MOST_UNFOLDED) unfoldAll();
  if (nodes.length > MOST_UNFOLDED || (answers.length && fitting() < LEGIBLE)) overview();
  select(nodes[0]);
}

document.body.classList.toggle("embedded", isEmbedded);
element("query").textContent = `?- ${data.query}.`;
element("summary").textContent = data.summary;
element("answer").toggleAttribute("disabled", !answers.length);
slider.max = String(nodes.length - 1);
start();
// A frame may have no size until it is shown.
let hasSize = canvas.clientWidth > 0;
new ResizeObserver(() => {
  if (!hasSize) start();
  hasSize ||= canvas.clientWidth > 0;
  redraw();
}).observe(canvas);
