//! Explaining a random query does not change its outcome, and its two reports blame the same goal.

use super::generator::generate;
use super::{seeds, source};
use fourport::Engine;
use fourport::trace::{Failure, Proof};

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn the_explanations_of_a_query_agree_with_it_and_with_each_other() {
    let mut proofs = 0;
    let mut failures = 0;
    let mut warm = Engine::new();
    warm.set_inference_limit(Some(50_000));
    // Clones share the library's code once it has been compiled.
    warm.load(":- dynamic(d/2).  show(_).  :- why((member(_, [1]), \\+ fail -> ! ; true)).")
        .unwrap();
    for seed in seeds(0..16) {
        let case = generate(seed);
        let mut engine = warm.clone();
        engine.load(source(&case, false)).unwrap();
        for query in case.queries.iter().map(ToString::to_string) {
            let context = format!("seed {seed}:\n{}?- {query}.", source(&case, false));
            let ask = |engine: &mut Engine| engine.query(&query)?.succeeds();
            let why = engine.clone().query(&query).unwrap().explain();
            let (proved, proof) = engine.clone().observe(Proof::default(), ask);
            let (refuted, why_not) = engine.clone().observe(Failure::default(), ask);
            let (Ok(holds), Ok(why), Ok(proved), Ok(refuted)) =
                (ask(&mut engine), why, proved, refuted)
            else {
                continue;
            };
            assert_eq!([why.holds, proved, refuted], [holds; 3], "{context}");
            if holds {
                let outline = |step: &fourport::why::Step| (step.depth, step.predicate.clone());
                let steps = proof.steps().iter().map(outline);
                // A clean-up handler runs when the query is closed, and a tracer sees that too.
                assert!(
                    context.contains("call_cleanup") || steps.eq(why.proof.iter().map(outline)),
                    "{context}"
                );
                proofs += 1;
            } else {
                let place = |goal: &fourport::why::Failure| {
                    (
                        goal.depth,
                        goal.predicate.clone(),
                        goal.site.as_ref().map(|it| it.span.clone()),
                    )
                };
                let blamed = why.failure.as_ref().and_then(|failure| failure.path().last());
                assert!(blamed.is_some(), "{context}");
                assert_eq!(why_not.culprit().map(place), blamed.map(place), "{context}");
                failures += 1;
            }
        }
    }
    assert!(proofs > 20 && failures > 20, "only {proofs} proofs and {failures} failures");
}
