#!/usr/bin/env python3
"""Time Fourport beside whichever of SWI-Prolog and GNU Prolog's native compiler are installed.

Builds the release binary, then runs each file of each set as `FILE -g main`; it must print
the text on its `% expect:` line. The systems take turns, and each keeps its best whole-process
CPU time. A ratio is the peer's time over Fourport's, so above 1 Fourport is faster. The tables
are printed as Markdown; "bytecode" is Fourport with native code off.
Needs Linux and GNU time.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parent.parent
# GNU Prolog has fixed stacks and no garbage collector; sizes are in KiB.
GNU_LIMITS = {"GLOBALSZ": "500000", "LOCALSZ": "1000000", "TRAILSZ": "200000", "CSTRSZ": "200000"}
CLPFD = ":- use_module(library(clpfd)).\n"
# The peer that sits a set out: GNU Prolog has no tabling and few libraries, and SWI-Prolog's solver
# takes minutes.
ABSENT = {
    "applications": "gplc",
    "everyday": "gplc",
    "scripts": "gplc",
    "constraints": "swipl -O",
    "models": "swipl -O",
    "tabling": "gplc",
}

# Gives the command that runs a goal of a program.
System = Callable[[Path, str], list[str]]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def installed_systems(folder: Path) -> dict[str, System]:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    binary = str(ROOT / "target/release/fourport")

    def native(program: Path, goal: str) -> list[str]:
        source = folder / program.name
        solver = (ROOT / "benches/gnu_constraints.pl").read_text()
        text = program.read_text().replace(CLPFD, solver)
        source.write_text(f"{text}\n:- initialization(({goal}, halt)).\n")
        built = source.with_suffix("")
        subprocess.run(["gplc", "--no-top-level", "-o", built, source], check=True)
        return [str(built)]

    systems: dict[str, System] = {
        "Fourport": lambda file, goal: [binary, str(file), "-g", goal],
        "bytecode": lambda file, goal: [binary, "--native-code=false", str(file), "-g", goal],
    }
    if shutil.which("swipl"):
        systems["swipl -O"] = lambda file, goal: ["swipl", "-O", "-g", goal, "-t", "halt", str(file)]
    if shutil.which("gplc"):
        systems["gplc"] = native
    return systems


def run(command: list[str], expected: str) -> tuple[float, str]:
    """Returns the CPU seconds and the standard error."""
    pipe = subprocess.PIPE
    environment = os.environ | GNU_LIMITS
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=environment, text=True
    ) as child:
        assert child.stdout and child.stderr
        printed, complaints = child.stdout.read(), child.stderr.read()
        usage = os.wait4(child.pid, 0)[2]
    if printed.strip() != expected:
        sys.exit(f"{' '.join(command)}: expected {expected!r}, got {printed + complaints!r}")
    return usage.ru_utime + usage.ru_stime, complaints


def costs(commands: list[list[str]], expected: str, runs: int) -> list[Cost]:
    rounds = [[run(command, expected)[0] for command in commands] for _ in range(runs)]
    # A child's peak memory starts from its parent's, so a small parent measures it.
    peaks = [run(["time", "-f", "%M", *command], expected)[1] for command in commands]
    return [
        Cost(min(times), int(peak.split()[-1]) / 1024)
        for times, peak in zip(zip(*rounds, strict=True), peaks, strict=True)
    ]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_table(systems: dict[str, System], programs: list[Path], runs: int) -> None:
    peers = list(systems)[1:]
    headings = [f"{name} s (MB)" for name in systems] + [f"× {name}" for name in peers]
    print_row(["Program", *headings])
    print_row(["---"] + ["--:"] * len(headings))
    ratios: list[list[float]] = []
    for program in programs:
        expected = re.findall(r"% expect: (.*)", program.read_text())[0]
        found = costs([system(program, "main") for system in systems.values()], expected, runs)
        ratios.append([cost.seconds / found[0].seconds for cost in found[1:]])
        shown = [f"{cost.seconds:.3f} ({cost.megabytes:.0f})" for cost in found]
        print_row([program.stem, *shown, *(f"{ratio:.2f}" for ratio in ratios[-1])])
    means = [f"**{geometric_mean(column):.2f}**" for column in zip(*ratios, strict=True)]
    print_row(["**Geometric mean**", *[""] * len(systems), *means])
    print()


def print_start_up(systems: dict[str, System]) -> None:
    interpreters = {name: system for name, system in systems.items() if name != "gplc"}
    goal = "permutation([1,2,3], P), write(P), nl"
    commands = [system(ROOT / "programs/queens.pl", goal) for system in interpreters.values()]
    for name, cost in zip(interpreters, costs(commands, "[1,2,3]", 50), strict=True):
        print(f"Start-up, {name}: {1000 * cost.seconds:.1f} ms, {cost.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("names", nargs="*", help="run only these programs or sets")
    arguments = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("GNU time is needed to measure memory; Debian's package is called time.")
    top = ROOT / "benches/programs"
    with tempfile.TemporaryDirectory() as folder:
        systems = installed_systems(Path(folder))
        groups = [top, *sorted(path for path in top.iterdir() if path.is_dir())]
        for group in groups + [top.parent / name for name in ABSENT]:
            names = set(arguments.names or [group.name])
            chosen = [path for path in sorted(group.glob("*.pl")) if names & {path.stem, group.name}]
            present = {name: systems[name] for name in systems if name != ABSENT.get(group.name)}
            if chosen:
                print_table(present, chosen, arguments.runs)
        print_start_up(systems)


if __name__ == "__main__":
    main()
