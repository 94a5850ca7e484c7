//! The `fourport` command: loads files, then runs goals, prints a query's answers or prompts.
//!
//! It uses only the crate's public API, and sets up nothing that the run at hand does not need.

#[cfg(target_os = "linux")]
mod allocator;
mod answers;
mod arguments;
mod checking;
mod dap;
mod debugger;
mod debugger_views;
mod interrupt;
mod keys;
mod lsp;
mod positions;
mod prompt;
mod screen;
mod testing;
mod tree;
mod wrap;

use arguments::{Options, Policy, SearchPath, SwiplOptions};
use fourport::{Engine, Error, ErrorKind, Grant, Result};
use interrupt::{Cause, StandardInput};
use std::io::{self, BufReader, IsTerminal};

const FAILURE: i32 = 1;
const ERROR: i32 = 2;
/// What a shell reports for a process that a closed pipe has ended.
const CLOSED_PIPE: i32 = 141;

// The loader leaves the goal of `initialization(Goal, main)` in the flag `toplevel_goal`, or
// `prolog` after `initialization(main)`.
const HAS_MAIN: &str = "current_prolog_flag(toplevel_goal, G), G \\== default, G \\== prolog";
const RUN_MAIN: &str = "current_prolog_flag(toplevel_goal, G), G";
const IS_NO_SCRIPT: &str = "current_prolog_flag(toplevel_goal, default)";

struct Session {
    engine: Engine,
    options: Options,
    /// Whether a file on the command line had errors, which no later success makes up for.
    flawed: bool,
}

fn main() {
    #[cfg(target_os = "linux")]
    allocator::keep_freed_memory();
    let options = Options::read();
    if options.lsp || options.dap {
        std::process::exit(if options.lsp { lsp::run(&options) } else { dap::run() });
    }
    let mut session = Session { options, engine: Engine::new(), flawed: false };
    let outcome = session.run();
    if outcome.as_ref().is_err_and(|error| final_status(error).is_none())
        && io::stdout().is_terminal()
    {
        _ = session.engine.frontend().end_line();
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

/// The faults of a load have been shown already.
fn despite_faults(outcome: Result<()>) -> Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::Load { Ok(()) } else { Err(error) })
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
#[cfg(unix)]
fn addressable_memory() -> Option<usize> {
    let cap = rlimit::Resource::AS.get_soft().ok().filter(|&cap| cap != rlimit::INFINITY)?;
    Some((usize::try_from(cap).ok()?.saturating_sub(16 << 20) / 4).max(1 << 20))
}

#[cfg(not(unix))]
fn addressable_memory() -> Option<usize> {
    None
}

fn configure(engine: &mut Engine, options: &Options) -> Result<()> {
    #[cfg(windows)]
    screen::enable_escape_codes();
    engine.grant(Grant::StandardStreams);
    if !options.sandbox {
        engine.grant(Grant::Files);
        engine.grant(Grant::Environment);
        engine.grant(Grant::Shell);
    }
    let swipl = &options.swipl;
    let halts = [swipl.on_warning, swipl.on_error].map(|it| it == Some(Policy::Halt));
    engine.on_diagnostic(move |diagnostic| {
        screen::diagnose(diagnostic);
        if halts[usize::from(diagnostic.is_error())] {
            interrupt::stop(Cause::Message);
        }
    });
    interrupt::watch(engine.canceller());
    // A check runs on a clone, which this engine's canceller does not reach.
    if swipl.catches_ctrl_c() && !options.check {
        interrupt::catch_ctrl_c();
    }
    if options.time_limit.is_some() || options.test {
        interrupt::keep_output(engine.frontend().flusher());
    }
    match options.time_limit {
        _ if options.test => {}
        Some(limit) if options.check => {
            engine.set_time_limit(Some(limit));
            interrupt::start_timer(limit);
        }
        Some(limit) => interrupt::start_timer(limit),
        None => {}
    }
    let input = BufReader::new(StandardInput::default());
    if options.test || options.check {
        engine.set_input(io::empty());
        keys::refuse();
    } else if io::stdin().is_terminal() {
        engine.frontend().set_terminal_input(input)
    } else {
        engine.set_input(input)
    }
    if !swipl.uses_tty() {
        keys::refuse();
    }
    debugger::attach(engine);
    if keys::available() {
        engine.frontend().set_key_reader(keys::character);
    }
    if options.json {
        engine.set_output(io::stderr());
    }
    // A trusted program may raise the limit with a flag, unless the user has set one.
    let most = addressable_memory().unwrap_or(usize::MAX / 8);
    let usual = swipl.stack_limit.unwrap_or(1 << 30);
    let fixed = options.memory.or(options.sandbox.then_some(usual));
    engine.set_memory_limit(fixed.map_or(most, |memory| memory.min(most)));
    if fixed.is_none() {
        engine.set_flag("stack_limit", most.min(usual))?;
    }
    for SearchPath { alias, directories } in &swipl.search_paths {
        let goal =
            "dynamic(file_search_path/2, [multifile(true)]), assertz(file_search_path(A, P))";
        for directory in directories {
            engine.query(goal)?.bind("A", alias).bind("P", directory).succeeds()?;
        }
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
        configure(&mut self.engine, &self.options)?;
        if self.options.check {
            return checking::run(&mut self.engine, &self.options.files(), self.options.json);
        }
        let loaded = self.load();
        let Session { engine, options, .. } = self;
        let must_go_on = options.test || options.sandbox && options.has_task();
        // Or a stranger's file could pass for one whose tests all succeed.
        if must_go_on && loaded.as_ref().is_err_and(|error| error.kind() == ErrorKind::Halt(0)) {
            screen::remark("error: a file halted while it was loading, so no goal was run");
            return Ok(ERROR);
        }
        loaded?;
        let is_script = !options.has_task() && engine.query(HAS_MAIN)?.succeeds()?;
        if let [word, ..] = options.plain_arguments()
            && options.toplevel.is_none()
            && engine.query(IS_NO_SCRIPT)?.succeeds()?
        {
            let word = word.display();
            screen::remark(&format!(
                "% `{word}` is an argument in the flag argv. To load it, write `-s {word}`."
            ));
        }
        debugger::start(engine, options);
        if is_script {
            return engine.query(RUN_MAIN)?.succeeds().map(status_of);
        }
        if options.test {
            return testing::run(engine, options);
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
            None if options.has_task() || options.script.is_some() => Ok(0),
            None | Some("prolog") => prompt::run(engine, options).map(|()| 0),
            Some("halt") => Ok(0),
            Some(goal) => engine.query(goal)?.succeeds().map(status_of),
        }
    }

    /// Loads the files, past any errors in them.
    fn load(&mut self) -> Result<()> {
        let Session { engine, options, flawed } = self;
        engine.set_flag("argv", options.argv())?;
        engine.set_flag("toplevel_goal", "default")?;
        if !options.scripts().is_empty() {
            engine.set_flag("script_files", options.scripts())?;
        }
        let outcome = if options.test {
            testing::load(engine, options)
        } else {
            options.files().iter().try_for_each(|file| despite_faults(engine.load_file(file)))
        };
        // Counting catches the errors before a directive that halts, too.
        *flawed = screen::errors_shown() > 0;
        outcome
    }

    /// The status once the errors and warnings on the way are counted.
    fn worsened(&self, status: i32) -> i32 {
        let SwiplOptions { on_error, on_warning, .. } = self.options.swipl;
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
