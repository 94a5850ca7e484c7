//! The slips of one who expects arithmetic to work as in other languages, and how to mend each.

use super::Clause;
use std::fmt;
use std::sync::Arc;

/// A likely mistake in a goal. It displays as advice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Slip {
    /// `X is X+1`: a variable is to take a second value.
    #[non_exhaustive]
    Reassigned {
        /// Its name in the source.
        variable: Arc<str>,
        /// The right side, as it is written.
        expression: String,
    },
    /// `2 = 1+1`: an expression is compared as a term.
    #[non_exhaustive]
    Compared {
        /// The expression.
        expression: String,
        /// The goal that would evaluate it.
        instead: String,
    },
    /// `fact(N-1, F)`: an expression is passed where a number is wanted.
    #[non_exhaustive]
    Passed {
        /// The argument, as it is written.
        expression: String,
    },
    /// `len([_|T], N+1)`: a head has an expression where the goal has a number.
    #[non_exhaustive]
    InHead {
        /// The clause.
        clause: Arc<Clause>,
        /// Counted from 1.
        argument: usize,
    },
}

impl fmt::Display for Slip {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Slip::Reassigned { variable, expression } => write!(
                formatter,
                "{variable} already has a value, and a variable never changes; name a new one, as in `{variable}1 is {expression}`"
            ),
            Slip::Compared { expression, instead } => write!(
                formatter,
                "{expression} is compared as a term, and is not evaluated; to evaluate it, write `{instead}`"
            ),
            Slip::Passed { expression } => write!(
                formatter,
                "the argument {expression} is not evaluated; write `Value is {expression}` first, and pass Value"
            ),
            Slip::InHead { clause, argument } => write!(
                formatter,
                "argument {argument} of {clause} is an expression, and a head is not evaluated; put a variable there, and give it its value with `is` in the body"
            ),
        }
    }
}
