// Telling Perl from Prolog, since files of both end in `.pl`.

/** What only one of the two would write on a line. Within a line, the earlier sign counts. */
const SIGNS: [sign: RegExp, isPerl: boolean][] = [
  [/^#!.*(?:fourport|swipl|prolog)[^/]*$/, false],
  [/^#!.*perl/, true],
  [/^%\w+\s*=\s*[($%@]/, true],
  [/^(?:%|\/\*|:-|\?-)/, false],
  [/^[a-z]\w*(?:\([^$"]*\))?\s*(?::-|-->)/, false],
  [/^(?:[$@]\w|=[a-z])/, true],
  [/^(?:use|no|package|require|sub)\s+[\w'"]/, true],
  [/^(?:my|our|local|print|printf|say|die)\s+[$@%("'<A-Z]/, true],
  [/^[^#"']*\.\s+%/, false],
  [/^(?!#).*[;{]\s*(?:#\s.*)?$/, true],
  [/^(?!#).*\.$/, false],
];

/** How much of a text is looked at, and of each line. */
const MOST_CHARACTERS = 50_000;
const MOST_COLUMNS = 1000;

/**
 * The first line that has a sign decides. A `#` comment is only a weak sign of Perl, since
 * beginners write those in Prolog too. A text with no sign at all is Prolog.
 */
export function isPerl(text: string): boolean {
  let hasHashComment = false;
  for (const whole of text.slice(0, MOST_CHARACTERS).split("\n")) {
    const line = whole.trim().slice(0, MOST_COLUMNS);
    const found = SIGNS.find(([sign]) => sign.test(line));
    if (found) return found[1];
    hasHashComment ||= line.startsWith("#");
  }
  return hasHashComment;
}
