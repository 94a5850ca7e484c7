// Puts the page together: the editors, the tabs, and the Run and Stop buttons between them.

import { announce, button, counted, fill, find, setUsable } from "./dom";
import { type Hooks, ProgramEditor, QueryEditor } from "./editor/editors";
import { Connection } from "./engine/connection";
import type { Message, Subject, Task } from "./engine/protocol";
import { loadManual, showHelp } from "./help";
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
const hooks: Hooks = { program: () => editor.text, changed: edited, run, help };
const editor = new ProgramEditor(find("editor"), hooks, check);
const query = new QueryEditor(find("query"), hooks, (key) => current.press(key, false));
const page: Page = {
  connection: new Connection(),
  editor,
  ask,
  changed: drawState,
  database: () => answers.changes + page.connection.generation,
};
const answers = new Answers(page);
const views: View[] = [
  answers,
  new Debugger(page),
  new Proofs(page),
  new Failure(page),
  new Tree(page),
  // Stopping a test that loops restarts its worker, which must not cost Answers its database.
  new Tests({ ...page, connection: new Connection() }),
];
const tabs = new Map(views.map((view) => [view, button(view.title, () => visit(view))]));
const desk = new Desk(editor, query, checker, opened);
const sampleMenu = find<HTMLSelectElement>("samples");
let current: View = answers;
let sampleQueries: string[] = [];

function subject(): Subject {
  return { program: { name: desk.name, text: editor.text }, query: query.text };
}

/** What has changed since the tab's job started, if anything has that matters to it. */
function outdated(view: View): "program" | "query" | "database" | undefined {
  if (view.subject?.program.text !== editor.text) return "program";
  // Tests need no query, and each answer stands under its own.
  if (view === answers || view.task === "tests") return undefined;
  if (view.subject.query !== query.text) return "query";
  return view.database === page.database() ? undefined : "database";
}

function start(view: View): void {
  // A query that is open in Answers holds the database, which an explanation of another one needs.
  const isHeld = view.task !== "tests" && answers.subject?.query !== query.text;
  view.start(subject(), isHeld ? answers.stop() : undefined);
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
  if (view !== answers && outdated(view) && (view.task === "tests" || query.text.trim()))
    start(view);
  enter();
}

/** Moves the focus into the tab, away from the editors and the row of tabs, which use its keys. */
function enter(): void {
  const main = current.element.querySelector<HTMLElement>(
    ".reading input, .bar .primary:not([hidden])",
  );
  (main ?? current.element).focus();
}

function ask(text: string, task: Task): void {
  query.replace(text);
  select(views.find((view) => view.task === task) ?? answers);
  run();
  enter();
}

function run(): void {
  if (current.task !== "tests" && !query.text.trim()) {
    // Without a query there are still the program's directives to run.
    select(answers);
    return answers.reload(subject());
  }
  query.remember();
  // At a prompt, this is how one asks for the debugger.
  const traced = /^\s*trace\s*,\s*(\S.*)$/s.exec(query.text)?.[1];
  if (traced) return ask(traced, "steps");
  editor.light("", null);
  start(current);
  if (current.takesFocus) enter();
}

function help(word: string): void {
  showHelp(word, checker);
}

function stop(): void {
  for (const view of views) if (view.busy) void view.stop();
}

function drawState(): void {
  const isBusy = views.some((view) => view.busy);
  setUsable(find("stop"), isBusy);
  find("results").classList.toggle("busy", isBusy);
  const change = current.subject && outdated(current);
  find("stale").hidden = !change;
  if (change) find("stale").textContent = `This shows an earlier ${change}. Press Run to renew it.`;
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

async function check(text: string, mayRepeat = true): Promise<Message[]> {
  if (samples(text).join() !== sampleQueries.join()) listSamples(text);
  const { generation } = checker;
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
    // The engine may have loaded only at this attempt.
    void loadManual(checker).catch(() => {});
    if (text === editor.text)
      drawProblems(parts.filter(Boolean).join(", ") || "No problems", severity);
    return messages;
  } catch (error) {
    if (text !== editor.text) return [];
    // This check was waiting behind one of an earlier text, and was ended with that.
    if (mayRepeat && checker.generation !== generation) return check(text, false);
    drawProblems(`Not checked: ${(error as Error).message}`, "warning");
    return [];
  }
}

for (const [view, tab] of tabs) {
  Object.assign(tab, { id: `${view.task}-tab`, role: "tab", title: view.purpose });
  Object.assign(view.element, { id: view.task, role: "tabpanel", ariaLabel: view.title });
  tab.setAttribute("aria-controls", view.task);
  find("tabs").append(tab);
  find("results").append(view.element);
}
find("tabs").addEventListener("keydown", (event) => {
  const all = [...tabs.values()];
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  all.at((all.findIndex((tab) => tab === event.target) + step) % all.length)?.focus();
});
sampleMenu.addEventListener("change", () => {
  query.replace(sampleMenu.value);
  sampleMenu.value = "";
  query.focus();
});
find("run").addEventListener("click", run);
find("stop").addEventListener("click", stop);
find("help").addEventListener("click", () => help(""));
find("problems").addEventListener("click", () => editor.listProblems());
find("dismiss").addEventListener("click", () => announce(""));
window.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const isCommand = event.ctrlKey || event.metaKey;
  const action = isCommand
    ? { Enter: run, s: () => find("save").click() }[event.key]
    : { Escape: stop, F1: () => help(""), F8: () => editor.goToProblem() }[event.key];
  action?.();
  const usesKeys = (event.target as Element).closest(
    'input:not([type="checkbox"]), select, .cm-content, .cm-panels, #divider',
  );
  const isForTab = !isCommand && !event.altKey && !usesKeys;
  if ((isForTab && current.press(event.key, event.shiftKey)) || action) event.preventDefault();
});
setUpTheme();
setUpDivider();

await desk.restore();
// On a phone this would raise the keyboard over the page.
if (!matchMedia("(pointer: coarse)").matches) query.focus();
await loadManual(checker).catch((error: Error) => announce(error.message, "trouble"));
