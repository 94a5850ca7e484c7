// The Debugger tab: a cursor in a record of the query's steps.
//
// The engine runs a little ahead of the cursor, and each step holds its own variables and stack.
// So stepping back runs nothing twice, and output and questions show when the cursor gets to them.
// The library's recorded debugger makes the steps, and says where a skip from each of them ends.

import { button, counted, fill, make, setUsable } from "../dom";
import { code } from "../editor/language";
import type { Answer, Item, Order, Step, Target, Variable } from "../engine/protocol";
import { answerText, Transcript } from "./transcript";
import { type Page, View } from "./view";

/** How many steps can be gone back through. */
const MOST_ENTRIES = 20_000;
/** No port is deeper than this. */
const ANY_DEPTH = 2 ** 32 - 1;
/** How many lines of the trace are drawn, and how many pieces of output. */
const LINES = 60;
const SAID = 200;
/** How much output, in characters, is kept for stepping back through. */
const MOST_SAID = 500_000;
const MOST_INDENT = 12;

/** A step, an answer or the end, with what the program said on the way to it. */
interface Entry {
  step: Step;
  said: Item[];
}

function milestone(label: string, text: string): Step {
  return {
    is: "step",
    label,
    text,
    depth: 0,
    span: null,
    port: true,
    spied: false,
    line: null,
    skip: ANY_DEPTH,
    up: 1,
    gap: false,
    scope: null,
    variables: [],
    query: [],
    stack: [],
  };
}

/**
 * An answer is no step of the engine's, so the query's variables are read from its bindings. One
 * that it leaves out is unbound, unless its name starts with an underscore, which hides it.
 */
function answerStep(answer: Answer, variables: Variable[]): Step {
  const bound = answer.parts.flatMap((part) => {
    const [, name, value] = /^([\p{L}\p{N}_]+) = (.*)$/su.exec(part) ?? [];
    return name && value ? [{ name, value, unbound: false }] : [];
  });
  const unbound = variables
    .filter(({ name }) => !name.startsWith("_") && bound.every((other) => other.name !== name))
    .map(({ name }) => ({ name, value: name, unbound: true }));
  return { ...milestone("Answer", answerText(answer)), query: [...bound, ...unbound] };
}

const portAt = (depth: number): Target => ({ depth, lines: [], spies: false });

function variableRow({ name, value, unbound }: Variable): HTMLElement {
  const words = unbound
    ? make("i", "", "unbound", value !== name && ", the same as ", value !== name && code(value))
    : code(`= ${value}`);
  return make("tr", "", make("th", "", code(name)), make("td", "", words));
}

const size = (item: Item): number => ("text" in item ? item.text.length : 0) + 40;

export class Debugger extends View {
  readonly task = "steps";
  readonly title = "Debugger";
  readonly purpose = "Go through a query one step at a time, forwards and backwards.";
  override readonly takesFocus = true;
  private entries: Entry[] = [];
  /** Whether the oldest entries have been dropped. */
  private hasDropped = false;
  private hasAnswered = false;
  private cursor = -1;
  /** What has been said since the last entry. */
  private said: Item[] = [];
  private saidSize = 0;
  private readonly detail = Object.assign(make("input"), { type: "checkbox", checked: true });
  private readonly moves = {
    Home: button("⇤ Start", () => this.back(true), "", "Back to the first step. Key: Home"),
    ArrowLeft: button("← Back", () => this.back(false), "", "One step back. Key: ←"),
    ArrowRight: button("Step →", () => this.forward(), "primary", "One step on. Key: →"),
    s: button("Skip", () => this.finish("skip"), "", "Over the inside of this goal. Key: s"),
    u: button(
      "Up",
      () => this.finish("up"),
      "",
      "To the end of the goal that called this one. Key: u",
    ),
    l: button(
      "Leap",
      () => this.leap(),
      "",
      "To the next breakpoint, spy point or answer. Click a line's number to set a breakpoint. Key: l",
    ),
  };
  private readonly bar = make(
    "div",
    "bar top",
    ...Object.values(this.moves),
    Object.assign(make("label", "", this.detail, " Detail"), {
      title: "Also show the clauses tried, cuts, and undone bindings",
    }),
  );
  private readonly trace = make("ol", "trace");
  private readonly variables = make("section", "pane variables");
  private readonly stack = make("section", "pane stack");
  private readonly output = make("section", "said");

