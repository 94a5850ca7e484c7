//! The constraints of a packed search, and their propagation. Nothing in a model ever changes.
//!
//! Each kind leaves the same domains as its propagator on the heap does, since the order of
//! answers can depend on those. Only a permutation deduces more.

use super::domains::{Domain, Domains, Events, FALLEN, FIXED, Index, NOBODY, RISEN};
use super::product::Product;
use super::sum::Sum;
use super::views::{Condition, View};
use crate::clpfd::solver::{Failure, Propagation};
use std::cmp::Reverse;
use std::collections::VecDeque;

/// `less + gap =< more`.
#[derive(Clone, Copy)]
pub struct Ordering {
    pub less: Index,
    pub gap: i64,
    pub more: Index,
}

/// For each bit that is set, `other` is not this variable plus `offset` plus the bit's number.
#[derive(PartialEq)]
pub struct Difference {
    pub other: Index,
    pub offset: i64,
    pub bits: u64,
}

pub enum Constraint {
    Sum(Sum),
    Product(Product),
    /// An `all_different` with no value to spare must use each, so one that only one variable can
    /// take goes to it. The offsets make the least value 0.
    Permutation(Vec<View>),
}

/// What has to be looked at when one variable changes.
#[derive(Default)]
pub struct Links {
    /// The orderings that hold if their conditions do, by the part that the variable has in them.
    pub as_less: Vec<(Ordering, Condition)>,
    pub as_more: Vec<(Ordering, Condition)>,
    pub as_condition: Vec<(Ordering, Condition)>,
    /// Pairs of orderings of which one has to hold.
    pub either: Vec<[Ordering; 2]>,
    /// The latest other variable comes first.
    pub differences: Vec<Difference>,
    /// Each constraint, with the events that it waits for.
    pub constraints: Vec<(Index, Events)>,
    has_orderings: bool,
    steps: u64,
}

#[derive(Default)]
pub struct Model {
    pub links: Vec<Links>,
    pub constraints: Vec<Constraint>,
}

/// The constraints that are to run.
pub struct Agenda {
    queue: VecDeque<Index>,
    /// Whether each is in the queue, or else is to be kept out of it.
    pub is_busy: Vec<bool>,
}

impl Agenda {
    pub fn new(count: usize) -> Agenda {
        Agenda { queue: VecDeque::new(), is_busy: vec![false; count] }
    }

    #[inline(always)]
    pub fn add(&mut self, constraint: Index) {
        if !std::mem::replace(&mut self.is_busy[constraint as usize], true) {
            self.queue.push_back(constraint);
        }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<Index> {
        self.queue.pop_front().inspect(|&constraint| self.is_busy[constraint as usize] = false)
    }
}

impl Ordering {
    #[inline(always)]
    fn is_lost(&self, domains: &Domains) -> bool {
        domains[self.less].min + self.gap > domains[self.more].max
    }

    /// Passes on the least value of the lesser variable, or else the greatest of the greater.
    #[inline(always)]
    fn pass<const UPWARDS: bool>(
        &self,
        condition: Option<Condition>,
        domains: &mut Domains,
    ) -> Propagation {
        let less = &domains[self.less];
        let more = &domains[self.more];
        let low = less.min + self.gap;
        let high = more.max - self.gap;
        if if UPWARDS { low <= more.min } else { high >= less.max } {
            return Ok(());
        }
        match condition.map(|it| (it, it.is_known(domains))) {
            Some((condition, None)) if low > more.max => condition.decide(domains, false),
            Some((_, None | Some(false))) => Ok(()),
            _ if UPWARDS => domains.narrow(self.more, low, i64::MAX),
            _ => domains.narrow(self.less, i64::MIN, high),
        }
    }

