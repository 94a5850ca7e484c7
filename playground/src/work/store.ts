// The user's programs, in the browser's local storage.
//
// Version 1 keeps each under the key `fourport.v1.program.` and an id, as a `Work` in JSON. With
// a key each, two tabs never write over each other's programs. Every later version reads these.

export interface Work {
  name: string;
  text: string;
  query: string;
}

/** The largest program that is opened from a file or shared. Storage holds about five million characters. */
export const MOST_BYTES = 2_000_000;

const PREFIX = "fourport.v1.";
const PROGRAM = "program.";

export function isWork(value: unknown): value is Work {
  const { name, text, query } = (value ?? {}) as Record<string, unknown>;
  return [name, text, query].every((field) => typeof field === "string");
}

/** What the browser would not store. It lasts as long as the page. */
const unstored = new Map<string, unknown>();

/** `local` is shared by all tabs and lasts; `session` is this tab's own. */
type Area = "localStorage" | "sessionStorage";

/** Storage may be full or forbidden, and then this tells that it failed. */
export function put(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    window[area].setItem(PREFIX + key, JSON.stringify(value));
    unstored.delete(key);
    return true;
  } catch {
    unstored.set(key, value);
    return false;
  }
}

export function get(key: string, area: Area = "localStorage"): unknown {
  try {
    return unstored.get(key) ?? JSON.parse(window[area].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : [],
    );
  } catch {
    return [];
  }
}

/** The programs by id, in the order of their names. */
export function programs(): Map<string, Work> {
  const ids = [...storedKeys(), ...unstored.keys()].flatMap((key) =>
    key.startsWith(PROGRAM) ? [key.slice(PROGRAM.length)] : [],
  );
  const found = ids
    .map((id) => [id, get(PROGRAM + id)])
    .filter((pair): pair is [string, Work] => isWork(pair[1]));
  return new Map(found.toSorted(([, left], [, right]) => left.name.localeCompare(right.name)));
}

export function program(id: string): Work | undefined {
  const work = get(PROGRAM + id);
  return isWork(work) ? work : undefined;
}

export function keep(id: string, work: Work): boolean {
  return put(PROGRAM + id, work);
}

export function discard(id: string): void {
  unstored.delete(PROGRAM + id);
  if (storedKeys().includes(PROGRAM + id)) localStorage.removeItem(PREFIX + PROGRAM + id);
}

export function hasUnstoredProgram(): boolean {
  return [...unstored.keys()].some((key) => key.startsWith(PROGRAM));
}

/** Calls `listener` when another tab has changed or deleted a program, or cleared the storage. */
export function watch(listener: () => void): void {
  window.addEventListener("storage", ({ key }) => {
    if (key === null || key.startsWith(PREFIX + PROGRAM)) listener();
  });
}

/** Asks the browser not to clear the storage by itself, and tells whether it has agreed. */
export async function persist(): Promise<boolean> {
  // A page that is not served over HTTPS cannot ask.
  return (await navigator.storage?.persist?.().catch(() => false)) ?? false;
}
