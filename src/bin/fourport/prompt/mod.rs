//! The prompt: queries typed at a terminal, or read from standard input if that is none.
//!
//! At a terminal only `halt`, the end of the input and a stream that fails end it.

mod completion;
mod terminal;

use crate::answers::{self, READABLE, Wanted};
use crate::arguments::Options;
use crate::screen::{self, print, remark};
use crate::{debugger, final_status, interrupt, keys};
use fourport::{Engine, ErrorKind, Result};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use terminal::Terminal;

const GREETING: &str = concat!(
    "Fourport ",
    env!("CARGO_PKG_VERSION"),
    ". End each query with a full stop. Try `help.`; Ctrl-D leaves.\n"
);

pub fn run(engine: &mut Engine, options: &Options) -> Result<()> {
    if !keys::is_attended() {
        while let Some(query) = engine.frontend().read_clause()? {
            answer(engine, &query, Wanted::ALL)?;
        }
        return Ok(());
    }
    engine.frontend().end_line()?;
    if !options.quiet {
        remark(GREETING);
    }
    let terminal = Arc::new(Mutex::new(Terminal::open()?));
    let wanted = if keys::available() { Wanted::Ask } else { Wanted::ALL };
    interrupt::attend();
    engine.set_time_limit(options.time_limit);
    loop {
        let Some(query) = lock(&terminal).query(engine)? else { return Ok(()) };
        interrupt::take();
        debugger::forget(engine);
        // What the last query left unread of a line is not for this one.
        let shared = Arc::clone(&terminal);
        engine.frontend().set_line_reader(move |shown| lock(&shared).program_line(shown));
        if !answer(engine, &query, wanted)? {
            lock(&terminal).drop_typed();
        }
    }
}

fn lock(terminal: &Mutex<Terminal>) -> MutexGuard<'_, Terminal> {
    terminal.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tells whether the query ran to its end, as opposed to being stopped from outside.
fn answer(engine: &mut Engine, query: &str, wanted: Wanted) -> Result<bool> {
    let query = engine.query(query.trim_start());
    let mut was_stopped = false;
    if let Err(error) = query.and_then(|query| answers::show(query.shown(READABLE), wanted)) {
        if final_status(&error).is_some() || interrupt::final_cause().is_some() {
            return Err(error);
        }
        engine.frontend().end_line()?;
        was_stopped = interrupt::take() || error.kind() == ErrorKind::Cancelled;
        if was_stopped { remark("% Execution aborted.") } else { screen::report(&error) }
    }
    engine.frontend().end_line()?;
    print("\n")?;
    Ok(!was_stopped)
}
