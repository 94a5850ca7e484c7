//! What the command itself writes: answers to standard output, and messages to standard error.
//!
//! Nothing here panics on a closed stream, as `println!` would.

use fourport::{Diagnostic, Error};
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

static ERRORS: AtomicUsize = AtomicUsize::new(0);
static WARNINGS: AtomicUsize = AtomicUsize::new(0);

pub fn print(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes()).and_then(|()| output.flush()).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write standard output: {error}"))
    })
}

/// Writes a line that is no answer.
pub fn remark(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}

pub fn diagnose(diagnostic: &Diagnostic) {
    if diagnostic.is_error() { &ERRORS } else { &WARNINGS }.fetch_add(1, Ordering::Relaxed);
    remark(&diagnostic.render(has_colour()));
}

/// The classic console of Windows prints escape codes as text until it is told to obey them.
#[cfg(windows)]
pub fn enable_escape_codes() {
    for terminal in [console::Term::stdout(), console::Term::stderr()] {
        // Asking is what tells it.
        terminal.features().colors_supported();
    }
}

/// Whether standard error is to be coloured.
pub fn has_colour() -> bool {
    anstream::stderr().current_choice() == anstream::ColorChoice::AlwaysAnsi
}

pub fn report(error: &Error) {
    if error.term().is_some_and(|ball| ball.to_string() == "unwind(abort)") {
        return remark("% Execution aborted.");
    }
    error.diagnostics().iter().for_each(diagnose);
}

pub fn errors_shown() -> usize {
    ERRORS.load(Ordering::Relaxed)
}

pub fn warnings_shown() -> usize {
    WARNINGS.load(Ordering::Relaxed)
}

/// The columns of standard output, if it is a terminal.
pub fn width() -> Option<usize> {
    let terminal = console::Term::stdout();
    terminal.is_term().then(|| terminal.size().1.into())
}
