// The Answers tab: the queries that have been run, newest last, as at a prompt.

import { button, counted, fill, make, setUsable } from "../dom";
import { code } from "../editor/language";
import type { Job } from "../engine/job";
import type { Answer, Item, Subject, Task } from "../engine/protocol";
import { attacked, board, placement } from "./board";
import { answerText, type Transcript } from "./transcript";
import { type Page, View } from "./view";

/** How many answers All finds before it asks again. A query may have endlessly many. */
const BATCH = 1000;
/** How many earlier queries stay, and how much their transcripts may weigh together. */
const MOST_CARDS = 30;
const MOST_WEIGHT = 250_000;

const RELOADED = "The program was loaded again here, so what the queries above asserted is gone.";

const EXPLANATIONS: [Task, string][] = [
  ["steps", "Debug"],
  ["proofs", "Proof"],
  ["failure", "Why not"],
  ["tree", "Tree"],
];

export class Answers extends View {
  readonly task = "answers";
  readonly title = "Answers";
  readonly purpose = "Press Run, or Enter in the query, to ask it.";
  /** Counts the occasions on which the database may have changed. */
  changes = 0;
  private cards: { element: HTMLElement; transcript: Transcript }[] = [];
  private readonly list = make("div", "scroller");
  private readonly status = make("span", "status");
  private readonly next = button(
    "Next answer",
    () => this.busy || this.more(1),
    "primary",
    "Key: ;",
  );
  private readonly all = button("All answers", () => this.busy || this.more(BATCH), "", "Key: a");
  private readonly bar = make(
    "div",
    "bar",
    this.next,
    this.all,
    this.status,
    button(
      "Clear",
      () => this.reset(),
      "quiet",
      "Empty this list, and forget what its queries asserted",
    ),
  );
  private figure = make("div");
  private count = 0;
  private wanted = 0;
  private hasBoard = false;
  /** Whether the list is to follow what is added, which it does until the user scrolls up. */
  private follows = true;
  private isScrollDue = false;
  private scrolledTo = 0;