    #[inline(always)]
    fn enforce(&self, domains: &mut Domains) -> Propagation {
        self.pass::<true>(None, domains)?;
        self.pass::<false>(None, domains)
    }
}

impl Model {
    /// Runs until nothing changes, or until the count of steps has reached `end`. The variables
    /// before `first_open` must have passed their values on.
    #[inline(always)]
    pub fn propagate(
        &self,
        domains: &mut Domains,
        agenda: &mut Agenda,
        first_open: Index,
        (steps, end): (&mut u64, u64),
    ) -> Propagation {
        while *steps < end {
            if let Some((variable, events, author)) = domains.next_change() {
                let links = &self.links[variable as usize];
                for &(constraint, awaited) in &links.constraints {
                    if awaited & events != 0 && constraint != author {
                        agenda.add(constraint);
                    }
                }
                *steps += links.steps;
                if events & FIXED != 0 {
                    links.pass_value(domains[variable].min, first_open, domains)?;
                }
                if events & (RISEN | FALLEN) != 0 && links.has_orderings {
                    links.pass_bounds(events, domains)?;
                }
                continue;
            }
            match agenda
                .next()
                .map(|constraint| (constraint, &self.constraints[constraint as usize]))
            {
                Some((constraint, Constraint::Sum(sum))) => {
                    domains.author = constraint;
                    *steps = *steps + 4 + 2 * sum.terms.len() as u64;
                    if !sum.settle(domains)? {
                        agenda.add(constraint);
                    }
                    domains.author = NOBODY;
                }
                Some((_, Constraint::Product(product))) => {
                    *steps += 8;
                    product.narrow(domains)?;
                }
                Some((_, Constraint::Permutation(members))) => {
                    *steps += 4 + members.len() as u64;
                    place_lone_values(members, domains)?;
                }
                None => break,
            }
        }
        Ok(())
    }
}

impl Links {
    /// Sums up the finished lists, and returns the events that any of them waits for.
    pub fn finish(&mut self) -> Events {
        self.differences.sort_unstable_by_key(|it| Reverse(it.other));
        self.differences.dedup();
        let orderings = self.as_less.len() + self.as_more.len() + 2 * self.either.len();
        let on_value = self.differences.len() + self.as_condition.len();
        self.has_orderings = orderings > 0;
        self.steps = 4 + (orderings + on_value + self.constraints.len()) as u64;
        let own =
            (RISEN | FALLEN) * Events::from(orderings > 0) + FIXED * Events::from(on_value > 0);
        self.constraints.iter().fold(own, |events, constraint| events | constraint.1)
    }

    #[inline(always)]
    fn pass_value(&self, value: i64, first_open: Index, domains: &mut Domains) -> Propagation {
        for difference in self.differences.iter().take_while(|it| it.other >= first_open) {
            domains.remove(difference.other, value + difference.offset, difference.bits)?;
        }
        let mut holding = self.as_condition.iter().filter(|it| i64::from(it.1.value) == value);
        holding.try_for_each(|(ordering, _)| ordering.enforce(domains))
    }

    #[inline(never)]
    fn pass_bounds(&self, events: Events, domains: &mut Domains) -> Propagation {
        for (ordering, condition) in if events & RISEN != 0 { &self.as_less[..] } else { &[] } {
            ordering.pass::<true>(Some(*condition), domains)?;
        }
        for (ordering, condition) in if events & FALLEN != 0 { &self.as_more[..] } else { &[] } {
            ordering.pass::<false>(Some(*condition), domains)?;
        }
        for [first, second] in &self.either {
            if first.is_lost(domains) {
                second.enforce(domains)?;
            } else if second.is_lost(domains) {
                first.enforce(domains)?;
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn place_lone_values(members: &[View], domains: &mut Domains) -> Propagation {
    let values = |domain: &Domain, offset: i64| domain.bits << (domain.min + offset);
    let mut offered = 0_u64;
    let mut shared = 0;
    for &View { variable, offset } in members {
        let domain = &domains[variable];
        // A value that is taken counts as shared, since there is nothing to do for it.
        shared |= values(domain, offset) & if domain.is_fixed() { u64::MAX } else { offered };
        offered |= values(domain, offset);
    }
    if (offered.count_ones() as usize) < members.len() {
        return Err(Failure);
    } else if offered == shared {
        return Ok(());
    }
    members.iter().try_for_each(|&View { variable, offset }| {
        match values(&domains[variable], offset) & !shared {
            0 => Ok(()),
            value if value.is_power_of_two() => domains.keep(variable, -offset, value),
            _ => Err(Failure),
        }
    })
}
