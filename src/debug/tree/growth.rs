//! Growing the tree from events.
//!
//! The *tip* is where the tree grows next: a node, and the label so far of the edge that leaves it.
//! Taking a clause or making a binding adds to that label, and the next call ends the edge in a new
//! node. A copy of the tip is kept for each event, so backtracking to an event finds the tip as it
//! was then, and the next node becomes a new branch there.
//!
//! The goals that a built-in such as `\+` or `findall/3` calls hang from the built-in's node.

use super::lines::{MOST_GOALS, along, packed, resolvent, shortened, title};
use super::stumps::{Stumps, ways_after};
use super::tip::Tip;
use super::{Kind, Node, SearchTree};
use crate::events::Kind as EventKind;
use crate::events::{Action, Clause, Event, Inspector, Tracer};
use crate::syntax::Text;
use std::sync::Arc;

/// The lines beside an edge.
const MOST_LABELS: usize = 6;
/// Events count towards the limit too, or a tree with few nodes could take very long. Each answer of
/// a deep recursion adds one node, but has an exit event for every level.
const EVENTS_PER_NODE: usize = 10;
/// Of a longer source only the clauses that were used are kept.
const LONGEST_SOURCE: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct Growth {
    tips: Vec<Tip>,
    pub stumps: Stumps,
    pub events: usize,
    /// The newest node that the search itself has reached.
    newest: usize,
    /// Where backtracking went back to, if the last event was the `Undo` that said so.
    undone_to: Option<u64>,
    /// Whether the search has gone forward since the last node was added.
    advanced: bool,
    /// Whether an exception is on its way out.
    throwing: bool,
    /// Whether the last event left anything to do.
    pub is_unfinished: bool,
}

impl Growth {
    /// The tip as it was after an event that backtracking has not undone.
    pub fn tip_after(&self, event: u64) -> Tip {
        let standing = self.tips.partition_point(|tip| tip.event <= event);
        self.tips[..standing].last().cloned().unwrap_or_default()
    }
}

impl Tracer for SearchTree {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        if let EventKind::Undo = event.kind {
            self.growth.undone_to = Some(event.previous);
        } else if self.is_complete() {
            self.grow(event, query);
        }
        match event.kind {
            _ if !self.is_complete() => self.when_full,
            EventKind::Call if event.tabled => Action::LookUp,
            _ => Action::Creep,
        }
    }
}

impl SearchTree {
    fn grow(&mut self, event: &Event, query: &mut dyn Inspector) {
        let is_first = self.query.is_empty();
        if is_first {
            let goals = query.query(MOST_GOALS * 8);
            self.query = goals.join(", ");
            self.nodes[0].lines = resolvent(goals);
        }
        let mut tip = self.backtrack(event);
        self.growth.events += 1;
        self.has_tables |= event.tabled;
        let is_full = self.nodes.len().max(self.growth.events / EVENTS_PER_NODE) >= self.most_nodes;
        let is_own = tip.invocation == event.invocation;
        match &event.kind {
            EventKind::Call | EventKind::Cut { .. } | EventKind::Exit if is_full => {
                return self.leave_out(&tip);
            }
            EventKind::Call | EventKind::Cut { .. } => {
                tip = self.add_goal(tip, event, query, is_first)
            }
            EventKind::Unify { clause, variables } => {
                // That a clause's variable stands for another variable is plain from the next node.
                let values =
                    variables.iter().filter(|it| !crate::syntax::is_variable_name(&it.value));
                tip.label = [vec![title(clause)], packed(&event.bindings), packed(values)].concat();
                tip.clause = Some(self.locate(clause));
                self.growth.advanced = true;
            }
            EventKind::Branch { .. } => tip.label = along(tip.label, &event.label().to_lowercase()),
            EventKind::Exit => {
                if is_own && (event.built_in || event.tabled) {
                    let way = if event.tabled { "table" } else { "holds" };
                    tip.label = [vec![way.into()], packed(&event.bindings)].concat();
                    tip.domains
                        .retain(|domain| !event.bindings.iter().any(|it| it.name == domain.0));
                }
                self.growth.advanced = true;
            }
            EventKind::Narrow { variable, after, .. } => {
                tip.domains.retain(|domain| domain.0 != variable.name);
                tip.domains.push((variable.name.clone(), after.clone()));
            }
            EventKind::Conflict { emptied, value, constraint } => {
                let first = match emptied {
                    Some(_) if value.is_some() => shortened(&format!("✗ {}", event.text(true))),
                    Some(variable) => format!("✗ no value left for {}", variable.name),
                    None => "✗ false".into(),
                };
                let by = constraint.as_ref().map(|goal| shortened(&format!("by {}", goal.text)));
                self.add(&tip, Kind::Failure, [first].into_iter().chain(by).collect());
            }
            EventKind::Fail
                if is_own && (self.growth.newest == tip.node || fails_on_a_proof(event)) =>
            {
                let words = match (event.built_in, event.tabled) {
                    (true, _) => "✗ false",
                    (_, true) => "✗ not in its table",
                    _ => "✗ no clause matches",
                };
                self.add(&tip, Kind::Failure, vec![words.into()]);
            }
            EventKind::Exception { ball } if !self.growth.throwing => {
                let lines = vec!["⚠ exception".into(), shortened(ball)];
                self.add(&tip, Kind::Error, lines);
            }
            _ => {}
        }
        self.note_cuts(event, query);
        self.note_ending(&tip, event, query);
        self.growth.throwing = matches!(event.kind, EventKind::Exception { .. });
        self.growth.tips.push(Tip { event: event.number, ..tip });
    }

