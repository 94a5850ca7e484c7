// Running unit tests with `fourport --test --json`, and reporting what became of each.

import { createInterface } from "node:readline";
import {
  type CancellationToken,
  Location,
  type TestController,
  type TestItem,
  type TestItemCollection,
  TestMessage,
  type TestRun,
  type TestRunRequest,
  type Uri,
} from "vscode";
import type { Command } from "./command";

/** A line of the command's output. A test with the option `forall` gives several. */
interface Result {
  unit: string;
  name: string;
  line: number;
  outcome: "passed" | "failed" | "skipped" | "blocked" | "fixme";
  expected: string | null;
  got: string | null;
  diagnostics: { message: string; notes: string[]; help: string | null }[];
  output: string;
}

const all = (items: TestItemCollection): TestItem[] => [...items].map(([, item]) => item);

/** The ids from the file down. Unlike the item itself, they stay when its file is read again. */
const pathOf = (item: TestItem): string => `${item.parent ? pathOf(item.parent) : ""}\n${item.id}`;

/** A test's output is shown in a terminal. */
const forTerminal = (text: string): string => text.replaceAll(/\r?\n/g, "\r\n");

function parse(line: string): Result | undefined {
  try {
    const result: Result = JSON.parse(line);
    return result.outcome ? result : undefined;
  } catch {
    // A shell command that a test runs can write here too.
    return undefined;
  }
}

function explanation({ diagnostics }: Result): string {
  const lines = diagnostics.flatMap(({ message, notes, help }) => [message, notes, help ?? []]);
  return lines.flat().join("\n");
}

function report(run: TestRun, test: TestItem, results: Result[]): void {
  const failures = results.filter(({ outcome }) => outcome === "failed");
  const messages = failures.map((failure) => {
    const { expected, got } = failure;
    const text = explanation(failure);
    const message =
      expected === null || got === null
        ? new TestMessage(text)
        : TestMessage.diff(text, expected, got);
    message.location = test.uri && test.range && new Location(test.uri, test.range.start);
    return message;
  });
  if (messages.length > 0) run.failed(test, messages);
  else if (results.some(({ outcome }) => outcome === "passed")) run.passed(test);
  else run.skipped(test);
}

/** The values of `--only` that choose these tests. A whole unit needs just one. */
function choices(chosen: TestItem[]): string[] {
  const counts = new Map<TestItem | undefined, number>();
  for (const { parent } of chosen) counts.set(parent, (counts.get(parent) ?? 0) + 1);
  const words = chosen.map(({ parent, label }) =>
    counts.get(parent) === parent?.children.size ? parent?.id : `${parent?.id}:${label}`,
  );
  return [...new Set(words)].map((word) => `--only=${word}`);
}

/** Finds a result's test by its line, and by its name if the line has several. */
function finder(chosen: TestItem[]): (result: Result) => TestItem | undefined {
  const byPlace = new Map<string, TestItem[]>();
  for (const test of chosen) {
    const place = `${test.parent?.id}:${(test.range?.start.line ?? 0) + 1}`;
    if (!byPlace.get(place)?.push(test)) byPlace.set(place, [test]);
  }
  return ({ unit, line, name }) => {
    const here = byPlace.get(`${unit}:${line}`) ?? [];
    return here.find(({ label }) => name === label || name.startsWith(`${label} for [`)) ?? here[0];
  };
}

async function runFile(command: Command, run: TestRun, file: Uri, chosen: TestItem[]) {
  const testOf = finder(chosen);
  const results = new Map<TestItem, Result[]>();
  const job = command.start(file, "--test", "--json", ...choices(chosen));
  const stopper = run.token.onCancellationRequested(() => job.process.kill("SIGKILL"));
  chosen.forEach((test) => run.started(test));

  // The results of a `forall` come together, and it is reported once the next test's begin.
  let pending: TestItem | undefined;
  const reportPending = () => {
    if (pending) report(run, pending, results.get(pending) ?? []);
    pending = undefined;
  };
  for await (const line of createInterface(job.process.stdout)) {
    const result = parse(line);
    const test = result && testOf(result);
    if (!result) run.appendOutput(forTerminal(`${line}\n`));
    if (!test) continue;
    if (test !== pending) reportPending();
    pending = test;
    if (!results.get(test)?.push(result)) results.set(test, [result]);
    // With its plain name it has no `forall`, and must not seem to run while the next test does.
    if (result.name === test.label) reportPending();
    const parts = [
      `${result.outcome.padEnd(8)}${result.unit}: ${result.name}`,
      result.output.trimEnd(),
      explanation(result),
    ];
    run.appendOutput(forTerminal(`${parts.filter(Boolean).join("\n")}\n`), undefined, test);
  }
  // A `forall` that was cut short has not passed.
  if (pending && run.token.isCancellationRequested) {
    results.set(pending, results.get(pending)?.filter((it) => it.outcome === "failed") ?? []);
  }
  reportPending();

  const { status, messages } = await job.ended;
  stopper.dispose();
  run.appendOutput(forTerminal(messages));
  const isFlawed = status !== 0 && status !== 1 && !run.token.isCancellationRequested;
  const why = new TestMessage(messages || "The run ended early.");
  const missing = chosen.filter((test) => !results.has(test));
  missing.forEach((test) => (isFlawed ? run.errored(test, why) : run.skipped(test)));
  // The tests run even if some clauses did not load, and the run must not look clean then.
  const fileItem = chosen[0]?.parent?.parent;
  if (isFlawed && missing.length === 0 && fileItem) run.errored(fileItem, why);
}

export async function runTests(
  command: Command,
  controller: TestController,
  request: TestRunRequest,
  token: CancellationToken,
): Promise<void> {
  const included = request.include && new Set(request.include.map(pathOf));
  const excluded = new Set(request.exclude?.map(pathOf));
  const isAmong = (paths: Set<string>, item: TestItem | undefined): boolean =>
    item !== undefined && (paths.has(pathOf(item)) || isAmong(paths, item.parent));
  const isChosen = (test: TestItem) =>
    (!included || isAmong(included, test)) && !isAmong(excluded, test);
  const files = all(controller.items).map(({ uri, children }) => ({
    uri,
    chosen: all(children)
      .flatMap((unit) => all(unit.children))
      .filter(isChosen),
  }));

  const run = controller.createTestRun(request);
  try {
    files.forEach(({ chosen }) => chosen.forEach((test) => run.enqueued(test)));
    for (const { uri, chosen } of files) {
      if (token.isCancellationRequested || run.token.isCancellationRequested) break;
      // oxlint-disable-next-line no-await-in-loop -- Tests of two files may write to the same place.
      if (uri && chosen.length > 0) await runFile(command, run, uri, chosen);
    }
  } finally {
    run.end();
  }
}