  constructor(page: Page) {
    super(page);
    this.trace.tabIndex = this.variables.tabIndex = this.stack.tabIndex = 0;
    this.trace.ariaLabel = "The trace";
    this.detail.addEventListener("change", () => this.draw());
    new ResizeObserver(() => (this.trace.scrollTop = this.trace.scrollHeight)).observe(this.trace);
  }

  override press(key: string): boolean {
    if (!Object.hasOwn(this.moves, key)) return false;
    this.moves[key as keyof typeof this.moves].click();
    return true;
  }

  override shown(): void {
    this.draw();
  }

  protected begin(): void {
    this.entries = [];
    this.cursor = -1;
    this.said = [];
    this.saidSize = 0;
    this.hasDropped = this.hasAnswered = false;
    fill(
      this.element,
      this.bar,
      make(
        "div",
        "stepping",
        make("div", "course", this.trace, this.output),
        make("div", "panes", this.variables, this.stack),
      ),
    );
    this.draw();
    this.forward();
  }

  protected override take(item: Item): void {
    if (item.is === "step" || item.is === "answer" || item.is === "false") {
      // The slice that was under way at Stop still arrives.
      if (this.job?.isStopped) return;
      if (item.is === "step") return this.record(item);
      if (item.is === "false")
        return this.record(
          milestone("End", this.hasAnswered ? "No further answer." : "No answer."),
        );
      this.hasAnswered = true;
      return this.record(answerStep(item, this.entries.at(-1)?.step.query ?? []));
    }
    if (item.is === "loading" || item.is === "unfinished") return;
    this.said.push(item);
    this.saidSize += size(item);
    if (this.saidSize > MOST_SAID) this.dropOldOutput();
    if (this.job?.isStopped) this.draw();
  }

  protected override read(signal: AbortSignal, lacksStop: boolean): Promise<string | null> {
    this.cursor = this.entries.length - 1;
    this.draw(true);
    this.output.hidden = false;
    return super.read(signal, lacksStop);
  }

  protected override stopped(): void {
    this.record(milestone("End", "Stopped."));
    this.cursor = this.entries.length - 1;
    this.draw();
  }

  private record(step: Step): void {
    this.entries.push({ step, said: this.said });
    this.said = [];
  }

  private dropOldOutput(): void {
    for (const said of [...this.entries.map((entry) => entry.said), this.said]) {
      while (this.saidSize > MOST_SAID / 2 && said[0]) {
        this.saidSize -= size(said[0]);
        said.shift();
      }
    }
  }

  private isVisible({ step }: Entry): boolean {
    return step.port || this.detail.checked;
  }

  private back(toStart: boolean): void {
    if (this.busy) return;
    const earlier = this.entries.findLastIndex(
      (entry, index) => index < this.cursor && this.isVisible(entry),
    );
    if (earlier >= 0) this.cursor = toStart ? 0 : earlier;
    this.draw();
  }

  private finish(move: "skip" | "up"): void {
    this.forward(portAt(this.entries[this.cursor]?.step[move] ?? ANY_DEPTH));
  }

  private leap(): void {
    this.forward({ depth: 0, lines: this.page.editor.breakpoints, spies: true });
  }

  /** Goes to the next step that is the target, or without one to the next that is visible. */
  private forward(target?: Target): void {
    const { job } = this;
    if (!job || this.busy) return;
    const stops = (entry: Entry): boolean => {
      const { port, depth, line, spied } = entry.step;
      return target
        ? (port && depth <= target.depth) ||
            (target.spies && spied) ||
            target.lines.includes(line ?? 0)
        : this.isVisible(entry);
    };
    const start = this.cursor + 1;
    let next = start;
    const isFound = (): boolean => {
      for (let entry = this.entries[next]; entry; entry = this.entries[++next])
        if (stops(entry)) return true;
      return false;
    };
    // The engine keeps a target until it is met, or until it gets another.
    const orders: Order[] = [{ do: "seek", ...(target ?? portAt(ANY_DEPTH)) }];
    const order = (): Order => orders.pop() ?? { do: "go" };
    const arrive = (): void => {
      if (job !== this.job) return;
      if (!isFound() && this.entries.at(-1)?.step.label !== "End")
        this.record(
          milestone("End", job.isUnfinished ? "The query was cut short." : "The query is over."),
        );
      const dropped = this.entries.splice(
        0,
        Math.max(0, Math.min(start, this.entries.length - MOST_ENTRIES)),
      );
      for (const item of dropped.flatMap((entry) => entry.said)) this.saidSize -= size(item);
      this.hasDropped ||= dropped.length > 0;
      this.cursor = Math.min(next - dropped.length, this.entries.length - 1);
      this.draw();
    };
    if (isFound()) arrive();
    else void job.run(isFound, order).then(arrive);
  }

