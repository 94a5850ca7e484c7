// Which program is open, and the menu and buttons that change that.
//
// An example or a link is only ever shown. The first change to its text makes a new program of
// the user's own, so opening something never writes over anything.

import type { ProgramEditor, QueryEditor } from "../editor/editors";
import { announce, fill, find, make } from "../dom";
import type { Decoded } from "../engine/protocol";
import * as link from "./link";
import { examples, samples } from "./samples";
import * as store from "./store";
import type { Work } from "./store";

/** The values of the menu: `own:` and an id, `example:` and a name, or `link`. */
type Choice = string;

const OWN = "own:";
const FIRST: Choice = "example:queens.pl";
const UNSTORED =
  "This browser's storage is full or switched off, so your changes will not outlast this page. Use Save to keep them in a file.";

export class Desk {
  name = "";
  private choice: Choice = FIRST;
  /** The text as it was opened or last stored. */
  private text = "";
  private isOpening = false;
  private readonly menu = find<HTMLSelectElement>("programs");

  constructor(
    private readonly program: ProgramEditor,
    private readonly query: QueryEditor,
    private readonly decode: (file: File) => Promise<Decoded>,
    private readonly opened: () => void,
  ) {
    const picker = find<HTMLInputElement>("picker");
    const actions: Record<string, () => unknown> = {
      new: () => (this.add({ name: "program.pl", text: "", query: "" }), program.focus()),
      open: () => picker.click(),
      save: () => this.save(),
      share: () => this.share(),
      rename: () => this.rename(),
      delete: () => this.delete(),
    };
    for (const [id, action] of Object.entries(actions)) find(id).addEventListener("click", action);
    picker.addEventListener(
      "change",
      () => void this.openFile(picker.files?.[0]).then(() => (picker.value = "")),
    );
    this.menu.addEventListener("change", () => this.choose(this.menu.value));
    window.addEventListener("hashchange", () => void this.followLink());
    window.addEventListener(
      "beforeunload",
      (event) => store.hasUnstoredProgram() && event.preventDefault(),
    );
    store.watch((id) => this.changedElsewhere(id));
  }

  /** Opens the link in the address, or else what this tab, or failing that any, had open. */
  async restore(): Promise<void> {
    const { choice, query } = (store.get("open", "sessionStorage") ??
      store.get("open") ??
      {}) as Record<string, unknown>;
    const work = typeof choice === "string" ? this.lookUp(choice) : undefined;
    if (work)
      this.show(String(choice), { ...work, query: typeof query === "string" ? query : work.query });
    else this.show(FIRST, this.lookUp(FIRST) ?? { name: "program.pl", text: "", query: "" });
    await this.followLink();
  }

  /** Stores what the editors now hold. */
  changed(): void {
    if (this.isOpening) return;
    if (!this.choice.startsWith(OWN) && this.program.text !== this.text) {
      [this.choice, this.name] = [OWN + newId(), freeName(this.name)];
      leaveLink();
      announce("");
      this.store();
      this.drawMenu();
    } else {
      this.store();
    }
  }

  private get work(): Work {
    return { name: this.name, text: this.program.text, query: this.query.text };
  }

  private lookUp(choice: Choice): Work | undefined {
    if (choice.startsWith(OWN)) return store.programs().get(choice.slice(OWN.length));
    const example = examples.find(({ name }) => choice === `example:${name}`);
    return example && { ...example, query: samples(example.text)[0] ?? "" };
  }

  private choose(choice: Choice): void {
    const work = this.lookUp(choice);
    if (!work) return;
    leaveLink();
    announce("");
    this.show(choice, work);
  }

  private show(choice: Choice, work: Work): void {
    this.isOpening = true;
    this.program.open(work.text);
    this.query.text = work.query;
    [this.choice, this.name, this.text, this.isOpening] = [
      choice,
      work.name,
      this.program.text,
      false,
    ];
    this.remember();
    this.drawMenu();
    this.opened();
  }

  private add(work: Work): void {
    const id = newId();
    store.keep(id, { ...work, name: freeName(work.name) });
    this.choose(OWN + id);
    this.store();
  }

  private store(): void {
    this.text = this.program.text;
    if (this.choice.startsWith(OWN) && !store.keep(this.choice.slice(OWN.length), this.work))
      announce(UNSTORED, "trouble");
    this.remember();
  }

