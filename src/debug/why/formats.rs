//! An explanation as data for serde, and as indented text.

use super::{Cause, Cut, Explanation, Failure, Reason, Step};
use crate::events::{Clause, Site};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::fmt::{self, Display, Formatter};

/// The depth beyond which text is indented no further.
const MAX_INDENT: usize = 80;

/// Serialises a map with these entries. One after a semicolon is left out if it is `None`.
macro_rules! entries {
    ($serializer:expr, $($key:literal: $value:expr),* $(; $extra:literal: $option:expr)?) => {{
        let count = [$($key),*].len() $(+ usize::from($option.is_some()))?;
        let mut map = $serializer.serialize_map(Some(count))?;
        $(map.serialize_entry($key, &$value)?;)*
        $($option.iter().try_for_each(|value| map.serialize_entry($extra, value))?;)?
        map.end()
    }};
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        entries!(serializer, "holds": self.holds, "proof": self.proof, "failure": self.failure,
            "complete": self.is_complete)
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        entries!(serializer, "depth": self.depth, "text": self.text, "goal": self.goal,
            "clause": self.clause.as_deref())
    }
}

impl Serialize for Failure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let site = self.site.as_ref();
        entries!(serializer, "text": self.text, "goal": self.goal,
            "file": site.and_then(|site| site.clause.file.as_deref()),
            "line": site.map(Site::line).filter(|&line| line > 0),
            "reasons": self.reasons, "inside": self.inside, "refutation": self.refutation,
            "conflict": self.conflict, "complete": self.is_complete; "cut": self.cut)
    }
}

impl Serialize for Cut {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let site = self.site.as_ref();
        entries!(serializer, "file": site.and_then(|site| site.clause.file.as_deref()),
            "line": site.map(Site::line).filter(|&line| line > 0), "dropped": self.dropped)
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let clause = &*self.clause;
        match &self.cause {
            Cause::Head { argument, .. } => {
                entries!(serializer, "clause": clause, "cause": "head", "argument": argument)
            }
            Cause::Goal { held, failure } => {
                entries!(serializer, "clause": clause, "cause": "goal", "held": held, "failure": failure)
            }
            Cause::Constraint(conflict) => {
                entries!(serializer, "clause": clause, "cause": "constraint", "conflict": conflict)
            }
            Cause::Unseen => entries!(serializer, "clause": clause, "cause": "unseen"),
        }
    }
}

impl Serialize for Clause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        entries!(serializer, "predicate": self.predicate.to_string(), "number": self.number,
            "file": self.file.as_deref(), "line": Some(self.line).filter(|&line| line > 0),
            "text": self.text)
    }
}

fn line(formatter: &mut Formatter, depth: usize, text: impl Display) -> fmt::Result {
    writeln!(formatter, "{:1$}{text}", "", 2 * depth.min(MAX_INDENT))
}

fn write_steps(formatter: &mut Formatter, depth: usize, steps: &[Step]) -> fmt::Result {
    steps.iter().try_for_each(|step| line(formatter, depth + step.depth.saturating_sub(1), step))
}

impl Failure {
    fn write(&self, formatter: &mut Formatter, depth: usize) -> fmt::Result {
        let because = if self.refutation.is_empty() { "" } else { ", because of" };
        line(formatter, depth, format_args!("{} fails{because}", self.text))?;
        write_steps(formatter, depth + 1, &self.refutation)?;
        self.conflict.iter().try_for_each(|conflict| line(formatter, depth + 1, conflict))?;
        self.reasons.iter().try_for_each(|reason| reason.write(formatter, depth + 1))?;
        self.inside.iter().try_for_each(|inside| inside.write(formatter, depth + 1))?;
        if self.is_complete { Ok(()) } else { line(formatter, depth + 1, "the rest is left out") }
    }
}

impl Reason {
    fn write(&self, formatter: &mut Formatter, depth: usize) -> fmt::Result {
        let clause = &self.clause;
        match &self.cause {
            Cause::Head { argument, .. } => {
                line(formatter, depth, format_args!("{clause}: argument {argument} differs"))
            }
            Cause::Constraint(conflict) => {
                line(formatter, depth, format_args!("{clause}: {conflict}"))
            }
            Cause::Unseen => {
                line(formatter, depth, format_args!("{clause}: no goal was seen to fail"))
            }
            Cause::Goal { held, failure } => {
                line(formatter, depth, format_args!("{clause}:"))?;
                write_steps(formatter, depth + 1, held)?;
                failure.write(formatter, depth + 1)
            }
        }
    }
}

impl Display for Step {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "{} holds", self.text)?;
        self.clause.iter().try_for_each(|clause| write!(formatter, " by {clause}"))
    }
}

impl Display for Cut {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "the cut {} dropped {}", Site::or_query(self.site.as_ref()), self.dropped)
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        self.write(formatter, 0)
    }
}

impl Display for Reason {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        self.write(formatter, 0)
    }
}

impl Display for Explanation {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write_steps(formatter, 0, &self.proof)?;
        match &self.failure {
            Some(failure) => {
                failure.fmt(formatter)?;
                let mut cuts = failure.path().flat_map(|goal| &goal.cut);
                cuts.try_for_each(|cut| line(formatter, 0, cut))
            }
            None if !self.is_complete => line(formatter, 0, "the rest is left out"),
            None if !self.holds => line(formatter, 0, "no goal was seen to fail"),
            None => Ok(()),
        }
    }
}
