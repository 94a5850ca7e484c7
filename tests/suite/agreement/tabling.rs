//! Random Datalog programs, with stratified negation, least costs, exceptions, and updates between
//! and within queries, have the answers of a naive bottom-up evaluator, however they are run.

use super::generator::Random;
use fourport::{Engine, Term};
use std::collections::BTreeMap;

const CONSTANTS: usize = 5;
/// Predicates 0 and 1 are facts. The others have rules, and strata that rise with their numbers.
const FACTS: usize = 2;

/// Variables are 0 to 3, and higher numbers stand for constants.
type Arguments = [usize; 2];
/// The cost of each pair that a predicate holds of; 0 if it keeps no costs.
type Relation = BTreeMap<[usize; 2], usize>;

struct Rule {
    head: (usize, Arguments),
    positive: Vec<(usize, Arguments)>,
    /// With the way in which the negation is written.
    negative: Option<(usize, Arguments, usize)>,
    cost: usize,
    /// Whether its goals are inside a `catch/3` and throw what they find.
    throws: bool,
    /// Whether it counts its runs in the database.
    counts: bool,
}

struct Program {
    strata: Vec<usize>,
    /// Which strata keep the least cost.
    costed: [bool; 4],
    rules: Vec<Rule>,
}

fn program(random: &mut Random) -> Program {
    let mut strata: Vec<usize> = (0..2 + random.below(4)).map(|_| 1 + random.below(3)).collect();
    strata.extend([0; FACTS]);
    strata.sort();
    let mut rules = Vec::new();
    for predicate in FACTS..strata.len() {
        let lower = strata.partition_point(|&stratum| stratum < strata[predicate]);
        let usable = strata.partition_point(|&stratum| stratum <= strata[predicate]);
        for index in 0..2 + random.below(3) {
            let literal = |random: &mut Random| {
                let mut argument = || {
                    if random.below(10) == 0 {
                        4 + random.below(CONSTANTS)
                    } else {
                        random.below(4)
                    }
                };
                let arguments = [argument(), argument()];
                (random.below(if index == 1 { lower } else { usable }), arguments)
            };
            let positive: Vec<_> = (0..1 + random.below(3)).map(|_| literal(random)).collect();
            let known: Vec<usize> = positive.iter().flat_map(|literal| literal.1).collect();
            let [a, b, c, d] = [(); 4].map(|()| known[random.below(known.len())]);
            let negative =
                (random.below(3) == 0).then(|| (random.below(lower), [c, d], random.below(5)));
            rules.push(Rule {
                head: (predicate, [a, b]),
                positive,
                negative,
                cost: random.below(4),
                throws: random.below(4) == 0,
                counts: random.below(4) == 0,
            });
        }
    }
    Program {
        strata,
        costed: [false, random.below(3) == 0, random.below(3) == 0, random.below(3) == 0],
        rules,
    }
}

impl Program {
    fn is_costed(&self, predicate: usize) -> bool {
        self.costed[self.strata[predicate]]
    }

    /// Applies every rule to every choice of constants, until nothing changes.
    fn model(&self, facts: &[Relation]) -> Vec<Relation> {
        let mut model = facts.to_vec();
        model.resize(self.strata.len(), Relation::new());
        for stratum in 1..4 {
            let mut before = Vec::new();
            while before != model {
                before = model.clone();
                for rule in self.rules.iter().filter(|rule| self.strata[rule.head.0] == stratum) {
                    for choice in 0..CONSTANTS.pow(4) {
                        let value = |it: usize| {
                            if it < 4 {
                                choice / CONSTANTS.pow(it as u32) % CONSTANTS
                            } else {
                                it - 4
                            }
                        };
                        let cost = |predicate: usize, pair: Arguments| {
                            before[predicate].get(&pair.map(value))
                        };
                        let costs = rule.positive.iter().map(|literal| cost(literal.0, literal.1));
                        let Some(sum) = costs.sum::<Option<usize>>() else { continue };
                        if rule.negative.is_none_or(|literal| cost(literal.0, literal.1).is_none())
                        {
                            let total = if self.costed[stratum] { sum + rule.cost } else { 0 };
                            let kept =
                                model[rule.head.0].entry(rule.head.1.map(value)).or_insert(total);
                            *kept = total.min(*kept);
                        }
                    }
                }
            }
        }
        model
    }

