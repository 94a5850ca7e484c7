// The two places to type in: the program and the query.
//
// They add nothing to what is typed but the indentation of a new line. Brackets are not closed
// automatically, since in `'('` or `0'(` that would change the program.

import { acceptCompletion, closeCompletion, completionKeymap } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  insertNewlineKeepIndent,
  isolateHistory,
} from "@codemirror/commands";
import { bracketMatching, getIndentation, IndentContext, indentUnit } from "@codemirror/language";
import {
  type Diagnostic,
  lintKeymap,
  linter,
  nextDiagnostic,
  openLintPanel,
} from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, placeholder, tooltips } from "@codemirror/view";
import type { Message, Span } from "../engine/protocol";
import { assistance, isBuiltIn, tokenAt } from "./assistance";
import { clauses, colours, goals } from "./language";
import { breakpointLines, light, marks, type Range } from "./marks";
import { remarks } from "./remarks";

export interface Hooks {
  program(): string;
  changed(): void;
  run(): void;
  help(word: string): void;
}

/** Escape is left to the page, where it means Stop. */
const editingKeys = defaultKeymap.filter(({ key }) => key !== "Escape");

/** The engine counts bytes of UTF-8, and the editor units of UTF-16. */
function ranges(doc: Text): (span: Span) => Range {
  const text = doc.toString();
  const bytes = new TextEncoder().encode(text);
  const units = (offset: number): number =>
    bytes.length === text.length
      ? Math.min(offset, text.length)
      : new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, offset)).length;
  const line = (number: number): Range => doc.line(Math.max(1, Math.min(number, doc.lines)));
  return (span) =>
    Array.isArray(span)
      ? { from: units(span[0]), to: units(span[1]) }
      : { from: line(span.first).from, to: line(span.last).to };
}

function common(label: string, hooks: Hooks): Extension {
  const help = ({ state }: EditorView): boolean => {
    const words = ([1, -1] as const).map((side) => tokenAt(state, state.selection.main.head, side));
    const word = words.find(({ kind, text }) => text && kind !== "comment")?.text ?? "";
    hooks.help(isBuiltIn(word, hooks.program()) ? word : "");
    return true;
  };
  return [
    colours,
    history(),
    bracketMatching(),
    highlightSpecialChars(),
    assistance(hooks.program),
    tooltips({ parent: document.body }),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.updateListener.of((update) => update.docChanged && hooks.changed()),
    keymap.of([
      { key: "Mod-Enter", run: () => (hooks.run(), true) },
      { key: "F1", run: help },
      // Tab completes, as at the prompt. Enter never does, so it cannot change a finished word.
      { key: "Tab", run: acceptCompletion },
      ...completionKeymap.filter(({ key }) => key !== "Enter"),
      ...historyKeymap,
    ]),
  ];
}

/**
 * Starts a line. It is not indented after a clause, or after a backslash that continues quoted
 * text. Otherwise it is indented as the one before, and at least one step after `:-` or a comma.
 */
function newLine(view: EditorView): boolean {
  const { state } = view;
  const { from } = state.selection.main;
  const line = state.doc.lineAt(from);
  const before = line.text.slice(0, from - line.from);
  const own = /^[ \t]*/.exec(before)?.[0] ?? "";
  const wanted = getIndentation(new IndentContext(state, { simulateBreak: from }), from);
  const isFlush = wanted === 0 || before === "" || before.endsWith("\\");
  const indent = isFlush ? "" : own || " ".repeat(wanted ?? 0);
  view.dispatch(state.replaceSelection(`\n${indent}`), {
    scrollIntoView: true,
    userEvent: "input",
  });
  return true;
}

/** An editor that keeps a history of changes for each program, so that undoing cannot mix two. */
abstract class Editor {
  protected readonly view: EditorView;
  protected extensions: Extension = [];
  private readonly setAside = new Map<string, EditorState>();

