//! Random programs print the same answers, output and errors however the engine runs them, and
//! the same as a naive solver that shares no code with it.
//!
//! `FOURPORT_SEEDS=1000..50000` chooses the programs. A difference is shrunk before it is printed.

mod builtins;
mod constraints;
mod explanations;
mod generator;
mod ports;
mod solver;
mod tabling;
mod term;

use fourport::Engine;
use generator::{Case, generate, generate_assignments};
use solver::{Occurs, Solver};
use std::collections::BTreeSet;
use term::{Term, atom, compound, list};

/// The clauses that both sides run around a case.
const DRIVER: [&str; 3] = [
    "run(G, V) :- (b_setval(b, 0), catch(catch(G, error(occurs_check(_, _), _), (show(cycle), fail)), B, (B = error(E, _) -> show(E), fail ; show(B), fail)), show(V), fail ; show(end))",
    "attr_unify_hook(A, V) :- show(woken(A)), A \\== V",
    "reset :- retractall(d(_, _)), nb_setval(n, 0)",
];

const SUPPORT: &str = "
:- dynamic(d/2).
show(Term) :-
    copy_term_nat(Term, Copy), term_variables(Copy, Variables), name_each(Variables, 0),
    write_term(Copy, [quoted(true), ignore_ops(true)]), nl.
name_each([], _).
name_each([v(N)|Variables], N) :- Next is N + 1, name_each(Variables, Next).
";

#[derive(Clone, Copy, Debug)]
struct Way {
    /// A goal to run before the queries.
    setup: &'static str,
    dynamic: bool,
    /// How often the queries run: a dynamic rule is compiled once it has run a dozen times.
    rounds: usize,
    occurs: Occurs,
    /// Whether all code is translated to native code at once.
    native: bool,
}

const PLAIN: Way =
    Way { setup: "true", dynamic: false, rounds: 1, occurs: Occurs::False, native: false };

const WAYS: [Way; 14] = [
    PLAIN,
    Way { native: true, ..PLAIN },
    Way { setup: "set_prolog_flag(collect_always, true)", native: true, ..PLAIN },
    Way { setup: "freeze(_, true)", native: true, ..PLAIN },
    Way { dynamic: true, rounds: 13, ..PLAIN },
    Way { setup: "set_prolog_flag(compile_always, true)", dynamic: true, rounds: 2, ..PLAIN },
    Way { setup: "set_prolog_flag(compile_always, true)", dynamic: true, native: true, ..PLAIN },
    Way { setup: "set_prolog_flag(collect_always, true)", ..PLAIN },
    Way {
        setup: "set_prolog_flag(collect_always, true), dif(_, a)",
        dynamic: true,
        rounds: 2,
        ..PLAIN
    },
    Way { setup: "set_prolog_flag(run_traced, true)", ..PLAIN },
    Way { setup: "freeze(_, true)", ..PLAIN },
    Way { setup: "set_prolog_flag(occurs_check, true)", occurs: Occurs::True, ..PLAIN },
    Way { setup: "set_prolog_flag(occurs_check, error)", occurs: Occurs::Error, ..PLAIN },
    Way {
        setup: "set_prolog_flag(occurs_check, error)",
        occurs: Occurs::Error,
        dynamic: true,
        ..PLAIN
    },
];

/// The goals that the solver did not give up on, each with what it prints.
fn expectations(case: &Case, occurs: Occurs) -> Vec<(Term, String)> {
    let mut solver = Solver::new(&[&DRIVER.map(Term::read), &case.clauses[..]].concat(), occurs);
    let mut goals = vec![atom("reset")];
    for query in &case.queries {
        let mut variables = solver.variables(query).unwrap_or_default();
        variables.retain(|variable| variable.to_string() != "_");
        goals.push(compound("run", [query.clone(), list(variables, atom("[]"))]));
    }
    goals.into_iter().filter_map(|goal| solver.run(&goal).map(|output| (goal, output))).collect()
}

fn source(case: &Case, dynamic: bool) -> String {
    let indicator = |clause: &Term| {
        let (name, arity) = clause.predicate();
        format!(":- dynamic({name}/{arity}).\n")
    };
    let declarations: BTreeSet<String> =
        case.clauses.iter().filter(|_| dynamic).map(indicator).collect();
    declarations
        .into_iter()
        .chain(case.clauses.iter().map(|clause| format!("{clause}.\n")))
        .collect()
}

/// Describes the first goal on which the engine and the solver differ.
fn difference(case: &Case, expected: &[(Term, String)], way: Way) -> Option<String> {
    let run = || {
        let mut engine = Engine::new();
        engine.capture_output();
        engine.set_inference_limit(Some(1_000_000));
        // Shrinking may remove a predicate's last clause.
        engine.set_flag("unknown", "fail").unwrap();
        let text = format!("{SUPPORT}{}.\n{}", DRIVER.join(".\n"), source(case, way.dynamic));
        if let Err(error) = engine.load(text) {
            return Some(format!("loading: {error}"));
        }
        assert!(!way.native || engine.query(crate::TRANSLATE_ALL).unwrap().succeeds().unwrap());
        assert!(engine.query(way.setup).unwrap().succeeds().unwrap());
        expected.iter().cycle().take(way.rounds * expected.len()).find_map(|(goal, wanted)| {
            let outcome = engine.query(goal.to_string()).and_then(|query| query.succeeds());
            let output = engine.take_output();
            let agrees = matches!(outcome, Ok(true)) && output == *wanted;
            (!agrees)
                .then(|| format!("{goal} gave {outcome:?} after\n{output}instead of\n{wanted}"))
        })
    };
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    outcome.unwrap_or_else(|_| Some("a panic".into()))
}

