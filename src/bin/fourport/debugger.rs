//! The debugger in the terminal: a line for each event, and a key at each port.
//!
//! The library's [`Recording`] does the stepping, forwards and back. Keys that change the run act
//! on the present, wherever its cursor is.

use crate::arguments::Options;
use crate::debugger_views::Painter;
use crate::keys::{self, Key};
use fourport::Engine;
use fourport::trace::{Action, Event, Inspector, Interest, Kind, Mode, Moment, Pattern, Port};
use fourport::trace::{Recording, Target, Tracer};
use std::io::{self, IsTerminal, Write};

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
    recording: Recording,
    painter: Painter,
    /// Whether there are keys to wait for, and whether the program writes on the same screen.
    attended: bool,
    shares_screen: bool,
}

/// Takes over from the engine's plain lines, if they would go to a terminal.
pub fn attach(engine: &mut Engine) {
    if io::stderr().is_terminal() {
        engine.set_tracer(Debugger {
            recording: Recording::default(),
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
        debugger.recording = Recording::default();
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

impl Tracer for Debugger {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        if self.attended && !query.settings().leashed.is_empty() {
            let passing = self.recording.record(event, query);
            if self.recording.is_seeking() {
                return passing.unwrap_or(Action::Creep);
            }
        }
        let detail = query.settings().detail;
        let is_of_table = matches!(event.kind, Kind::Table { event, .. } if !event.is_detail());
        if !detail && event.kind.port().is_none() && !is_of_table {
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

    /// The steps are always recorded, so that detail can be turned on for the past too.
    fn interest(&self) -> Interest {
        Interest::Steps
    }

    fn trace_requested(&mut self) {
        self.recording.seek(None);
    }
}

impl Debugger {
    /// Takes keys at the newest moment of the record, until one says how to go on.
    fn converse(&mut self, query: &mut dyn Inspector) -> Action {
        while let Some(moment) = self.recording.moment() {
            let behind = self.recording.later().filter(|moment| moment.is_port()).count();
            let is_past = behind > 0;
            let mark =
                if is_past { self.painter.faint(&format!(" [{behind} back]")) } else { "".into() };
            say(&format!("{}{mark} ? ", self.painter.line(&moment.event, query.settings().detail)));
            let key = match keys::read().unwrap_or(Key::CtrlC) {
                Key::Enter | Key::ArrowRight | Key::ArrowDown | Key::Char(' ' | '>') => 'c',
                Key::ArrowLeft | Key::ArrowUp | Key::Backspace | Key::Char('<') => 'b',
                Key::CtrlC | Key::Char('\x04') => 'a',
                Key::Char(key) => key,
                _ => '?',
            };
            let (word, action, target) = match key {
                'c' => {
                    (if is_past { "forward" } else { "creep" }, Action::Creep, Some(Target::PORT))
                }
                's' => ("skip", Action::Skip, Some(moment.skip())),
                'u' => ("up", Action::Up, Some(moment.up())),
                'l' => ("leap", Action::Leap, Some(Target::leap(vec![]))),
                'r' if !is_past => ("retry", Action::Retry, None),
                'f' if !is_past => ("fail", Action::Fail, None),
                'n' => ("no debug", Action::NoDebug, None),
                'a' => ("abort", Action::Abort, None),
                'b' => {
                    let has_moved = self.recording.back(&Target::PORT);
                    say(if has_moved { "back\n" } else { "back\n  The log starts here.\n" });
                    continue;
                }
                _ => {
                    say(&self.answer(key, moment, is_past, query));
                    continue;
                }
            };
            say(&format!("{word}\n"));
            let Some(target) = target else { return action };
            if self.recording.forward(&target) {
                if action == Action::Creep && query.settings().detail {
                    say(&self.steps_before());
                }
                continue;
            }
            // A filter may hide the port at which a skip ends, so only the engine can find that.
            let settings = query.settings();
            let is_filtered = !settings.only.is_empty() || settings.visible != Port::ALL;
            match action {
                Action::Skip | Action::Up if is_filtered && is_past => {
                    self.recording.go_to_present()
                }
                Action::Skip | Action::Up if !is_filtered && target != Target::PORT => {
                    self.recording.seek(Some(target));
                    break;
                }
                _ => return action,
            }
        }
        Action::Creep
    }

    /// The lines of the steps that led from the port before to this one.
    fn steps_before(&self) -> String {
        let steps = Vec::from_iter(self.recording.earlier().rev().take_while(|it| !it.is_port()));
        steps.iter().rev().map(|step| self.painter.line(&step.event, true) + "\n").collect()
    }

    /// The word for a key that stays at the same port, and what it shows.
    fn answer(
        &self,
        key: char,
        moment: &Moment,
        is_past: bool,
        query: &mut dyn Inspector,
    ) -> String {
        let event = &moment.event;
        let painter = &self.painter;
        let spy = Pattern::from(&event.predicate);
        match key {
            'd' => {
                query.settings().detail ^= true;
                match query.settings().detail {
                    true => format!("detail on\n{}", self.steps_before()),
                    false => "detail off\n".into(),
                }
            }
            'g' | 't' => format!("goals\n{}", painter.goals(&moment.goals)),
            'L' | 'v' => format!("clause\n{}", painter.variables(moment)),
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
