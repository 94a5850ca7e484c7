// What the tabs have in common: each shows one task's job on a subject.

import { fill, make } from "../dom";
import type { ProgramEditor } from "../editor/editors";
import type { Connection } from "../engine/connection";
import { Job } from "../engine/job";
import type { Item, Span, Subject, Task } from "../engine/protocol";
import { Transcript } from "./transcript";

/** What a view may use of the rest of the page. */
export interface Page {
  connection: Connection;
  editor: ProgramEditor;
  /** Puts the query in its box, and runs it in the tab of this task. */
  ask(query: string, task: Task): void;
  /** A job has started or stopped working. */
  changed(): void;
  /** Tells apart the states that the queries in Answers leave the database in. */
  database(): number;
}

export abstract class View {
  abstract readonly task: Task;
  abstract readonly title: string;
  /** What the tab is for, shown while it has nothing else. */
  abstract readonly purpose: string;
  readonly element = make("section", "view");
  /** Whether the tab is worked with keys that an editor would keep for itself. */
  readonly takesFocus: boolean = false;
  /** What `page.database()` was when the job started. */
  database = 0;
  protected job: Job | undefined;
  protected transcript = new Transcript(() => {});
  private ending: Promise<unknown> = Promise.resolve();

  constructor(protected readonly page: Page) {
    this.element.tabIndex = -1;
  }

  get busy(): boolean {
    return this.job?.busy ?? false;
  }

  /** The subject that the tab shows. */
  get subject(): Subject | undefined {
    return this.job?.subject;
  }

  /** Starts a job in place of the tab's last, once `after` has settled. */
  start(subject: Subject, after?: Promise<unknown>): void {
    void this.stop();
    this.database = this.page.database();
    const transcript = (this.transcript = new Transcript((span) =>
      this.page.editor.light(subject.program.text, span),
    ));
    const listener = {
      take: (item: Item): void => (job === this.job ? this.take(item) : transcript.take(item)),
      read: (signal: AbortSignal, lacksStop: boolean): Promise<string | null> =>
        this.read(signal, lacksStop),
      changed: (): void => {
        if (job === this.job) this.update();
        this.page.changed();
      },
    };
    const job: Job = (this.job = new Job(
      this.page.connection,
      this.task,
      subject,
      listener,
      Promise.all([this.ending, after]),
    ));
    this.begin(job);
  }

  /** Ends the job, and settles when the engine has let go of it. */
  stop(): Promise<unknown> {
    const wasBusy = this.busy;
    this.ending = this.job?.stop() ?? this.ending;
    if (wasBusy) this.stopped();
    return this.ending;
  }

  /** Empties the tab, and settles when the engine has let go of its job. */
  clear(): Promise<unknown> {
    void this.stop();
    this.job = undefined;
    fill(this.element, make("p", "purpose", this.purpose));
    return this.ending;
  }

  /** The tab has come into sight. */
  shown(): void {}

  /** Does what a key means in this tab, and tells whether it means anything. */
  press(_key: string, _isShifted: boolean): boolean {
    return false;
  }

  /** Lays the tab out for a new job, and runs it. */
  protected abstract begin(job: Job): void;

  protected take(item: Item): void {
    this.transcript.take(item);
  }

  protected read(signal: AbortSignal, lacksStop: boolean): Promise<string | null> {
    return this.transcript.read(signal, lacksStop);
  }

  /** Shows whether the job is busy or over. */
  protected update(): void {}

  protected stopped(): void {
    this.transcript.end("Stopped.");
    this.transcript.element.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  protected light(span: Span | null): void {
    if (!this.element.hidden) this.page.editor.light(this.job?.subject.program.text ?? "", span);
  }
}
