// What the page and the engine say to each other. `engine/src/protocol.rs` is the other side.
//
// The page asks and the engine replies, always once and after about one slice of time. So the
// engine can never send more than the page has taken, however much a program writes.

export interface Program {
  name: string;
  text: string;
}

/** A program with a query about it. */
export interface Subject {
  program: Program;
  query: string;
}

/** What to make of a subject. One job of each task can be open at a time. */
export type Task = "answers" | "steps" | "proofs" | "failure" | "tree" | "tests";

/** How an open job is to go on. */
export type Order =
  | { do: "go" }
  /** Pause at an answer only after this many. */
  | { do: "find"; answers: number }
  /** `null` is the end of the input. */
  | { do: "type"; text: string | null }
  /** Record no step until one that is this shallow, on one of the lines, or spied on if `spies`. */
  | { do: "seek"; depth: number; lines: number[]; spies: boolean }
  | { do: "stop" };

export type Request =
  | { do: "start"; task: Task; subject: Subject }
  | { do: "resume"; task: Task; order: Order }
  | { do: "forget" }
  | { do: "check"; program: Program }
  | { do: "describe" }
  | { do: "decode"; name: string; bytes: number[] };

/** Why a job has paused: `nothing` is its end. */
export type Wait = "time" | "answer" | "input" | "nothing";

export interface Reply {
  items: Item[];
  waits: Wait;
  /** The milliseconds for which the program wants to sleep before it goes on. */
  sleep: number;
}

/** A part of the program: its bytes in UTF-8, from and to, or else its lines. */
export type Span = [number, number] | { first: number; last: number };

export interface Message {
  is: "message";
  error: boolean;
  cause: string;
  help: string | null;
  /** All of it, as a terminal would show it. */
  text: string;
  span: Span | null;
}

export interface Answer {
  is: "answer";
  parts: string[];
  cut: boolean;
}

export interface Goal {
  depth: number;
  text: string;
  span: Span | null;
}

export interface Step extends Goal {
  is: "step";
  label: string;
  port: boolean;
  spied: boolean;
  /** The line on which a breakpoint would stop here. */
  line: number | null;
  /** The clause that `variables` belong to, or `null` for the query. */
  scope: string | null;
  variables: [string, string][];
  /** Innermost first. */
  stack: Goal[];
}

export interface Proof {
  is: "proof";
  goals: (Goal & { clause?: string })[];
  complete: boolean;
}

export interface Test {
  is: "test";
  name: string;
  outcome: "passed" | "failed" | "skipped";
  report: string;
  line: number;
}

export interface Description {
  is: "description";
  name: string;
  arity: number;
  signature: string;
  text: string;
}

export interface Decoded {
  is: "text";
  text: string;
  warning: string | null;
}

export type Item =
  | { is: "output"; text: string }
  /** Some output was dropped here. */
  | { is: "omission" }
  | { is: "note"; text: string }
  /** The job starts from the program's text, without what earlier queries asserted. */
  | { is: "loading" }
  /** An error or `halt` has ended the job. */
  | { is: "unfinished" }
  | Message
  | Answer
  | { is: "false" }
  | Step
  | Proof
  | { is: "failure"; report: string; span: Span | null }
  | { is: "tree"; page: string }
  | Test
  | Description
  | Decoded;
