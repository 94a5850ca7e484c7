//! Growing the tree from events.
//!
//! Each event that backtracking has not undone keeps the tip of the tree as it was then: a node,
//! and the edge that leaves it so far. The next goal to be called ends that edge in a new node.
//! What a built-in such as `\+` or `findall/3` proves inside hangs from the built-in's node.

use super::{Kind, Node, SearchTree};
use crate::syntax::Text;
use crate::trace::event::Kind as Step;
use crate::trace::{Action, Alternative, Binding, Branch, Clause, Event, Inspector, Tracer};
use std::sync::Arc;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The columns of a line, and those up to which short parts share one.
const LONGEST: usize = 56;
const SHARED: usize = 26;
/// The goals in a box, and the lines beside an edge.
const MOST_GOALS: usize = 4;
const MOST_LABELS: usize = 6;
/// Bounds the time too: each answer of a deep recursion has one node, but exits every level.
const EVENTS_PER_NODE: usize = 10;
/// Of a longer source only the clauses that were used are kept.
const LONGEST_SOURCE: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
struct Tip {
    /// The event after which the tree was so.
    event: u64,
    node: usize,
    /// The call that `node` stands for, or 0.
    invocation: u64,
    label: Vec<String>,
    clause: Option<[usize; 3]>,
    /// If the event entered the left side of a `;` that is still open, the call whose clause has it.
    either: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Growth {
    tips: Vec<Tip>,
    events: usize,
    /// Whether the search has gone forward since the last node was added.
    advanced: bool,
    /// Whether an exception is on its way out.
    throwing: bool,
}

impl Tracer for SearchTree {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        if self.is_complete() {
            self.grow(event, query);
        }
        if self.is_complete() { Action::Creep } else { self.when_full }
    }
}

impl SearchTree {
    fn grow(&mut self, event: &Event, query: &mut dyn Inspector) {
        let is_first = self.query.is_empty();
        if is_first {
            let goals = query.query(MOST_GOALS * 8);
            (self.query, self.nodes[0].lines) = (goals.join(", "), resolvent(goals));
        }
        let mut tip = self.backtrack(event);
        self.growth.events += 1;
        let is_full = self.nodes.len().max(self.growth.events / EVENTS_PER_NODE) >= self.most_nodes;
        let is_own = tip.invocation == event.invocation;
        match &event.kind {
            Step::Call | Step::Cut { .. } | Step::Exit if is_full => {
                let limit = self.add(&tip, Kind::Unexplored, vec!["… left out".into()]);
                self.omission =
                    Some(format!("The search after the first {limit} nodes is left out."));
            }
            Step::Call | Step::Cut { .. } => {
                let is_call = matches!(event.kind, Step::Call);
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
                tip = Tip {
                    node,
                    invocation: if is_call { event.number } else { 0 },
                    ..Tip::default()
                };
                self.growth.advanced = !is_call;
                if let Step::Cut { pruned } = &event.kind {
                    self.prune(pruned);
                }
            }
            Step::Unify { clause, variables } => {
                // That a clause's variable stands for another variable is plain from the next node.
                let values =
                    variables.iter().filter(|it| !crate::syntax::is_variable_name(&it.value));
                tip.label = [vec![title(clause)], packed(&event.bindings), packed(values)].concat();
                (tip.clause, self.growth.advanced) = (Some(self.locate(clause)), true);
            }
            Step::Branch { branch, pruned } => {
                tip.either = (*branch == Branch::Either).then_some(event.invocation);
                tip.label = along(tip.label, &event.label().to_lowercase());
                self.prune(pruned);
            }
            Step::Exit => {
                if is_own && event.built_in {
                    tip.label = [vec!["holds".into()], packed(&event.bindings)].concat();
                }
                self.growth.advanced = true;
            }
            Step::Fail if is_own && (self.nodes.len() == tip.node + 1 || is_negation(event)) => {
                let words = if event.built_in { "✗ false" } else { "✗ no clause matches" };
                self.add(&tip, Kind::Failure, vec![words.into()]);
            }
            Step::Exception { ball } if !self.growth.throwing => {
                let lines = vec!["⚠ exception".into(), shortened(ball)];
                self.add(&tip, Kind::Error, lines);
            }
            _ => {}
        }
        let ends_query = match event.kind {
            Step::Exit => event.parent == 0,
            Step::Cut { .. } => event.invocation == 0,
            _ => false,
        };
        if ends_query && self.is_complete() && query.waiting(1).is_empty() {
            let mut lines = packed(query.answer().iter().filter(|it| !it.name.starts_with('_')));
            lines.resize(lines.len().max(1), "true".into());
            lines[0].insert_str(0, "✓ ");
            self.add(&tip, Kind::Success, lines);
        }
        if !matches!(event.kind, Step::Undo) {
            self.growth.throwing = matches!(event.kind, Step::Exception { .. });
        }
        self.growth.tips.push(Tip { event: event.number, ..tip });
    }

