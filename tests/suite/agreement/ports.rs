//! At each port of a random program the debugger shows the variables that the naive solver has at
//! that point, under names that tell them apart.
//!
//! The solver has no ports. It runs a copy of the program that prints the variables before and
//! after each goal, and that hands the query's variables down as one more argument.

use super::generator::generate;
use super::solver::{Occurs, Solver};
use super::term::{Term, atom, compound, list};
use super::{SUPPORT, seeds};
use fourport::trace::{Kind, Moment, Recording, Target};
use fourport::{Engine, View};
use std::collections::{BTreeSet, HashMap};

/// Goals whose own ports are not compared. The goals inside them are.
const UNWATCHED: [&str; 14] = [
    ",", ";", "->", "*->", "\\+", "!", "true", "show", "call", "once", "ignore", "forall",
    "findall", "catch",
];

/// Each variable's name and value, as the debugger shows them.
type Rows = Vec<(String, String)>;

/// A query that the solver could judge, with the state that it has at each Call and Exit.
struct Judged {
    query: String,
    states: Vec<String>,
}

/// Rebuilds a body with each goal that has no goals inside it replaced.
fn map_goals(body: &Term, replace: &dyn Fn(Term) -> Term) -> Term {
    let (name, parts) = body.parts();
    let inner: &[usize] = match (name, parts.len()) {
        ("," | ";" | "->" | "*->" | "forall", 2) => &[0, 1],
        ("\\+" | "once" | "ignore" | "call", 1) => &[0],
        ("findall", 3) | (":-", 2) => &[1],
        ("catch", 3) => &[0, 2],
        _ => return replace(body.clone()),
    };
    let part = |(index, part): (usize, &Term)| match inner.contains(&index) {
        true => map_goals(part, replace),
        false => part.clone(),
    };
    compound(name, Vec::from_iter(parts.iter().enumerate().map(part)))
}

/// Leaves out the goals that run others later, away from the clause in which those are written.
fn without_delays(goal: Term) -> Term {
    match goal.parts() {
        ("freeze" | "put_attr", _) => atom("true"),
        ("call_cleanup", parts) => compound("call", [map_goals(&parts[0], &without_delays)]),
        _ => goal,
    }
}

fn is_own(name: &str) -> bool {
    name.strip_prefix('p').is_some_and(|digits| digits.parse::<u8>().is_ok())
}

/// The named variables of a clause or a query, in the order of their names.
fn variables_of(term: &Term) -> Term {
    let all = Solver::default().variables(term).unwrap_or_default();
    let names = BTreeSet::from_iter(all.iter().map(Term::to_string).filter(|name| name != "_"));
    list(names.iter().map(|name| Term::read(name)).collect(), atom("[]"))
}

/// The goal between two goals that print the variables.
fn with_ports(goal: Term, own: &Term, asked: &Term) -> Term {
    let goal = match goal.parts() {
        ("call", parts) => compound(parts[0].parts().0, &parts[1..]),
        (name, _) if UNWATCHED.contains(&name) => return goal,
        _ => goal,
    };
    let (name, mut arguments) = goal.parts();
    arguments.extend(is_own(name).then(|| asked.clone()));
    let port =
        |port: &str| compound("show", [compound("port", [atom(port), own.clone(), asked.clone()])]);
    compound(",", [port("call"), compound(",", [compound(name, arguments), port("exit")])])
}

fn clause_with_ports(clause: &Term) -> Term {
    let asked = Term::read("Asked");
    let own = variables_of(clause);
    let [head, body] = match clause.parts() {
        (":-", parts) => [parts[0].clone(), parts[1].clone()],
        _ => [clause.clone(), atom("true")],
    };
    let (name, mut arguments) = head.parts();
    arguments.push(asked.clone());
    let body = map_goals(&body, &|goal| with_ports(goal, &own, &asked));
    compound(":-", [compound(name, arguments), body])
}

/// A seed's program, and its queries up to the last that the solver can judge.
fn judge(seed: u64) -> (String, Vec<Judged>) {
    let case = generate(seed);
    let plain = |clause: &Term| match clause.parts().0 {
        ":-" => map_goals(clause, &without_delays),
        _ => clause.clone(),
    };
    let clauses = Vec::from_iter(case.clauses.iter().map(plain));
    let mut solver =
        Solver::new(&Vec::from_iter(clauses.iter().map(clause_with_ports)), Occurs::False);
    let mut judged = vec![];
    for query in [Term::read("nb_setval(n, 0)")].iter().chain(&case.queries) {
        let query = map_goals(query, &without_delays);
        let query = Term::read(&format!("b_setval(b, 0), catch({query}, _, true), fail ; true"));
        let asked = variables_of(&query);
        let printing = map_goals(&query, &|goal| with_ports(goal, &atom("[]"), &asked));
        if let Some(output) = solver.run(&printing) {
            let states = output.lines().filter(|line| line.starts_with("port(")).map(canonical);
            judged.push(Judged { query: query.to_string(), states: states.collect() });
        }
    }
    let text = String::from_iter(clauses.iter().map(|clause| format!("{clause}.\n")));
    (format!("{SUPPORT}{text}"), judged)
}

