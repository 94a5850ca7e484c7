// The Proof tab: why each answer holds, one answer at a time.

import { button, fill, make } from "../dom";
import { code } from "../editor/language";
import type { Item, Proof } from "../engine/protocol";
import { answerText } from "./transcript";
import { View } from "./view";

/** A proof opens unfolded to the depth at which it has no more goals than this. */
const OPEN_GOALS = 40;

export class Proofs extends View {
  readonly task = "proofs";
  readonly title = "Proof";
  readonly purpose =
    "See why an answer holds: the clause that proved each goal, and the goals that it needed.";
  private readonly proof = make("div", "proof");
  private readonly status = make("span", "status");
  private readonly next = button("Next answer", () => this.more(), "primary", "Key: ;");
  private count = 0;
  private answer = make("p");

  override press(key: string): boolean {
    if (key !== ";" || this.job?.isOver !== false) return false;
    this.more();
    return true;
  }

  protected begin(): void {
    this.count = 0;
    fill(this.proof);
    fill(
      this.element,
      make("div", "scroller padded", this.transcript.element, this.proof),
      make("div", "bar", this.next, this.status),
    );
    this.more();
  }

  protected override take(item: Item): void {
    if (item.is === "answer") {
      this.answer = make(
        "p",
        "answer",
        make("span", "count", String(++this.count)),
        code(answerText(item)),
      );
    } else if (item.is === "proof") {
      const rest =
        !item.complete &&
        make(
          "p",
          "note",
          "This proof is too large to keep whole. Ask about one of its goals to see the inside of that.",
        );
      fill(this.proof, this.answer, this.tree(item), rest);
    } else if (item.is === "false" && this.count === 0) {
      const query = this.subject?.query ?? "";
      fill(
        this.proof,
        make(
          "p",
          "",
          "The query has no answer, so there is nothing to prove. ",
          button("See why not", () => this.page.ask(query, "failure"), "link"),
        ),
      );
    } else if (item.is !== "false") {
      super.take(item);
    }
    // The program's output comes first, and may be long.
    const isMessage = item.is === "message" || item.is === "note";
    if (isMessage) this.transcript.element.lastElementChild?.scrollIntoView({ block: "nearest" });
    if (item.is === "proof" || item.is === "false") this.proof.scrollIntoView({ block: "start" });
  }

  protected override update(): void {
    const isOpen = this.job?.isOver === false;
    if (!isOpen && document.activeElement === this.next) this.element.focus();
    this.next.hidden = !isOpen;
    this.status.textContent = this.progress();
  }

  private progress(): string {
    if (this.job?.isStopped) return "Stopped";
    if (this.job?.isUnfinished) return "Cut short";
    if (this.busy) return "Running…";
    return this.count > 0 && this.job?.isOver ? "There is no further answer." : "";
  }

  private more(): void {
    const wanted = this.count + 1;
    void this.job?.run(() => this.count >= wanted);
  }

  private tree({ goals }: Proof): HTMLElement {
    let levels = 2;
    while (
      levels < OPEN_GOALS &&
      goals.filter(({ depth }) => depth <= levels + 1).length <= OPEN_GOALS
    )
      levels++;
    // A goal's subgoals follow it, one level deeper. They are drawn when it is first unfolded.
    const list = (start: number, level: number): HTMLElement => {
      const element = make("ul");
      for (
        let index = start, goal = goals[index];
        goal && goal.depth >= level;
        goal = goals[++index]
      ) {
        if (goal.depth > level) continue;
        const { text, clause, span } = goal;
        const first = index + 1;
        const row = make(
          "div",
          "row",
          button(code(text), () => this.light(span), "goal"),
          make("small", "", clause ?? "built in"),
        );
        const item = element.appendChild(make("li", "", row));
        if ((goals[first]?.depth ?? 0) <= level) continue;
        let inside: HTMLElement | undefined;
        const setOpen = (open: boolean): void => {
          fold.ariaExpanded = String(open);
          if (open) item.append((inside ??= list(first, level + 1)));
          else inside?.remove();
        };
        const fold = button("", () => setOpen(fold.ariaExpanded !== "true"), "fold");
        fold.ariaLabel = "The goals that prove it";
        row.prepend(fold);
        setOpen(level < levels);
      }
      return element;
    };
    return list(0, goals[0]?.depth ?? 1);
  }
}
