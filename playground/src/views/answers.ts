// The Answers tab: the queries that have been run, newest last, as at a prompt.

import { button, counted, fill, make, setUsable } from "../dom";
import { code } from "../editor/language";
import type { Job } from "../engine/job";
import type { Answer, Item, Task } from "../engine/protocol";
import { attacked, board, placement } from "./board";
import { answerText, type Transcript } from "./transcript";
import { type Page, View } from "./view";

/** How many answers All finds before it asks again. A query may have endlessly many. */
const BATCH = 1000;
/** How many earlier queries stay, and how much their transcripts may weigh together. */
const MOST_CARDS = 30;
const MOST_WEIGHT = 250_000;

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
  private cards: { element: HTMLElement; transcript: Transcript }[] = [];
  private readonly list = make("div", "scroller");
  private readonly status = make("span", "status");
  private readonly next = button("Next answer", () => this.more(1), "primary", "Key: ;");
  private readonly all = button("All answers", () => this.more(BATCH), "", "Key: a");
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
    this.element.addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
      if (
        !(target instanceof HTMLInputElement) &&
        !ctrlKey &&
        !metaKey &&
        (key === ";" || key === "a")
      )
        this.more(key === ";" ? 1 : BATCH);
    });
  }

  override clear(): Promise<unknown> {
    this.cards = [];
    this.list.replaceChildren();
    return super
      .clear()
      .then(() => this.page.connection.ask({ do: "forget" }))
      .catch(() => {});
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
    [this.count, this.hasBoard, this.figure] = [0, false, make("div", "figure")];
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
    else super.take(item);
    this.scroll();
  }

  protected override update(): void {
    const isOpen = this.job?.isOver === false;
    if (!isOpen && (document.activeElement === this.next || document.activeElement === this.all))
      this.list.focus();
    this.next.hidden = this.all.hidden = !isOpen;
    for (const more of [this.next, this.all]) setUsable(more, !this.busy);
    const found = counted(this.count, "answer");
    this.status.textContent = this.busy
      ? "Running…"
      : isOpen
        ? `${found} so far`
        : this.count > 0
          ? found
          : "No answer";
    this.scroll();
  }

  protected override async read(signal: AbortSignal): Promise<string | null> {
    this.status.textContent = "Waiting for input";
    this.scroll();
    const line = await super.read(signal);
    this.update();
    return line;
  }

  private reset(): void {
    void this.clear();
    this.page.changed();
  }

  private more(count: number): void {
    if (this.busy) return;
    const wanted = this.count + count;
    this.follows = true;
    void this.job?.run(
      () => this.count >= wanted,
      () => ({ do: "find", answers: wanted - this.count }),
    );
  }

  private addAnswer(answer: Answer): void {
    const [number, { figure }] = [++this.count, this];
    const row = make(
      "p",
      "answer",
      make("span", "count", String(number)),
      code(answerText(answer)),
    );
    const squares = placement(answer.parts);
    // Any permutation could be drawn, so a board opens by itself only for what solves the puzzle.
    const solves =
      squares && attacked(squares).length === 0 && /queen/i.test(this.subject?.program.text ?? "");
    if (squares) {
      const draw = (): void => {
        row.parentElement?.querySelector(".drawn")?.classList.remove("drawn");
        row.classList.add("drawn");
        fill(figure, board(squares, `Answer ${number}`));
      };
      const toggle = (): void =>
        row.classList.contains("drawn") ? (row.classList.remove("drawn"), fill(figure)) : draw();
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
      [this.scrolledTo, this.isScrollDue] = [this.list.scrollTop, false];
    });
  }
}
