//! A product in a packed search. No part of it is negative, and all fit a machine word.
//!
//! Dividing and taking roots are slow, so they are done only to move a bound.

use super::domains::Domains;
use super::views::View;
use crate::clpfd::integer::Integer;
use crate::clpfd::solver::Propagation;

pub struct Product {
    /// A square has no second factor.
    pub factors: (View, Option<View>),
    pub result: View,
}

impl Product {
    /// One pass. What it changes wakes it again.
    #[inline(never)]
    pub fn narrow(&self, domains: &mut Domains) -> Propagation {
        let left = self.factors.0;
        let right = self.factors.1.unwrap_or(self.factors.0);
        let first = left.bounds(domains);
        let second = right.bounds(domains);
        let reach = (first.0 * second.0, first.1 * second.1);
        self.result.narrow(domains, reach.0, reach.1)?;
        let (low, high) = self.result.bounds(domains);
        if (low, high) == reach {
            return Ok(());
        } else if self.factors.1.is_none() {
            let least = if low == reach.0 { first.0 } else { (low - 1).root(2) + 1 };
            return left.narrow(
                domains,
                least,
                if high == reach.1 { first.1 } else { high.root(2) },
            );
        }
        for (factor, (min, max), (least, most)) in [(left, first, second), (right, second, first)] {
            if min * most < low || max * least > high {
                factor.narrow(domains, low.ceiling(&most), high / least.max(1))?;
            }
        }
        Ok(())
    }
}
