//! `cumulative`: tasks that share a resource never use more of it than there is.
//!
//! The arguments are each task's start, duration and use, and the data is the limit. From a task's
//! latest start to its earliest end it runs whatever happens. Those parts add up to a profile, and
//! no task may start so that it meets a stretch of the profile that has no room for it.

use super::integer::Integer;
use super::layout::{DATA, Propagator, Variable, Verdict};
use super::solver::{Failure, Propagation, Solver};

struct Task<Value> {
    start: Variable,
    earliest: Value,
    latest: Value,
    /// The least that it may have of each.
    duration: Value,
    load: Value,
}

impl Solver<'_> {
    #[inline(never)]
    pub fn cumulative<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let limit = Value::read(&self.machine.heap, self.part(propagator, DATA));
        let variables: Vec<Variable> = self.variables(propagator).collect();
        let was_ground = variables.iter().all(|&variable| self.is_fixed(variable));
        let mut tasks = Vec::new();
        let mut changes = Vec::new();
        for &[start, duration, load] in variables.as_chunks().0 {
            self.narrow(load, &Value::of(0), &limit)?;
            let (earliest, latest) = self.bounds::<Value>(start);
            let [duration, load] = [duration, load].map(|it| self.bounds::<Value>(it).0);
            if latest < earliest.plus(&duration) {
                changes.extend([
                    (latest.clone(), load.clone()),
                    (earliest.plus(&duration), load.negated()),
                ]);
            }
            tasks.push(Task { start, earliest, latest, duration, load });
        }
        changes.sort_unstable();
        let mut profile = Vec::new();
        let mut height = Value::of(0);
        for pair in changes.windows(2) {
            height = height.plus(&pair[0].1);
            if pair[0].0 < pair[1].0 && height > limit {
                return Err(Failure);
            } else if pair[0].0 < pair[1].0 {
                profile.push((&pair[0].0, &pair[1].0, limit.minus(&height)));
            }
        }
        self.steps += tasks.len() * profile.len();
        for Task { start, earliest, latest, duration, load } in
            tasks.into_iter().filter(|it| it.earliest < it.latest)
        {
            let is_own = |from: &Value| *from >= latest && *from < earliest.plus(&duration);
            let blocked = profile.iter().filter(|(from, _, room)| *room < load && !is_own(from));
            let mut first = earliest.clone();
            let mut last = latest.clone();
            for &(from, to, _) in blocked.clone() {
                if first < *to && first.plus(&duration) > *from {
                    first = to.clone();
                }
            }
            for &(from, to, _) in blocked.rev() {
                if last < *to && last.plus(&duration) > *from {
                    last = from.minus(&duration);
                }
            }
            self.narrow(start, &first, &last)?;
        }
        Ok(if was_ground { Verdict::Entailed } else { Verdict::Open })
    }
}
