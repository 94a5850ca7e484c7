// One task on one subject, run a slice at a time for as long as its view wants more.

import type { Connection } from "./connection";
import type { Item, Order, Request, Subject, Task, Wait } from "./protocol";

/** How long Stop waits for the slice under way, and then for the job to wind up, in milliseconds. */
const SLICE_PATIENCE = 400;
const ENDING_PATIENCE = 5000;

export interface Listener {
  take(item: Item): void;
  /**
   * Asks the user for a line. The question is withdrawn when `signal` aborts. `lacksStop` tells that
   * the last line had no full stop, and that the program has asked again without a word.
   */
  read(signal: AbortSignal, lacksStop: boolean): Promise<string | null>;
  /** The job has started or stopped working. */
  changed(): void;
}

/** Whether a typed line has no full stop, and the reply holds only its echo and the next prompt. */
function lacksStop(line: string | null, reply: Item[]): boolean {
  if (!line?.trim() || /\.\s*(?:%.*\s*)?$/.test(line)) return false;
  const said = reply.map((item) => (item.is === "output" ? item.text : item.is)).join("");
  return /^[|:\s]*$/.test(said.replace(line, ""));
}

export class Job {
  /** Whether it is running or waiting for input, as opposed to resting or over. */
  busy = false;
  /** Whether an error, `halt` or a restart of the engine has ended it. */
  isUnfinished = false;
  private lacksStop = false;
  private waits: Wait | "start" = "start";
  private sleep = 0;
  private generation = 0;
  private readonly stopper = new AbortController();
  private readonly stopping = new Promise<null>((resolve) =>
    this.stopper.signal.addEventListener("abort", () => resolve(null)),
  );
  /** Settles when the job has no request under way. */
  private work: Promise<unknown>;

  /** It starts once `after` has settled, so that a view's old job is out of the way. */
  constructor(
    private readonly connection: Connection,
    private readonly task: Task,
    readonly subject: Subject,
    private readonly listener: Listener,
    after: Promise<unknown>,
  ) {
    this.work = after;
  }

  get isOver(): boolean {
    return this.waits === "nothing" || this.isStopped;
  }

  get isStopped(): boolean {
    return this.stopper.signal.aborted;
  }

  /** Runs until there is `enough` or the job is over. `order` says how to go on at each pause. */
  async run(
    enough: () => boolean = () => false,
    order: () => Order = () => ({ do: "go" }),
  ): Promise<void> {
    if (this.busy) return;
    this.setBusy(true);
    await (this.work = this.work.then(async () => {
      while (!this.isOver && !enough()) {
        if (this.sleep > 0) await this.rest();
        const next: Order =
          this.waits === "input" ? { do: "type", text: await this.read() } : order();
        if (!this.isStopped) await this.send(next);
      }
    }));
    this.setBusy(false);
  }

  /** Ends the job. To the user that is at once; the promise settles when the engine has let go. */
  stop(): Promise<unknown> {
    if (this.isOver) return this.work;
    if (this.busy) this.connection.hurry(SLICE_PATIENCE);
    this.stopper.abort();
    this.setBusy(false);
    return (this.work = this.work.then(async () => {
      if (
        this.waits === "start" ||
        this.waits === "nothing" ||
        this.generation !== this.connection.generation
      )
        return;
      const sent = this.send({ do: "stop" });
      setTimeout(() => this.connection.hurry(ENDING_PATIENCE));
      await sent;
    }));
  }

  private setBusy(busy: boolean): void {
    this.busy = busy;
    this.listener.changed();
  }

  private read(): Promise<string | null> {
    return this.isStopped
      ? this.stopping
      : Promise.race([this.listener.read(this.stopper.signal, this.lacksStop), this.stopping]);
  }

  private rest(): Promise<unknown> {
    return Promise.race([new Promise((resolve) => setTimeout(resolve, this.sleep)), this.stopping]);
  }

  private async send(order: Order): Promise<void> {
    const { task, connection } = this;
    if (this.waits === "start") this.generation = connection.generation;
    const request: Request =
      this.waits === "start"
        ? { do: "start", task, subject: this.subject }
        : { do: "resume", task, order };
    try {
      if (this.generation !== connection.generation)
        throw new Error("The engine has been restarted since. Run the query again.");
      const { items, waits, sleep } = await connection.ask(request);
      this.waits = waits;
      this.sleep = sleep;
      this.isUnfinished ||= items.some((item) => item.is === "unfinished");
      this.lacksStop = order.do === "type" && lacksStop(order.text, items);
      for (const item of items) this.listener.take(item);
    } catch (error) {
      this.waits = "nothing";
      this.isUnfinished = true;
      this.listener.take({ is: "note", text: (error as Error).message });
    }
  }
}
