//! The steps that match a head, given what the probes have found.

use crate::compile::form::{Lowered, Pattern, Sequence, Step, Value, Variable};
use crate::compile::knowledge::{Knowledge, Path};

/// The steps that match what the probes left open. The loaded places are the first temporaries.
pub fn head(clause: &Lowered, knowledge: &Knowledge, occurs_check: bool) -> Sequence {
    let mut sequence = Sequence::new(clause.variables + knowledge.loaded.len());
    let loaded = |place: Path| {
        knowledge.register(place).map(|register| clause.variables + register as usize)
    };
    let arguments = clause
        .head
        .iter()
        .map(|(index, pattern)| (Path::argument(*index), clause.variables + index, pattern));
    let mut pending: Vec<(Path, Variable, &Pattern)> = arguments.rev().collect();
    let mut firsts: Vec<(Variable, Path)> = Vec::new();
    let mut open = Vec::new();
    while let Some((place, on, pattern)) = pending.pop() {
        sequence.seen.insert(on);
        if let Pattern::Variable(variable) = *pattern {
            match firsts.iter().find(|first| first.0 == variable) {
                Some(&(_, first)) if knowledge.same(first, place) == Some(true) => {}
                Some(_) => open.push((on, pattern)),
                // Naming it early would make an earlier compound meet a cycle before its time.
                None if occurs_check && !open.is_empty() => open.push((on, pattern)),
                None => {
                    firsts.push((variable, place));
                    sequence.push(Step::Unify(variable, Value::Variable(on)));
                }
            }
        } else if let Some(parts) = knowledge.parts(place, pattern) {
            let mut to = Vec::new();
            let start = pending.len();
            for (child, part) in parts {
                let holder = loaded(child).unwrap_or_else(|| sequence.temporary());
                to.push(Some(holder).filter(|_| loaded(child).is_none()));
                pending.insert(start, (child, holder, part));
            }
            if let (Pattern::Compound(functor, _), true) = (pattern, to.iter().any(Option::is_some))
            {
                sequence.push(Step::Unpack(on, *functor, to));
            }
        } else {
            open.push((on, pattern));
        }
    }
    // Cheap matches go first, so that a mismatch wastes little.
    open.sort_by_key(|entry| !matches!(entry.1, Pattern::Constant(_)));
    open.into_iter().for_each(|(on, pattern)| sequence.unify(on, pattern));
    name_parts(&mut sequence.steps);
    sequence
}

/// Unpacks straight into the clause's variables, so that they get the registers they are wanted in.
fn name_parts(steps: &mut [Step]) {
    for index in 0..steps.len() {
        let (earlier, later) = steps.split_at_mut(index + 1);
        let Step::Unpack(_, _, to) = &mut earlier[index] else { continue };
        for holder in to.iter_mut().flatten() {
            let is_alias = |step: &&mut Step| matches!(**step, Step::Unify(_, Value::Variable(from)) if from == *holder);
            if let Some(Step::Unify(variable, from)) = later.iter_mut().find(is_alias) {
                *holder = *variable;
                *from = Value::Variable(*variable);
            }
        }
    }
}
