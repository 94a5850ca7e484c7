//! The prompt: queries typed at a terminal, or read from standard input if that is none.
//!
//! Only `halt`, the end of the input and a stream that fails end it.

use crate::answers::{self, READABLE, Wanted};
use crate::arguments::Options;
use crate::completion::Vocabulary;
use crate::screen::{self, print, remark};
use crate::{debugger, final_status, interrupt, keys};
use fourport::{Engine, ErrorKind, Result};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};
use std::io::{self, BufReader};
use std::path::PathBuf;

const GREETING: &str = concat!(
    "Fourport ",
    env!("CARGO_PKG_VERSION"),
    ". End each query with a full stop. Try `help.`; Ctrl-D leaves.\n"
);

pub fn run(engine: &mut Engine, options: &Options) -> Result<()> {
    if !keys::available() {
        while let Some(query) = engine.read_clause()? {
            answer(engine, &query, Wanted::ALL)?;
        }
        return Ok(());
    }
    engine.end_line()?;
    if !options.quiet {
        remark(GREETING);
    }
    let mut terminal = Terminal::open().map_err(io::Error::other)?;
    interrupt::catch(engine.canceller());
    while let Some(query) = terminal.query(engine).map_err(io::Error::other)? {
        interrupt::take();
        debugger::forget(engine);
        // What the last query left unread is not for this one.
        engine.set_terminal_input(BufReader::new(interrupt::Typed));
        answer(engine, &query, Wanted::Ask)?;
    }
    Ok(())
}

fn answer(engine: &mut Engine, query: &str, wanted: Wanted) -> Result<()> {
    let query = engine.query(query.trim_start());
    if let Err(error) = query.and_then(|query| answers::show(query.shown(READABLE), wanted)) {
        if final_status(&error).is_some() {
            return Err(error);
        }
        engine.end_line()?;
        if interrupt::take() || error.kind() == ErrorKind::Cancelled {
            remark("% Execution aborted.");
        } else {
            screen::report(&error);
        }
    }
    engine.end_line()?;
    Ok(print("\n")?)
}

struct Terminal {
    editor: Editor<Vocabulary, FileHistory>,
    history: Option<PathBuf>,
    /// What has been typed and not yet run.
    typed: String,
}

impl Terminal {
    fn open() -> rustyline::Result<Terminal> {
        let config =
            Config::builder().completion_type(CompletionType::List).max_history_size(1000)?;
        let mut editor = Editor::with_config(config.build())?;
        let history = std::env::var_os("FOURPORT_HISTORY").map(PathBuf::from);
        let history = history.or_else(|| Some(std::env::home_dir()?.join(".fourport_history")));
        // The prompt works without a history, so neither reading nor writing one may stop it.
        _ = history.as_ref().map(|file| editor.load_history(file));
        Ok(Terminal { editor, history, typed: String::new() })
    }

    /// Reads lines up to a full stop. `None` is the end of the input.
    fn query(&mut self, engine: &Engine) -> rustyline::Result<Option<String>> {
        self.editor.set_helper(Some(Vocabulary::of(engine)));
        loop {
            if let Some(end) = engine.clause_end(&self.typed) {
                let query: String = self.typed.drain(..end).collect();
                self.editor.add_history_entry(query.trim())?;
                _ = self.history.as_ref().map(|file| self.editor.append_history(file));
                return Ok(Some(query));
            }
            if self.typed.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('%'))
            {
                self.typed.clear();
            }
            match self.editor.readline(if self.typed.is_empty() {
                debugger::prompt(engine)
            } else {
                "|    "
            }) {
                Ok(line) => self.typed += &(line + "\n"),
                Err(ReadlineError::Eof) if self.typed.is_empty() => return Ok(None),
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => self.typed.clear(),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    remark("error: the terminal sent text that is not UTF-8");
                }
                Err(error) => return Err(error),
            }
        }
    }
}
