//! What the debugger shows, and where it stops.

use super::{Port, Predicate};
use std::fmt;

/// How far debugging is switched on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Queries run as compiled code.
    #[default]
    Off,
    /// Tracing starts at the next spy point.
    Debug,
    /// Every port is an event.
    Trace,
}

/// The predicates of one name, and of one arity if that is given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pattern {
    /// Without quotes.
    pub name: String,
    /// `None` for any.
    pub arity: Option<usize>,
}

/// The debugger's settings, which `trace/0`, `spy/1`, `leash/1` and their kin also change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How far debugging is switched on.
    pub mode: Mode,
    /// Whether the steps between ports are printed too.
    pub detail: bool,
    /// The ports at which a debugger waits for a key.
    pub leashed: Vec<Port>,
    /// The ports that are reported.
    pub visible: Vec<Port>,
    /// The predicates whose ports start tracing.
    pub spies: Vec<Pattern>,
    /// The predicates whose ports, these of them, are reported in any mode, without waiting.
    pub trace_points: Vec<(Pattern, Vec<Port>)>,
    /// Unless empty, the only predicates that are reported.
    pub only: Vec<Pattern>,
    /// The deepest goals that are reported.
    pub max_depth: Option<usize>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            mode: Mode::Off,
            detail: false,
            leashed: Port::ALL.into(),
            visible: Port::ALL.into(),
            spies: vec![],
            trace_points: vec![],
            only: vec![],
            max_depth: None,
        }
    }
}

impl Pattern {
    /// Whether the predicate is one of these.
    pub fn matches(&self, predicate: &Predicate) -> bool {
        self.has(&predicate.name, predicate.arity)
    }

    pub(crate) fn has(&self, name: &str, arity: usize) -> bool {
        self.name == name && self.arity.is_none_or(|own| own == arity)
    }
}

/// From `name/arity`, `name//arity` or `name`.
impl From<&str> for Pattern {
    fn from(text: &str) -> Pattern {
        let with_arity = |(separator, extra): (&str, usize)| {
            let (name, arity) = text.rsplit_once(separator).filter(|parts| !parts.0.is_empty())?;
            Some((name, Some(arity.parse::<usize>().ok()?.checked_add(extra)?)))
        };
        let (name, arity) =
            [("//", 2), ("/", 0)].into_iter().find_map(with_arity).unwrap_or((text, None));
        Pattern { name: name.into(), arity }
    }
}

impl From<&Predicate> for Pattern {
    fn from(predicate: &Predicate) -> Pattern {
        Pattern { name: predicate.name.to_string(), arity: Some(predicate.arity) }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.arity {
            Some(arity) => Predicate { name: self.name.as_str().into(), arity }.fmt(formatter),
            None => formatter.write_str(&self.name),
        }
    }
}

/// As `debugging/0` prints them.
impl fmt::Display for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mode = match self.mode {
            Mode::Off => "Debugging is off",
            Mode::Debug => "Tracing starts at the next spy point",
            Mode::Trace => "Tracing is on",
        };
        writeln!(formatter, "% {mode}{}.", if self.detail { ", with detail" } else { "" })?;
        let patterns = |patterns: &[Pattern]| patterns.iter().map(Pattern::to_string).collect();
        let rows: [(&str, Vec<String>, &str); 5] = [
            ("Spy points", patterns(&self.spies), "none"),
            ("Ports shown", Port::names(&self.visible), "none"),
            ("Ports that wait", Port::names(&self.leashed), "none"),
            ("Predicates shown", patterns(&self.only), "all"),
            ("Greatest depth", self.max_depth.iter().map(usize::to_string).collect(), "any"),
        ];
        rows.iter().try_for_each(|(title, items, otherwise)| match items.is_empty() {
            true => writeln!(formatter, "% {title}: {otherwise}"),
            false => writeln!(formatter, "% {title}: {}", items.join(", ")),
        })?;
        self.trace_points.iter().try_for_each(|(pattern, ports)| {
            writeln!(formatter, "% Tracing {pattern}: {}", Port::names(ports).join(", "))
        })
    }
}
