//! What the debugger draws: lines of events, the goals, the alternatives and the clause.

use anstyle::{AnsiColor, Style};
use fourport::trace::{Binding, Event, Inspector, Kind, Moment, OpenGoal, Site};
use unicode_width::UnicodeWidthStr;

/// The depth beyond which lines are indented no further.
const MAX_INDENT: usize = 16;
/// How many alternatives a list has.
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

    pub fn goals(&self, goals: &[OpenGoal]) -> String {
        let rows = goals.iter().map(|goal| self.row(goal.depth, &goal.text, goal.site.as_ref()));
        let has_more = goals.last().is_some_and(|outermost| outermost.depth > 1);
        rows.chain(has_more.then(|| "  ...\n".into())).collect()
    }

    pub fn alternatives(&self, query: &dyn Inspector) -> String {
        let open = query.alternatives(MAX_LISTED + 1);
        if open.is_empty() {
            return "  There are none.\n".into();
        }
        let rows =
            open.iter().map(|it| self.row(it.goal.depth, &it.to_string(), it.goal.site.as_ref()));
        rows.take(MAX_LISTED).chain((open.len() > MAX_LISTED).then(|| "  ...\n".into())).collect()
    }

    /// The values of the query's variables, and then the goal's clause with the values of its own.
    pub fn variables(&self, moment: &Moment) -> String {
        let query = values(&moment.query_variables);
        let Some(site) = &moment.event.site else {
            let words = "This goal is part of the query, or of a clause that began untraced.";
            return format!("  {words}\n{query}");
        };
        let title = if query.is_empty() { "" } else { "  the query\n" };
        format!("{title}{query}{}{}", self.clause(site), values(&moment.variables))
    }

    /// The clause's source with the goal underlined.
    fn clause(&self, site: &Site) -> String {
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
        shown
    }
}

/// A line for each variable, the bound ones first.
fn values(variables: &[Binding]) -> String {
    let mut variables = Vec::from_iter(variables);
    variables.sort_by_key(|variable| variable.is_unbound);
    let line = |variable: &&Binding| match variable {
        Binding { is_unbound: false, .. } => format!("  {variable}\n"),
        Binding { name, value, .. } if **name == **value => format!("  {name} is unbound\n"),
        Binding { name, value, .. } => format!("  {name} is unbound, the same as {value}\n"),
    };
    variables.iter().map(line).collect()
}
