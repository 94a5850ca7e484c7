// The built engine under Node, driven as the page drives it.

import { readFileSync } from "node:fs";
import { initSync, Session } from "../generated/engine.js";

initSync({ module: readFileSync(new URL("../generated/engine_bg.wasm", import.meta.url)) });

/** Of the processor's time, for one task. */
const MOST_SECONDS = 200;

export function connect() {
  const session = new Session();
  const ask = (request) => JSON.parse(session.serve(JSON.stringify(request)));

  /** Runs a task until it ends or has found `most` answers. Gives its items, and what it wrote. */
  function run(task, text, query, { most = Infinity, input = [] } = {}) {
    let reply = ask({ do: "start", task, subject: { program: { name: "test.pl", text }, query } });
    const items = [...reply.items];
    const before = process.cpuUsage();
    let found = 0;
    while (reply.waits !== "nothing") {
      if (process.cpuUsage(before).user > MOST_SECONDS * 1e6)
        throw new Error(`${query} does not end`);
      const isDone = reply.waits === "answer" && ++found >= most;
      const order =
        reply.waits === "input"
          ? { do: "type", text: input.shift() ?? null }
          : { do: isDone ? "stop" : "go" };
      reply = ask({ do: "resume", task, order });
      items.push(...reply.items);
    }
    const of = (kind) => items.filter((item) => item.is === kind);
    return {
      of,
      answers: of("answer").map(({ parts }) => parts.join(", ")),
      output: of("output")
        .map((item) => item.text)
        .join(""),
    };
  }
  return { ask, run, free: () => session.free() };
}
