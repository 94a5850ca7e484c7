//! Single keys from the terminal, taken without Enter and without echo.

pub use console::Key;
use console::Term;
use std::io::{self, IsTerminal};

/// Whether a person is there to press keys.
pub fn available() -> bool {
    io::stdin().is_terminal() && (io::stdout().is_terminal() || io::stderr().is_terminal())
}

/// Waits for a key, which must be [`available`]. Ctrl-C is `Key::CtrlC` and raises no signal, and
/// Ctrl-D is `Key::Char('\x04')`.
pub fn read() -> io::Result<Key> {
    if io::stdout().is_terminal() { Term::stdout() } else { Term::stderr() }.read_key_raw()
}

/// The next key that stands for a character, for `get_single_char/1`.
pub fn character() -> io::Result<Option<char>> {
    loop {
        return Ok(Some(match read()? {
            Key::Char('\x04') => return Ok(None),
            Key::CtrlC => return Err(crate::interrupt::raise()),
            Key::Char(character) => character,
            Key::Enter => '\r',
            Key::Tab => '\t',
            Key::Escape => '\x1b',
            Key::Backspace => '\x7f',
            _ => continue,
        }));
    }
}
