// Completion, and help under the pointer, from the descriptions that `help/1` prints.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { make } from "../dom";
import type { Description } from "../engine/protocol";
import { code } from "./language";

/** The built-in predicates by name. It is empty until the engine has loaded. */
export const manual = new Map<string, Description[]>();

/** Signatures that share a text stand together above it. */
export function entry(descriptions: Description[]): HTMLElement {
  const rows = descriptions.flatMap(({ signature, text }, index) => [
    make("dt", "", code(signature)),
    descriptions[index + 1]?.text !== text && make("dd", "", text),
  ]);
  return make("dl", "entry", ...rows);
}

/** The token at a place, or the one that ends there. */
export function tokenAt(
  state: EditorState,
  position: number,
  side: -1 | 1,
): { kind: string; from: number; to: number; text: string } {
  const { name, from, to, parent } = syntaxTree(state).resolveInner(position, side);
  return { kind: name, from, to, text: parent ? state.sliceDoc(from, to) : "" };
}

/** The names that start a line of the program, each with the head that is written there first. */
function heads(program: string): Map<string, string> {
  const found = new Map<string, string>();
  for (const [, name = "", rest = ""] of program.matchAll(
    /^(\p{Ll}[\p{L}\p{N}_]*)(\(.{0,60}?\)(?=\s*(?:\.|:-|-->)))?/gmu,
  )) {
    if (!found.has(name)) found.set(name, rest);
  }
  return found;
}

/** Whether the name may be a built-in's. The program's own definition wins over the library's. */
export function isBuiltIn(name: string, program: string): boolean {
  return !heads(program).has(name) && (manual.size === 0 || manual.has(name));
}

function complete(context: CompletionContext, program: string): CompletionResult | null {
  const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u);
  const { kind } = tokenAt(context.state, context.pos, -1);
  const isWanted = context.explicit || (word && word.text.length > 1);
  if (!isWanted || ["comment", "string", "variableName", "number"].includes(kind)) return null;
  const own = heads(program);
  // A head that is being typed is not worth offering to itself.
  if (kind === "heading" && word && !own.get(word.text)) own.delete(word.text);
  // After a whole name the list would only be in the way, as of the tabs under the query.
  const isFinished = (text: string): boolean =>
    !context.explicit && (own.has(text) || manual.has(text));
  if (word && isFinished(word.text)) return null;
  const options: Completion[] = [...own].map(([label, detail]) => ({ label, detail, boost: 10 }));
  for (const [label, descriptions] of manual) {
    if (own.has(label) || !/^\p{Ll}/u.test(label)) continue;
    options.push({
      label,
      detail: descriptions.map(({ arity }) => `/${arity}`).join(" "),
      info: () => entry(descriptions),
    });
  }
  const fitting = options.filter(({ label }) => label.startsWith(word?.text ?? ""));
  // A list that stays valid can be taken with Tab straight after the next letter.
  const validFor = (text: string): boolean =>
    text.startsWith(word?.text ?? "") && /^[\p{L}\p{N}_]*$/u.test(text) && !isFinished(text);
  return { from: word?.from ?? context.pos, options: fitting, validFor };
}

export function assistance(program: () => string): Extension {
  return [
    autocompletion({
      override: [(context) => complete(context, program())],
      filterStrict: true,
      icons: false,
      defaultKeymap: false,
    }),
    hoverTooltip(({ state }, position, side) => {
      const { kind, from, to, text } = tokenAt(state, position, side);
      const descriptions = manual.get(text);
      if (!descriptions || kind === "comment" || !isBuiltIn(text, program())) return null;
      return { pos: from, end: to, create: () => ({ dom: entry(descriptions) }) };
    }),
  ];
}
