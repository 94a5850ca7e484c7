//! One graph problem by tabling, beside the `datafrog` crate, which compiles the same two rules
//! into joins of sorted vectors and so shows the limit: `cargo bench --bench reachability`.

use fourport::{Engine, Result};
use std::time::Instant;

const NODES: u32 = 700;

fn edges() -> impl Iterator<Item = (u32, u32)> {
    (1..=NODES).flat_map(|from| [(from, from % NODES + 1), (from, from * 7 % NODES + 1)])
}

fn by_tabling() -> Result<usize> {
    let mut engine = Engine::new();
    engine.load(
        ":- table reach/2.
         reach(From, To) :- edge(From, To).
         reach(From, To) :- reach(From, Via), edge(Via, To).",
    )?;
    engine.facts("edge", edges())?;
    Ok(engine.query("aggregate_all(count, reach(_, _), Count)")?.rows().first()?.unwrap_or(0))
}

fn by_datafrog() -> Result<usize> {
    let edges = datafrog::Relation::from_iter(edges());
    let mut iteration = datafrog::Iteration::new();
    // Pairs are kept by their last node, which is what the join matches.
    let reach = iteration.variable::<(u32, u32)>("reach");
    reach.extend(edges.iter().map(|&(from, to)| (to, from)));
    while iteration.changed() {
        reach.from_join(&reach, &edges, |_, &from, &to| (to, from));
    }
    Ok(reach.complete().len())
}

fn main() -> Result<()> {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..10 {
        for (best, solve) in best.iter_mut().zip([by_tabling, by_datafrog]) {
            let started = Instant::now();
            assert_eq!(solve()?, (NODES * NODES) as usize);
            *best = best.min(started.elapsed().as_secs_f64());
        }
    }
    println!("tabling {:.3} s, datafrog {:.3} s, ratio {:.1}", best[0], best[1], best[0] / best[1]);
    Ok(())
}