  constructor(parent: HTMLElement) {
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Sets aside the state of the program `from`, and takes up that of `to`, whose text this is. */
  switch(from: string, to: string, text: string): void {
    this.setAside.set(from, this.view.state);
    const state = this.setAside.get(to);
    this.view.setState(state ?? EditorState.create({ doc: text, extensions: this.extensions }));
    this.follow(text);
    this.view.dispatch({ effects: EditorView.scrollIntoView(this.view.state.selection.main) });
  }

  /** Takes over a change made elsewhere. It keeps the cursor's place, and is not for undoing here. */
  follow(text: string): void {
    const old = this.text;
    const fresh = this.view.state.toText(text).toString();
    if (fresh === old) return;
    const most = Math.min(old.length, fresh.length);
    let start = 0;
    while (start < most && old[start] === fresh[start]) start++;
    let end = 0;
    while (start + end < most && old.at(-1 - end) === fresh.at(-1 - end)) end++;
    this.view.dispatch({
      changes: {
        from: start,
        to: old.length - end,
        insert: fresh.slice(start, fresh.length - end),
      },
      annotations: Transaction.addToHistory.of(false),
    });
  }

  focus(): void {
    this.view.focus();
  }
}

export class ProgramEditor extends Editor {
  constructor(parent: HTMLElement, hooks: Hooks, check: (text: string) => Promise<Message[]>) {
    super(parent);
    const diagnose = async ({ state }: EditorView): Promise<Diagnostic[]> => {
      const range = ranges(state.doc);
      return (await check(state.doc.toString())).map(({ error, cause, help, span }) => ({
        ...range(span ?? [0, 0]),
        severity: error ? "error" : "warning",
        message: help ? `${cause}\n${help}` : cause,
      }));
    };
    this.extensions = [
      common("Program", hooks),
      clauses,
      marks,
      remarks,
      indentUnit.of("    "),
      linter(diagnose, { delay: 400 }),
      placeholder("Write facts and rules here, such as likes(sam, tea)."),
      keymap.of([{ key: "Enter", run: newLine }, ...editingKeys, ...searchKeymap, ...lintKeymap]),
    ];
  }

  get breakpoints(): number[] {
    return breakpointLines(this.view.state);
  }

  /** Lights a part of `text`, unless the program has been changed from that. */
  light(text: string, span: Span | null): void {
    const range = span && text === this.text ? ranges(this.view.state.doc)(span) : null;
    const scroll = range
      ? [
          EditorView.scrollIntoView(range.from, {
            y: "nearest",
            yMargin: Math.min(90, this.view.dom.clientHeight / 3),
          }),
        ]
      : [];
    this.view.dispatch({ effects: [light.of(range), ...scroll] });
  }

  listProblems(): void {
    openLintPanel(this.view);
  }

  goToProblem(): void {
    if (nextDiagnostic(this.view)) this.focus();
  }
}

export class QueryEditor extends Editor {
  /** The queries that have been run, newest first, and how far Up has gone into them. */
  private past: string[] = [];
  private recalled = -1;
  private draft = "";
  /** Whether neither the text nor the cursor has changed since the query was run. */
  private isJustRun = false;
  /** Whether a key has been taken for a reply since then. */
  private hasReplied = false;

  /** As at a prompt, what is typed straight after a query may be a `reply` to its answer. */
  constructor(parent: HTMLElement, hooks: Hooks, reply: (key: string) => boolean) {
    super(parent);
    this.extensions = [
      common("Query", hooks),
      EditorView.updateListener.of(({ docChanged, selectionSet, focusChanged }) => {
        if (docChanged || selectionSet || focusChanged) this.isJustRun = false;
      }),
      EditorView.inputHandler.of((_, from, to, key) => {
        if (!this.isJustRun || from !== to) return false;
        if (reply(key)) return (this.hasReplied = true);
        // One `;` too many is not meant for the text, after other replies or after a full stop.
        return key === ";" && (this.hasReplied || /\.\s*$/.test(this.text));
      }),
      goals,
      placeholder("Ask something, such as member(X, [1, 2])."),
      EditorView.contentAttributes.of({ enterkeyhint: "go" }),
      keymap.of([
        {
          key: "Enter",
          run: (view) => (closeCompletion(view), hooks.run(), true),
          shift: insertNewlineKeepIndent,
        },
        { key: "ArrowUp", run: () => this.recall(1) },
        { key: "ArrowDown", run: () => this.recall(-1) },
        ...editingKeys,
      ]),
    ];
  }

  override switch(from: string, to: string, text: string): void {
    super.switch(from, to, text);
    this.view.dispatch({ selection: { anchor: this.view.state.doc.length } });
    this.recalled = -1;
  }

  replace(text: string): void {
    const insert = this.view.state.toText(text);
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert },
      selection: { anchor: insert.length },
      annotations: isolateHistory.of("full"),
    });
  }

  remember(): void {
    this.past = [this.text, ...this.past.filter((query) => query !== this.text)];
    this.recalled = -1;
    this.isJustRun = true;
    this.hasReplied = false;
  }

  private recall(direction: 1 | -1): boolean {
    const { doc, selection } = this.view.state;
    if (doc.lineAt(selection.main.head).number !== (direction > 0 ? 1 : doc.lines)) return false;
    if (this.recalled < 0) this.draft = this.text;
    const others = this.past.filter((query) => query !== this.draft);
    const wanted = this.recalled + direction;
    if (wanted < -1 || wanted >= others.length) return false;
    this.recalled = wanted;
    this.replace(others[wanted] ?? this.draft);
    return true;
  }
}
