// What a job says, in order: output, messages and answers, and the line on which `read/1` asks.
//
// It holds a bounded amount, and drops the oldest, so that no program can make the page slow.

import { button, make } from "../dom";
import { code } from "../editor/language";
import type { Answer, Item, Message, Span } from "../engine/protocol";
import { preformatted } from "./report";

/** What a transcript holds, in characters. A line or an entry counts as `LINE_WEIGHT` more. */
const MOST_WEIGHT = 250_000;
const LINE_WEIGHT = 40;
const OMISSION = "Some of a very long output is left out here.";
const NO_STOP =
  "The program is still reading. If it reads a term, that must end with a full stop: send one now.";

export function answerText({ parts }: Answer): string {
  return parts.join(",\n") || "true";
}

export class Transcript {
  readonly element = make("div", "transcript");
  weight = 0;
  private readonly weights = new WeakMap<Element, number>();
  private readonly omission = make("p", "note", OMISSION);

  /** Says why the transcript ends. It stays last, since the slice under way at Stop still arrives. */
  private ending: HTMLElement | null = null;

  constructor(private readonly light: (span: Span) => void) {}

  /** Shows an item of the kinds that every job has. */
  take(item: Item): void {
    switch (item.is) {
      case "output":
        return this.write(item.text);
      case "omission":
        return this.note(OMISSION);
      case "note":
        return this.note(item.text);
      case "false":
        return this.add(make("p", "answer false", make("code", "", "false.")));
      case "answer":
        return this.add(make("p", "answer", code(answerText(item))));
      case "message":
        return this.add(this.message(item));
    }
  }

  message({ error, text, span }: Message): HTMLElement {
    const place = span && button("Show in the program", () => this.light(span), "link");
    const [title, ...rest] = text.split("\n");
    const message = make(
      "details",
      error ? "message error" : "message warning",
      make("summary", "", title),
      preformatted(rest.join("\n")),
      place,
    );
    // The editor shows the program's warnings already.
    message.open = error || !span;
    return message;
  }

  note(text: string): void {
    this.add(make("p", "note", text));
  }

  end(text: string): void {
    this.ending ??= this.element.appendChild(make("p", "note ending", text));
  }

  add(entry: HTMLElement): void {
    const text = entry.textContent;
    const weight = text.length + LINE_WEIGHT * text.split("\n").length;
    this.weights.set(entry, weight);
    this.weight += weight;
    this.element.insertBefore(entry, this.ending);
    while (this.weight > MOST_WEIGHT) {
      const oldest = this.omission.parentNode
        ? this.omission.nextElementSibling
        : this.element.firstElementChild;
      if (!oldest || oldest === entry) break;
      this.remove(oldest);
      this.element.prepend(this.omission);
    }
  }

  /** Asks for a line, and gives it with its line feed, or `null` for the end of the input. */
  read(signal: AbortSignal, lacksStop: boolean): Promise<string | null> {
    const field = Object.assign(make("input"), {
      ariaLabel: "The program's input",
      autocapitalize: "off",
      autocomplete: "off",
      spellcheck: false,
    });
    field.placeholder = "For read/1, end with a full stop";
    const origin = document.activeElement;
    return new Promise((resolve) => {
      const close = (): void => {
        const hadFocus = form.contains(document.activeElement);
        form.remove();
        if (hadFocus && origin instanceof HTMLElement) origin.focus();
      };
      const finish = (text: string | null): void => (close(), resolve(text));
      const form = make(
        "form",
        "reading",
        lacksStop && make("p", "note", NO_STOP),
        field,
        make("button", "primary", "Send"),
        button("End of input", () => finish(null)),
      );
      form.addEventListener(
        "submit",
        (event) => (event.preventDefault(), finish(`${field.value}\n`)),
      );
      signal.addEventListener("abort", close);
      this.element.append(form);
      field.focus();
      form.scrollIntoView({ block: "nearest" });
    });
  }

  private write(text: string): void {
    // A line that is still open goes on in the same block.
    const last = this.ending ? this.ending.previousElementSibling : this.element.lastElementChild;
    const isOpen =
      last?.className === "output" &&
      !last.textContent.endsWith("\n") &&
      last.textContent.length < MOST_WEIGHT / 10;
    if (isOpen) this.remove(last);
    this.add(make("pre", "output", isOpen ? last.textContent + text : text));
  }

  private remove(entry: Element): void {
    this.weight -= this.weights.get(entry) ?? 0;
    entry.remove();
  }
}