  constructor(page: Page) {
    super(page);
    this.status.role = "status";
    this.list.tabIndex = 0;
    this.list.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = this.list;
      if (scrollHeight - scrollTop - clientHeight < 30) this.follows = true;
      else if (scrollTop < this.scrolledTo && !this.isScrollDue) this.follows = false;
    });
    // A phone's keyboard, a notice or another tab changes the room that the list has.
    new ResizeObserver(() => this.scroll()).observe(this.list);
  }

  /** As at a prompt, a key that is typed before the answer has come counts too. */
  override press(key: string): boolean {
    if (this.job?.isOver !== false || (key !== ";" && key !== "a")) return false;
    this.more(key === ";" ? 1 : BATCH);
    return true;
  }

  override stop(): Promise<unknown> {
    if (this.job?.isOver === false && !this.busy) this.transcript.end("There may be more answers.");
    return super.stop();
  }

  override clear(): Promise<unknown> {
    this.cards = [];
    this.changes += 1;
    this.list.replaceChildren();
    return this.forget(super.clear());
  }

  /** Loads the program afresh, which runs its directives again. */
  reload({ program }: Subject): void {
    this.start({ program, query: "true." }, this.forget(this.stop()));
  }

  /** Shows queries to try, while there is nothing else. */
  offer(queries: string[]): void {
    if (this.job) return;
    const choices = queries.map((query) =>
      button(code(`?- ${query}`), () => this.page.ask(query, "answers"), "sample"),
    );
    const heading =
      choices.length > 0 && make("p", "", "Or try one of the queries from the program's comments:");
    fill(
      this.element,
      make("div", "purpose scroller", make("p", "", this.purpose), heading, ...choices),
    );
  }

  protected begin({ subject: { query } }: Job): void {
    this.changes += 1;
    this.count = this.wanted = 0;
    this.hasBoard = false;
    this.figure = make("div", "figure");
    const links = EXPLANATIONS.map(([task, label]) =>
      button(label, () => this.page.ask(query, task), "link"),
    );
    const head = make("header", "", code(`?- ${query.trim()}`), make("span", "links", ...links));
    const element = make(
      "article",
      "card",
      head,
      make("div", "results", this.transcript.element, this.figure),
    );
    const weight = (): number => this.cards.reduce((sum, card) => sum + card.transcript.weight, 0);
    while (this.cards.length >= MOST_CARDS || weight() > MOST_WEIGHT)
      this.cards.shift()?.element.remove();
    this.cards.push({ element, transcript: this.transcript });
    this.list.append(element);
    if (!this.list.parentNode) fill(this.element, this.list, this.bar);
    this.more(1);
  }

  protected override take(item: Item): void {
    if (item.is === "answer") this.addAnswer(item);
    else if (item.is === "loading") this.markReload();
    else super.take(item);
    this.scroll();
  }

  protected override update(): void {
    const isOpen = this.job?.isOver === false;
    if (!isOpen && (document.activeElement === this.next || document.activeElement === this.all))
      this.element.focus();
    this.next.hidden = this.all.hidden = !isOpen;
    for (const more of [this.next, this.all]) setUsable(more, !this.busy);
    this.status.textContent = this.progress();
    this.scroll();
  }

  protected override async read(signal: AbortSignal, lacksStop: boolean): Promise<string | null> {
    this.status.textContent = "Waiting for input";
    this.follows = true;
    this.scroll();
    const line = await super.read(signal, lacksStop);
    this.update();
    return line;
  }

  private progress(): string {
    const found = counted(this.count, "answer");
    const after = this.count > 0 ? ` after ${found}` : "";
    if (this.job?.isStopped) return `Stopped${after}`;
    if (this.job?.isUnfinished) return `Cut short${after}`;
    if (this.busy) return "Running…";
    if (!this.job?.isOver) return `${found} so far`;
    return this.count > 0 ? found : "No answer";
  }

  private forget(after: Promise<unknown>): Promise<unknown> {
    // An engine that cannot be asked has no database to forget.
    return after.then(() => this.page.connection.ask({ do: "forget" })).catch(() => {});
  }

  private markReload(): void {
    if (this.cards.length > 1)
      this.cards.at(-1)?.element.prepend(make("p", "note reloaded", RELOADED));
  }

  private reset(): void {
    void this.clear();
    this.page.changed();
  }

  private more(count: number): void {
    this.wanted = Math.min(this.wanted + count, this.count + BATCH);
    this.follows = true;
    void this.job?.run(
      () => this.count >= this.wanted,
      () => ({ do: "find", answers: this.wanted - this.count }),
    );
  }

  private addAnswer(answer: Answer): void {
    const number = ++this.count;
    const { figure } = this;
    const row = make(
      "p",
      "answer",
      make("span", "count", String(number)),
      code(answerText(answer)),
    );
    const isAboutQueens = /queen/i.test(this.subject?.program.text ?? "");
    const squares = placement(answer.parts, isAboutQueens);
    const solves = squares && attacked(squares).length === 0 && isAboutQueens;
    if (squares) {
      const draw = (): void => {
        for (const drawn of row.parentElement?.querySelectorAll(".drawn") ?? [])
          drawn.classList.remove("drawn");
        row.classList.add("drawn");
        fill(figure, board(squares, `Answer ${number}`));
      };
      const toggle = (): void => {
        if (row.classList.toggle("drawn")) draw();
        else fill(figure);
        // The board takes width from the answers, which moves them.
        this.follows = false;
        row.scrollIntoView({ block: "nearest" });
        figure.firstElementChild?.scrollIntoView({ block: "nearest" });
      };
      row.append(button("Board", toggle, "link"));
      this.transcript.add(row);
      if (figure.hasChildNodes() || (solves && !this.hasBoard)) draw();
      this.hasBoard ||= figure.hasChildNodes();
    } else {
      this.transcript.add(row);
    }
    if (answer.cut)
      this.transcript.note(
        "A huge value was cut at “...”. To see more of X, add print(X) to the query.",
      );
  }

  private scroll(): void {
    if (this.isScrollDue || !this.follows) return;
    this.isScrollDue = true;
    requestAnimationFrame(() => {
      this.list.scrollTop = this.list.scrollHeight;
      this.scrolledTo = this.list.scrollTop;
      this.isScrollDue = false;
    });
  }
}
