//! The `fourport` command: loads files, then runs goals, prints a query's answers or prompts.
//!
//! It uses only the crate's public API, and sets up nothing that the run at hand does not need.

mod answers;
mod arguments;
mod checking;
mod completion;
mod debugger;
mod debugger_views;
mod interrupt;
mod keys;
mod operands;
#[cfg(target_os = "linux")]
mod pages;
mod prompt;
mod screen;
mod terminal;
mod testing;
mod tree;
mod wrap;

use arguments::{Options, Policy};
use fourport::{Engine, Error, ErrorKind, Grant, Result};
use interrupt::{Cause, StandardInput};
use operands::{Loader, RUN_MAIN};
use std::io::{self, BufReader, IsTerminal};
use std::time::Duration;

const FAILURE: i32 = 1;
const ERROR: i32 = 2;
/// What a shell reports for a process that a closed pipe has ended.
const CLOSED_PIPE: i32 = 141;

/// How long each file of `--test` may take to load, unless `--time-limit` says otherwise.
const TEST_LOAD_LIMIT: Duration = Duration::from_secs(60);

struct Session {
    engine: Engine,
    options: Options,
    /// Whether a file on the command line had errors, which no later success makes up for.
    flawed: bool,
}

fn main() {
    let mut session = Session { options: Options::parse(), engine: Engine::new(), flawed: false };
    let outcome = session.run();
    if outcome.as_ref().is_err_and(|error| final_status(error).is_none())
        && io::stdout().is_terminal()
    {
        _ = session.engine.end_line();
    }
    if let Some(cause) = interrupt::final_cause() {
        interrupt::exit(cause);
    }
    let status = outcome.unwrap_or_else(|error| {
        final_status(&error).unwrap_or_else(|| {
            screen::report(&error);
            ERROR
        })
    });
    // The engine has flushed its streams, and freeing a large program would only take time.
    std::process::exit(session.worsened(status))
}

fn status_of(succeeded: bool) -> i32 {
    if succeeded { 0 } else { FAILURE }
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
    engine.grant(Grant::StandardStreams);
    if !options.sandbox {
        engine.grant(Grant::Files);
        engine.grant(Grant::Environment);
    }
    let halts = [options.on_warning, options.on_error].map(|it| it == Some(Policy::Halt));
    engine.on_diagnostic(move |diagnostic| {
        screen::diagnose(diagnostic);
        if halts[usize::from(diagnostic.is_error())] {
            interrupt::stop(Cause::Message);
        }
    });
    interrupt::watch(engine.canceller());
    // A check runs on a clone, which this engine's canceller does not reach.
    if options.signals && !options.check {
        interrupt::catch_ctrl_c();
    }
    match options.time_limit {
        limit if options.test => engine.set_time_limit(limit.or(Some(TEST_LOAD_LIMIT))),
        limit if options.check => engine.set_time_limit(limit),
        Some(limit) => interrupt::start_timer(limit),
        None => {}
    }
    let input = BufReader::new(StandardInput::default());
    if options.test || options.check {
        engine.set_input(io::empty());
        keys::refuse();
    } else if io::stdin().is_terminal() {
        engine.set_terminal_input(input)
    } else {
        engine.set_input(input)
    }
    if !options.tty {
        keys::refuse();
    }
    debugger::attach(engine);
    if keys::available() {
        engine.set_key_reader(keys::character);
    }
    if options.json {
        engine.set_output(io::stderr());
    }
    // A trusted program may raise the limit with a flag, unless the user has set one.
    let most = addressable_memory().unwrap_or(usize::MAX / 8);
    let usual = options.stack_limit.unwrap_or(1 << 30);
    let fixed = options.memory.or(options.sandbox.then_some(usual));
    engine.set_memory_limit(fixed.map_or(most, |memory| memory.min(most)));
    if fixed.is_none() {
        engine.set_flag("stack_limit", most.min(usual))?;
    }
    for (alias, path) in &options.search_paths {
        let goal =
            "dynamic(file_search_path/2, [multifile(true)]), assertz(file_search_path(A, P))";
        engine.query(goal)?.bind("A", alias).bind("P", path).succeeds()?;
    }
    if let Some(setting) = &options.native_code {
        engine.set_flag("native_code", setting)?;
    }
    if options.iso {
        engine.set_flag("iso", true)?;
    }
    Ok(())
}

impl Session {
    /// Gives the exit status.
    fn run(&mut self) -> Result<i32> {
        let Session { engine, options, flawed } = self;
        configure(engine, options)?;
        if options.check {
            return checking::run(engine, &options.operands, options.json);
        } else if options.test {
            options.operands = testing::files(&options.operands);
        }
        let must_go_on = options.test || options.sandbox && options.has_task();
        let is_script = match (Loader { engine, flawed }).load_all(options) {
            // Or a stranger's file could pass for one whose tests all succeed.
            Err(error) if error.kind() == ErrorKind::Halt(0) && must_go_on => {
                screen::remark("error: a file halted while it was loading, so no goal was run");
                return Ok(ERROR);
            }
            outcome => outcome?,
        };
        debugger::start(engine, options);
        if is_script {
            return engine.query(RUN_MAIN)?.succeeds().map(status_of);
        }
        if options.test {
            return testing::run(engine, options.json, options.time_limit);
        }
        for goal in &options.goals {
            if !engine.query(goal)?.succeeds()? {
                return Ok(FAILURE);
            }
        }
        let answered = match (&options.query, &options.tree) {
            (Some(query), Some(file)) => tree::draw(engine, query, file, options)?,
            (Some(query), None) => answers::list(engine, query, options)?,
            (None, _) => true,
        };
        if !answered {
            return Ok(FAILURE);
        }
        match options.toplevel.as_deref() {
            None if options.has_task() || options.script => Ok(0),
            None | Some("prolog") => prompt::run(engine, options).map(|()| 0),
            Some("halt") => Ok(0),
            Some(goal) => engine.query(goal)?.succeeds().map(status_of),
        }
    }

    /// The status once the errors and warnings on the way are counted.
    fn worsened(&self, status: i32) -> i32 {
        let Options { on_error, on_warning, .. } = self.options;
        let counts =
            |policy, shown| shown > 0 && matches!(policy, Some(Policy::Status | Policy::Halt));
        if self.flawed && on_error.is_none() && status <= FAILURE {
            ERROR
        } else if status == 0
            && (counts(on_error, screen::errors_shown())
                || counts(on_warning, screen::warnings_shown()))
        {
            FAILURE
        } else {
            status
        }
    }
}
