// The Tests tab: runs the program's unit tests, and lists their results as they come.

import { button, counted, fill, make } from "../dom";
import { code } from "../editor/language";
import type { Job } from "../engine/job";
import type { Item, Test } from "../engine/protocol";
import { preformatted } from "./report";
import { View } from "./view";

const EXAMPLE = `:- begin_tests(lists).

test(last, X == c) :- last([a, b, c], X).
test(empty, fail) :- last([], _).

:- end_tests(lists).`;

const MARKS = { passed: "✓", failed: "✗", skipped: "–" };

/** How many results of each outcome, and how many errors, are listed. The summary counts them all. */
const MOST_LISTED = 500;

export class Tests extends View {
  readonly task = "tests";
  readonly title = "Tests";
  readonly purpose = "Run the program's unit tests.";
  private readonly summary = make("span", "status");
  /** Kept apart from the transcript, which drops its oldest entries when tests print a lot. */
  private readonly results = make("div", "scroller padded");
  private counts = { passed: 0, failed: 0, skipped: 0 };
  /** Errors outside any test's result. Each may be a test that did not load. */
  private errors = 0;
  /** Whether there was a note, such as that `halt` ended the loading. */
  private hasNote = false;

  protected begin(job: Job): void {
    this.counts = { passed: 0, failed: 0, skipped: 0 };
    this.errors = 0;
    this.hasNote = false;
    this.summary.role = "status";
    fill(this.results);
    fill(
      this.element,
      make("div", "bar top", this.summary),
      this.results,
      make("div", "said", this.transcript.element),
    );
    void job.run().then(() => {
      if (job !== this.job || job.isStopped || this.results.hasChildNodes()) return;
      this.results.append(
        make(
          "div",
          "report",
          make("p", "", "Add tests to the program like this, and press Run:"),
          make("pre", "", code(EXAMPLE)),
        ),
      );
    });
  }

  protected override take(item: Item): void {
    if (item.is === "test") {
      this.add(item);
    } else if (item.is === "message" && item.error) {
      if (++this.errors <= MOST_LISTED) this.results.append(this.transcript.message(item));
    } else {
      this.hasNote ||= item.is === "note";
      super.take(item);
    }
    this.update();
  }

  protected override update(): void {
    const parts = Object.entries(this.counts).flatMap(([outcome, count]) =>
      count > 0 ? [`${count} ${outcome}`] : [],
    );
    if (this.errors > 0) parts.push(`${counted(this.errors, "error")} in the program`);
    const state = this.busy
      ? "Running…"
      : this.job?.isStopped
        ? "Stopped."
        : this.job?.isUnfinished && "Cut short.";
    this.summary.textContent = `${state || ""} ${parts.join(", ")}`.trim() || "No test was run.";
    const isGreen = this.counts.passed > 0 && !state && !this.hasNote;
    this.summary.dataset.outcome =
      this.counts.failed + this.errors > 0 ? "failed" : isGreen ? "passed" : "";
  }

  private add({ name, outcome, report, line }: Test): void {
    const count = ++this.counts[outcome];
    if (count === MOST_LISTED + 1)
      this.results.append(make("p", "note", `Further ${outcome} tests are only counted.`));
    if (count > MOST_LISTED) return;
    const title = button(
      make("code", "", name),
      () => this.light({ first: line, last: line }),
      "goal",
    );
    this.results.append(
      make(
        "div",
        `test ${outcome}`,
        make("b", "", MARKS[outcome]),
        title,
        make("small", "", outcome),
        report && preformatted(report),
      ),
    );
    if (outcome === "failed" && count === 1)
      this.results.lastElementChild?.scrollIntoView({ block: "nearest" });
  }
}