    /// Drops the tips that backtracking has undone, and gives the one that stands.
    fn backtrack(&mut self, event: &Event) -> Tip {
        let tips = &mut self.growth.tips;
        let standing = tips.partition_point(|tip| tip.event <= event.previous);
        let newest = tips.drain(standing..).next_back();
        let tip = Tip { either: None, ..tips.last().cloned().unwrap_or_default() };
        let left = newest.or_else(|| matches!(event.kind, Step::Redo).then(|| tip.clone()));
        // A proof that is given up unfinished was all that a built-in asked for.
        if let Some(left) = left.filter(|_| self.growth.advanced) {
            self.add(&left, Kind::Goal, vec!["true".into()]);
        }
        tip
    }

    fn add(&mut self, tip: &Tip, kind: Kind, lines: Vec<String>) -> usize {
        let (parent, depth) = (tip.node, self.nodes[tip.node].depth + 1);
        let mut label = tip.label.clone();
        if label.len() > MOST_LABELS {
            label.splice(MOST_LABELS - 1.., ["…".into()]);
        }
        self.nodes.push(Node { parent, depth, kind, label, lines, clause: tip.clause, goal: None });
        self.growth.advanced &= kind == Kind::Cut;
        self.nodes.len() - 1
    }

    /// Adds a stump for each way that will now not be tried.
    fn prune(&mut self, alternatives: &[Alternative]) {
        for Alternative { goal, clauses, is_branch } in alternatives {
            let is_start = |tip: &&mut Tip| match is_branch {
                true => tip.either == Some(goal.invocation),
                false => tip.event == goal.invocation,
            };
            let Some(start) = self.growth.tips.iter_mut().rev().find(is_start) else { continue };
            start.either = None;
            let mut tip = start.clone();
            let stump = || vec!["✂ cut off".into()];
            if clauses.is_empty() {
                let way =
                    tip.label.first().map(|way| format!("{}or", way.trim_end_matches("either")));
                tip.label = vec![way.filter(|_| *is_branch).unwrap_or("more answers".into())];
                self.add(&tip, Kind::Cut, stump());
            }
            for clause in clauses {
                (tip.label, tip.clause) = (vec![title(clause)], Some(self.locate(clause)));
                self.add(&tip, Kind::Cut, stump());
            }
        }
    }

    /// The number of the source that has the clause, and its first and last line there.
    fn locate(&mut self, clause: &Clause) -> [usize; 3] {
        let whole = clause.source.as_ref().filter(|source| source.text.len() <= LONGEST_SOURCE);
        // A whole source is known by its address, to save reading it at each step.
        let key = whole
            .map_or_else(|| clause.text.clone(), |source| format!("{:p}", Arc::as_ptr(source)));
        let entry = self.sources.entry(key);
        let (source, first) = (entry.index(), if whole.is_some() { clause.line } else { 1 });
        let alone = || Text::new(Some(clause.to_string()), clause.text.clone());
        entry.or_insert_with(|| whole.cloned().unwrap_or_else(alone));
        [source, first, first + clause.text.matches('\n').count()]
    }
}

/// Such a goal fails because of what it has proved, so its failure is a leaf of its own.
fn is_negation(event: &Event) -> bool {
    event.built_in && matches!(&*event.predicate.name, "\\+" | "not" | "forall")
}

fn title(clause: &Clause) -> String {
    clause.number.map_or("a clause".into(), |number| format!("clause {number}"))
}

/// The label with one more word for the way that the edge takes.
fn along(mut label: Vec<String>, word: &str) -> Vec<String> {
    match label.first_mut() {
        Some(way) if way == "holds" => *way = word.into(),
        Some(way) => *way = shortened(&format!("{way}, {word}")),
        None => label.push(word.into()),
    }
    label
}

fn shortened(text: &str) -> String {
    let mut columns = 0;
    let beyond = text.char_indices().find(|(_, character)| {
        columns += character.width().unwrap_or(1);
        columns > LONGEST
    });
    beyond.map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// The lines of a box: one for the first goal, and as few as will do for the others.
fn resolvent(mut goals: Vec<String>) -> Vec<String> {
    if goals.len() > MOST_GOALS {
        goals.splice(MOST_GOALS.., ["…".into()]);
    }
    let [first, rest @ ..] = &goals[..] else { return vec![] };
    let first = shortened(first) + if rest.is_empty() { "" } else { "," };
    let rest = filled(rest.iter().cloned(), first.width().max(SHARED));
    [vec![first], rest].concat()
}

fn packed<'event>(bindings: impl IntoIterator<Item = &'event Binding>) -> Vec<String> {
    filled(bindings.into_iter().map(Binding::to_string), SHARED)
}

/// Joins the parts with commas, in lines of about `columns`.
fn filled(parts: impl Iterator<Item = String>, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = vec![];
    for part in parts.map(|part| shortened(&part)) {
        match lines.last_mut() {
            Some(line) if line.width() + 2 + part.width() <= columns || part == "…" => {
                *line += &format!(", {part}");
            }
            line => {
                line.into_iter().for_each(|line| line.push(','));
                lines.push(part);
            }
        }
    }
    lines
}
