//! The debugger in the terminal: a line for each event, and a key at each port.
//!
//! Stepping back only moves a cursor through a log of events, so nothing runs twice. Keys that
//! change the run act on the present, wherever the cursor is.

use crate::arguments::Options;
use crate::debugger_views::Painter;
use crate::keys::{self, Key};
use fourport::Engine;
use fourport::trace::{Action, Event, Inspector, Interest, Kind, Mode, Pattern, Tracer};
use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};

/// How many events can be stepped back through, counting the steps between ports.
const MAX_LOG: usize = 50_000;

const KEYS: &str = "\
  Enter, space, c  creep to the next port     s  skip to the end of this goal
  b, Left          step back                  u  up: finish the calling goal
  Right            step forward again         l  leap to the next spy point
  d                detail on or off           r  retry this goal from its call
  g                the stack of goals         f  fail this goal
  A                the open alternatives      n  nodebug: run on without tracing
  L, v             the clause and its values  a  abort the query
  +, -             spy point on or off        =  the settings
  h                this help
";

pub struct Debugger {
    log: VecDeque<Event>,
    painter: Painter,
    /// Whether there are keys to wait for, and whether the program writes on the same screen.
    attended: bool,
    shares_screen: bool,
}

/// Takes over from the engine's plain lines, if they would go to a terminal.
pub fn attach(engine: &mut Engine) {
    if io::stderr().is_terminal() {
        engine.set_tracer(Debugger {
            log: VecDeque::new(),
            painter: Painter::for_terminal(),
            attended: keys::available(),
            shares_screen: io::stdout().is_terminal(),
        });
    }
}

/// Applies `--trace` and its filters.
pub fn start(engine: &mut Engine, options: &Options) {
    if options.traces() {
        engine.change_tracing(|settings| {
            settings.mode = Mode::Trace;
            settings.leashed = vec![];
            settings.detail = options.trace_detail;
            settings.max_depth = options.trace_depth;
            settings.only =
                options.trace_only.iter().map(|text| Pattern::from(text.trim())).collect();
        });
    }
}

/// Keeps stepping back from going into the query before.
pub fn forget(engine: &mut Engine) {
    if let Some(debugger) = engine.frontend().tracer::<Debugger>() {
        debugger.log.clear();
    }
}

/// The prompt, which says whether queries will be traced.
pub fn prompt(engine: &Engine) -> &'static str {
    match engine.tracing().mode {
        Mode::Trace => "[trace] ?- ",
        Mode::Debug => "[debug] ?- ",
        _ => "?- ",
    }
}

fn say(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

fn is_port(event: &Event) -> bool {
    event.kind.port().is_some()
}

impl Tracer for Debugger {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        if self.attended {
            self.log.drain(..self.log.len().saturating_sub(MAX_LOG));
            self.log.push_back(event.clone());
        }
        let detail = query.settings().detail;
        let is_of_table = matches!(event.kind, Kind::Table { event, .. } if !event.is_detail());
        if !detail && !is_port(event) && !is_of_table {
            return Action::Creep;
        }
        if self.shares_screen {
            query.end_line();
        }
        if event.pauses && self.attended {
            return self.converse(query);
        }
        say(&(self.painter.line(event, detail) + "\n"));
        Action::Creep
    }

    /// The steps are always logged, so that detail can be turned on for the past too.
    fn interest(&self) -> Interest {
        Interest::Steps
    }
}

