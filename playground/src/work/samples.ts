// The example programs, and the sample queries that a program's comments show.

/** The files of `programs/`, which the build puts here. */
declare const EXAMPLES: { name: string; title: string; text: string }[];

export const examples = EXAMPLES;

const MOST_SAMPLES = 30;

/** A line goes on if it ends in punctuation or an operator, and the last may end in a comment. */
const SAMPLE =
  /^[ \t]*%+[ \t]*\?-[ \t]*((?:.*[^.\s\w)\]'"][ \t]*\n[ \t]*%){0,8}.*?\.)(?:[ \t]+%.*|[ \t]*)$/gm;

/** Each comment that starts with `?-`, up to its full stop. */
export function samples(text: string): string[] {
  const found = Array.from(text.matchAll(SAMPLE), ([, query = ""]) =>
    query.replaceAll(/\n\s*%+\s*/g, " "),
  );
  return [...new Set(found)].slice(0, MOST_SAMPLES);
}
