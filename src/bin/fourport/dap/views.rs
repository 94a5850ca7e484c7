//! The stack and the variables, at a moment of the record or at an outcome.
//!
//! A frame's number is its place in the stack. The record has the variables of the innermost clause
//! and of the query, so those are the two scopes.

use super::program::Outcome;
use super::sources::Sources;
use fourport::trace::{Binding, Kind, Moment, Site};
use serde_json::{Value, json};

const CLAUSE_SCOPE: u64 = 1;
const QUERY_SCOPE: u64 = 2;

/// What the client is looking at.
#[derive(Clone, Copy)]
pub enum View<'session> {
    Moment(&'session Moment),
    Outcome(&'session Outcome),
}

fn place(sources: &mut Sources, site: Option<&Site>) -> Option<Value> {
    match site {
        Some(site) => sources.place(&site.clause, site.span.clone()),
        None => Some(sources.place_of_query()),
    }
}

fn named(bindings: &[Binding]) -> Vec<(&str, &str)> {
    bindings.iter().map(|binding| (&*binding.name, &*binding.value)).collect()
}

impl<'session> View<'session> {
    pub fn title(self) -> String {
        match self {
            View::Moment(moment) => moment.event.to_string(),
            View::Outcome(Outcome::Answer { shown, .. }) => {
                format!("Answer: {}", shown.to_string().replace('\n', " "))
            }
            View::Outcome(Outcome::NoAnswer) => "No more answers".into(),
            View::Outcome(Outcome::Error(message)) => format!("Error: {message}"),
        }
    }

    /// The event, and then the goals around it, each where it is called.
    pub fn frames(self, sources: &mut Sources) -> Vec<Value> {
        let mut frames = Vec::new();
        if let View::Moment(moment) = self {
            let here = match &moment.event.kind {
                Kind::Unify { clause, .. } => sources.place(clause, 0..0),
                _ => place(sources, moment.event.site.as_ref()),
            };
            frames.push((self.title(), here));
            for goal in moment.goals.iter().skip(usize::from(moment.is_port())) {
                let name = format!("({}) {}", goal.depth, goal.text);
                frames.push((name, place(sources, goal.site.as_ref())));
            }
            if let Some(outermost) = moment.goals.last().filter(|goal| goal.depth > 1) {
                frames.push((format!("and {} more", outermost.depth - 1), None));
            }
        } else {
            frames.push((self.title(), place(sources, None)));
        }
        let frame = |(id, (name, place)): (usize, (String, Option<Value>))| {
            let mut frame = place.unwrap_or_else(|| json!({ "line": 0, "column": 0 }));
            frame["id"] = json!(id);
            frame["name"] = json!(name);
            frame
        };
        frames.into_iter().enumerate().map(frame).collect()
    }

    pub fn scopes(self, frame: u64) -> Vec<Value> {
        let clause = match self {
            View::Moment(moment) if frame == 0 => moment.clause.as_ref(),
            _ => None,
        };
        let clause = clause.map(|clause| (clause.to_string(), CLAUSE_SCOPE));
        let scopes = clause.into_iter().chain([("query".into(), QUERY_SCOPE)]);
        let scope = |(name, number)| json!({ "name": name, "variablesReference": number, "expensive": false });
        scopes.map(scope).collect()
    }

    fn values(self, scope: u64) -> Vec<(&'session str, &'session str)> {
        match (self, scope) {
            (View::Moment(moment), CLAUSE_SCOPE) if moment.clause.is_some() => {
                named(&moment.variables)
            }
            (View::Moment(moment), QUERY_SCOPE) => named(&moment.query_variables),
            (View::Outcome(Outcome::Answer { shown, .. }), QUERY_SCOPE) => {
                shown.parts().iter().flat_map(|part| bindings_in(part)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn variables(self, scope: u64) -> Vec<Value> {
        let variable =
            |(name, value)| json!({ "name": name, "value": value, "variablesReference": 0 });
        self.values(scope).into_iter().map(variable).collect()
    }

    /// The value of a variable of the clause, or else of the query.
    pub fn value_of(self, name: &str) -> Option<&'session str> {
        // The trace adds a prime or a number to a name that it has given to another variable.
        let is_renamed = |shown: &str| {
            let number =
                |rest: &str| rest.strip_prefix('_').is_some_and(|it| it.parse::<u64>().is_ok());
            shown.strip_prefix(name).is_some_and(|rest| rest.starts_with('\'') || number(rest))
        };
        [CLAUSE_SCOPE, QUERY_SCOPE].into_iter().find_map(|scope| {
            let values = self.values(scope);
            let exact = values.iter().find(|(shown, _)| *shown == name);
            let renamed =
                || values.iter().find(|(shown, _)| scope == CLAUSE_SCOPE && is_renamed(shown));
            exact.or_else(renamed).map(|(_, value)| *value)
        })
    }
}

/// The names and values in a part of an answer: `X = 1`, `X = Y, Y = 1`, or a goal that still waits.
fn bindings_in(part: &str) -> Vec<(&str, &str)> {
    let is_name = |text: &str| {
        text.starts_with(|first: char| first == '_' || first.is_uppercase())
            && text.chars().all(|it| it == '_' || it.is_alphanumeric())
    };
    let mut names = Vec::new();
    let mut rest = part;
    while let Some((name, value)) = rest.split_once(" = ").filter(|(name, _)| is_name(name)) {
        names.push(name);
        match value.split_once(", ").filter(|(next, _)| is_name(next)) {
            Some((_, further)) => rest = further,
            None => return names.into_iter().map(|name| (name, value)).collect(),
        }
    }
    vec![("waiting", part)]
}