    /// Constants are compound, so that calls and answers are not only atomic.
    fn goal(&self, predicate: usize, arguments: Arguments, cost: &str) -> String {
        let [first, second] =
            arguments.map(|it| if it < 4 { format!("V{it}") } else { constant(it - 4) });
        let cost = if self.is_costed(predicate) { format!(", {cost}") } else { String::new() };
        format!("p{predicate}({first}, {second}{cost})")
    }

    fn source(&self, options: &str) -> String {
        let mut text = ":- style_check(-singleton).\n:- dynamic p0/2, p1/2, runs/1.\n".to_owned();
        text += "runs(0).\ncount :- runs(N), retractall(runs(_)), M is N + 1, assertz(runs(M)).\n";
        text.extend((0..CONSTANTS).map(|number| format!("constant({}).\n", constant(number))));
        for predicate in FACTS..self.strata.len() {
            let modes = if self.is_costed(predicate) { "_, _, min" } else { "_, _" };
            text += &format!(":- table p{predicate}({modes}) as ({options}).\n");
        }
        for Rule { head, positive, negative, cost, throws, counts } in &self.rules {
            let mut goals = Vec::new();
            let mut sum = cost.to_string();
            for (index, &(predicate, arguments)) in positive.iter().enumerate() {
                goals.push(self.goal(predicate, arguments, &format!("C{index}")));
                sum +=
                    &if self.is_costed(predicate) { format!(" + C{index}") } else { String::new() };
            }
            goals.extend(negative.map(|(predicate, arguments, form)| {
                let goal = self.goal(predicate, arguments, "_");
                match form {
                    0 if predicate >= FACTS => format!("tnot({goal})"),
                    1 => format!("findall(x, {goal}, [])"),
                    2 => format!("aggregate_all(count, {goal}, 0)"),
                    3 => format!("( {goal} -> fail ; true )"),
                    _ => format!("\\+ {goal}"),
                }
            }));
            goals.extend(counts.then(|| "count".to_owned()));
            let goal = self.goal(head.0, head.1, "C");
            let body = format!("{}, C is {sum}", goals.join(", "));
            // A ball ends the search for others, so each choice of constants has a catch/3 of its own.
            let choices = (0..4).filter(|it| positive.iter().any(|literal| literal.1.contains(it)));
            let choices: String = choices.map(|it| format!("constant(V{it}), ")).collect();
            text += &if *throws {
                format!("{goal} :- {choices}catch(( {body}, throw(found(C)) ), found(C), true).\n")
            } else {
                format!("{goal} :- {body}.\n")
            };
        }
        text
    }
}

fn constant(number: usize) -> String {
    ["a", "1", "f(b)", "[2.5]", "\"s\""][number].into()
}

/// The query's answers, in an engine that is stopped and resumed if `slice` says how often.
fn answers(engine: &mut Engine, goal: &str, slice: Option<u64>) -> Vec<String> {
    engine.set_inference_limit(slice);
    let mut query = engine.query(goal).unwrap();
    let mut found = Vec::new();
    while let Some(answer) = query.next() {
        match answer {
            Ok(answer) => found.push(answer.term("Answer").unwrap().to_string()),
            Err(error) if error.is_limit() => query.resume(),
            Err(error) => panic!("{error}"),
        }
    }
    drop(query);
    engine.set_inference_limit(None);
    found.sort();
    found
}

