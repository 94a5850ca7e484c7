// The Tree tab: the very page that `--tree` writes, in a frame that can reach nothing of ours.

import { fill, make } from "../dom";
import type { Job } from "../engine/job";
import type { Item, Span } from "../engine/protocol";
import { type Page, View } from "./view";

/** What the tree's page posts: the lines at a step of its replay, or a key that is meant for ours. */
type Posted =
  | { fourport: "lines"; goal: number | null; clause: [number, number] | null }
  | { fourport: "key"; key: string; ctrlKey: boolean; metaKey: boolean };

/** The keys of the tree's page, which it does not hear while the focus is outside its frame. */
const KEYS = /^(?:Arrow\w+|Home|End|Escape|[npfou+=0-])$/;

export class Tree extends View {
  readonly task = "tree";
  readonly title = "Tree";
  readonly purpose = "Draw the search for a query's answers, and replay it beside the program.";
  override readonly takesFocus = true;
  private frame: HTMLIFrameElement | undefined;
  private lit: Span | null = null;
  private readonly waiting = make("p", "purpose", "Searching… Stop draws the tree so far.");

  constructor(page: Page) {
    super(page);
    window.addEventListener("message", ({ source, data }: MessageEvent<Posted>) => {
      if (!source || source !== this.frame?.contentWindow) return;
      if (data.fourport === "key") {
        this.frame.dispatchEvent(new KeyboardEvent("keydown", { ...data, bubbles: true }));
      } else {
        // A step shows the clause that was taken to reach it, if one was.
        const [first, last] = data.clause ?? [data.goal, data.goal];
        this.lit = first && last ? { first, last } : null;
        this.shown();
      }
    });
  }

  override shown(): void {
    this.light(this.lit);
  }

  override press(key: string, shiftKey: boolean): boolean {
    if (!this.frame || !KEYS.test(key)) return false;
    this.frame.contentWindow?.postMessage({ fourport: "key", key, shiftKey }, "*");
    return true;
  }

  protected begin(job: Job): void {
    this.frame = undefined;
    this.lit = null;
    fill(this.element, this.waiting, make("div", "said", this.transcript.element));
    void job.run();
  }

  protected override take(item: Item): void {
    if (item.is !== "tree") {
      super.take(item);
      return this.transcript.element.lastElementChild?.scrollIntoView({ block: "nearest" });
    }
    this.frame = Object.assign(make("iframe"), { name: "embedded", title: "The search tree" });
    this.frame.sandbox.add("allow-scripts", "allow-downloads");
    this.frame.srcdoc = item.page;
    this.element.prepend(this.frame);
  }

  protected override update(): void {
    this.waiting.hidden = !this.busy;
  }
}
