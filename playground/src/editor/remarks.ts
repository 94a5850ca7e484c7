// Writes each error and warning under its line, since a phone has no pointer to hover with.

import { setDiagnosticsEffect } from "@codemirror/lint";
import { StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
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

export const remarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { changes, effects, state }) {
    const diagnostics = effects.find((effect) => effect.is(setDiagnosticsEffect))?.value;
    const widgets = diagnostics
      ?.slice(0, MOST_REMARKS)
      .map(({ severity, message, from }) =>
        Decoration.widget({ widget: new Remark(severity, message), block: true, side: 1 }).range(
          state.doc.lineAt(from).to,
        ),
      );
    return widgets ? Decoration.set(widgets, true) : old.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
