//! Single keys from the terminal, taken without Enter and without echo.

pub use console::Key;
use console::Term;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};

static IS_REFUSED: AtomicBool = AtomicBool::new(false);

/// Leaves the terminal's modes alone from now on, so that it gives only whole lines.
pub fn refuse() {
    IS_REFUSED.store(true, Ordering::Relaxed);
}

/// Whether a person is at the terminal.
pub fn is_attended() -> bool {
    io::stdin().is_terminal() && (io::stdout().is_terminal() || io::stderr().is_terminal())
}

/// Whether there are keys to wait for.
pub fn available() -> bool {
    is_attended() && !IS_REFUSED.load(Ordering::Relaxed)
}

/// Waits for a key, which must be [`available`]. Ctrl-C is `Key::CtrlC` and raises no signal, and
/// Ctrl-D is `Key::Char('\x04')`.
pub fn read() -> io::Result<Key> {
    let terminal = if io::stdout().is_terminal() { Term::stdout() } else { Term::stderr() };
    loop {
        match terminal.read_key_raw()? {
            // Windows reports Shift, Alt and, as unknown, Ctrl on their way to another key.
            Key::Shift | Key::Alt | Key::Unknown => {}
            key => return Ok(key),
        }
    }
}

/// The next key that stands for a character, for `get_single_char/1`.
pub fn character() -> io::Result<Option<char>> {
    loop {
        return Ok(Some(match read()? {
            Key::Char('\x04') => return Ok(None),
            Key::CtrlC => return Err(crate::interrupt::broken_read()),
            Key::Char(character) => character,
            Key::Enter => '\r',
            Key::Tab => '\t',
            Key::Escape => '\x1b',
            Key::Backspace => '\x7f',
            _ => continue,
        }));
    }
}
