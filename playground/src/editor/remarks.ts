// Writes each error and warning under its line, since a phone has no pointer to hover with.

import { setDiagnosticsEffect } from "@codemirror/lint";
import { type EditorState, type Range, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { make } from "../dom";

/** Any further ones are only underlined, so that the program can still be read. */
const MOST_REMARKS = 10;

class Remark extends WidgetType {
  constructor(
    private readonly severity: string,
    private readonly message: string,
  ) {
    super();
  }

  override eq(other: Remark): boolean {
    return other.severity === this.severity && other.message === this.message;
  }

  toDOM(): HTMLElement {
    // The editor measures a block without its margins, so they go inside another.
    return make("div", "remark-row", make("div", `remark ${this.severity}`, this.message));
  }
}

interface Placed {
  position: number;
  remark: Remark;
}

/**
 * A remark goes before the next line, if there is one. After its own line, the editor would take
 * it for the line break when a key is typed there, and delete the real one.
 */
function under({ doc }: EditorState, { position, remark }: Placed): Range<Decoration> {
  const { to } = doc.lineAt(position);
  const isLast = to === doc.length;
  const decoration = Decoration.widget({ widget: remark, block: true, side: isLast ? 1 : -1 });
  return decoration.range(isLast ? to : to + 1);
}

export const remarks = StateField.define<Placed[]>({
  create: () => [],
  update(old, { changes, effects }) {
    const diagnostics = effects.find((effect) => effect.is(setDiagnosticsEffect))?.value;
    if (diagnostics) {
      return diagnostics.slice(0, MOST_REMARKS).map(({ severity, message, from }) => ({
        position: from,
        remark: new Remark(severity, message),
      }));
    }
    if (changes.empty) return old;
    return old.map(({ position, remark }) => ({ position: changes.mapPos(position), remark }));
  },
  provide: (field) =>
    EditorView.decorations.compute([field], (state) =>
      Decoration.set(
        state.field(field).map((placed) => under(state, placed)),
        true,
      ),
    ),
});
