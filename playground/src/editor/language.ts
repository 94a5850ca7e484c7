// Colours for Prolog's tokens. This only paints: what a text means is the engine's to say.

import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { make } from "../dom";

interface State {
  inComment: boolean;
  /** Whether the next token is the first of a clause. */
  atStart: boolean;
  /** Whether the latest token is one that cannot end a clause, such as `:-` or a comma. */
  goesOn: boolean;
}

const NUMBER =
  /^(?:0'(?:\\x?[\da-fA-F]+\\|\\.|''|.)|0x[\da-fA-F]+|0o[0-7]+|0b[01]+|\d+(?:_\d+)*(?:\.\d+)?(?:[eE][+-]?\d+)?)/u;
/** What is left of a quoted item after its opening mark, which a line's end also closes. */
const QUOTED: Record<string, RegExp> = {
  "'": /^(?:[^'\\]|\\x?[\da-fA-F]+\\|\\.?|'')*'?/,
  '"': /^(?:[^"\\]|\\x?[\da-fA-F]+\\|\\.?|"")*"?/,
  "`": /^(?:[^`\\]|\\x?[\da-fA-F]+\\|\\.?|``)*`?/,
};

function token(stream: StringStream, state: State): string | null {
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//s);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^%.*/s)) return "comment";
  state.goesOn = Boolean(stream.match(/^(?::-|-->|->|[,;([{])/, false));
  const wasAtStart = state.atStart;
  state.atStart = Boolean(stream.match(/^\.(?=\s|%|$)/));
  if (state.atStart) return null;
  if (stream.match(NUMBER)) return "number";
  if (stream.match(/^[\p{Lu}_][\p{L}\p{N}_]*/u)) return "variableName";
  if (stream.match(/^\p{L}[\p{L}\p{N}_]*/u)) {
    if (wasAtStart) return "heading";
    return /^(?:is|mod|rem|div|xor|in|ins)$/.test(stream.current()) && stream.peek() !== "("
      ? "operator"
      : "name";
  }
  if (stream.match(/^(?:[-+*/\\^<>=~:.?@#&$]+|[!;])/))
    return /^(?::-|-->|\*?->|\\\+|[!;])$/.test(stream.current()) ? "keyword" : "operator";
  const rest = QUOTED[stream.next() ?? ""];
  return rest && stream.match(rest) ? "string" : null;
}

function language(atStart: boolean): StreamLanguage<State> {
  return StreamLanguage.define<State>({
    name: "prolog",
    startState: () => ({ inComment: false, atStart, goesOn: false }),
    token,
    indent: (state, _, context) => (state.atStart ? 0 : state.goesOn ? context.unit : null),
    languageData: { commentTokens: { line: "%" } },
  });
}

export const clauses = language(true);
export const goals = language(false);

const highlighter = tagHighlighter([
  { tag: tags.comment, class: "comment" },
  { tag: tags.number, class: "number" },
  { tag: tags.string, class: "quoted" },
  { tag: tags.variableName, class: "variable" },
  { tag: tags.heading, class: "head" },
  { tag: tags.keyword, class: "control" },
  { tag: tags.operator, class: "operator" },
]);

export const colours = syntaxHighlighting(highlighter);

/** Longer texts stay plain, to keep a thousand long answers quick. */
const MOST_COLOURED = 500;

/** A goal or a value, coloured as in the editor. */
export function code(text: string): HTMLElement {
  if (text.length > MOST_COLOURED) return make("code", "", text);
  const element = make("code");
  const put = (piece: string, classes: string): void =>
    element.append(classes ? make("span", classes, piece) : piece);
  highlightCode(text, goals.parser.parse(text), highlighter, put, () => element.append("\n"));
  return element;
}
