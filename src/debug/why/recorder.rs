//! The tracer that gathers an [`Explanation`].
//!
//! The goals of a proof stay on the heap, and are copied together at the end, so that they share
//! what they have in common. Backtracking takes a failing goal away, so that is copied at once.

use super::{Cause, Explanation, Failure, Reason, Step};
use crate::engine::Term;
use crate::events::{Action, Clause, Event, Inspector, Kind, Terms, Tracer};
use crate::term::{Cell, Tag};
use crate::values::Exporter;
use std::sync::Arc;

/// How many goals a proof has, with as many again for its outer levels. The rest run unseen.
const MAX_STEPS: usize = 10_000;
/// How many levels a failure has.
const MAX_LEVELS: usize = 32;
/// How many reasons a goal has.
const MAX_REASONS: usize = 256;
/// Once about this many cells have been copied for failures, only the outer levels get more.
const MAX_WORK: usize = 4_000_000;
const OUTER_LEVELS: usize = 2;
/// What a failure or a reason counts as, beside its terms.
const WORK_PER_RECORD: usize = 32;

/// A goal that backtracking has not undone, or the query itself.
#[derive(Default)]
struct Call {
    invocation: u64,
    depth: usize,
    text: String,
    is_negation: bool,
    /// The clause that is running, unless it is a closure's.
    clause: Option<Arc<Clause>>,
    /// Whether it has taken an answer from its table, without a proof.
    is_from_table: bool,
    has_exited: bool,
    findings: Findings,
}

/// What has gone wrong inside a goal so far: the parts of its [`Failure`].
#[derive(Default)]
struct Findings {
    reasons: Vec<Reason>,
    inside: Option<Box<Failure>>,
    refutation: Vec<Step>,
    conflict: Option<String>,
    is_cut_short: bool,
    /// The position of the furthest goal to fail in the running clause, or inside a built-in.
    furthest: Option<usize>,
}

pub struct Recorder {
    /// The query, and then one for each goal that the machine keeps.
    calls: Vec<Call>,
    /// The first call that was left out, while it stands.
    overflow: Option<u64>,
    work: usize,
}

impl Default for Recorder {
    fn default() -> Recorder {
        Recorder { calls: vec![Call::default()], overflow: None, work: 0 }
    }
}

impl Tracer for Recorder {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        self.calls.truncate(self.calls.partition_point(|call| call.invocation <= event.previous));
        self.overflow.take_if(|first| *first > event.previous);
        let room = if event.depth <= OUTER_LEVELS { 2 * MAX_STEPS } else { MAX_STEPS };
        match (&event.kind, self.index(event.invocation)) {
            (Kind::Call, _) if self.calls.len() <= room => {
                query.keep_goal();
                let Event { invocation, depth, .. } = *event;
                self.calls.push(Call {
                    invocation,
                    depth,
                    is_negation: event.is_negation(),
                    ..Call::default()
                });
            }
            (Kind::Call | Kind::Redo, None) => {
                self.overflow.get_or_insert(event.invocation);
                if let Some(parent) = self.index(event.parent) {
                    self.calls[parent].findings.is_cut_short = true;
                }
                return Action::Skip;
            }
            (Kind::Unify { clause, .. }, Some(index)) if !clause.is_closure => {
                self.calls[index].clause = Some(clause.clone());
                self.calls[index].is_from_table = false;
                self.add_reason(index, clause, Cause::Unseen);
            }
            (Kind::Mismatch { clause, argument, .. }, Some(index)) => {
                self.add_reason(index, clause, Cause::Head { argument: *argument })
            }
            (Kind::Conflict { .. }, Some(index)) => {
                let Call { clause, findings, .. } = &mut self.calls[index];
                match findings.reasons.last_mut().filter(|_| clause.is_some()) {
                    Some(reason) => reason.cause = Cause::Constraint(event.text(true)),
                    None => findings.conflict = Some(event.text(true)),
                }
            }
            (Kind::Table { .. }, Some(index)) => {
                (self.calls[index].clause, self.calls[index].is_from_table) = (None, true)
            }
            (Kind::Exit, Some(index)) => self.exit(index, event, query),
            // A goal that has had an answer is not to blame: a later one has failed.
            (Kind::Fail, Some(index)) if !self.calls[index].has_exited => {
                self.fail(index, event, query)
            }
            _ => {}
        }
        if event.tabled { Action::Prove } else { Action::Creep }
    }
}

impl Recorder {
    pub fn into_proof(mut self, terms: Terms) -> Explanation {
        let proof = self.steps(terms, 0, usize::MAX);
        let is_complete =
            self.overflow.is_none() && !self.calls.iter().any(|call| call.is_from_table);
        Explanation { holds: true, proof, failure: None, is_complete }
    }

    pub fn into_failure(mut self) -> Explanation {
        let Findings { inside, is_cut_short, .. } = self.calls.swap_remove(0).findings;
        let is_complete = !is_cut_short && inside.iter().all(|failure| failure.is_whole());
        Explanation {
            holds: false,
            proof: vec![],
            failure: inside.map(|failure| *failure),
            is_complete,
        }
    }

