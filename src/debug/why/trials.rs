//! Finds out whether a cut threw away an answer, by running the query again without it.
//!
//! A trial reaches goals that the program never would, so it must do nothing that lasts. It passes
//! over the built-ins that print, and gives up at any other that is not known to be harmless. It
//! also gives up after a fixed number of events, since a program may loop without its cut.

use crate::events::{Action, Binding, Event, Inspector, Kind, Site};
use crate::term::Set;
use std::sync::LazyLock;

/// How many of the newest cuts are tried.
const MAX_SUSPECTS: usize = 8;
/// A longer search is not run again.
const MAX_EVENTS: usize = 50_000;
/// How many more events than the search itself a trial may have.
const SPARE_EVENTS: usize = 10_000;
/// How many goals of the query an answer shows.
const MAX_GOALS: usize = 8;

/// The built-ins that leave nothing behind on backtracking, and give the same answers each time.
static HARMLESS: LazyLock<Set<&str>> = LazyLock::new(|| {
    "true otherwise fail false repeat call not \\+ once ignore forall catch apply phrase >> ^ \
     = \\= == \\== @< @> @=< @>= =@= \\=@= compare unify_with_occurs_check subsumes_term dif freeze \
     when is < > =< >= =:= =\\= succ plus between var nonvar atom number integer float atomic \
     compound callable is_list string ground must_be functor arg =.. copy_term term_variables \
     setarg b_setval b_getval nb_getval clause findall bagof setof aggregate aggregate_all limit \
     distinct member memberchk append length nth0 nth1 last reverse select selectchk permutation \
     nextto delete subtract intersection union subset flatten numlist sum_list sumlist max_list \
     min_list max_member min_member list_to_set is_set same_length msort sort keysort predsort \
     maplist foldl include exclude partition pairs_keys pairs_values pairs_keys_values \
     atom_codes atom_chars atom_length atom_concat atom_number atom_string atomic_list_concat \
     char_code char_type code_type number_codes number_chars number_string sub_atom sub_string \
     string_chars string_codes string_concat string_length split_string upcase_atom downcase_atom \
     empty_assoc get_assoc put_assoc list_to_assoc assoc_to_list list_to_ord_set ord_memberchk \
     ord_union ord_subtract ord_add_element #= #\\= #< #> #=< #>= #\\/ #/\\ #<==> #==> in ins \
     all_different all_distinct sum label labeling indomain"
        .split_whitespace()
        .collect()
});

/// What an event says of the goal that it belongs to.
#[derive(PartialEq)]
enum Effect {
    None,
    /// It only writes on the current output, and succeeds.
    Prints,
    Unknown,
}

fn effect(event: &Event) -> Effect {
    match &event.kind {
        // A table is filled unseen.
        Kind::Call if event.tabled => Effect::Unknown,
        Kind::Call if event.built_in => match (&*event.predicate.name, event.predicate.arity) {
            ("nl", 0) | ("format", 1 | 2) => Effect::Prints,
            ("write" | "writeln" | "writeq" | "print" | "tab" | "put_char", 1) => Effect::Prints,
            // Arithmetic has a few functions whose values change from run to run.
            _ if ["random", "cputime", "realtime"].iter().any(|it| event.goal.contains(it)) => {
                Effect::Unknown
            }
            (name, _) if HARMLESS.contains(name) => Effect::None,
            _ => Effect::Unknown,
        },
        // The library's private goals have no ports, so a trial could not stop them.
        Kind::Unify { clause, .. }
            if clause.is_closure
                || clause.text.contains("system:")
                || clause.text.contains("'$") =>
        {
            Effect::Unknown
        }
        _ => Effect::None,
    }
}

/// Whether two cuts are written at one place. A cut in the query has no site.
fn is_same(left: &Option<Site>, right: &Option<Site>) -> bool {
    let key = |Site { clause, position, .. }: &Site| {
        (clause.predicate.clone(), clause.number, clause.line, *position)
    };
    left.as_ref().map(key) == right.as_ref().map(key)
}

