//! Remembers the errors of a query's closures, so that an uncaught one can be its error's source.

use crate::messages::HostError;
use crate::values::{Term, View};
use std::collections::VecDeque;

/// How many errors of one query are remembered. A program may catch any number.
const MOST_KEPT: usize = 64;

/// The latest errors of the open query's closures, each with the formal part of its ball.
#[derive(Clone, Default)]
pub struct Causes(VecDeque<(Term, HostError)>);

fn formal(ball: &Term) -> &Term {
    if let View::Compound("error", [formal, _]) = ball.view() { formal } else { ball }
}

impl Causes {
    pub fn note(&mut self, ball: &Term, cause: HostError) {
        self.0.truncate(MOST_KEPT - 1);
        self.0.push_front((formal(ball).clone(), cause));
    }

    /// The error that became this ball, which the program may have caught and thrown again.
    pub fn of(&self, ball: &Term) -> Option<HostError> {
        self.0.iter().find(|entry| entry.0 == *formal(ball)).map(|entry| entry.1.clone())
    }

    pub fn latest(&self) -> Option<HostError> {
        self.0.front().map(|entry| entry.1.clone())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
