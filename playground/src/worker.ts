// The worker that holds an engine. Its first message is the compiled module, and each later one
// a request.

import init, { Session } from "../generated/engine.js";

let session: Promise<Session> | undefined;

self.addEventListener("message", async ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data !== "string") {
    session = init({ module_or_path: data }).then(() => new Session());
    return;
  }
  try {
    self.postMessage({ reply: (await session)?.serve(data) });
  } catch (error) {
    self.postMessage({ fault: String(error) });
  }
});