  private remember(): void {
    if (this.choice === "link") return;
    // An own program holds its query itself.
    const open = {
      choice: this.choice,
      query: this.choice.startsWith(OWN) ? undefined : this.query.text,
    };
    store.put("open", open, "sessionStorage");
    store.put("open", open);
  }

  /** Follows another tab's edits, or else the next key typed here would undo them. */
  private changedElsewhere(id: string): void {
    const work = this.choice === OWN + id ? this.lookUp(this.choice) : undefined;
    if (work && (work.text !== this.text || work.name !== this.name)) this.show(this.choice, work);
    else this.drawMenu();
  }

  private drawMenu(): void {
    const group = (label: string, options: HTMLOptionElement[]): HTMLElement | false =>
      options.length > 0 && Object.assign(make("optgroup", "", ...options), { label });
    const isOwn = this.choice.startsWith(OWN);
    const own = store.programs();
    // Another tab may have deleted it. It is stored again at the next change.
    if (isOwn) own.set(this.choice.slice(OWN.length), this.work);
    fill(
      this.menu,
      group("From a link", this.choice === "link" ? [new Option(this.name, "link")] : []),
      group(
        "Your programs",
        Array.from(own, ([id, { name }]) => new Option(name, OWN + id)),
      ),
      group(
        "Examples",
        examples.map(({ name, title }) => new Option(title, `example:${name}`)),
      ),
    );
    this.menu.value = this.choice;
    find("name").textContent = this.name;
    find("origin").textContent = isOwn
      ? "yours"
      : this.choice === "link"
        ? "from a link"
        : "example";
    find("rename").hidden = find("delete").hidden = !isOwn;
    document.title = `${this.name} · Fourport`;
  }

  private async followLink(): Promise<void> {
    if (!location.hash) return;
    try {
      this.show("link", await link.decode(location.hash));
      announce(
        "This program came from a link. Changing it makes a copy of your own; your other programs are in the menu.",
      );
    } catch (error) {
      leaveLink();
      announce((error as Error).message, "trouble");
    }
  }

  private async openFile(file: File | undefined): Promise<void> {
    if (!file) return;
    try {
      if (file.size > store.MOST_BYTES)
        throw new Error("it is over 2 MB, which is the most that the playground takes");
      const { text, warning } = await this.decode(file);
      if (text.includes("\0")) throw new Error("it is not text");
      this.add({ name: file.name, text, query: samples(text.replaceAll("\r\n", "\n"))[0] ?? "" });
      if (warning) announce(`${file.name}: ${warning}`);
    } catch (error) {
      announce(`${file.name} was not opened: ${(error as Error).message}`, "trouble");
    }
  }

  private save(): void {
    const href = URL.createObjectURL(
      new Blob([this.program.text], { type: "application/x-prolog" }),
    );
    Object.assign(make("a"), { href, download: this.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  private async share(): Promise<void> {
    if (link.isTooLarge(this.work)) {
      return announce(
        "This program is over 2 MB, which is too much for a link. Save it to a file instead.",
        "trouble",
      );
    }
    const field = find<HTMLInputElement>("address");
    field.value = new URL(await link.encode(this.work), location.href).href;
    find("copied").textContent = "";
    find<HTMLDialogElement>("sharing").showModal();
    field.select();
    // A page that is not served over HTTPS has no clipboard.
    const copied = await navigator.clipboard?.writeText(field.value).then(
      () => true,
      () => false,
    );
    find("copied").textContent = copied
      ? "It has been copied to the clipboard."
      : "Copy it from here.";
  }

  private rename(): void {
    const name = prompt("A new name for this program:", this.name)?.trim();
    if (!name || name === this.name) return;
    this.name = freeName(name);
    this.store();
    this.drawMenu();
  }

  private delete(): void {
    if (!confirm(`Delete ${this.name} from this browser? This cannot be undone.`)) return;
    store.discard(this.choice.slice(OWN.length));
    const [other] = store.programs().keys();
    this.choose(other ? OWN + other : FIRST);
    this.menu.focus();
  }
}

function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).toString();
}

/** The name, with a number if one of the user's programs has it already. */
function freeName(name: string): string {
  const taken = new Set(Array.from(store.programs().values(), (work) => work.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = name.replace(/(\.\w+)?$/, `-${number}$1`);
  return free;
}

/** Takes the fragment out of the address, so that a reload does not open the link again. */
function leaveLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}
