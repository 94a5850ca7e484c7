//! The `fourport` command: loads files, then runs goals, prints a query's answers or prompts.
//!
//! It uses only the crate's public API, and sets up nothing that the run at hand does not need.

mod answers;
mod arguments;
mod completion;
mod debugger;
mod debugger_views;
mod interrupt;
mod keys;
mod prompt;
mod screen;
mod tree;
mod wrap;

use arguments::Options;
use fourport::{Engine, Error, ErrorKind, Grant, Result};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

const FAILURE: i32 = 1;
const ERROR: i32 = 2;
/// What a shell reports for a process that a closed pipe has ended.
const CLOSED_PIPE: i32 = 141;

/// The goal that `initialization(Goal, main)` has left.
const HAS_MAIN: &str = "current_prolog_flag(toplevel_goal, G), G \\== default";
const RUN_MAIN: &str = "current_prolog_flag(toplevel_goal, G), G";

struct Session {
    engine: Engine,
    options: Options,
    /// Whether a file on the command line had errors, which no later success makes up for.
    flawed: bool,
}

fn main() {
    let mut session = Session { options: Options::parse(), engine: Engine::new(), flawed: false };
    let status = match session.run() {
        Ok(succeeded) => {
            if succeeded {
                0
            } else {
                FAILURE
            }
        }
        Err(error) => final_status(&error).unwrap_or_else(|| {
            if io::stdout().is_terminal() {
                _ = session.engine.end_line();
            }
            screen::report(&error);
            ERROR
        }),
    };
    // The engine has flushed its streams, and freeing a large program would only take time.
    std::process::exit(if session.flawed && status <= FAILURE { ERROR } else { status })
}

/// The exit status, if the error is one that ends even the prompt, and without a word.
fn final_status(error: &Error) -> Option<i32> {
    match error.kind() {
        ErrorKind::Halt(status) => Some(status),
        ErrorKind::Io(io::ErrorKind::BrokenPipe) => Some(CLOSED_PIPE),
        _ => None,
    }
}

/// What the engine can hold under `ulimit -v`, leaving room for the code and for working copies.
fn addressable_memory() -> Option<usize> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let cap = limits.split_once("Max address space")?.1.split_whitespace().next()?;
    Some((cap.parse::<usize>().ok()?.saturating_sub(16 << 20) / 4).max(1 << 20))
}

fn configure(engine: &mut Engine, options: &Options) -> Result<()> {
    for grant in [Grant::Files, Grant::Environment, Grant::StandardStreams] {
        engine.grant(grant);
    }
    engine.on_diagnostic(screen::diagnose);
    debugger::attach(engine);
    if keys::available() {
        engine.set_key_reader(keys::character);
    }
    if options.json {
        engine.set_output(io::stderr());
    }
    // A program may raise the limit with a flag, unless the user has set one.
    let most = addressable_memory().unwrap_or(usize::MAX / 8);
    engine.set_memory_limit(options.memory.map_or(most, |memory| memory.min(most)));
    if options.memory.is_none() {
        engine.set_flag("stack_limit", most.min(1 << 30))?;
    }
    if options.iso {
        engine.set_flag("iso", true)?;
    }
    Ok(())
}

impl Session {
    /// Tells whether every goal succeeded.
    fn run(&mut self) -> Result<bool> {
        configure(&mut self.engine, &self.options)?;
        let is_script = self.load_operands()?;
        debugger::start(&mut self.engine, &self.options);
        if is_script {
            return self.engine.query(RUN_MAIN)?.succeeds();
        }
        let Session { engine, options, .. } = self;
        for goal in &options.goals {
            if !engine.query(goal)?.succeeds()? {
                return Ok(false);
            }
        }
        let answered = match (&options.query, &options.tree) {
            (Some(query), Some(file)) => tree::draw(engine, query, file, options)?,
            (Some(query), None) => answers::list(engine, query, options)?,
            (None, _) => true,
        };
        if !answered {
            return Ok(false);
        }
        match options.toplevel.as_deref() {
            None if options.query.is_some() || !options.goals.is_empty() => Ok(true),
            None | Some("prolog") => prompt::run(engine, options).map(|()| true),
            Some("halt") => Ok(true),
            Some(goal) => engine.query(goal)?.succeeds(),
        }
    }

    /// Loads the files, and tells whether they are a script whose main goal is to run. If so,
    /// the operands from the first that is not named like Prolog source are its arguments.
    fn load_operands(&mut self) -> Result<bool> {
        let operands = std::mem::take(&mut self.options.operands);
        let may_be_script = self.options.goals.is_empty() && self.options.query.is_none();
        let is_argument = |word: &PathBuf| word.extension().is_none_or(|ending| ending != "pl");
        let first_argument =
            operands.iter().skip(1).position(is_argument).filter(|_| may_be_script);
        let (files, rest) = operands.split_at(first_argument.map_or(operands.len(), |at| at + 1));

        self.engine.set_flag("argv", &self.options.argv)?;
        self.engine.set_flag("toplevel_goal", "default")?;
        files.iter().try_for_each(|file| self.load(file))?;
        if may_be_script && self.engine.query(HAS_MAIN)?.succeeds()? {
            let words = rest.iter().map(|word| word.to_string_lossy().into_owned());
            let argv: Vec<String> = words.chain(self.options.argv.clone()).collect();
            return self.engine.set_flag("argv", argv).map(|()| true);
        }
        rest.iter().try_for_each(|file| self.load(file))?;
        Ok(may_be_script && !rest.is_empty() && self.engine.query(HAS_MAIN)?.succeeds()?)
    }

    fn load(&mut self, file: &Path) -> Result<()> {
        let errors = screen::errors_shown();
        let outcome = self.engine.load_file(file);
        // Counting catches the errors before a directive that halts, too.
        self.flawed |= screen::errors_shown() > errors;
        outcome.or_else(|error| if error.kind() == ErrorKind::Load { Ok(()) } else { Err(error) })
    }
}
