// A placement of queens, read from an answer and drawn as a chessboard.

import { make } from "../dom";

/** Column and row, from 1. */
type Square = [number, number];

const SMALLEST = 4;
const LARGEST = 40;
const QUEEN =
  "M22 84h56v-9H22zM25 71h50l11-39-20 23 1-32-12 29-5-34-5 34-12-29 1 32-20-23z" +
  [
    [14, 29],
    [33, 21],
    [50, 16],
    [67, 21],
    [86, 29],
  ]
    .map(([x, y]) => `M${x} ${y}m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0`)
    .join("");

/** A row for its column, a column's letter for its row, or both as in `1:4`, `1/4` or `1-4`. */
function square(written: string, place: number): Square {
  if (/^[a-z]$/.test(written)) return [written.charCodeAt(0) - 96, place];
  const [, column = place, row] = /^(?:(\d+)[:/-])?(\d+)$/.exec(written) ?? [];
  return [Number(column), Number(row)];
}

/**
 * The squares of the last value that lists a queen for each row and each column. Any permutation
 * does, so one that is no solution counts only if it has numbers and the program `isAboutQueens`.
 */
export function placement(parts: string[], isAboutQueens: boolean): Square[] | undefined {
  const lists = parts.map((part) => /= \[(.{1,400})\]$/.exec(part)?.[1]?.split(", ") ?? []);
  return lists
    .flatMap((list) => {
      const squares = list.map((written, index) => square(written, index + 1));
      const mayAttack = isAboutQueens && /\d/.test(list.join());
      return mayAttack || attacked(squares).length === 0 ? [squares] : [];
    })
    .findLast((squares) => {
      const size = squares.length;
      const fits = (lines: number[]): boolean =>
        new Set(lines).size === size && lines.every((line) => line >= 1 && line <= size);
      return (
        size >= SMALLEST &&
        size <= LARGEST &&
        fits(squares.map(([column]) => column)) &&
        fits(squares.map(([, row]) => row))
      );
    });
}

/** The queens that share a diagonal with another. */
export function attacked(squares: Square[]): Square[] {
  return squares.filter(([x, y]) =>
    squares.some(([column, row]) => column !== x && Math.abs(column - x) === Math.abs(row - y)),
  );
}

function shape(tag: string, attributes: Record<string, string>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function board(squares: Square[], caption: string): HTMLElement {
  const size = squares.length;
  const losers = attacked(squares);
  const lines = Array.from({ length: size }, (_, index) => index);
  const dark = lines.flatMap((x) =>
    lines.filter((y) => (x + size - y) % 2 === 1).map((y) => `M${x} ${y}h1v1h-1z`),
  );
  const label = `Queens at ${squares.map(([column, row]) => `column ${column} row ${row}`).join(", ")}`;
  const picture = shape("svg", {
    viewBox: `0 0 ${size} ${size}`,
    role: "img",
    "aria-label": label,
  });
  picture.append(
    shape("path", { class: "dark", d: dark.join("") }),
    ...squares.map((it) =>
      shape("path", {
        class: losers.includes(it) ? "queen attacked" : "queen",
        d: QUEEN,
        transform: `translate(${it[0] - 1} ${size - it[1]}) scale(.01)`,
      }),
    ),
  );
  return make(
    "figure",
    "board",
    picture,
    make(
      "figcaption",
      "",
      caption + (losers.length > 0 ? ": the red queens attack each other" : ""),
    ),
  );
}