/// A term's text in one notation, with its variables numbered as the solver's `show/1` does it.
fn canonical(text: &str) -> String {
    fn write(term: &fourport::Term, seen: &mut HashMap<String, usize>) -> String {
        match term.view() {
            View::Variable(name) => {
                let next = seen.len();
                format!("v({})", seen.entry(name.into()).or_insert(next))
            }
            View::Compound(name, parts) => {
                let parts = Vec::from_iter(parts.iter().map(|part| write(part, seen)));
                format!("{name}({})", parts.join(","))
            }
            _ => term.to_string(),
        }
    }
    write(&text.parse().unwrap_or_else(|error| panic!("{text}: {error}")), &mut HashMap::new())
}

/// What the debugger's rows say, in the solver's notation, unless a value is cut short.
fn state(port: &str, own: &Rows, asked: &Rows) -> Option<String> {
    let values = |rows: &Rows| {
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|row| row.0.split(['_', '\'']).next());
        Vec::from_iter(rows.iter().map(|row| &*row.1)).join(", ")
    };
    let text = format!("port({port}, [{}], [{}])", values(own), values(asked));
    (!text.contains("...") && own.len() < 64).then(|| canonical(&text))
}

/// One name must never stand for two variables, on either side of any row.
fn check_names(rows: &Rows, context: &str) {
    for (name, value) in rows {
        let same = rows.iter().filter(|row| row.0 == *name);
        assert!(same.into_iter().all(|row| row.1 == *value), "{name} in {rows:?}\n{context}");
        let is_word = |found: char| found.is_alphanumeric() || found == '_';
        let mut words = rows.iter().flat_map(|row| row.1.split(|found| !is_word(found)));
        assert!(value == name || words.all(|word| word != name), "{name} in {rows:?}\n{context}");
    }
}

fn rows(moment: &Moment) -> [Rows; 2] {
    [&moment.variables, &moment.query_variables]
        .map(|list| list.iter().map(|it| (it.name.to_string(), it.value.clone())).collect())
}

/// The port's name, if the solver prints the variables there.
fn watched_port(moment: &Moment) -> Option<&'static str> {
    let is_in_program = moment.clause.as_ref().is_none_or(|it| is_own(&it.predicate.name));
    let is_watched = is_in_program && !UNWATCHED.contains(&&*moment.event.predicate.name);
    match moment.event.kind {
        Kind::Call if is_watched => Some("call"),
        Kind::Exit if is_watched => Some("exit"),
        _ => None,
    }
}

fn engine_with(program: &str) -> Engine {
    let mut engine = Engine::new();
    engine.load(program).unwrap();
    engine
}

fn record(engine: &mut Engine, query: &str) -> Recording {
    let (holds, recording) = engine.observe(Recording::default(), |it| it.query(query)?.succeeds());
    assert!(holds.unwrap(), "{query}");
    recording
}

/// Every port that a move reaches, starting with the one at the cursor.
fn walk(recording: &mut Recording, step: fn(&mut Recording, &Target) -> bool) -> Vec<Moment> {
    let mut moments = Vec::from_iter(recording.moment().cloned());
    while step(recording, &Target::PORT) {
        moments.extend(recording.moment().cloned());
    }
    moments
}

/// Compares the rows at each watched port with the solver's, and tells how many it compared.
fn compare(seen: &[(&str, [Rows; 2])], judged: &Judged, context: &str) -> usize {
    assert_eq!(seen.len(), judged.states.len(), "{context}");
    let mut compared = 0;
    for ((port, [own, asked]), expected) in seen.iter().zip(&judged.states) {
        check_names(&[&own[..], asked].concat(), context);
        if let Some(state) = state(port, own, asked) {
            assert_eq!(state, *expected, "{own:?} {asked:?}\n{context}");
            compared += 1;
        }
    }
    compared
}