/// The terms that are one step simpler. `is_goal` keeps goals callable.
fn simpler(term: &Term, is_goal: bool) -> Vec<Term> {
    let (name, parts) = term.parts();
    let holds_goals = |index: usize| match name {
        "," | ";" | "->" | "*->" | "\\+" | "once" | "ignore" | "forall" => true,
        ":-" | "findall" | "freeze" => index == 1,
        "catch" => index != 1,
        "call" => parts.len() == 1,
        _ => false,
    };
    let mut found = Vec::new();
    if name != ":-" && !parts.is_empty() {
        found.push(atom(if is_goal { "true" } else { "a" }));
        let fits = |index: &usize| !is_goal || holds_goals(*index);
        found.extend((0..parts.len()).filter(fits).map(|index| parts[index].clone()));
    }
    let is_fixed = [
        "call_cleanup",
        "put_attr",
        "get_attr",
        "del_attr",
        "setarg",
        "nb_setarg",
        "assertz",
        "asserta",
        "retract",
        "retractall",
        "clause",
        "throw",
        "error",
    ];
    for index in
        (0..parts.len()).filter(|&index| !is_fixed.contains(&name) && (name, index) != (":-", 0))
    {
        for part in simpler(&parts[index], holds_goals(index)) {
            found.push(compound(name, [&parts[..index], &[part], &parts[index + 1..]].concat()));
        }
    }
    found
}

fn shrink(mut case: Case, way: Way) -> Case {
    loop {
        let before = (case.clauses.clone(), case.queries.clone());
        for of_queries in [true, false] {
            let mut index = if of_queries { case.queries.len() } else { case.clauses.len() };
            while index > 0 {
                index -= 1;
                let term = if of_queries { &case.queries[index] } else { &case.clauses[index] };
                let is_fact = !of_queries && term.parts().0 != ":-";
                let changes = if is_fact { vec![] } else { simpler(term, true) };
                let mut attempts =
                    [None].into_iter().chain(changes.into_iter().map(Some)).map(|change| {
                        let mut attempt = case.clone();
                        let terms =
                            if of_queries { &mut attempt.queries } else { &mut attempt.clauses };
                        terms.splice(index..=index, change);
                        attempt
                    });
                if let Some(smaller) = attempts
                    .find(|case| difference(case, &expectations(case, way.occurs), way).is_some())
                {
                    case = smaller;
                }
            }
        }
        if (&before.0, &before.1) == (&case.clauses, &case.queries) {
            return case;
        }
    }
}

fn seeds(usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(seeds) = std::env::var("FOURPORT_SEEDS") else { return usual };
    let (first, end) = seeds.split_once("..").expect("FOURPORT_SEEDS is a range such as 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn every_way_of_running_agrees_with_a_naive_solver() {
    let (asked, cycles) = check_agreement(seeds(0..100), generate);
    assert!(200 * cycles > asked, "too few queries met the occurs check");
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn destructive_assignment_agrees_with_a_naive_solver() {
    check_agreement(seeds(0..60), generate_assignments);
}

/// Returns how many queries were asked, and how many of them met the occurs check.
fn check_agreement(seeds: std::ops::Range<u64>, generate: fn(u64) -> Case) -> (usize, usize) {
    let mut asked = 0;
    let mut judged = 0;
    let mut cycles = 0;
    let mut differing = Vec::new();
    for seed in seeds {
        let case = generate(seed);
        let expected =
            [Occurs::False, Occurs::True, Occurs::Error].map(|it| expectations(&case, it));
        asked += case.queries.len();
        judged = judged + expected[0].len() - 1;
        cycles += expected[2].iter().filter(|entry| entry.1.contains("cycle")).count();
        let differs = |way: &Way| difference(&case, &expected[way.occurs as usize], *way).is_some();
        if let Some(way) = WAYS.into_iter().find(differs) {
            let small = shrink(case, way);
            let expected = expectations(&small, way.occurs);
            let goals: String = expected.iter().map(|entry| format!("?- {}.\n", entry.0)).collect();
            let report = difference(&small, &expected, way).unwrap_or_default();
            println!("Seed {seed}, {way:?}\n{}{goals}{report}", source(&small, false));
            differing.push(seed);
            assert!(
                differing.len() < 8,
                "the engine differs on seeds {differing:?} and maybe more"
            );
        }
    }
    println!("The solver judged {judged} of {asked} queries; {cycles} met the occurs check.");
    assert!(differing.is_empty(), "the engine differs on seeds {differing:?}");
    assert!(2 * judged > asked, "the solver gave up too often");
    (asked, cycles)
}
