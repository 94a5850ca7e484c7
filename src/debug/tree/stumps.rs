//! Stumps: the leaves that stand for the alternatives which a cut has thrown away.
//!
//! The event of a `!` or a `->` lists those alternatives. A cut inside a built-in such as `once/1`,
//! `\+` or `limit/2` makes no event, so it has to be inferred. Whenever the goal that a built-in
//! called succeeds, the alternatives that are open inside it are noted, as an *offer*. If the search
//! later neither backtracks into one of them nor still has it open, the built-in has cut it.

use super::lines::{along, title};
use super::tip::Tip;
use super::{Kind, SearchTree};
use crate::events::Kind as EventKind;
use crate::events::{Alternative, Branch, Event, Inspector};
use crate::term::Set;

#[derive(Clone, Debug)]
struct Stump {
    /// The edge that would have been taken.
    tip: Tip,
    /// Which alternative it is part of.
    identity: Identity,
}

/// When an alternative arose, whether it is a branch, and whether it is a built-in's answers.
type Identity = (u64, bool, bool);

fn identity(way: &Alternative) -> Identity {
    (way.since, way.is_branch, way.clauses.is_empty())
}

/// The first ways that are open after an event. A cut is told before it drops the newest ones.
pub fn ways_after(
    event: &Event,
    since: u64,
    most: usize,
    query: &dyn Inspector,
) -> Vec<Alternative> {
    let dropped = if let EventKind::Cut { pruned } = &event.kind { pruned.len() } else { 0 };
    if dropped >= Alternative::MOST_PRUNED {
        return vec![];
    }
    query.alternatives_since(since, dropped + most).into_iter().skip(dropped).collect()
}

/// The ways that arose between two events, and were open at the second.
#[derive(Clone, Debug)]
struct Offer {
    from: u64,
    to: u64,
    stumps: Vec<Stump>,
}

#[derive(Clone, Debug, Default)]
pub struct Stumps {
    /// Those that wait for the next node, so that the way taken comes before the ways dropped.
    due: Vec<Stump>,
    offers: Vec<Offer>,
}

impl Stumps {
    /// Settles the offers that the search has left, on going back to the event `standing`.
    pub fn backtrack(&mut self, event: &Event, standing: u64) {
        let takes_up = |offer: &Offer| match event.kind {
            EventKind::Redo => offer.from < event.invocation && event.invocation <= offer.to,
            EventKind::Branch { branch: Branch::Or, .. } => {
                offer.from <= standing && standing < offer.to
            }
            _ => false,
        };
        while let Some(offer) = self.offers.pop_if(|offer| offer.to > standing || takes_up(offer)) {
            if !takes_up(&offer) && !matches!(event.kind, EventKind::Exception { .. }) {
                self.due.extend(offer.stumps);
            }
        }
    }
}

impl SearchTree {
    /// Finds out what an event throws away, and what it offers to a built-in.
    pub(super) fn note_cuts(&mut self, event: &Event, query: &mut dyn Inspector) {
        match &event.kind {
            EventKind::Cut { pruned } => {
                self.drop_all(pruned);
                self.add_stumps();
            }
            EventKind::Branch { pruned, otherwise, .. } => {
                self.drop_all(pruned);
                if let Some(way) = otherwise {
                    let stumps = self.stumps_of(way, "else");
                    self.growth.stumps.due.extend(stumps);
                }
            }
            EventKind::Exit => self.settle_offers(event, query),
            _ => {}
        }
        if let Some(caller) = event.proving().filter(|&caller| caller > 0)
            && self.growth.tip_after(caller).may_cut
            && query.waiting(1).is_empty()
        {
            let from = self.growth.stumps.offers.last().map_or(0, |offer| offer.to).max(caller);
            let ways = self.open_ways(from, event, query);
            let stumps = ways.iter().flat_map(|way| self.stumps_of(way, "or")).collect();
            self.growth.stumps.offers.push(Offer { from, to: event.number, stumps });
        }
    }

    /// The ways since an event. Finding them takes time, which counts towards the tree's limit.
    fn open_ways(&mut self, since: u64, event: &Event, query: &dyn Inspector) -> Vec<Alternative> {
        let ways = ways_after(event, since, Alternative::MOST_PRUNED, query);
        self.growth.events += ways.len() / 4;
        ways
    }

    /// When a built-in exits, what it was offered and has not kept open is cut.
    fn settle_offers(&mut self, event: &Event, query: &dyn Inspector) {
        let invocation = event.invocation;
        let offers = &mut self.growth.stumps.offers;
        let own = offers.split_off(offers.partition_point(|offer| offer.to < invocation));
        if own.iter().any(|offer| !offer.stumps.is_empty()) {
            let open: Set<Identity> =
                self.open_ways(invocation, event, query).iter().map(identity).collect();
            let offered = own.into_iter().rev().flat_map(|offer| offer.stumps);
            self.growth.stumps.due.extend(offered.filter(|stump| !open.contains(&stump.identity)));
        }
    }

    fn drop_all(&mut self, pruned: &[Alternative]) {
        let mut stumps = Vec::from_iter(pruned.iter().flat_map(|way| self.stumps_of(way, "or")));
        if let Some(last) = stumps.last().filter(|_| pruned.len() >= Alternative::MOST_PRUNED) {
            let mut rest = last.clone();
            rest.tip.label = vec!["the choices above, too".into()];
            rest.tip.clause = None;
            stumps.push(rest);
        }
        self.growth.stumps.due.extend(stumps);
    }

    /// A stump for each clause of an alternative, or for all of it. `side` is the word for a branch.
    fn stumps_of(&mut self, way: &Alternative, side: &str) -> Vec<Stump> {
        let start = self.growth.tip_after(way.since);
        let stump = |label: Vec<String>, clause| {
            let mut tip = start.clone();
            tip.label = label;
            tip.clause = clause;
            Stump { tip, identity: identity(way) }
        };
        if way.is_branch {
            // The bindings are on the edge beside it.
            let first = start.label.iter().take(1).cloned().collect();
            return vec![stump(along(first, side), start.clause)];
        }
        let clauses = way.clauses.iter();
        let mut stumps = Vec::from_iter(
            clauses.map(|clause| stump(vec![title(clause)], Some(self.locate(clause)))),
        );
        if way.has_more_clauses {
            stumps.push(stump(vec!["later clauses".into()], None));
        } else if stumps.is_empty() {
            stumps.push(stump(vec!["more answers".into()], None));
        }
        stumps
    }

    pub(super) fn add_stumps(&mut self) {
        for Stump { tip, .. } in std::mem::take(&mut self.growth.stumps.due) {
            if !self.is_complete() {
                return;
            } else if self.nodes.len() >= self.most_nodes {
                self.leave_out(&tip);
            } else {
                self.push(&tip, Kind::Cut, vec!["✂ cut off".into()]);
            }
        }
    }
}