/// One of the goals that add or remove this fact.
fn update(random: &mut Random, fact: &str, is_new: bool) -> String {
    match (is_new, random.below(3)) {
        (true, 0) => format!("asserta({fact})"),
        (true, _) => format!("assertz({fact})"),
        (false, 0) => format!("retract({fact})"),
        (false, 1) => format!("retractall({fact})"),
        (false, _) => format!("forall(clause({fact}, true, R), erase(R))"),
    }
}

fn check(setup: &str, options: &str, seeds: u64, stops: bool) {
    let mut derived = 0;
    for seed in super::seeds(0..seeds) {
        let random = &mut Random(seed);
        let program = program(random);
        let mut facts = vec![Relation::new(); FACTS];
        let source = program.source(options);
        let mut engine = Engine::new();
        engine.load(&*source).unwrap();
        assert!(engine.query(setup).unwrap().succeeds().unwrap());
        for round in 0..3 {
            let mut updates = String::new();
            let is_within_query = random.below(3) > 0;
            for _ in 0..if round == 0 { 16 } else { 2 } {
                let predicate = random.below(FACTS);
                let pair = [(); 2].map(|()| random.below(CONSTANTS));
                let fact = program.goal(predicate, pair.map(|it| it + 4), "");
                let is_new = facts[predicate].remove(&pair).is_none();
                facts[predicate].extend(is_new.then_some((pair, 0)));
                let term: Term = fact.parse().unwrap();
                match (is_within_query, is_new) {
                    // A call after each update fills tables that the next one outdates.
                    (true, _) => {
                        let other = program.goal(program.strata.len() - 1, [2, 3], "_");
                        let other = if round == 0 { "true" } else { &other };
                        updates +=
                            &format!("{}, \\+ \\+ ignore({other}), ", update(random, &fact, is_new))
                    }
                    (false, true) => engine.assert(term).unwrap(),
                    (false, false) => assert!(engine.retract(term).unwrap()),
                }
            }
            let model = program.model(&facts);
            for _ in 0..3 {
                let predicate = FACTS + random.below(model.len() - FACTS);
                let arguments =
                    [(); 2].map(|()| [0, 1, 4 + random.below(CONSTANTS)][random.below(3)]);
                let fits = |pair: &[usize; 2]| {
                    (0..2).all(|index| arguments[index] < 4 || arguments[index] == pair[index] + 4)
                        && (arguments[0] != arguments[1] || pair[0] == pair[1])
                };
                let spelled = |(pair, cost): (&[usize; 2], &usize)| {
                    program
                        .goal(predicate, pair.map(|it| it + 4), &cost.to_string())
                        .parse::<Term>()
                        .unwrap()
                        .to_string()
                };
                let mut wanted: Vec<String> =
                    model[predicate].iter().filter(|it| fits(it.0)).map(spelled).collect();
                wanted.sort();
                derived += wanted.len();
                // The first call fills the tables that the updates within the query then outdate.
                let goal = program.goal(predicate, arguments, "_");
                let updates = std::mem::take(&mut updates);
                let query =
                    format!("Answer = {goal}, ( \\+ \\+ ignore(Answer) -> {updates}Answer )");
                let slice = stops.then(|| 1 + random.below(20) as u64);
                assert_eq!(
                    answers(&mut engine, &query, slice),
                    wanted,
                    "seed {seed}: {query}\n{source}"
                );
            }
        }
    }
    assert!(derived > 10 * seeds as usize, "the programs derive too little");
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn compiled() {
    check("true", "variant", 60, false);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn stored_and_stopped_at_random() {
    check("true", "dynamic", 40, true);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn coroutining_and_declared_incremental() {
    check("freeze(_, true)", "incremental", 40, true);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn collecting_at_every_safe_point() {
    check("set_prolog_flag(collect_always, true)", "variant", 10, false);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn traced() {
    check("set_prolog_flag(run_traced, true)", "variant", 15, false);
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn translated_at_once() {
    check(crate::TRANSLATE_ALL, "variant", 15, true);
}
