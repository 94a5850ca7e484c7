// Which program is open, and the menu and buttons that change that.
//
// An example or a link is only ever shown. The first change to its text makes a new program of
// the user's own, so opening something never writes over anything.

import type { ProgramEditor, QueryEditor } from "../editor/editors";
import { announce, fill, find, make } from "../dom";
import type { Connection } from "../engine/connection";
import * as files from "./files";
import * as link from "./link";
import { examples, samples } from "./samples";
import * as store from "./store";
import type { Work } from "./store";

/** The values of the menu: `own:`, `link:` or `deleted:` and an id, or `example:` and a name. */
type Choice = string;

const OWN = "own:";
const LINK = "link:";
const DELETED = "deleted:";
const ORIGINS: Record<string, string> = {
  [OWN]: "only in this browser",
  [LINK]: "from a link",
  [DELETED]: "deleted",
};
const FIRST: Choice = "example:queens.pl";
const UNSTORED =
  "This browser's storage is full or switched off, so your changes will not outlast this page. Use Save to keep them in a file.";
const ONLY_HERE =
  "Your programs are kept only in this browser, which may clear them: Safari does after a week without a visit. Use Save for a copy that lasts.";

export class Desk {
  name = "";
  private choice: Choice = "";
  /** The text and the query as they were opened or last stored. */
  private kept = { text: "", query: "" };
  /** The queries that this tab last had with the programs that it has left. */
  private readonly queries = new Map<Choice, string>();
  /** Whether the editors are being changed by this class, and not by the user. */
  private isOpening = false;
  private hasAskedToPersist = false;
  private readonly menu = find<HTMLSelectElement>("programs");

  constructor(
    private readonly program: ProgramEditor,
    private readonly query: QueryEditor,
    private readonly engine: Connection,
    private readonly opened: () => void,
  ) {
    const picker = find<HTMLInputElement>("picker");
    const actions: Record<string, () => unknown> = {
      new: () => (this.add({ name: "program.pl", text: "", query: "" }), program.focus()),
      open: () => picker.click(),
      save: () => files.save(engine, this.name, program.text),
      origin: () => this.id && announce(ONLY_HERE),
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
    store.watch(() => this.changedElsewhere());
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
    const isCopied = !this.id && this.program.text !== this.kept.text;
    if (isCopied) {
      this.choice = OWN + newId();
      this.name = freeName(this.name);
      leaveLink();
      announce("");
    }
    this.store();
    if (isCopied) this.drawMenu();
  }

  /** The open program's id, if it is the user's own. */
  private get id(): string | undefined {
    return this.choice.startsWith(OWN) ? this.choice.slice(OWN.length) : undefined;
  }

  private get work(): Work {
    return { name: this.name, text: this.program.text, query: this.query.text };
  }

  private lookUp(choice: Choice): Work | undefined {
    if (choice.startsWith(OWN)) return store.program(choice.slice(OWN.length));
    const example = examples.find(({ name }) => choice === `example:${name}`);
    return example && { ...example, query: samples(example.text)[0] ?? "" };
  }

  private choose(choice: Choice): void {
    const work = this.lookUp(choice);
    if (!work) return;
    leaveLink();
    announce("");
    this.show(choice, { ...work, query: this.queries.get(choice) ?? work.query });
  }

  private show(choice: Choice, work: Work): void {
    this.queries.set(this.choice, this.query.text);
    this.isOpening = true;
    this.program.switch(this.choice, choice, work.text);
    this.query.switch(this.choice, choice, work.query);
    this.isOpening = false;
    this.choice = choice;
    this.name = work.name;
    this.kept = this.work;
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

  /** Writes only what has changed here, so that another tab's text or query is not put back. */
  private store(): void {
    const { id, work, kept } = this;
    this.kept = work;
    this.remember();
    if (!id) return;
    const stored = store.program(id) ?? work;
    const text = work.text === kept.text ? stored.text : work.text;
    const query = work.query === kept.query ? stored.query : work.query;
    if (store.keep(id, { name: work.name, text, query })) void this.askToPersist();
    else announce(UNSTORED, "trouble");
  }

  private async askToPersist(): Promise<void> {
    if (this.hasAskedToPersist) return;
    this.hasAskedToPersist = true;
    if ((await store.persist()) || store.get("warned") || !find("notice").hidden) return;
    store.put("warned", true);
    announce(ONLY_HERE);
  }

  /** Notes what is open for a reload. Each tab has its own query, even about the same program. */
  private remember(): void {
    const { choice } = this;
    const query = this.query.text;
    if (choice.startsWith(LINK)) {
      store.put("link", { choice, query }, "sessionStorage");
    } else {
      store.put("open", { choice, query }, "sessionStorage");
      store.put("open", { choice, query: this.id ? undefined : query });
    }
  }

  /** Follows another tab's edits, or else the next key typed here would undo them. */
  private changedElsewhere(): void {
    const { id } = this;
    const work = id && store.program(id);
    if (work) {
      this.name = work.name;
      this.isOpening = true;
      this.program.follow(work.text);
      this.isOpening = false;
      this.kept = this.work;
    } else if (id) {
      this.choice = DELETED + id;
      announce(`${this.name} was deleted in another tab. Change it here to keep it after all.`);
    }
    this.drawMenu();
  }

  private drawMenu(): void {
    const group = (label: string, options: HTMLOptionElement[]): HTMLElement | false =>
      options.length > 0 && Object.assign(make("optgroup", "", ...options), { label });
    const current = (kind: string): HTMLOptionElement[] =>
      this.choice.startsWith(kind) ? [new Option(this.name, this.choice)] : [];
    fill(
      this.menu,
      group("From a link", current(LINK)),
      group("Deleted", current(DELETED)),
      group(
        "Your programs",
        Array.from(store.programs(), ([id, { name }]) => new Option(name, OWN + id)),
      ),
      group(
        "Examples",
        examples.map(({ name, title }) => new Option(title, `example:${name}`)),
      ),
    );
    this.menu.value = this.choice;
    find("name").textContent = this.name;
    find("origin").textContent = ORIGINS[this.choice.replace(/(?<=:).*/s, "")] ?? "example";
    find<HTMLButtonElement>("origin").disabled = !this.id;
    find("rename").hidden = find("delete").hidden = !this.id;
    document.title = `${this.name} · Fourport`;
  }

  private async followLink(): Promise<void> {
    if (!location.hash) return;
    try {
      const choice = LINK + link.fingerprint(location.hash);
      const work = await link.decode(location.hash);
      const last = (store.get("link", "sessionStorage") ?? {}) as Record<string, unknown>;
      const query =
        last.choice === choice && typeof last.query === "string" ? last.query : work.query;
      this.show(choice, { ...work, query });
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
      const text = await files.read(this.engine, file);
      this.add({ name: file.name, text, query: samples(text)[0] ?? "" });
    } catch (error) {
      announce(`${file.name} was not opened: ${(error as Error).message}`, "trouble");
    }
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

  private rename(question = "A new name for this program:", suggestion = this.name): void {
    const typed = prompt(question, suggestion)?.trim();
    const name = typed && files.withExtension(typed);
    if (!name || name === this.name) return;
    const free = freeName(name);
    if (free !== name)
      return this.rename(`You have a program called ${name} already. Choose another name:`, free);
    this.name = name;
    this.store();
    this.drawMenu();
  }

  private delete(): void {
    const { id } = this;
    if (!id || !confirm(`Delete ${this.name} from this browser? This cannot be undone.`)) return;
    store.discard(id);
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
