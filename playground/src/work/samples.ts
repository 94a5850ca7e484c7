// The example programs, and the sample queries that a program's comments show.

/** The files of `programs/`, which the build puts here. */
declare const EXAMPLES: { name: string; title: string; text: string }[];

export const examples = EXAMPLES;

const MOST_SAMPLES = 30;

/** Each comment that starts with `?-`, up to the line that ends in a full stop. */
export function samples(text: string): string[] {
  const found = text.matchAll(/^%[ \t]*\?-[ \t]*((?:.*[^.\s][ \t]*\n%){0,8}.*\.)[ \t]*$/gm);
  return [
    ...new Set(Array.from(found, ([, query = ""]) => query.replaceAll(/\n%\s*/g, " "))),
  ].slice(0, MOST_SAMPLES);
}
