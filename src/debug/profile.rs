//! Counting the ports of each predicate.

use crate::events::{Action, Event, Inspector, Interest, Kind, Predicate, Tracer};
use crate::term::Map;
use std::fmt;

/// Goals this deep run as compiled code, which needs no memory for a last call.
const MAX_DEPTH: usize = 250_000;
/// How many rows the table has.
const MAX_ROWS: usize = 40;

/// How often one predicate passed each port.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Counts {
    pub calls: u64,
    pub exits: u64,
    pub redos: u64,
    pub fails: u64,
}

/// A [`Tracer`] that counts ports. It displays as the table of `profile/1`.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    counts: Map<Predicate, Counts>,
    too_deep: bool,
    has_tables: bool,
}

impl Profile {
    /// Each predicate that was called, the most called first.
    pub fn rows(&self) -> Vec<(Predicate, Counts)> {
        let mut rows: Vec<_> = self.counts.clone().into_iter().collect();
        rows.sort_by(|left, right| right.1.calls.cmp(&left.1.calls).then(left.0.cmp(&right.0)));
        rows
    }
}

impl Tracer for Profile {
    fn event(&mut self, event: &Event, _: &mut dyn Inspector) -> Action {
        let counts = self.counts.entry(event.predicate.clone()).or_default();
        match event.kind {
            Kind::Call => counts.calls += 1,
            Kind::Exit => counts.exits += 1,
            Kind::Redo => counts.redos += 1,
            Kind::Fail => counts.fails += 1,
            _ => {}
        }
        self.has_tables |= event.tabled;
        self.too_deep |= event.depth >= MAX_DEPTH;
        if event.depth >= MAX_DEPTH { Action::Skip } else { Action::Creep }
    }

    fn interest(&self) -> Interest {
        Interest::Counts
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let figures = |counts: &Counts| [counts.calls, counts.exits, counts.redos, counts.fails];
        let total = [0, 1, 2, 3]
            .map(|column| self.counts.values().map(|counts| figures(counts)[column]).sum());
        let mut rows: Vec<(String, [u64; 4])> = self
            .rows()
            .iter()
            .take(MAX_ROWS)
            .map(|row| (row.0.to_string(), figures(&row.1)))
            .collect();
        rows.push(("Total".into(), total));
        let width = rows.iter().map(|row| row.0.chars().count()).fold(9, usize::max);
        writeln!(formatter, "{:width$}      Calls      Exits      Redos      Fails", "Predicate")?;
        for (name, [calls, exits, redos, fails]) in rows {
            writeln!(formatter, "{name:width$} {calls:10} {exits:10} {redos:10} {fails:10}")?;
        }
        if self.counts.len() > MAX_ROWS {
            writeln!(
                formatter,
                "The total includes {} more predicates.",
                self.counts.len() - MAX_ROWS
            )?;
        }
        if self.has_tables {
            writeln!(
                formatter,
                "A call that waits for a table fails, and then exits once for each answer."
            )?;
        }
        if self.too_deep {
            writeln!(formatter, "Goals more than {MAX_DEPTH} deep were not counted.")?;
        }
        Ok(())
    }
}
