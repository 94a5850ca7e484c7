// A program and a query in the fragment of an address, which a browser sends to no server.
//
// Version 1 is `#v1=` and then JSON, gzipped, in base64url. Gzip's checksum is what tells a
// damaged link from a whole one. Links are handed out for years, so every version stays readable.

import { isWork, MOST_BYTES, type Work } from "./store";

const DAMAGED =
  "This link is damaged: perhaps only a part of it was copied. Ask for it again. Your own work is unchanged.";

const TOO_LARGE = "The program in this link is too large for the playground, which takes 2 MB.";

export function isTooLarge({ name, text, query }: Work): boolean {
  return new Blob([name, text, query]).size > MOST_BYTES;
}

export async function encode({ name, text, query }: Work): Promise<string> {
  const packed = new Blob([JSON.stringify({ name, text, query })])
    .stream()
    .pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Tells links apart. A link ends in the checksum and the length of what it holds. */
export function fingerprint(fragment: string): string {
  return fragment.slice(-40);
}

/** Throws an error for the user to read, if the fragment is no whole link. */
export async function decode(fragment: string): Promise<Work> {
  // Some mail programs escape the equals signs, or take the punctuation after a link for a part of it.
  const [, version, data = ""] =
    /^#v(\d+)=([\w+/-]*)/.exec(fragment.replaceAll(/%3d/gi, "=")) ?? [];
  if (version && version !== "1")
    throw new Error("This link was made by a newer playground, and this one cannot open it.");
  let size = 0;
  let work: unknown;
  try {
    const bytes = Uint8Array.from(
      atob(data.replaceAll("-", "+").replaceAll("_", "/")),
      (character) => character.charCodeAt(0),
    );
    const reader = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream("gzip"))
      .getReader();
    const chunks: BlobPart[] = [];
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      // A few bytes can unpack to gigabytes. JSON spends up to six on one of the text.
      if ((size += chunk.value.length) > 6 * MOST_BYTES) throw new Error(TOO_LARGE);
      chunks.push(chunk.value);
    }
    work = JSON.parse(await new Blob(chunks).text());
  } catch {
    throw new Error(size > 6 * MOST_BYTES ? TOO_LARGE : DAMAGED);
  }
  if (!isWork(work)) throw new Error(DAMAGED);
  if (isTooLarge(work)) throw new Error(TOO_LARGE);
  return work;
}
