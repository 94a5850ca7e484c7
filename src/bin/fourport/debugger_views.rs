//! What the debugger draws: lines of events, the goals, the alternatives and the clause.

use anstyle::{AnsiColor, Style};
use fourport::trace::{Binding, Event, Inspector, Kind, Site};
use unicode_width::UnicodeWidthStr;

/// The depth beyond which lines are indented no further.
const MAX_INDENT: usize = 16;
/// How many goals or alternatives a list has.
const MAX_LISTED: usize = 20;
/// How many lines of a clause are shown on each side of its goal.
const CONTEXT_LINES: usize = 10;

pub struct Painter {
    colour: bool,
}

impl Painter {
    pub fn for_terminal() -> Painter {
        Painter { colour: crate::screen::has_colour() }
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.into() }
    }

    pub fn faint(&self, text: &str) -> String {
        self.paint(Style::new().dimmed(), text)
    }

    pub fn line(&self, event: &Event, detail: bool) -> String {
        let indent = "  ".repeat(event.depth.clamp(1, MAX_INDENT) - 1);
        let colour = match event.kind {
            Kind::Call => AnsiColor::Cyan,
            Kind::Exit => AnsiColor::Green,
            Kind::Redo => AnsiColor::Yellow,
            Kind::Fail => AnsiColor::Red,
            Kind::Exception { .. } => AnsiColor::Magenta,
            _ => return format!("{indent} {}", self.faint(&event.to_string())),
        };
        let label = self.paint(colour.on_default().bold(), &format!("{}:", event.label()));
        format!("{indent}{label} ({}) {}", event.depth, event.text(detail))
    }

    fn row(&self, depth: usize, text: &str, site: Option<&Site>) -> String {
        let site = site.map(|site| self.faint(&format!("  in {site}"))).unwrap_or_default();
        format!("  ({depth}) {text}{site}\n")
    }

    fn list(&self, rows: impl Iterator<Item = String>) -> String {
        let rows = rows.take(MAX_LISTED + 1).enumerate();
        rows.map(|(index, row)| if index < MAX_LISTED { row } else { "  ...\n".into() }).collect()
    }

    pub fn goals(&self, query: &dyn Inspector) -> String {
        let goals = query.goals(MAX_LISTED + 1);
        self.list(goals.iter().map(|goal| self.row(goal.depth, &goal.text, goal.site.as_ref())))
    }

    /// The goals around the last of these events, as their own latest events showed them.
    pub fn past_goals<'log>(&self, events: impl DoubleEndedIterator<Item = &'log Event>) -> String {
        let mut wanted = None;
        let goals = events.rev().filter(|event| {
            let is_next =
                event.kind.port().is_some() && wanted.is_none_or(|it| it == event.invocation);
            wanted = if is_next { Some(event.parent) } else { wanted };
            is_next
        });
        self.list(goals.map(|event| self.row(event.depth, &event.goal, event.site.as_ref())))
    }

    pub fn alternatives(&self, query: &dyn Inspector) -> String {
        let open = query.alternatives(MAX_LISTED + 1);
        if open.is_empty() {
            return "  There are none.\n".into();
        }
        self.list(
            open.iter().map(|it| self.row(it.goal.depth, &it.to_string(), it.goal.site.as_ref())),
        )
    }

    /// The clause's source with the goal underlined, and the values of its variables.
    pub fn clause(&self, site: Option<&Site>, values: &[Binding]) -> String {
        let Some(site) = site else { return "  This goal is part of the query.\n".into() };
        let clause = &site.clause;
        let mut start = 0;
        let mut shown = format!("  {clause}\n");
        for (number, line) in (clause.line..).zip(clause.text.split_inclusive('\n')) {
            let inside = |offset: usize| offset.saturating_sub(start).min(line.trim_end().len());
            let from = inside(site.span.start);
            let to = inside(site.span.end);
            start += line.len();
            if number.abs_diff(site.line()) > CONTEXT_LINES {
                continue;
            }
            let [before, goal, after] = [&line[..from], &line[from..to], line[to..].trim_end()]
                .map(|part| part.replace('\t', "    "));
            let margin = |label: &str| self.faint(&format!("  {label:>4} |"));
            let label = if number > 0 { number.to_string() } else { "".into() };
            let marked = AnsiColor::Yellow.on_default().bold();
            shown += &format!("{} {before}{}{after}\n", margin(&label), self.paint(marked, &goal));
            if from < to {
                let carets = self.paint(marked, &"^".repeat(goal.width()));
                shown += &format!("{} {}{carets}\n", margin(""), " ".repeat(before.width()));
            }
        }
        let is_bound = |binding: &&Binding| *binding.name != binding.value;
        shown.extend(values.iter().filter(is_bound).map(|binding| format!("  {binding}\n")));
        shown.extend(
            values
                .iter()
                .filter(|it| !is_bound(it))
                .map(|it| format!("  {} is unbound\n", it.name)),
        );
        shown
    }
}
