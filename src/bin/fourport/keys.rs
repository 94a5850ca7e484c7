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

/// Whether the terminal takes no escape codes.
pub fn is_dumb() -> bool {
    let kind = std::env::var("TERM").unwrap_or_default();
    ["dumb", "cons25", "emacs"].iter().any(|it| it.eq_ignore_ascii_case(&kind))
}

fn terminal() -> Term {
    if io::stdout().is_terminal() { Term::stdout() } else { Term::stderr() }
}

/// Waits for a key, which must be [`available`]. Ctrl-C is `Key::CtrlC` and raises no signal, and
/// Ctrl-D is `Key::Char('\x04')`. A paste is one unknown key, where the terminal can mark its ends.
pub fn read() -> io::Result<Key> {
    if cfg!(windows) || is_dumb() || !io::stdout().is_terminal() {
        return next_key();
    }
    let mark = |text: &str| Key::UnknownEscSeq(text.chars().collect());
    terminal().write_str("\x1b[?2004h")?;
    let mut key = next_key();
    if key.as_ref().is_ok_and(|key| *key == mark("[200~")) {
        while key.as_ref().is_ok_and(|key| ![mark("[201~"), Key::CtrlC].contains(key)) {
            key = next_key();
        }
    }
    terminal().write_str("\x1b[?2004l").and(key)
}

fn next_key() -> io::Result<Key> {
    let terminal = terminal();
    loop {
        match terminal.read_key_raw()? {
            // Windows reports Shift, Alt and, as unknown, Ctrl on their way to another key.
            Key::Shift | Key::Alt | Key::Unknown => {}
            Key::UnknownEscSeq(start) => return finish_sequence(&terminal, start),
            key => return Ok(key),
        }
    }
}

/// Reads the rest of an escape sequence, of which `console` has taken at most three characters.
///
/// Ctrl-Right is `Esc [ 1 ; 5 C` and F1 is `Esc O P`: an opener, parameters, and a last character.
/// Some terminals put a second `Esc` in front for Alt.
fn finish_sequence(terminal: &Term, mut sequence: Vec<char>) -> io::Result<Key> {
    let are_parameters = |characters: &[char]| characters.iter().all(|it| matches!(it, '0'..='?'));
    // Nothing came with these two, so the key was Alt and `[`.
    if sequence == ['['] {
        return Ok(Key::UnknownEscSeq(sequence));
    }
    loop {
        let may_follow: fn(char) -> bool =
            match sequence.strip_prefix(&['\x1b']).unwrap_or(&sequence) {
                [] => |next| matches!(next, '[' | 'O'),
                ['O'] => |next| next.is_ascii_alphanumeric(),
                ['[' | 'O', rest @ ..] if are_parameters(rest) => |next| next.is_ascii_graphic(),
                ['[' | 'O', rest @ .., last @ 'A'..='D'] if are_parameters(rest) => {
                    let arrows = [Key::ArrowUp, Key::ArrowDown, Key::ArrowRight, Key::ArrowLeft];
                    return Ok(arrows[*last as usize - 'A' as usize].clone());
                }
                _ => return Ok(Key::UnknownEscSeq(sequence)),
            };
        match terminal.read_key_raw()? {
            Key::Char(next) if may_follow(next) => sequence.push(next),
            Key::UnknownEscSeq(start) => return finish_sequence(terminal, start),
            // What came before was a whole key after all, such as Alt and `O`, which means nothing.
            key => return Ok(key),
        }
    }
}

/// The next key that stands for a character, for `get_single_char/1`.
pub fn character() -> io::Result<Option<char>> {
    loop {
        return Ok(Some(match next_key()? {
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
