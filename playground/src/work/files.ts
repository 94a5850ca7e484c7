// A program's text from a file and to one. No encoding is guessed, and what is saved opens the same.

import { make } from "../dom";
import type { Connection } from "../engine/connection";
import type { ItemOf } from "../engine/protocol";
import { MOST_BYTES } from "./store";

const REPLACEMENT = "\ufffd";
const BYTE_ORDER_MARK = "\ufeff";
const UNICODE = ["utf-8", "utf-16le", "utf-16be"];

export function withExtension(name: string): string {
  return /.\.[a-z]\w*$/i.test(name) ? name : `${name}.pl`;
}

/** Decodes as `consult/1` does: by a byte order mark, by `encoding/1` directives, or as UTF-8. */
async function decode(engine: Connection, file: Blob): Promise<string> {
  const bytes = [...new Uint8Array(await file.arrayBuffer())];
  const { items } = await engine.ask({ do: "decode", bytes });
  return (items[0] as ItemOf<"text">).text;
}

/** The text with line feeds for its line ends, if all of the bytes are valid in the encoding. */
function decodeStrictly(bytes: ArrayBuffer, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replaceAll(/\r\n?/g, "\n");
  } catch {
    return undefined;
  }
}

/** Whether the file has a byte order mark or an `encoding/1` directive. */
function namesItsEncoding(bytes: ArrayBuffer, text: string): boolean {
  const start = String.fromCharCode(...new Uint8Array(bytes.slice(0, 3)));
  const isMarked = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.test(start);
  return isMarked || /^\s*:-\s*encoding\(/m.test(text);
}

/** Throws an error for the user to read, if the file cannot be opened whole. */
export async function read(engine: Connection, file: File): Promise<string> {
  if (file.size > MOST_BYTES)
    throw new Error("it is over 2 MB, which is the most that the playground takes.");
  const text = await decode(engine, file);
  if (text.includes("\0")) throw new Error("it is not text.");
  // The engine puts a replacement character for each invalid byte, but a file may hold real ones.
  const bytes = await file.arrayBuffer();
  const isWhole =
    !text.includes(REPLACEMENT) || UNICODE.some((name) => decodeStrictly(bytes, name) === text);
  if (isWhole) return text;

  const line = text.slice(0, text.indexOf(REPLACEMENT)).split("\n").length;
  if (namesItsEncoding(bytes, text))
    throw new Error(`line ${line} is not valid in the encoding that the file declares.`);
  // Where other letters are valid UTF-8, a Western encoding would most likely garble those.
  const hasUtf8 = /\P{ASCII}/u.test(text.replaceAll(REPLACEMENT, ""));
  const encoding = prompt(
    `Line ${line} of ${file.name} is not valid UTF-8. Which encoding is the whole file in? Western Europe has windows-1252, Central Europe windows-1250, and Cyrillic windows-1251.`,
    hasUtf8 ? "" : "windows-1252",
  );
  if (!encoding)
    throw new Error(`line ${line} is not valid UTF-8, and no other encoding was named.`);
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
    if (decoded === text) return content;
  }
  return BYTE_ORDER_MARK + text;
}

export async function save(engine: Connection, name: string, text: string): Promise<void> {
  const file = new Blob([await encode(engine, text)], { type: "application/x-prolog" });
  const href = URL.createObjectURL(file);
  Object.assign(make("a"), { href, download: withExtension(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