    /// Ends the edge in the node of a call or a cut, and gives the tip there.
    fn add_goal(
        &mut self,
        mut tip: Tip,
        event: &Event,
        query: &mut dyn Inspector,
        is_first: bool,
    ) -> Tip {
        let is_call = matches!(event.kind, EventKind::Call);
        if tip.label.is_empty() && tip.invocation == event.parent && event.parent > 0 {
            tip.label.push("inside".into());
        }
        let first = if is_call { event.goal.clone() } else { "!".into() };
        let lines = resolvent([vec![first], query.waiting(MOST_GOALS)].concat());
        let is_root = is_first && lines == self.nodes[0].lines;
        let node = if is_root { 0 } else { self.add(&tip, Kind::Goal, lines) };
        self.nodes[node].goal = event.site.as_ref().map(|site| {
            let [source, first, _] = self.locate(&site.clause);
            [source, first + site.line() - site.clause.line]
        });
        self.growth.advanced = !is_call;
        // These three never cut, and are common enough for the saving to count.
        let may_cut =
            event.built_in && !matches!(&*event.predicate.name, "call" | "catch" | "findall");
        Tip { node, invocation: if is_call { event.number } else { 0 }, may_cut, ..Tip::default() }
    }

    /// Adds the leaf of an answer, and finds out whether the search could end with this event.
    fn note_ending(&mut self, tip: &Tip, event: &Event, query: &mut dyn Inspector) {
        let is_answer = event.proving() == Some(0) && query.waiting(1).is_empty();
        if is_answer {
            let mut lines = packed(query.answer().iter().filter(|it| !it.name.starts_with('_')));
            lines.resize(lines.len().max(1), "true".into());
            lines[0].insert_str(0, "✓ ");
            self.add(tip, Kind::Success, lines);
        }
        let has_ways = || !ways_after(event, 0, 1, query).is_empty();
        self.growth.is_unfinished = match event.kind {
            EventKind::Exception { .. } => event.parent > 0,
            EventKind::Fail if event.parent == 0 => has_ways(),
            _ => !is_answer || has_ways(),
        };
    }

    /// Drops the tips that backtracking has undone, and gives the one that stands.
    fn backtrack(&mut self, event: &Event) -> Tip {
        let standing = self.growth.undone_to.take().unwrap_or(event.previous);
        self.growth.stumps.backtrack(event, standing);
        let tip = self.growth.tip_after(standing);
        let tips = &mut self.growth.tips;
        let newest = tips.drain(tips.partition_point(|tip| tip.event <= standing)..).next_back();
        let left = newest.or_else(|| matches!(event.kind, EventKind::Redo).then(|| tip.clone()));
        // Backtracking straight after a success means that a built-in such as `findall/3` has taken
        // the proof. The branch ends in `true`.
        if let Some(left) = left.filter(|_| self.growth.advanced) {
            self.add(&left, Kind::Goal, vec!["true".into()]);
        }
        tip
    }

    /// Adds the node that the search has reached, and after it the stumps that were waiting for it.
    fn add(&mut self, tip: &Tip, kind: Kind, lines: Vec<String>) -> usize {
        self.growth.newest = self.nodes.len();
        self.growth.advanced = false;
        self.push(tip, kind, lines);
        self.add_stumps();
        self.growth.newest
    }

    pub(super) fn push(&mut self, tip: &Tip, kind: Kind, lines: Vec<String>) {
        let parent = tip.node;
        let depth = self.nodes[tip.node].depth + 1;
        let domain = |(variable, values): &(Arc<str>, String)| {
            let relation = if values.contains(['.', '/']) { "in" } else { "=" };
            shortened(&format!("{variable} {relation} {values}"))
        };
        let mut label = tip.label.clone();
        label.extend(tip.domains.iter().take(MOST_LABELS + 1).map(domain));
        if label.len() > MOST_LABELS {
            label.splice(MOST_LABELS - 1.., ["…".into()]);
        }
        self.nodes.push(Node { parent, depth, kind, label, lines, clause: tip.clause, goal: None });
    }

    /// Ends the tree, which is full.
    pub(super) fn leave_out(&mut self, tip: &Tip) {
        let count = self.nodes.len();
        self.push(tip, Kind::Unexplored, vec!["… left out".into()]);
        self.omission = Some(format!("The search after the first {count} nodes is left out."));
    }

    /// The number of the source that has the clause, and its first and last line there.
    pub(super) fn locate(&mut self, clause: &Clause) -> [usize; 3] {
        let whole = clause.source.as_ref().filter(|source| source.text.len() <= LONGEST_SOURCE);
        // A whole source is known by its address, to save reading it at each step.
        let key = whole
            .map_or_else(|| clause.text.clone(), |source| format!("{:p}", Arc::as_ptr(source)));
        let entry = self.sources.entry(key);
        let source = entry.index();
        let first = if whole.is_some() { clause.line } else { 1 };
        let alone = || Text::new(Some(clause.to_string()), clause.text.clone());
        entry.or_insert_with(|| whole.cloned().unwrap_or_else(alone));
        [source, first, first + clause.text.matches('\n').count()]
    }
}

/// Such a goal fails because of what it has proved, so its failure is a leaf of its own.
fn fails_on_a_proof(event: &Event) -> bool {
    event.is_negation() || event.built_in && &*event.predicate.name == "forall"
}