    fn index(&self, invocation: u64) -> Option<usize> {
        self.calls.binary_search_by_key(&invocation, |call| call.invocation).ok()
    }

    /// Whether findings are still gathered inside a call. If not, it is marked.
    fn has_room(&mut self, index: usize) -> bool {
        let call = &mut self.calls[index];
        let levels = if self.work < MAX_WORK { MAX_LEVELS } else { OUTER_LEVELS };
        call.findings.is_cut_short |= call.depth >= levels;
        !call.has_exited && !call.findings.is_cut_short
    }

    fn add_reason(&mut self, index: usize, clause: &Arc<Clause>, cause: Cause) {
        let findings = &mut self.calls[index].findings;
        findings.is_cut_short |= findings.reasons.len() >= MAX_REASONS;
        if self.has_room(index) {
            self.work += WORK_PER_RECORD;
            let findings = &mut self.calls[index].findings;
            findings.reasons.push(Reason { clause: clause.clone(), cause });
            findings.furthest = None;
        }
    }

    fn exit(&mut self, index: usize, event: &Event, query: &mut dyn Inspector) {
        let call = &mut self.calls[index];
        call.has_exited = true;
        call.findings = Findings::default();
        call.text.clone_from(&event.goal);
        if let Some(parent) = self.index(event.parent)
            && self.calls[parent].is_negation
            && query.waiting(1).is_empty()
            && self.has_room(parent)
            && let Some(terms) = query.terms()
        {
            self.calls[parent].findings.refutation = self.steps(terms, parent, usize::MAX);
            self.calls[parent].findings.is_cut_short = self.overflow.is_some();
        }
    }

    fn fail(&mut self, index: usize, event: &Event, query: &mut dyn Inspector) {
        let Some(parent) = self.index(event.parent).filter(|&parent| parent < index) else {
            return;
        };
        let Call { clause, findings, .. } = &self.calls[parent];
        let written = clause.as_ref().and_then(|_| event.site.as_ref()?.position);
        // Where the source does not say, a goal is as far on as the goals beside it that stand.
        let is_beside = |call: &&Call| call.depth == event.depth;
        let position =
            written.unwrap_or_else(|| self.calls[parent..index].iter().filter(is_beside).count());
        if findings.furthest >= Some(position) || !self.has_room(parent) {
            return;
        }
        let Some(terms) = query.terms() else { return };
        let found = std::mem::take(&mut self.calls[index].findings);
        let mut held = self.steps(terms, parent, 1);
        let Some(Step { goal, .. }) = held.pop() else { return };
        let failure = Box::new(Failure {
            goal,
            text: event.goal.clone(),
            site: event.site.clone(),
            reasons: found.reasons,
            inside: found.inside.filter(|_| !event.is_exhaustive()),
            refutation: found.refutation,
            conflict: found.conflict,
            is_complete: !found.is_cut_short,
        });
        let Call { clause, findings, .. } = &mut self.calls[parent];
        findings.furthest = Some(position);
        match findings.reasons.last_mut().filter(|_| clause.is_some()) {
            Some(reason) => reason.cause = Cause::Goal { held, failure },
            None => findings.inside = Some(failure),
        }
    }

    /// The standing goals after the call at `outer`, down to so many `levels` inside it.
    fn steps(&mut self, terms: Terms, outer: usize, levels: usize) -> Vec<Step> {
        let heap = &*terms.heap;
        let base = self.calls[outer].depth;
        let calls = &self.calls[outer + 1..];
        let older = |&list: &Cell| heap.arguments(list).get(1).map(|&rest| heap.resolve(rest));
        let kept =
            std::iter::successors(Some(terms.kept), older).take_while(|list| list.is(Tag::List));
        let pairs = calls.iter().rev().zip(kept.map(|list| heap.arguments(list)[0]));
        let (calls_shown, goals): (Vec<&Call>, Vec<Cell>) =
            pairs.filter(|(call, _)| call.depth.saturating_sub(base) <= levels).unzip();
        let (goals, copied) = copy(terms, goals);
        self.work += WORK_PER_RECORD * goals.len() + copied + calls.len() / 8;
        let step = |(call, goal): (&Call, Term)| Step {
            depth: call.depth.saturating_sub(base),
            goal,
            text: call.text.clone(),
            clause: call.clause.clone(),
        };
        calls_shown.into_iter().zip(goals).map(step).rev().collect()
    }
}

/// Copies goals out of the heap under the trace's names, and tells how many subterms that took.
fn copy(Terms { heap, atoms, tracing, .. }: Terms, goals: Vec<Cell>) -> (Vec<Term>, usize) {
    let top = heap.top();
    let list = heap.list(goals);
    let mut exporter = Exporter::new(heap, atoms);
    for variable in heap.variables(list) {
        exporter.name(variable, &tracing.name(heap, variable));
    }
    let list = exporter.export(list);
    let copied = exporter.copied;
    heap.release(top);
    (list.as_list().into_iter().flatten().cloned().collect(), copied)
}