  private draw(withPending = false): void {
    if (!this.job) return;
    const step = this.entries[this.cursor]?.step;
    const isOver = step?.label === "End";
    for (const [key, move] of Object.entries(this.moves))
      setUsable(move, key === "Home" || key === "ArrowLeft" ? this.cursor > 0 : !isOver);
    const past = this.entries.slice(0, this.cursor + 1);
    const visible = past.filter((entry, index) => index === this.cursor || this.isVisible(entry));
    const lines = visible.slice(-LINES);
    const unseen = visible.length - lines.length;
    const words =
      unseen > 0
        ? `The list leaves out ${counted(unseen, "earlier step")}. Back and Start go there.`
        : this.hasDropped && "The steps before these are no longer kept.";
    fill(
      this.trace,
      words && make("li", "note", words),
      ...lines.flatMap((entry) => [
        entry.step.gap && make("li", "note", "Many steps were passed over here."),
        this.line(entry),
      ]),
    );
    this.trace.lastElementChild?.setAttribute("aria-current", "step");
    this.drawState(step);
    this.drawOutput([
      ...past.flatMap((entry) => entry.said),
      ...(withPending || isOver ? this.said : []),
    ]);
    this.trace.scrollTop = this.trace.scrollHeight;
    this.light(step?.span ?? null);
  }

  private line(entry: Entry): HTMLElement {
    const { label, depth, text, port } = entry.step;
    const words =
      label === "End" ? make("span", "", text) : port ? code(text) : make("code", "", text);
    const line = make(
      "li",
      port ? label.toLowerCase() : "between",
      make("b", "label", label),
      make("span", "depth", depth > 0 && `(${depth})`),
      words,
    );
    line.style.setProperty("--depth", String(Math.max(0, Math.min(depth, MOST_INDENT) - 1)));
    line.addEventListener("click", () => {
      if (this.busy || getSelection()?.isCollapsed === false) return;
      this.cursor = this.entries.indexOf(entry);
      this.draw();
    });
    return line;
  }

  private drawState(step: Step | undefined): void {
    const scope = step?.scope;
    const query = step?.query ?? [];
    fill(
      this.variables,
      scope && make("h3", "", "Variables", make("small", "", ` of ${scope}`)),
      scope && make("table", "", ...(step?.variables ?? []).map(variableRow)),
      query.length > 0 && make("h3", "", "Variables of the query"),
      !scope && query.length === 0 && make("h3", "", "Variables"),
      make("table", "of-query", ...query.map(variableRow)),
    );
    const goals = (step?.stack ?? []).map(({ depth, text, span }) =>
      make(
        "li",
        "",
        make("span", "depth", `(${depth})`),
        button(code(text), () => this.light(span), "goal"),
      ),
    );
    const hidden = (step?.stack.at(-1)?.depth ?? 1) - 1;
    fill(
      this.stack,
      make("h3", "", "Stack of goals"),
      make(
        "ol",
        "",
        ...goals,
        hidden > 0 && make("li", "note", `inside ${counted(hidden, "more goal")}`),
      ),
    );
  }

  private drawOutput(items: Item[]): void {
    this.transcript = new Transcript((span) => this.light(span));
    if (items.length > SAID) this.transcript.take({ is: "omission" });
    for (const item of items.slice(-SAID)) this.transcript.take(item);
    fill(this.output, this.transcript.element);
    this.output.hidden = items.length === 0;
    this.output.scrollTop = this.output.scrollHeight;
  }
}
