//! The domains of a packed search, with the trail that undoes their changes and the queue of
//! changes that have yet to be passed on.
//!
//! Only a narrow domain can have holes. A domain is saved once for each choice, so neither the
//! trail nor the queue grows with the length of a propagation.

use crate::clpfd::narrowing::shifted;
use crate::clpfd::solver::{Failure, Propagation};
use std::collections::VecDeque;

/// The position of a variable or of a constraint in its table.
pub type Index = u32;
/// In place of a constraint's position.
pub const NOBODY: Index = Index::MAX;

/// What has happened to a domain, as a set of these bits.
pub type Events = u8;
pub const RISEN: Events = 1;
pub const FALLEN: Events = 2;
pub const FIXED: Events = 4;
pub const SHRUNK: Events = 8;

#[derive(Clone, Copy)]
pub struct Domain {
    pub min: i64,
    pub max: i64,
    /// Bit 0 stands for `min`. All are set unless the domain is narrow.
    pub bits: u64,
    pub owner: Index,
    /// How many choices were open when it was last saved.
    depth: u32,
}

struct Slot {
    domain: Domain,
    awaited: Events,
    /// What has yet to be passed on, and the one constraint that has done it all, if there is one.
    events: Events,
    author: Index,
}

/// A state to go back to.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    saved: usize,
    open: u32,
    depth: u32,
}

pub struct Domains {
    slots: Box<[Slot]>,
    /// It has room for all that one choice can save.
    trail: Vec<Domain>,
    now: Mark,
    /// The variables that have been fixed, each at the count of those that were still open then.
    fixed: Box<[Index]>,
    /// The most that have been open since [`Domains::newly_fixed`] was last called.
    most_open: u32,
    changed: VecDeque<Index>,
    /// The constraint that is running.
    pub author: Index,
}

/// The bits from 0 to `last`, as far as there are any.
#[inline(always)]
fn bits_to(last: i64) -> u64 {
    u64::MAX >> (63 - last.min(63))
}

impl Domain {
    pub fn new(owner: Index, min: i64, max: i64, bits: u64) -> Domain {
        Domain { min, max, bits: bits & bits_to(max - min), owner, depth: 0 }
    }

    #[inline(always)]
    pub fn is_fixed(&self) -> bool {
        self.min == self.max
    }

    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        self.max - self.min < 64
    }

    #[inline(always)]
    pub fn size(&self) -> i64 {
        if self.is_narrow() { self.bits.count_ones().into() } else { self.max - self.min + 1 }
    }

    /// The domain must be narrow.
    #[inline(always)]
    pub fn contains(&self, value: i64) -> bool {
        (self.min..=self.max).contains(&value) && self.bits >> (value - self.min) & 1 == 1
    }
}

impl std::ops::Index<Index> for Domains {
    type Output = Domain;

    #[inline(always)]
    fn index(&self, variable: Index) -> &Domain {
        &self.slots[variable as usize].domain
    }
}

impl Domains {
    /// Takes each domain with the events that something waits for. All of it is yet to be passed on.
    pub fn new(domains: impl Iterator<Item = (Domain, Events)>) -> Domains {
        let slot = |(domain, awaited): (Domain, Events)| Slot {
            domain,
            awaited,
            events: if domain.is_fixed() { !0 } else { !FIXED },
            author: NOBODY,
        };
        let slots: Box<[Slot]> = domains.map(slot).collect();
        let changed = slots.iter().map(|slot| slot.domain.owner).collect();
        let open = slots.iter().filter(|slot| !slot.domain.is_fixed()).count() as u32;
        let now = Mark { open, ..Mark::default() };
        let fixed = vec![0; open as usize].into();
        Domains { slots, trail: Vec::new(), now, fixed, most_open: open, changed, author: NOBODY }
    }

    pub fn trail_bytes(&self) -> usize {
        size_of::<Domain>() * self.trail.capacity()
    }

    #[inline(always)]
    pub fn are_all_fixed(&self) -> bool {
        self.now.open == 0
    }

    /// Starts to save the changes of a new choice.
    #[inline(always)]
    pub fn mark(&mut self) -> Mark {
        if self.trail.len() < self.now.saved + self.slots.len() {
            self.trail.resize(self.now.saved + self.slots.len(), self.slots[0].domain);
        }
        let mark = self.now;
        self.now.depth += 1;
        mark
    }

