// The Help dialog: the keys, and a search of the descriptions that `help/1` prints.

import { counted, fill, find, make } from "./dom";
import { entry, manual } from "./editor/assistance";
import type { Connection } from "./engine/connection";

const MOST_SHOWN = 40;

const search = find<HTMLInputElement>("search");

/** What to say while there are no descriptions to search. */
let absence = "";

/** Fetches the descriptions, unless that has been done. It throws if the engine cannot be loaded. */
export async function loadManual(connection: Connection): Promise<void> {
  if (manual.size > 0) return;
  absence = "The descriptions are still loading…";
  try {
    const { items } = await connection.ask({ do: "describe" });
    manual.clear();
    for (const item of items) {
      if (item.is === "description")
        manual.set(item.name, [...(manual.get(item.name) ?? []), item]);
    }
  } catch (error) {
    absence = `${(error as Error).message} Open Help again to try once more.`;
    throw error;
  } finally {
    list();
  }
}

/** Names that are the word come first, then names that have it, then texts that do. */
function list(): void {
  // A name may come with an arity, arguments or a full stop, as it stands in a program.
  const word = search.value
    .trim()
    .toLowerCase()
    .replace(/(?<=.)\/+\d+$|(?<=\w)\s*(?:\(.*|[./])$/, "");
  const rank = (name: string): number =>
    name === word ? 0 : name.startsWith(word) ? 1 : name.includes(word) ? 2 : 3;
  const found = [...manual].filter(
    ([name, descriptions]) =>
      word &&
      (rank(name) < 3 || descriptions.some(({ text }) => text.toLowerCase().includes(word))),
  );
  const shown = found.toSorted(([left], [right]) => rank(left) - rank(right)).slice(0, MOST_SHOWN);
  const rest = found.length - shown.length;
  const note =
    rest > 0
      ? `And ${counted(rest, "more name")}.`
      : word &&
        found.length === 0 &&
        (manual.size > 0 ? "No built-in predicate mentions that." : absence);
  fill(
    find("found"),
    ...shown.map(([, descriptions]) => entry(descriptions)),
    note && make("p", "note", note),
  );
  find("guide").hidden = word !== "";
}

search.addEventListener("input", list);

export function showHelp(word: string, connection: Connection): void {
  // The dialog itself tells of a failure.
  loadManual(connection).catch(() => {});
  search.value = word;
  list();
  find<HTMLDialogElement>("manual").showModal();
  search.select();
}
