//! The report of `why_not/1`: the one path of a failure that got furthest.

use super::recorder::{Purpose, Recorder};
use super::trials::{LostAnswer, Trials};
use super::{Cause, Failure, Sort};
use crate::events::{Action, Event, Inspector, Kind, Site, Slip, Tracer};
use std::fmt::{self, Formatter};
use unicode_width::UnicodeWidthStr;

/// How many events are looked at.
const MAX_EVENTS: usize = 2_000_000;
/// How many callers and how many heads are shown.
const MAX_CALLERS: usize = 6;
const MAX_HEADS: usize = 5;
/// How many characters of a line are quoted.
const MAX_QUOTED: usize = 200;

/// A [`Tracer`] that finds out what stops a goal. It displays as the report of `why_not/1`.
///
/// To learn whether a cut threw an answer away, run the query again for each trial:
///
/// ```
/// use fourport::trace::Failure;
///
/// let mut engine = fourport::Engine::new();
/// engine.load("big(X) :- member(X, [1, 2]), !, X > 1.")?;
/// let ask = |engine: &mut fourport::Engine| engine.query("big(X)")?.succeeds();
/// let (_, mut why_not) = engine.observe(Failure::default(), ask);
/// while why_not.begin_trial() {
///     let holds;
///     (holds, why_not) = engine.observe(why_not, ask);
///     why_not.end_trial(matches!(holds, Ok(false)));
/// }
/// assert!(why_not.to_string().contains("Without it, big(2) holds, with X = 2."));
/// # Ok::<(), fourport::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WhyNot {
    recorder: Recorder,
    trials: Trials,
    events: usize,
    has_given_up: bool,
}

impl Default for WhyNot {
    fn default() -> WhyNot {
        WhyNot {
            recorder: Recorder::new(Purpose::Failure),
            trials: Trials::default(),
            events: 0,
            has_given_up: false,
        }
    }
}

impl WhyNot {
    /// The goal that got furthest.
    pub fn culprit(&self) -> Option<&Failure> {
        self.recorder.failure()?.path().last()
    }

    /// Tells whether the failed query is to run again, with a cut left out. That run prints and
    /// changes nothing. It needs a limit on its time or inferences, since a built-in may loop.
    pub fn begin_trial(&mut self) -> bool {
        self.trials.begin()
    }

    /// Ends a trial, which `has_failed` unless it had an answer or an error, or was stopped.
    pub fn end_trial(&mut self, has_failed: bool) {
        self.trials.end(has_failed);
    }
}

impl Tracer for WhyNot {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        if self.trials.have_begun() {
            return self.trials.steer(event, query);
        } else if self.has_given_up {
            return Action::NoDebug;
        }
        let action = self.recorder.event(event, query);
        self.trials.watch(event, action);
        self.events += 1;
        if self.events > MAX_EVENTS && matches!(event.kind, Kind::Call | Kind::Redo) {
            self.recorder.finish_early(query);
            self.has_given_up = true;
            return Action::NoDebug;
        }
        action
    }
}

/// Writes the line of the source that a goal starts on, if that is known, and may mark its start.
fn quote(formatter: &mut Formatter, site: &Site, is_marked: bool) -> fmt::Result {
    if site.span.is_empty() {
        return Ok(());
    }
    let (before, rest) = site.clause.text.split_at(site.span.start);
    let before = before.rsplit('\n').next().unwrap_or_default().trim_start().replace('\t', " ");
    let rest = rest.lines().next().unwrap_or_default().trim_end();
    let line = String::from_iter(before.chars().chain(rest.chars()).take(MAX_QUOTED));
    let number = site.line().to_string();
    writeln!(formatter, "  {number} | {line}")?;
    if is_marked && before.len() < line.len() {
        writeln!(formatter, "  {} | {}^", " ".repeat(number.len()), " ".repeat(before.width()))?;
    }
    Ok(())
}