    /// With all variables fixed, the values of those that have been open since the last call.
    #[inline(always)]
    pub fn newly_fixed(&mut self) -> impl Iterator<Item = (Index, i64)> {
        let count = std::mem::take(&mut self.most_open) as usize;
        self.fixed[..count].iter().map(|&variable| (variable, self[variable].min))
    }

    /// The variables that have changed since the newest mark.
    pub fn changed_since(&self, mark: Mark) -> impl Iterator<Item = Index> {
        self.trail[mark.saved..self.now.saved].iter().map(|saved| saved.owner)
    }

    /// Goes back to a mark, and forgets what has not been passed on.
    #[inline(always)]
    pub fn undo(&mut self, mark: Mark) {
        while self.next_change().is_some() {}
        for saved in self.trail[mark.saved..self.now.saved].iter().rev() {
            self.slots[saved.owner as usize].domain = *saved;
        }
        self.most_open = self.most_open.max(mark.open);
        self.now = mark;
        self.author = NOBODY;
    }

    #[inline(always)]
    pub fn next_change(&mut self) -> Option<(Index, Events, Index)> {
        let variable = self.changed.pop_front()?;
        let slot = &mut self.slots[variable as usize];
        Some((variable, std::mem::take(&mut slot.events), slot.author))
    }

    #[inline(always)]
    fn change(&mut self, variable: Index, min: i64, max: i64, bits: u64) {
        let Slot { domain, awaited, events, author } = &mut self.slots[variable as usize];
        if domain.depth != self.now.depth {
            self.trail[self.now.saved] = *domain;
            domain.depth = self.now.depth;
            self.now.saved += 1;
        }
        let moves =
            RISEN * Events::from(min != domain.min) + FALLEN * Events::from(max != domain.max);
        let news = *awaited & (SHRUNK + moves + FIXED * Events::from(min == max));
        domain.min = min;
        domain.max = max;
        domain.bits = bits;
        if min == max {
            self.now.open -= 1;
            self.fixed[self.now.open as usize] = variable;
        }
        if news == 0 {
            return;
        } else if *events == 0 {
            *author = self.author;
            self.changed.push_back(variable);
        } else if *author != self.author {
            *author = NOBODY;
        }
        *events |= news;
    }

    /// Gives a narrow domain fewer bits.
    #[inline(never)]
    fn shrink(&mut self, variable: Index, bits: u64) -> Propagation {
        let bits = std::num::NonZero::new(bits).ok_or(Failure)?;
        let start = self[variable].min;
        let first = bits.trailing_zeros();
        self.change(
            variable,
            start + i64::from(first),
            start + i64::from(bits.ilog2()),
            bits.get() >> first,
        );
        Ok(())
    }

    /// Keeps the values from `low` to `high`.
    #[inline(never)]
    pub fn narrow(&mut self, variable: Index, low: i64, high: i64) -> Propagation {
        let domain = &self[variable];
        let mut low = low.max(domain.min);
        let mut high = high.min(domain.max);
        if low > high {
            return Err(Failure);
        } else if (low, high) == (domain.min, domain.max) {
            return Ok(());
        }
        let mut bits = bits_to(high - low);
        if domain.is_narrow() {
            let kept =
                std::num::NonZero::new(bits & domain.bits >> (low - domain.min)).ok_or(Failure)?;
            high = low + i64::from(kept.ilog2());
            low += i64::from(kept.trailing_zeros());
            bits = kept.get() >> kept.trailing_zeros();
        }
        self.change(variable, low, high, bits);
        Ok(())
    }

    /// The variable must be open, and have the value.
    #[inline(always)]
    pub fn fix(&mut self, variable: Index, value: i64) {
        self.change(variable, value, value, 1);
    }

    /// Of a narrow domain, keeps the values whose bits are set; bit 0 stands for `start`.
    #[inline(always)]
    pub fn keep(&mut self, variable: Index, start: i64, bits: u64) -> Propagation {
        let domain = &self[variable];
        let kept = domain.bits & shifted(bits, start - domain.min);
        if kept == domain.bits { Ok(()) } else { self.shrink(variable, kept) }
    }

    /// The opposite of [`Domains::keep`].
    #[inline(always)]
    pub fn remove(&mut self, variable: Index, start: i64, bits: u64) -> Propagation {
        let domain = &self[variable];
        let doomed = domain.bits & shifted(bits, start - domain.min);
        if doomed == 0 { Ok(()) } else { self.shrink(variable, domain.bits ^ doomed) }
    }
}