impl Debugger {
    /// Takes keys at the newest event of the log, until one says how to go on.
    fn converse(&self, query: &mut dyn Inspector) -> Action {
        let present = self.log.len() - 1;
        let mut cursor = self.log.len() - 1;
        loop {
            let event = &self.log[cursor];
            let is_past = cursor < present;
            let behind = self.log.range(cursor + 1..).filter(|event| is_port(event)).count();
            let mark =
                if is_past { self.painter.faint(&format!(" [{behind} back]")) } else { "".into() };
            say(&format!("{}{mark} ? ", self.painter.line(event, query.settings().detail)));
            let key = match keys::read().unwrap_or(Key::CtrlC) {
                Key::Enter | Key::ArrowRight | Key::ArrowDown | Key::Char(' ' | '>') => 'c',
                Key::ArrowLeft | Key::ArrowUp | Key::Backspace | Key::Char('<') => 'b',
                Key::CtrlC | Key::Char('\x04') => 'a',
                Key::Char(key) => key,
                _ => '?',
            };
            let enters = matches!(event.kind, Kind::Call | Kind::Redo);
            let (word, action, depth) = match key {
                'c' => (if is_past { "forward" } else { "creep" }, Action::Creep, usize::MAX),
                's' => ("skip", Action::Skip, if enters { event.depth } else { usize::MAX }),
                'u' => ("up", Action::Up, event.depth.max(2) - 1),
                'r' if !is_past => ("retry", Action::Retry, 0),
                'f' if !is_past => ("fail", Action::Fail, 0),
                'l' => ("leap", Action::Leap, 0),
                'n' => ("no debug", Action::NoDebug, 0),
                'a' => ("abort", Action::Abort, 0),
                'b' => {
                    let earlier = (0..cursor).rfind(|&index| is_port(&self.log[index]));
                    say(earlier.map_or("back\n  The log starts here.\n", |_| "back\n"));
                    cursor = earlier.unwrap_or(cursor);
                    continue;
                }
                _ => {
                    say(&self.answer(key, cursor, query));
                    continue;
                }
            };
            say(&format!("{word}\n"));
            if !is_past || depth == 0 {
                return action;
            }
            let stops =
                |&index: &usize| is_port(&self.log[index]) && self.log[index].depth <= depth;
            cursor = (cursor + 1..present).find(stops).unwrap_or(present);
            if action == Action::Creep && query.settings().detail {
                say(&self.steps_before(cursor));
            }
        }
    }

    /// The lines of the steps that led from the port before to this one.
    fn steps_before(&self, cursor: usize) -> String {
        let start =
            (0..cursor).rfind(|&index| is_port(&self.log[index])).map_or(0, |port| port + 1);
        self.log.range(start..cursor).map(|step| self.painter.line(step, true) + "\n").collect()
    }

    /// The word for a key that stays at the same port, and what it shows.
    fn answer(&self, key: char, cursor: usize, query: &mut dyn Inspector) -> String {
        let event = &self.log[cursor];
        let is_past = cursor + 1 < self.log.len();
        let painter = &self.painter;
        let spy = Pattern::from(&event.predicate);
        match key {
            'd' => {
                query.settings().detail ^= true;
                match query.settings().detail {
                    true => format!("detail on\n{}", self.steps_before(cursor)),
                    false => "detail off\n".into(),
                }
            }
            'g' | 't' if is_past => {
                format!("goals\n{}", painter.past_goals(self.log.range(..=cursor)))
            }
            'g' | 't' => format!("goals\n{}", painter.goals(query)),
            'L' | 'v' => {
                let values = if is_past { vec![] } else { query.variables() };
                format!("clause\n{}", painter.clause(event.site.as_ref(), &values))
            }
            'A' if !is_past => format!("alternatives\n{}", painter.alternatives(query)),
            'A' | 'r' | 'f' => {
                "\n  That key is for the present: step forward to it first.\n".into()
            }
            '+' | '-' => {
                let spies = &mut query.settings().spies;
                spies.retain(|known| !known.matches(&event.predicate));
                spies.extend((key == '+').then(|| spy.clone()));
                format!("{} {spy}\n", if key == '+' { "spy" } else { "no spy" })
            }
            '=' => format!("settings\n{}", query.settings()),
            'h' | '?' => format!("help\n  {KEYS}"),
            _ => "\n  No such key; h lists them.\n".into(),
        }
    }
}
