//! `--test`: runs the unit tests of the files, and reports each.

use crate::arguments::Options;
use crate::{despite_faults, interrupt, screen};
use fourport::testing::{TestOutcome, TestResult};
use fourport::{Engine, Result, Term, View};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
/// How long each file may take to load, unless `--time-limit` says otherwise.
const DEFAULT_LOAD_LIMIT: Duration = Duration::from_secs(60);

/// Loads the program and its tests. Under `--sandbox` the program has no say in the tests.
pub fn load(engine: &mut Engine, options: &Options) -> Result<()> {
    let given = options.files();
    let files = files(&given);
    if options.sandbox
        && let [first, others @ ..] = &given[..]
        && is_tests(first)
        && !others.is_empty()
        && !others.iter().any(|file| is_tests(file))
    {
        // Either the order is wrong, or a submission has been named as if it were the tests.
        let why = "under --sandbox, give the program first and its tests last";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, why).into());
    }
    let limit = options.time_limit.unwrap_or(DEFAULT_LOAD_LIMIT);
    engine.set_time_limit(Some(limit));
    interrupt::within(limit.saturating_mul(files.len() as u32), || {
        let (program, tests) = program_and_tests(&given, &files);
        if options.sandbox && !program.is_empty() && !tests.is_empty() {
            engine.frontend().load_for_marking(program, tests)
        } else {
            files.iter().try_for_each(|file| despite_faults(engine.load_file(file)))
        }
    })
}

/// The tests are the `.plt` files, if such files were given or only one file was. Otherwise they
/// are the last file. A student may choose the first file's name, so that does not make it tests.
fn program_and_tests<'files>(
    given: &'files [PathBuf],
    files: &'files [PathBuf],
) -> (Vec<&'files PathBuf>, Vec<&'files PathBuf>) {
    match given {
        [_] => files.iter().partition(|file| !is_tests(file)),
        [first, others @ ..] if others.iter().any(|file| is_tests(file)) => {
            given.iter().partition(|file| *file == first || !is_tests(file))
        }
        _ => given.iter().partition(|file| Some(*file) != given.last()),
    }
}

pub fn is_tests(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending == "plt")
}

/// The files to load: those given, each `x.pl` with the `x.plt` and `x_tests.plt` beside it, and
/// each of those two with its `x.pl`. Tests that are given take the place of those beside.
pub fn files(given: &[PathBuf]) -> Vec<PathBuf> {
    let has_tests = given.iter().any(|it| is_tests(it));
    let has_program = given.iter().any(|it| !is_tests(it));
    let mut files: Vec<PathBuf> = Vec::new();
    for file in given {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let beside = |name: String| Some(file.with_file_name(name)).filter(|path| path.is_file());
        let program = beside(format!("{}.pl", stem.strip_suffix("_tests").unwrap_or(&stem)));
        let tests = [format!("{stem}.plt"), format!("{stem}_tests.plt")].map(beside);
        let tests = tests.into_iter().flatten().filter(|_| !has_tests);
        for path in program.filter(|_| !has_program).into_iter().chain([file.clone()]).chain(tests)
        {
            if !files.contains(&path) {
                files.push(path);
            }
        }
    }
    files
}

/// Runs the loaded tests, and gives the exit status: 1 if one fails, and 2 if there are none.
pub fn run(engine: &mut Engine, options: &Options) -> Result<i32> {
    let Options { json, time_limit, ref only, .. } = *options;
    engine.set_time_limit(Some(time_limit.unwrap_or(DEFAULT_TIME_LIMIT)));
    engine.set_input(io::empty());
    if json {
        engine.capture_output();
    }
    let mut tests = engine.run_tests()?;
    if !only.is_empty() {
        let mut unmatched: Vec<_> = only.iter().collect();
        tests = tests.only(|unit, name| {
            unmatched.retain(|choice| !is_chosen(choice, unit, name));
            only.iter().any(|choice| is_chosen(choice, unit, name))
        });
        if let Some(choice) = unmatched.first() {
            screen::remark(&format!("error: there is no unit or test `{choice}`"));
            return Ok(crate::ERROR);
        }
    }
    let mut outcomes = Vec::new();
    for result in tests.supervised(abandon) {
        let result = result?;
        match json {
            true => {
                screen::print(&(serde_json::to_string(&result).map_err(io::Error::other)? + "\n"))?
            }
            false => show(&result)?,
        }
        outcomes.push(result.outcome);
    }
    if outcomes.is_empty() {
        screen::remark("error: there are no tests: none of the files has `:- begin_tests(Unit).`");
        return Ok(crate::ERROR);
    }
    if !json {
        screen::print(&summary(&outcomes))?;
    }
    Ok(if outcomes.contains(&TestOutcome::Failed) { crate::FAILURE } else { 0 })
}

/// Whether `UNIT` or `UNIT:NAME` means this test. A name that is text is given without quotes.
fn is_chosen(choice: &str, unit: &str, name: &Term) -> bool {
    let Some(rest) = choice.strip_prefix(unit) else { return false };
    match (rest.strip_prefix(':'), name.view()) {
        (None, _) => rest.is_empty(),
        (Some(wanted), View::Atom(text) | View::String(text)) => wanted == text,
        (Some(wanted), _) => wanted.parse::<Term>().is_ok_and(|wanted| wanted == *name),
    }
}

fn abandon(thread: JoinHandle<()>) {
    interrupt::rescue_output();
    set_aside(thread);
}

/// Keeps a thread that is stuck in one built-in from taking processor time from the later tests.
#[cfg(target_os = "linux")]
pub fn set_aside(thread: JoinHandle<()>) {
    use std::os::unix::thread::JoinHandleExt;
    // SAFETY: the parameters are integers, and the handle keeps the thread's identifier valid.
    unsafe {
        let parameters: libc::sched_param = std::mem::zeroed();
        libc::pthread_setschedparam(thread.as_pthread_t() as _, libc::SCHED_IDLE, &parameters);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn set_aside(_: JoinHandle<()>) {}

fn show(result: &TestResult) -> io::Result<()> {
    let TestResult { unit, name, outcome, reason, .. } = result;
    let reason = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    screen::print(&format!("{:8}{unit}: {name}{reason}\n", outcome.name()))?;
    // Counted as errors of the run, they would turn its status from 1 to 2.
    for diagnostic in &result.diagnostics {
        screen::remark(&diagnostic.render(screen::has_colour()));
    }
    Ok(())
}

fn summary(outcomes: &[TestOutcome]) -> String {
    use TestOutcome::{Blocked, Failed, Fixme, Passed, Skipped};
    let parts = [Passed, Failed, Skipped, Blocked, Fixme].into_iter().filter_map(|kind| {
        let count = outcomes.iter().filter(|&&outcome| outcome == kind).count();
        (count > 0).then(|| format!("{count} {}", kind.name()))
    });
    format!("Tests: {}.\n", parts.collect::<Vec<_>>().join(", "))
}
