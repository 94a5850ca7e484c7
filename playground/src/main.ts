// Puts the page together: the editors, the tabs, and the Run and Stop buttons between them.

import { announce, button, counted, fill, find, setUsable } from "./dom";
import { manual } from "./editor/assistance";
import { type Hooks, ProgramEditor, QueryEditor } from "./editor/editors";
import { Connection } from "./engine/connection";
import type { Decoded, Message, Subject, Task } from "./engine/protocol";
import { showHelp } from "./help";
import { setUpDivider, setUpTheme } from "./layout";
import { Answers } from "./views/answers";
import { Debugger } from "./views/debugger";
import { Failure } from "./views/failure";
import { Proofs } from "./views/proofs";
import { Tests } from "./views/tests";
import { Tree } from "./views/tree";
import type { Page, View } from "./views/view";
import { Desk } from "./work/desk";
import { samples } from "./work/samples";

/** How long a check may hold up the next one, in milliseconds. */
const CHECK_PATIENCE = 5000;

/** A worker of its own, so that checking goes on while a query runs. */
const checker = new Connection();
const hooks: Hooks = { program: () => editor.text, changed: edited, run, help: showHelp };
const editor = new ProgramEditor(find("editor"), hooks, check);
const query = new QueryEditor(find("query"), hooks);
const page: Page = { connection: new Connection(), editor, ask, changed: drawState };
const answers = new Answers(page);
const views: View[] = [
  answers,
  new Debugger(page),
  new Proofs(page),
  new Failure(page),
  new Tree(page),
  new Tests(page),
];
const tabs = new Map(views.map((view) => [view, button(view.title, () => visit(view))]));
const desk = new Desk(editor, query, decode, opened);
const sampleMenu = find<HTMLSelectElement>("samples");
let current: View = answers;
let sampleQueries: string[] = [];

function subject(): Subject {
  return { program: { name: desk.name, text: editor.text }, query: query.text };
}

/** Whether the tab shows what the editors hold. Tests need no query. */
function isFresh({ subject: shown, task }: View): boolean {
  return shown?.program.text === editor.text && (task === "tests" || shown.query === query.text);
}

function select(view: View): void {
  current = view;
  for (const [other, tab] of tabs) {
    other.element.hidden = other !== view;
    tab.ariaSelected = String(other === view);
    tab.tabIndex = other === view ? 0 : -1;
  }
  editor.light("", null);
  view.shown();
  drawState();
}

/** An explanation is made when its tab is opened. Answers wait for Run, since they may change the database. */
function visit(view: View): void {
  select(view);
  if (view !== answers && !isFresh(view) && (view.task === "tests" || query.text.trim()))
    view.start(subject());
}

/** Gives the tab's main button the focus, so that the tab's keys work. */
function enter(): void {
  (
    current.element.querySelector<HTMLElement>(".bar .primary:not([hidden])") ?? tabs.get(current)
  )?.focus();
}

function ask(text: string, task: Task): void {
  query.text = text;
  select(views.find((view) => view.task === task) ?? answers);
  run();
  enter();
}

function run(): void {
  if (current.task !== "tests" && !query.text.trim()) {
    // Without a query there are still the program's directives to run.
    select(answers);
    return answers.start({ ...subject(), query: "true." });
  }
  query.remember();
  // At a prompt, this is how one asks for the debugger.
  const traced = /^\s*trace\s*,\s*(\S.*)$/s.exec(query.text)?.[1];
  if (traced) return ask(traced, "steps");
  editor.light("", null);
  current.start(subject());
}

function stop(): void {
  for (const view of views) if (view.busy) view.stop();
}

function drawState(): void {
  const isBusy = views.some((view) => view.busy);
  setUsable(find("stop"), isBusy);
  find("results").classList.toggle("busy", isBusy);
  find("stale").hidden = current === answers || !current.subject || isFresh(current);
  answers.offer(sampleQueries);
}

function edited(): void {
  desk.changed();
  drawState();
}

function opened(): void {
  for (const view of views) void view.clear();
  drawProblems("Checking…");
  listSamples(editor.text);
  select(answers);
}

function listSamples(text: string): void {
  sampleQueries = samples(text);
  fill(sampleMenu, new Option("Samples", ""), ...sampleQueries.map((sample) => new Option(sample)));
  sampleMenu.hidden = sampleQueries.length === 0;
}

function drawProblems(words: string, severity = "unknown"): void {
  find("problems").textContent = words;
  find("problems").dataset.severity = severity;
}

async function check(text: string): Promise<Message[]> {
  if (samples(text).join() !== sampleQueries.join()) listSamples(text);
  checker.hurry(CHECK_PATIENCE);
  try {
    const { items } = await checker.ask({ do: "check", program: { name: desk.name, text } });
    if (items[0]?.is === "note") throw new Error(items[0].text);
    const messages = items.filter((item) => item.is === "message");
    const errors = messages.filter(({ error }) => error).length;
    const parts = [
      errors > 0 && counted(errors, "error"),
      messages.length > errors && counted(messages.length - errors, "warning"),
    ];
    const severity = errors > 0 ? "error" : messages.length > 0 ? "warning" : "none";
    if (text === editor.text)
      drawProblems(parts.filter(Boolean).join(", ") || "No problems", severity);
    return messages;
  } catch (error) {
    drawProblems(`Not checked: ${(error as Error).message}`, "warning");
    return [];
  }
}

async function decode(file: File): Promise<Decoded> {
  const { items } = await checker.ask({
    do: "decode",
    name: file.name,
    bytes: [...new Uint8Array(await file.arrayBuffer())],
  });
  return items[0] as Decoded;
}

for (const [view, tab] of tabs) {
  Object.assign(tab, { id: `${view.task}-tab`, role: "tab", title: view.purpose });
  Object.assign(view.element, { id: view.task, role: "tabpanel", ariaLabel: view.title });
  tab.setAttribute("aria-controls", view.task);
  // A click with a pointer, that is. Someone at the keyboard may be on their way to another tab.
  tab.addEventListener("click", ({ detail }) => detail > 0 && enter());
  find("tabs").append(tab);
  find("results").append(view.element);
}
find("tabs").addEventListener("keydown", ({ key, target }) => {
  const all = [...tabs.values()];
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step) all.at((all.findIndex((tab) => tab === target) + step) % all.length)?.focus();
});
sampleMenu.addEventListener("change", () => {
  query.text = sampleMenu.value;
  sampleMenu.value = "";
  query.focus();
});
find("run").addEventListener("click", run);
find("stop").addEventListener("click", stop);
find("help").addEventListener("click", () => showHelp(""));
find("problems").addEventListener("click", () => editor.listProblems());
find("dismiss").addEventListener("click", () => announce(""));
window.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const isCommand = event.ctrlKey || event.metaKey;
  const action = isCommand
    ? { Enter: run, s: () => find("save").click() }[event.key]
    : { Escape: stop, F1: () => showHelp("") }[event.key];
  if (action) event.preventDefault();
  action?.();
});
setUpTheme();
setUpDivider();

await desk.restore();
// On a phone this would raise the keyboard over the page.
if (matchMedia("(pointer: fine)").matches) query.focus();
try {
  for (const item of (await checker.ask({ do: "describe" })).items) {
    if (item.is === "description") manual.set(item.name, [...(manual.get(item.name) ?? []), item]);
  }
} catch (error) {
  announce((error as Error).message, "trouble");
}
