//! The ways in which a constraint of a packed search looks at a variable.

use super::domains::{Domains, Index};
use crate::clpfd::solver::{Failure, Propagation};

/// A variable plus a constant. Variables that an equation ties so are all views of one.
#[derive(Clone, Copy)]
pub struct View {
    pub variable: Index,
    pub offset: i64,
}

impl View {
    #[inline(always)]
    pub fn bounds(self, domains: &Domains) -> (i64, i64) {
        (domains[self.variable].min + self.offset, domains[self.variable].max + self.offset)
    }

    #[inline(always)]
    pub fn narrow(self, domains: &mut Domains, low: i64, high: i64) -> Propagation {
        domains.narrow(self.variable, low - self.offset, high - self.offset)
    }
}

/// A constraint's truth: whether a variable that is 0 or 1 has this value.
#[derive(Clone, Copy)]
pub struct Condition {
    pub variable: Index,
    pub value: bool,
}

impl Condition {
    #[inline(always)]
    pub fn is_known(self, domains: &Domains) -> Option<bool> {
        let domain = &domains[self.variable];
        domain.is_fixed().then_some(domain.min == i64::from(self.value))
    }

    #[inline(never)]
    pub fn decide(self, domains: &mut Domains, holds: bool) -> Propagation {
        match self.is_known(domains) {
            Some(known) if known != holds => return Err(Failure),
            Some(_) => {}
            None => domains.fix(self.variable, i64::from(self.value == holds)),
        }
        Ok(())
    }
}
