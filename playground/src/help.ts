// The Help dialog: the keys, and a search of the descriptions that `help/1` prints.

import { counted, fill, find, make } from "./dom";
import { entry, manual } from "./editor/assistance";

const MOST_SHOWN = 40;

const search = find<HTMLInputElement>("search");

/** Names that are the word come first, then names that have it, then texts that do. */
function list(): void {
  const word = search.value
    .trim()
    .toLowerCase()
    .replace(/(?<=.)\/\d+$/, "");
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
      : word && found.length === 0 && "No built-in predicate mentions that.";
  fill(
    find("found"),
    ...shown.map(([, descriptions]) => entry(descriptions)),
    note && make("p", "note", note),
  );
  find("guide").hidden = word !== "";
}

search.addEventListener("input", list);

export function showHelp(word: string): void {
  search.value = word;
  list();
  find<HTMLDialogElement>("manual").showModal();
  search.select();
}
