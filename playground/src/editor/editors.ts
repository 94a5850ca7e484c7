// The two places to type in: the program and the query.

import {
  acceptCompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  completionKeymap,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  insertNewlineKeepIndent,
} from "@codemirror/commands";
import { bracketMatching, getIndentation, indentUnit } from "@codemirror/language";
import { type Diagnostic, lintKeymap, linter, openLintPanel } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, placeholder, tooltips } from "@codemirror/view";
import type { Message, Span } from "../engine/protocol";
import { assistance, tokenAt } from "./assistance";
import { clauses, colours, goals } from "./language";
import { breakpointLines, light, marks, type Range } from "./marks";
import { remarks } from "./remarks";

export interface Hooks {
  program(): string;
  changed(): void;
  run(): void;
  help(word: string): void;
}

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
    hooks.help(words.find(({ kind, text }) => text && kind !== "comment")?.text ?? "");
    return true;
  };
  return [
    colours,
    history(),
    bracketMatching(),
    closeBrackets(),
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
      ...closeBracketsKeymap,
      ...historyKeymap,
    ]),
  ];
}

/** Starts a line that is indented as the one before, inside a clause, and not at all after one. */
function newLine(view: EditorView): boolean {
  const { state } = view;
  const { from } = state.selection.main;
  const line = state.doc.lineAt(from);
  const own = /^[ \t]*/.exec(line.text.slice(0, from - line.from))?.[0] ?? "";
  const wanted = getIndentation(state, from);
  const indent = wanted === 0 ? "" : own || " ".repeat(wanted ?? 0);
  view.dispatch(state.replaceSelection(`\n${indent}`), {
    scrollIntoView: true,
    userEvent: "input",
  });
  return true;
}

export class ProgramEditor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, hooks: Hooks, check: (text: string) => Promise<Message[]>) {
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
      keymap.of([{ key: "Enter", run: newLine }, ...defaultKeymap, ...searchKeymap, ...lintKeymap]),
    ];
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  get breakpoints(): number[] {
    return breakpointLines(this.view.state);
  }

  /** Shows another program, with a history of its own, so that undoing cannot mix two. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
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

  focus(): void {
    this.view.focus();
  }
}

export class QueryEditor {
  private readonly view: EditorView;
  /** The queries that have been run, newest first, and how far Up has gone into them. */
  private past: string[] = [];
  private recalled = -1;
  private draft = "";

  constructor(parent: HTMLElement, hooks: Hooks) {
    const extensions = [
      common("Query", hooks),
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
        ...defaultKeymap,
      ]),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(text: string) {
    const insert = this.view.state.toText(text);
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert },
      selection: { anchor: insert.length },
    });
  }

  remember(): void {
    this.past = [this.text, ...this.past.filter((query) => query !== this.text)];
    this.recalled = -1;
  }

  focus(): void {
    this.view.focus();
  }

  private recall(direction: 1 | -1): boolean {
    const { doc, selection } = this.view.state;
    if (doc.lineAt(selection.main.head).number !== (direction > 0 ? 1 : doc.lines)) return false;
    if (this.recalled < 0) this.draft = this.text;
    const others = this.past.filter((query) => query !== this.draft);
    const wanted = this.recalled + direction;
    if (wanted < -1 || wanted >= others.length) return false;
    this.recalled = wanted;
    this.text = others[wanted] ?? this.draft;
    return true;
  }
}
