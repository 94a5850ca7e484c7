//! Every public predicate is called with an odd term in each of its arguments, on a small stack.
//!
//! Each call must succeed, fail, meet a limit, or throw a standard error that does not show the
//! library's insides. Afterwards the heap must pass the collector's checks.

use super::shapes::{engine, on_small_stack};
use super::{check, expect};
use fourport::{Engine, Error, ErrorKind, View};

/// Goals that bind `A`.
const ODD: &[&str] = &[
    "term(cyclic, 0, A)",
    "term(ring, 0, A)",
    "term(shared, 0, A)",
    "nb_getval(deep, A)",
    "A is -(1 << 70)",
    "A = \"é\"",
    "A = [0.5, f()|_]",
    "freeze(A, fail)",
];

const ERRORS: &str = "instantiation_error uninstantiation_error type_error domain_error \
    existence_error permission_error representation_error evaluation_error resource_error \
    syntax_error format assertion_error";

fn complaint(name: &str, error: &Error) -> Option<String> {
    let text = error.to_string();
    let is_standard = match error.term().map(fourport::Term::view) {
        Some(View::Compound("error", [formal, _])) => {
            let formal = formal.to_string();
            ERRORS.split(' ').any(|class| formal.split('(').next() == Some(class))
        }
        Some(View::Atom("time_limit_exceeded")) if name == "call_with_time_limit" => true,
        _ => error.kind() != ErrorKind::Exception || ["throw", "raise_exception"].contains(&name),
    };
    let first_line = text.lines().next().unwrap_or_default();
    (!is_standard || text.len() > 3000 || first_line.replace("'$stream'", "").contains("'$"))
        .then(|| format!("{first_line:.200}"))
}

/// With `thorough`, each odd term is tried with every filling of the other arguments.
fn sweep(deep: &'static str, inferences: u64, thorough: bool) {
    on_small_stack(move || {
        let mut fresh = engine(2 << 20);
        fresh.load(":- use_module(library(clpfd)).").unwrap();
        assert_eq!(expect(&mut fresh, &format!("{deep}, nb_setval(deep, A)"), "yes"), None);
        fresh.set_inference_limit(Some(inferences));
        let predicates = Engine::new().frontend().predicates();
        assert!(predicates.len() > 500);
        check(predicates, |(name, arity)| {
            let mut engine = fresh.clone();
            for (place, (turn, odd)) in
                (0..arity).flat_map(|place| ODD.iter().enumerate().map(move |odd| (place, odd)))
            {
                let others = ["_", "a", "[]"];
                let chosen = (turn + place) % others.len();
                for other in if thorough { &others[..] } else { &others[chosen..=chosen] } {
                    let text = |index| if index == place { "A" } else { other };
                    let arguments = (0..arity).map(text).collect::<Vec<_>>().join(", ");
                    let goal = format!("{odd}, call(Name, {arguments}), fail");
                    let outcome = engine.query(&*goal).unwrap().bind("Name", &name).succeeds();
                    if let Some(words) = outcome.err().and_then(|error| complaint(&name, &error)) {
                        return Some(format!("{name}: {goal}: {words}"));
                    }
                }
            }
            engine.set_inference_limit(None);
            expect(&mut engine, "system:garbage_collect_atoms, 1 == 1", "yes")
                .map(|fault| format!("{name}: {fault}"))
        });
    });
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn every_predicate_takes_odd_arguments() {
    sweep("term(first, 1500, A)", 1000, false);
}

#[test]
#[ignore = "takes minutes"]
fn every_predicate_takes_odd_arguments_in_every_company() {
    for deep in ["term(first, 8000, A)", "term(nested, 8000, A)", "term(back, 8000, A)"] {
        sweep(deep, 60_000, true);
    }
}