/// An answer that the query has without some cuts.
#[derive(Clone, Debug)]
pub struct LostAnswer {
    pub cuts: Vec<Option<Site>>,
    pub goals: Vec<String>,
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Debug)]
struct Trial {
    omitted: Vec<Option<Site>>,
    /// Whether every cut that would drop something joins `omitted`.
    omits_all: bool,
    events_left: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Trials {
    /// The cuts that have dropped something, the newest last.
    suspects: Vec<Option<Site>>,
    /// How many events the search itself had.
    events: usize,
    has_effects: bool,
    begun: usize,
    /// How many trials have run to their end without an answer.
    refuted: usize,
    running: Option<Trial>,
    pub lost: Option<LostAnswer>,
}

impl Trials {
    /// Takes an event of the search itself, and the action that it gets.
    pub fn watch(&mut self, event: &Event, action: Action) {
        self.events += 1;
        self.has_effects |= action == Action::Skip || effect(event) == Effect::Unknown;
        if matches!(&event.kind, Kind::Cut { pruned } if !pruned.is_empty()) {
            self.suspects.retain(|known| !is_same(known, &event.site));
            self.suspects.push(event.site.clone());
            self.suspects.drain(..self.suspects.len().saturating_sub(MAX_SUSPECTS));
        }
    }

    /// There is a trial for each cut alone, and then one without any cut. That one matters even if
    /// only one cut has dropped something, since a later cut may then drop the same answer.
    fn count(&self) -> usize {
        self.suspects.len() + usize::from(!self.suspects.is_empty())
    }

    pub fn have_begun(&self) -> bool {
        self.begun > 0
    }

    /// Whether the query is known to fail without its cuts too.
    pub fn have_cleared_the_cuts(&self) -> bool {
        self.refuted == self.count()
    }

    /// Starts the next trial, if there is one.
    pub fn begin(&mut self) -> bool {
        let can_rerun = !self.has_effects && self.events <= MAX_EVENTS;
        if !can_rerun || self.lost.is_some() || self.begun == self.count() {
            return false;
        }
        let alone = self.suspects.iter().rev().nth(self.begun);
        self.running = Some(Trial {
            omitted: alone.into_iter().cloned().collect(),
            omits_all: alone.is_none(),
            events_left: self.events + SPARE_EVENTS,
        });
        self.begun += 1;
        true
    }

    pub fn end(&mut self, has_failed: bool) {
        self.refuted += usize::from(self.running.take().is_some() && has_failed);
    }

    /// Takes an event of a trial. Once the trial is over, every goal is made to fail.
    pub fn steer(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        if let Kind::Exception { ball } = &event.kind {
            // A limit has struck, so what follows says nothing about the program.
            if !ball.starts_with("error(") || ball.starts_with("error(resource_error") {
                self.running = None;
            }
            return Action::Creep;
        }
        let effect = effect(event);
        self.running.take_if(|trial| trial.events_left == 0 || effect == Effect::Unknown);
        let Some(trial) = &mut self.running else { return Action::Fail };
        trial.events_left -= 1;
        if event.proving() == Some(0) && query.waiting(1).is_empty() && !trial.omitted.is_empty() {
            let cuts = std::mem::take(&mut trial.omitted);
            let mut goals = query.query(MAX_GOALS + 1);
            if goals.len() > MAX_GOALS {
                goals = vec!["the query".into()];
            }
            goals.retain(|goal| goal != "!");
            let mut bindings = query.answer();
            bindings.retain(|binding| !binding.name.starts_with('_'));
            self.lost = Some(LostAnswer { cuts, goals, bindings });
            self.running = None;
            return Action::Fail;
        }
        match &event.kind {
            Kind::Cut { .. } if trial.omitted.iter().any(|cut| is_same(cut, &event.site)) => {
                Action::Omit
            }
            Kind::Cut { pruned } if trial.omits_all && !pruned.is_empty() => {
                trial.omitted.push(event.site.clone());
                self.running.take_if(|trial| trial.omitted.len() > MAX_SUSPECTS);
                Action::Omit
            }
            _ if effect == Effect::Prints => Action::Omit,
            _ => Action::Creep,
        }
    }
}
