// The Why not tab: the report of `why_not/1`, with the goal that it blames lit in the program.

import { button, fill, make } from "../dom";
import { code } from "../editor/language";
import type { Job } from "../engine/job";
import type { Item, Span } from "../engine/protocol";
import { preformatted } from "./report";
import { answerText } from "./transcript";
import { View } from "./view";

export class Failure extends View {
  readonly task = "failure";
  readonly title = "Why not";
  readonly purpose =
    "When a query says false and you expected an answer, see how far it got and what stopped it.";
  private culprit: Span | null = null;

  override shown(): void {
    this.light(this.culprit);
  }

  protected begin(job: Job): void {
    this.culprit = null;
    fill(this.element, make("div", "scroller padded", this.transcript.element));
    void job.run();
  }

  protected override take(item: Item): void {
    const query = this.subject?.query ?? "";
    if (item.is === "answer") {
      this.transcript.add(make("p", "", "This query does not fail. Its first answer is:"));
      this.transcript.add(make("p", "answer", code(answerText(item))));
      this.transcript.add(
        make(
          "p",
          "",
          button("See its proof", () => this.page.ask(query, "proofs"), "link"),
        ),
      );
    } else if (item.is === "failure") {
      this.transcript.add(
        make(
          "div",
          "report",
          make("p", "", code(query.trim().replace(/\.$/, "")), " has no answer."),
          preformatted(item.report),
        ),
      );
      this.culprit = item.span;
      this.shown();
    } else {
      super.take(item);
    }
    // The program's output comes first, and may be long.
    this.transcript.element.lastElementChild?.scrollIntoView({ block: "nearest" });
  }
}
