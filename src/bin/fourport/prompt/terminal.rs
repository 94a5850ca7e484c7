//! Lines from the person at the terminal, for the prompt and for the program alike.
//!
//! Both take them from here, so what is pasted or typed ahead reaches whichever asks next.

use super::completion::Vocabulary;
use crate::interrupt::{self, StandardInput};
use crate::screen::{self, print, remark};
use crate::{debugger, keys};
use fourport::Engine;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};
use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};

const NOT_UTF8: &str = "error: the terminal sent text that is not UTF-8";

enum Lines {
    Edited(Box<Editor<Vocabulary, FileHistory>>),
    /// The editor draws with escape codes, which do not belong in a pipe or on a dumb terminal.
    Plain(BufReader<StandardInput>),
}

pub struct Terminal {
    lines: Lines,
    history: Option<PathBuf>,
    /// What has been typed and not yet used.
    typed: String,
}

impl Terminal {
    pub fn open() -> io::Result<Terminal> {
        if keys::is_dumb() || !keys::available() || !io::stdout().is_terminal() {
            let lines = Lines::Plain(BufReader::new(StandardInput::default()));
            return Ok(Terminal { lines, history: None, typed: String::new() });
        }
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(1000);
        let editor = config.and_then(|config| Editor::with_config(config.build()));
        let mut editor = Box::new(editor.map_err(io::Error::other)?);
        let history = std::env::var_os("FOURPORT_HISTORY").map(PathBuf::from);
        let history = history.or_else(|| Some(std::env::home_dir()?.join(".fourport_history")));
        // The prompt works without a history, so neither reading nor writing one may stop it.
        if let Some(file) = &history {
            _ = mend_history(file);
            _ = editor.load_history(file);
        }
        Ok(Terminal { lines: Lines::Edited(editor), history, typed: String::new() })
    }

    /// Reads lines up to a full stop. `None` is the end of the input.
    pub fn query(&mut self, engine: &mut Engine) -> io::Result<Option<String>> {
        if let Lines::Edited(editor) = &mut self.lines {
            editor.set_helper(Some(Vocabulary::of(engine)));
        }
        loop {
            if let Some(end) = engine.frontend().clause_end(&self.typed) {
                let query: String = self.typed.drain(..end).collect();
                // The program's input starts on the next line, unless this one holds more.
                let rest = self.typed.split_inclusive('\n').next();
                self.typed.drain(
                    ..rest.filter(|rest| engine.frontend().is_blank(rest)).map_or(0, str::len),
                );
                self.remember(query.trim());
                return Ok(Some(query));
            }
            if engine.frontend().is_blank(&self.typed) {
                self.typed.clear();
            }
            let prompt = if self.typed.is_empty() { debugger::prompt(engine) } else { "|    " };
            if let Lines::Plain(_) = self.lines {
                print(prompt)?;
            }
            match self.read_line(prompt) {
                Ok(Some(line)) => self.typed += &line,
                Ok(None) if self.typed.is_empty() => return Ok(None),
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
                _ => {
                    interrupt::take();
                    self.typed.clear();
                }
            }
        }
    }

    /// The next line for the program, which has written `shown` on the cursor's line.
    pub fn program_line(&mut self, shown: &str) -> io::Result<Option<String>> {
        let was_pasted = !self.typed.is_empty();
        if !was_pasted {
            // The editor draws the line anew, which it can do only within the cursor's row.
            let is_wrapped =
                screen::width().is_some_and(|it| console::measure_text_width(shown) >= it);
            if is_wrapped && matches!(self.lines, Lines::Edited(_)) {
                print("\n")?;
            }
            let Some(line) = self.read_line(if is_wrapped { "" } else { shown })? else {
                return Ok(None);
            };
            self.typed = line;
        }
        let length = self.typed.split_inclusive('\n').next().map_or(0, str::len);
        let line: String = self.typed.drain(..length).collect();
        if was_pasted {
            print(&line)?;
        }
        Ok(Some(line))
    }

    /// Forgets the rest of a paste, once Ctrl-C has stopped a query in it.
    pub fn drop_typed(&mut self) {
        self.typed.clear();
    }

    /// A line with its line feed, or several that were pasted. `prompt` is what the editor draws.
    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        let editor = match &mut self.lines {
            Lines::Edited(editor) => editor,
            Lines::Plain(input) => {
                let mut line = Vec::new();
                let outcome = input.read_until(b'\n', &mut line);
                // Unlike Enter, Ctrl-C and Ctrl-D leave the cursor on the line.
                if !line.ends_with(b"\n") {
                    print("\n")?;
                }
                let text = String::from_utf8(line).unwrap_or_else(|_| {
                    remark(NOT_UTF8);
                    "\n".into()
                });
                return Ok((outcome? > 0).then_some(text));
            }
        };
        loop {
            match editor.readline(prompt) {
                Ok(line) => return Ok(Some(line + "\n")),
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Interrupted) => return Err(interrupt::broken_read()),
                Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                    remark(NOT_UTF8);
                }
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }

    fn remember(&mut self, query: &str) {
        if let Lines::Edited(editor) = &mut self.lines {
            _ = editor.add_history_entry(query);
            _ = self.history.as_ref().map(|file| editor.append_history(file));
        }
    }
}

/// Makes the file UTF-8, without which the editor neither reads nor writes it. Its own bytes are
/// kept beside it.
fn mend_history(file: &Path) -> io::Result<()> {
    let bytes = if file.is_file() { std::fs::read(file)? } else { Vec::new() };
    if let Cow::Owned(text) = String::from_utf8_lossy(&bytes) {
        std::fs::copy(file, file.with_added_extension("old"))?;
        std::fs::write(file, text)?;
    }
    Ok(())
}
