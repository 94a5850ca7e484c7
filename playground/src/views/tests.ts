// The Tests tab: runs the program's unit tests, and lists their results as they come.

import { button, fill, make } from "../dom";
import { code } from "../editor/language";
import type { Job } from "../engine/job";
import type { Item, Test } from "../engine/protocol";
import { View } from "./view";

const EXAMPLE = `:- begin_tests(lists).

test(last, X == c) :- last([a, b, c], X).
test(empty, fail) :- last([], _).

:- end_tests(lists).`;

const MARKS = { passed: "✓", failed: "✗", skipped: "–" };

export class Tests extends View {
  readonly task = "tests";
  readonly title = "Tests";
  readonly purpose = "Run the program's unit tests.";
  private readonly summary = make("span", "status");
  private counts = { passed: 0, failed: 0, skipped: 0 };

  protected begin(job: Job): void {
    this.counts = { passed: 0, failed: 0, skipped: 0 };
    this.summary.role = "status";
    fill(
      this.element,
      make("div", "bar top", this.summary),
      make("div", "scroller padded", this.transcript.element),
    );
    void job.run().then(() => {
      if (job !== this.job || job.isStopped || Object.values(this.counts).some(Boolean)) return;
      this.transcript.add(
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
    if (item.is === "test") this.add(item);
    else super.take(item);
  }

  protected override update(): void {
    const parts = Object.entries(this.counts).flatMap(([outcome, count]) =>
      count > 0 ? [`${count} ${outcome}`] : [],
    );
    this.summary.textContent = this.busy
      ? ["Running…", parts.join(", ")].join(" ")
      : parts.join(", ") || "No test was run.";
    this.summary.dataset.outcome =
      this.counts.failed > 0
        ? "failed"
        : this.counts.passed > 0 && !this.job?.isStopped
          ? "passed"
          : "";
  }

  private add({ name, outcome, report, line }: Test): void {
    this.counts[outcome] += 1;
    const title = button(
      make("code", "", name),
      () => this.light({ first: line, last: line }),
      "goal",
    );
    this.transcript.add(
      make(
        "div",
        `test ${outcome}`,
        make("b", "", MARKS[outcome]),
        title,
        make("small", "", outcome),
        report && make("pre", "", report),
      ),
    );
    this.update();
  }
}
