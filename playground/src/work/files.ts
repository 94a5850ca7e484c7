// A program's text from a file and to one. No encoding is guessed, and what is saved opens the same.

import { make } from "../dom";
import type { Connection } from "../engine/connection";
import type { Decoded } from "../engine/protocol";
import { MOST_BYTES } from "./store";

const REPLACEMENT = "\ufffd";
const BYTE_ORDER_MARK = "\ufeff";

export function withExtension(name: string): string {
  return /.\.[a-z]\w*$/i.test(name) ? name : `${name}.pl`;
}

/** Decodes as `consult/1` does: by a byte order mark, by `encoding/1` directives, or as UTF-8. */
async function decode(engine: Connection, file: Blob): Promise<Decoded> {
  const bytes = [...new Uint8Array(await file.arrayBuffer())];
  const { items } = await engine.ask({ do: "decode", name: "", bytes });
  return items[0] as Decoded;
}

function decodeStrictly(bytes: ArrayBuffer, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Throws an error for the user to read, if the file cannot be opened whole. */
export async function read(engine: Connection, file: File): Promise<string> {
  if (file.size > MOST_BYTES)
    throw new Error("it is over 2 MB, which is the most that the playground takes.");
  const { text, warning } = await decode(engine, file);
  if (text.includes("\0")) throw new Error("it is not text.");
  const bytes = await file.arrayBuffer();
  // The engine lets invalid bytes in a comment pass, but saving would then lose them.
  const isWhole = !warning && (!text.includes(REPLACEMENT) || decodeStrictly(bytes, "utf-8"));
  if (isWhole) return text;
  const encoding = prompt(
    `${file.name} is not valid UTF-8. Which encoding is it in? Western Europe has windows-1252, Central Europe windows-1250, and Cyrillic windows-1251.`,
    "windows-1252",
  );
  if (!encoding) throw new Error("it is not valid UTF-8, and no other encoding was named.");
  const chosen = decodeStrictly(bytes, encoding);
  if (chosen === undefined) throw new Error(`it cannot be read in the encoding “${encoding}”.`);
  return chosen;
}

/**
 * UTF-8, unless a directive in the text would have that read as something else. Then it is Latin-1
 * if that is what the directive names, or else has a byte order mark, which overrules the directive.
 */
async function encode(engine: Connection, text: string): Promise<BlobPart> {
  if (!text.includes("encoding(") || !/\P{ASCII}/u.test(text)) return text;
  for (const content of [text, Uint8Array.from(text, (character) => character.charCodeAt(0))]) {
    const decoded = await decode(engine, new Blob([content])).catch(() => undefined);
    if (decoded?.text === text && !decoded.warning) return content;
  }
  return BYTE_ORDER_MARK + text;
}

export async function save(engine: Connection, name: string, text: string): Promise<void> {
  const file = new Blob([await encode(engine, text)], { type: "application/x-prolog" });
  const href = URL.createObjectURL(file);
  Object.assign(make("a"), { href, download: withExtension(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