/// Says what stopped a goal that has no failure inside it.
fn write_culprit(formatter: &mut Formatter, culprit: &Failure) -> fmt::Result {
    let mut details = Vec::from_iter(culprit.conflict.clone());
    let mut has_conflict = culprit.conflict.is_some();
    let mut has_match = false;
    for reason in &culprit.reasons {
        match &reason.cause {
            Cause::Head { argument, wanted, found } => {
                details.push(reason.clause.mismatch(*argument, wanted, found))
            }
            Cause::Constraint(conflict) => {
                has_conflict = true;
                details.push(conflict.clone());
            }
            _ => has_match = true,
        }
    }
    let verdict = match culprit.sort {
        _ if has_conflict => "which the constraints rule out",
        Sort::Tabled if details.is_empty() => "which is not in its table",
        Sort::Clauses | Sort::Tabled if !has_match => "which no clause matches",
        Sort::Negation => "which fails because its goal has an answer",
        _ => "which fails",
    };
    let site = culprit.site.as_ref().map(|site| format!(" in {site}")).unwrap_or_default();
    writeln!(formatter, "It got furthest at {}{site}, {verdict}.", culprit.text)?;
    details.iter().take(MAX_HEADS).try_for_each(|detail| writeln!(formatter, "  {detail}"))?;
    if details.len() > MAX_HEADS {
        writeln!(formatter, "  and so on")?;
    }
    match &culprit.refutation[..] {
        [] => {}
        [step] if let Some(clause) = &step.clause => {
            writeln!(formatter, "  that answer is {}, by {clause}", step.text)?
        }
        steps => {
            let goals = Vec::from_iter(steps.iter().map(|step| &*step.text));
            writeln!(formatter, "  that answer is {}", goals.join(", "))?
        }
    }
    culprit.site.iter().try_for_each(|site| quote(formatter, site, false))
}

fn write_lost(formatter: &mut Formatter, lost: &LostAnswer) -> fmt::Result {
    let places = lost.cuts.iter().map(|site| Site::or_query(site.as_ref()));
    let places = Vec::from_iter(places).join(" and ");
    let [cuts, them] = if lost.cuts.len() > 1 { ["cuts", "them"] } else { ["cut", "it"] };
    write!(formatter, "The {cuts} {places} threw away an answer. ")?;
    write!(formatter, "Without {them}, {} holds", lost.goals.join(", "))?;
    for (index, binding) in lost.bindings.iter().enumerate() {
        write!(formatter, ", {}{binding}", if index == 0 { "with " } else { "" })?;
    }
    writeln!(formatter, ".")?;
    lost.cuts.iter().flatten().try_for_each(|site| quote(formatter, site, true))
}

impl fmt::Display for WhyNot {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let mut path = Vec::from_iter(self.recorder.failure().into_iter().flat_map(Failure::path));
        path.reverse();
        let Some(&culprit) = path.first() else {
            return writeln!(formatter, "No goal was seen to fail.");
        };
        write_culprit(formatter, culprit)?;
        let callers = Vec::from_iter(path.iter().take(MAX_CALLERS).flat_map(|goal| &goal.caller));
        callers.iter().try_for_each(|caller| writeln!(formatter, "  called by {caller}"))?;
        if culprit.depth > callers.len() + 1 {
            writeln!(formatter, "  inside {} more goals", culprit.depth - callers.len() - 1)?;
        }

        // An expression in some head only matters to a goal that no head matches.
        let hints = path.iter().take(MAX_CALLERS + 1).flat_map(|goal| &goal.hint);
        let mut passed = hints.filter(|hint| matches!(hint, Slip::Passed { .. }));
        if let Some(hint) = culprit.hint.as_ref().or_else(|| passed.next()) {
            writeln!(formatter, "Hint: {hint}.")?;
        }
        if let Some(lost) = &self.trials.lost {
            write_lost(formatter, lost)?;
        } else if let Some(cut) = path.iter().find_map(|goal| goal.cut.as_ref())
            && !self.trials.have_cleared_the_cuts()
        {
            writeln!(formatter, "On the way, {cut}.")?;
            cut.site.iter().try_for_each(|site| quote(formatter, site, true))?;
        }
        match self.recorder.dead_ends {
            count if self.has_given_up => writeln!(
                formatter,
                "The search was long: only its first {count} dead ends were compared."
            ),
            count @ 2.. => writeln!(formatter, "That is the furthest of {count} dead ends."),
            _ => Ok(()),
        }
    }
}
