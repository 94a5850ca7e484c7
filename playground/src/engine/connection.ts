// The page's line to a worker. A worker that is stuck or broken is ended, and the next request
// starts another, so nothing that a program does can take the page with it.

import { XzReadableStream } from "xz-decompress";
import type { Reply, Request } from "./protocol";

/** The address of `worker.ts` and of the engine, which the build names by their contents. */
declare const FILES: { worker: string; engine: string };

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(FILES.engine, import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const chunks: BlobPart[] = [];
  await new XzReadableStream(response.body)
    .pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk as BlobPart) }))
    .catch(() => Promise.reject(new Error("its file did not arrive whole")));
  return WebAssembly.compile(await new Blob(chunks).arrayBuffer());
}

interface Pending {
  resolve: (reply: Reply) => void;
  reject: (error: Error) => void;
}

export class Connection {
  /** Counts the workers that have been ended. A job does not outlive its worker. */
  generation = 0;
  private worker: Worker | undefined;
  /** The requests that have no reply yet, oldest first. */
  private pending: Pending[] = [];

  async ask(request: Request): Promise<Reply> {
    const module = await (compiled ??= compile().catch((error: Error) => {
      compiled = undefined;
      throw new Error(`The engine could not be loaded: ${error.message}.`);
    }));
    const worker = (this.worker ??= this.start(module));
    // A lone surrogate has no UTF-8. Its replacement has the same length in both encodings.
    worker.postMessage(
      JSON.stringify(request, (_, value: unknown) =>
        typeof value === "string" ? value.toWellFormed() : value,
      ),
    );
    return new Promise((resolve, reject) => this.pending.push({ resolve, reject }));
  }

  /** Ends the worker unless it has replied to what it has been asked so far within this time. */
  hurry(milliseconds: number): void {
    const newest = this.pending.at(-1);
    setTimeout(() => {
      if (newest && this.pending.includes(newest))
        this.end("It was in the middle of one long step.");
    }, milliseconds);
  }

  private start(module: WebAssembly.Module): Worker {
    const worker = new Worker(new URL(FILES.worker, import.meta.url), { type: "module" });
    worker.addEventListener(
      "message",
      ({ data }: MessageEvent<{ reply: string } | { fault: string }>) => {
        if (worker !== this.worker) return;
        if ("reply" in data) this.pending.shift()?.resolve(JSON.parse(data.reply) as Reply);
        else this.end(`It broke down, most likely for want of memory (${data.fault}).`);
      },
    );
    worker.addEventListener("error", () => this.end("Its script could not be loaded."));
    worker.postMessage(module);
    return worker;
  }

  private end(reason: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.generation += 1;
    const error = new Error(
      `The engine was restarted. ${reason} Your program is safe, but what earlier queries asserted is gone.`,
    );
    for (const { reject } of this.pending.splice(0)) reject(error);
  }
}
