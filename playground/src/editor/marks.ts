// What the debugger and the explanations draw in the editor: the lit goal, and breakpoints.

import {
  type EditorState,
  type Extension,
  RangeSet,
  StateEffect,
  StateField,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  keymap,
  lineNumberMarkers,
  lineNumbers,
} from "@codemirror/view";

export interface Range {
  from: number;
  to: number;
}

/** Lights a range and its lines, or with `null` nothing. */
export const light = StateEffect.define<Range | null>();

/** A clause may be a table of thousands of lines. */
const MOST_LIT_LINES = 200;

function lighting(state: EditorState, { from, to }: Range): DecorationSet {
  const first = state.doc.lineAt(from).number;
  const last = Math.min(state.doc.lineAt(to).number, first + MOST_LIT_LINES);
  const marks = from < to ? [Decoration.mark({ class: "lit-goal" }).range(from, to)] : [];
  for (let line = first; line <= last; line++)
    marks.push(Decoration.line({ class: "lit-line" }).range(state.doc.line(line).from));
  return Decoration.set(marks, true);
}

const lit = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { docChanged, effects, state }) {
    const effect = effects.findLast((it) => it.is(light));
    if (effect?.value) return lighting(state, effect.value);
    return effect || docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

class Breakpoint extends GutterMarker {
  override elementClass = "breakpoint";
}

/** Sets or clears the breakpoint of the line that starts here. */
const toggle = StateEffect.define<number>();

const breakpoints = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(old, { changes, effects, state }) {
    let set = old.map(changes);
    for (const effect of effects) {
      if (!effect.is(toggle)) continue;
      const others = set.update({ filter: (from) => state.doc.lineAt(from).from !== effect.value });
      set =
        others.size < set.size
          ? others
          : set.update({ add: [new Breakpoint().range(effect.value)] });
    }
    return set;
  },
  provide: (field) =>
    lineNumberMarkers.compute([field], (state) =>
      RangeSet.of(
        breakpointLines(state).map((line) => new Breakpoint().range(state.doc.line(line).from)),
      ),
    ),
});

export function breakpointLines(state: EditorState): number[] {
  const lines: number[] = [];
  state
    .field(breakpoints)
    .between(0, state.doc.length, (from) => void lines.push(state.doc.lineAt(from).number));
  return lines;
}

function toggleAt(view: EditorView, position: number): boolean {
  view.dispatch({ effects: toggle.of(view.state.doc.lineAt(position).from) });
  return true;
}

export const marks: Extension = [
  lit,
  breakpoints,
  lineNumbers({ domEventHandlers: { click: (view, line) => toggleAt(view, line.from) } }),
  keymap.of([{ key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) }]),
];
