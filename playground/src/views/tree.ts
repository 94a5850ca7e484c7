// The Tree tab: the very page that `--tree` writes, in a frame that can reach nothing of ours.

import { fill, make } from "../dom";
import type { Job } from "../engine/job";
import type { Item } from "../engine/protocol";
import { type Page, View } from "./view";

/** What the page posts when its replay moves. */
interface Lines {
  fourport?: string;
  goal: number | null;
  clause: [number, number] | null;
}

export class Tree extends View {
  readonly task = "tree";
  readonly title = "Tree";
  readonly purpose = "Draw the search for a query's answers, and replay it beside the program.";
  private frame: HTMLIFrameElement | undefined;
  private readonly waiting = make("p", "purpose", "Searching… Stop draws the tree so far.");

  constructor(page: Page) {
    super(page);
    window.addEventListener("message", ({ source, data }: MessageEvent<Lines>) => {
      if (source !== this.frame?.contentWindow || data.fourport !== "lines") return;
      const [first, last] = data.goal ? [data.goal, data.goal] : (data.clause ?? []);
      this.light(first && last ? { first, last } : null);
    });
  }

  protected begin(job: Job): void {
    fill(this.element, this.waiting, make("div", "said", this.transcript.element));
    void job.run();
  }

  protected override take(item: Item): void {
    if (item.is !== "tree") return super.take(item);
    this.frame = Object.assign(make("iframe"), { name: "embedded", title: "The search tree" });
    this.frame.sandbox.add("allow-scripts", "allow-downloads");
    this.frame.srcdoc = item.page;
    this.element.prepend(this.frame);
  }

  protected override update(): void {
    this.waiting.hidden = !this.busy;
  }

  /** The tree says so itself. */
  protected override stopped(): void {}
}