/// A Fail, and an Undo back to the call, must show what the Call did. A Redo shows the last Exit.
fn check_backtracking(recording: &Recording, context: &str) -> usize {
    let mut calls = HashMap::new();
    let mut exits = HashMap::new();
    let mut compared = 0;
    for moment in recording.earlier() {
        let [own, asked] = rows(moment);
        check_names(&[&own[..], &asked].concat(), context);
        let Some(state) = state("any", &own, &asked) else { continue };
        let event = &moment.event;
        let earlier = match event.kind {
            Kind::Call => calls.entry(event.invocation).insert_entry(state.clone()).into_mut(),
            Kind::Exit => exits.entry(event.invocation).insert_entry(state.clone()).into_mut(),
            Kind::Redo if let Some(exit) = exits.get_mut(&event.invocation) => exit,
            Kind::Fail | Kind::Undo
                if (event.kind.port().is_some() || event.previous == event.invocation)
                    && let Some(call) = calls.get_mut(&event.invocation) =>
            {
                call
            }
            _ => continue,
        };
        assert_eq!(state, *earlier, "{event}\n{context}");
        compared += usize::from(!matches!(event.kind, Kind::Call | Kind::Exit));
    }
    compared
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn the_variables_at_each_port_are_the_solvers_forwards_and_backwards() {
    let mut compared = 0;
    let mut backtracks = 0;
    for seed in seeds(0..16) {
        let (program, queries) = judge(seed);
        let mut engine = engine_with(&program);
        for judged in &queries {
            engine.set_flag("collect_always", seed % 4 == 3 && judged.states.len() < 12).unwrap();
            let context = format!("seed {seed}:\n{program}?- {}.", judged.query);
            let mut recording = record(&mut engine, &judged.query);
            if !context.contains("nb_setarg") {
                backtracks += check_backtracking(&recording, &context);
            }
            let mut backwards = walk(&mut recording, Recording::back);
            backwards.reverse();
            for ports in [backwards, walk(&mut recording, Recording::forward)] {
                let seen = ports.iter().filter_map(|it| Some((watched_port(it)?, rows(it))));
                compared += compare(&Vec::from_iter(seen), judged, &context);
            }
        }
    }
    println!("{compared} ports were compared with the solver, and {backtracks} with earlier ones.");
    assert!(compared > 2000 && backtracks > 300, "too few ports were compared");
}

/// The rows that the key `v` has printed: the clause's, and the query's.
#[cfg(unix)]
fn read_rows(screen: &str) -> [Rows; 2] {
    let mut lists = [vec![], vec![]];
    let mut list = 1;
    for line in screen.lines().filter_map(|line| line.trim_end().strip_prefix("  ")) {
        let Some((name, rest)) = line.split_once(' ') else { continue };
        let value = match rest {
            _ if name == "clause" => {
                list = 0;
                continue;
            }
            "is unbound" => Some(name),
            _ => rest.strip_prefix("= ").or(rest.strip_prefix("is unbound, the same as ")),
        };
        lists[list].extend(value.map(|value| (name.to_owned(), value.to_owned())));
    }
    lists
}

#[test]
#[cfg(unix)]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn the_terminal_shows_the_solvers_variables_forwards_and_backwards() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("ports.pl");
    let mut compared = 0;
    for seed in seeds(0..6) {
        let (program, queries) = judge(seed);
        // The last query with few ports, after the others have made their changes.
        let Some(last) = queries.iter().rposition(|it| (6..40).contains(&it.states.len())) else {
            continue;
        };
        let earlier = queries[..last].iter().map(|it| format!(":- {}.\n", it.query));
        let program = program + &String::from_iter(earlier);
        let judged = &queries[last];
        let context = format!("seed {seed}:\n{program}?- {}.", judged.query);
        let mut ports =
            walk(&mut record(&mut engine_with(&program), &judged.query), Recording::back);
        ports.reverse();

        std::fs::write(&file, &program).unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_fourport"));
        command.arg(&file).args(["-g", &format!("trace, {}", judged.query)]).env("NO_COLOR", "1");
        let mut session = rexpect::session::spawn_command(command, Some(30_000)).unwrap();
        session.exp_string("Call: (1) b_setval(b, 0) ? ").unwrap();
        let mut press = |key: &str| {
            session.send(key).and_then(|_| session.flush()).unwrap();
            session.exp_string(" ? ").unwrap()
        };
        for key in ["c", "b"] {
            let mut seen = vec![];
            for index in 0..ports.len() {
                if index > 0 {
                    press(key);
                }
                let moment = &ports[if key == "c" { index } else { ports.len() - 1 - index }];
                seen.extend(watched_port(moment).map(|port| (port, read_rows(&press("v")))));
            }
            if key == "b" {
                seen.reverse();
            }
            compared += compare(&seen, judged, &context);
        }
    }
    assert!(compared > 50, "only {compared} ports were compared");
}
