//! The variables that constraints narrow, and how a narrowing reads.

use super::{OpenGoal, Site};
use std::sync::Arc;

/// A variable, just before a constraint takes values from it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constrained {
    /// The name that it has in the trace.
    pub name: Arc<str>,
    /// The name that it has in the constraint's clause, if it has one there.
    pub written: Option<Arc<str>>,
    /// Its values, as `in/2` takes them.
    pub domain: String,
}

/// A constraint's text in the source, on one line.
fn as_written(constraint: &OpenGoal) -> Option<(String, &Site)> {
    let site = constraint.site.as_ref().filter(|site| !site.span.is_empty())?;
    Some((Vec::from_iter(site.clause.text[site.span.clone()].split_whitespace()).join(" "), site))
}

impl Constrained {
    /// The variable with its domain, and a last remark. One that has no name of its own, such as
    /// those of `length/2`, goes by the name that the constraint's clause has for it.
    fn wording(&self) -> (String, Option<String>) {
        let Constrained { name, written, domain } = self;
        match written.as_ref().filter(|_| name.starts_with('_')) {
            Some(written) => {
                (format!("{written} in {domain}"), Some(format!(", where {written} is {name}")))
            }
            None => (format!("{name} in {domain}"), None),
        }
    }
}

pub(super) fn narrowing(
    variable: &Constrained,
    after: &str,
    constraint: Option<&OpenGoal>,
) -> String {
    let (variable, remark) = variable.wording();
    let by = match (remark, constraint, constraint.and_then(as_written)) {
        (Some(remark), _, Some((text, site))) => format!(", by {text} in {site}{remark}"),
        (_, Some(constraint), _) => format!(", by {constraint}"),
        _ => String::new(),
    };
    format!("{variable} becomes {after}{by}")
}

pub(super) fn conflict(
    emptied: Option<&Constrained>,
    value: Option<&str>,
    constraint: Option<&OpenGoal>,
) -> String {
    let tight = |text: &str| text.replace(' ', "");
    let culprit = constraint.map_or("a constraint".into(), |goal| match as_written(goal) {
        Some((text, site)) if tight(&text) != tight(&goal.text) => {
            format!("{text} in {site}, now {},", goal.text)
        }
        _ => goal.to_string(),
    });
    match (emptied.map(Constrained::wording), value) {
        (Some((variable, _)), Some(value)) => format!("{variable} cannot be {value}"),
        (Some((variable, remark)), None) => {
            format!("{culprit} leaves no value for {variable}{}", remark.unwrap_or_default())
        }
        (None, _) => format!("{culprit} cannot hold"),
    }
}
