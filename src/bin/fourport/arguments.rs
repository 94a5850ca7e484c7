//! The command line.
//!
//! What a word means follows from the command line alone, never from a file. So a stranger's file
//! cannot turn `--sandbox` into an argument of its own.

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgAction, Args, Parser, ValueEnum, value_parser};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  fourport queens.pl                          load, then the prompt
  fourport queens.pl -g main                  run one goal
  fourport queens.pl --query 'solution(P)'    print every answer
  fourport --test queens.pl                   run its unit tests

Exit status: 0 on success, 1 if a goal or the query fails, 2 after an error,
124 at the time limit.";

const SOURCE_ENDINGS: [&str; 5] = ["pl", "plt", "pro", "prolog", "P"];
const TRACE_OPTIONS: [&str; 4] = ["trace", "trace_detail", "trace_only", "trace_depth"];

/// What an error or a warning does to the run, besides being printed.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Policy {
    Print,
    Status,
    Halt,
}

/// A small, fast Prolog. Loads the files, then runs the goals or starts the prompt.
#[derive(Parser)]
#[command(name = "fourport", version, after_help = EXAMPLES)]
pub struct Options {
    /// Prolog source to load, and then a script's arguments
    // Unlike the parser of paths, this one takes a script's empty argument.
    #[arg(value_name = "FILE", value_parser = OsStringValueParser::new().map(PathBuf::from))]
    operands: Vec<PathBuf>,
    /// The flag argv
    #[arg(value_name = "ARGUMENT", last = true)]
    arguments: Vec<String>,
    /// Load FILE first, as scripts for swipl ask with -s, -l or -f
    #[arg(long, short = 's', short_aliases = ['l', 'f'], value_name = "FILE")]
    load: Vec<PathBuf>,
    /// Run GOAL once, and print nothing; may be repeated
    #[arg(long = "goal", short, value_name = "GOAL", allow_hyphen_values = true)]
    pub goals: Vec<String>,
    /// Print every answer to QUERY
    #[arg(long, group = "report", allow_hyphen_values = true)]
    pub query: Option<String>,
    /// Stop after N answers
    #[arg(long, value_name = "N", requires = "query", value_parser = value_parser!(u64).range(1..))]
    pub answers: Option<u64>,
    /// Print each answer, test or finding as a line of JSON
    #[arg(long, requires = "report")]
    pub json: bool,
    /// Draw the query's search tree, as .html, .svg or .dot
    #[arg(long, value_name = "FILE", requires = "query", conflicts_with_all = TRACE_OPTIONS)]
    pub tree: Option<PathBuf>,
    /// Print every port on standard error, without stopping
    #[arg(long)]
    trace: bool,
    /// Trace with the clauses tried, the bindings and the cuts
    #[arg(long)]
    pub trace_detail: bool,
    /// Trace only these predicates
    #[arg(long, value_name = "NAME[/N],...", value_delimiter = ',')]
    pub trace_only: Vec<String>,
    /// Trace only goals at most N deep
    #[arg(long, value_name = "N")]
    pub trace_depth: Option<usize>,
    /// Strict ISO Prolog
    #[arg(long)]
    pub iso: bool,
    /// Limit memory, as in 64M or 4G [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<usize>,
    /// Start the prompt without a greeting
    #[arg(long, short, value_name = "BOOL", action = ArgAction::Set, overrides_with = "quiet")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(default_value_t = false, hide_default_value = true, hide_possible_values = true)]
    pub quiet: bool,
    /// Run GOAL last, as in -t halt; -t prolog is the prompt
    #[arg(long, short, value_name = "GOAL", allow_hyphen_values = true)]
    pub toplevel: Option<String>,
    /// Run the unit tests in the files, and in the .plt files beside them
    #[arg(long, group = "report", requires = "operands")]
    #[arg(conflicts_with_all = ["goals", "toplevel", "script"])]
    pub test: bool,
    /// Run only this unit or test; may be repeated
    #[arg(long, value_name = "UNIT[:NAME]", requires = "test", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["query", "check"])]
    pub only: Vec<String>,
    /// Report faults and undefined calls, without running the files
    #[arg(long, group = "report", requires = "operands", conflicts_with_all = TRACE_OPTIONS)]
    #[arg(conflicts_with_all = ["goals", "toplevel", "script", "on_error", "on_warning"])]
    pub check: bool,
    /// Run FILE, with every word after it as its arguments
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    /// Stop the run after this time; or each test, or each query at the prompt
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Give the program no files, environment or shell, and no say in its tests
    #[arg(long)]
    pub sandbox: bool,
    /// Make native code of hot predicates (true), of none, or of all
    #[arg(long, value_name = "WHEN", value_parser = ["true", "false", "always"])]
    pub native_code: Option<String>,
    /// Be a language server for an editor, on standard input and output
    #[arg(long, conflicts_with_all = TRACE_OPTIONS, conflicts_with = "search_paths")]
    #[arg(conflicts_with_all = ["operands", "load", "goals", "report", "toplevel", "script"])]
    pub lsp: bool,
    /// Be a debug adapter for an editor, on standard input and output
    #[arg(long, exclusive = true)]
    pub dap: bool,
    #[command(flatten)]
    pub swipl: SwiplOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Options that scripts for swipl pass")]
pub struct SwiplOptions {
    /// What an error does: `status` exits with 1 at the end, `halt` at once
    #[arg(long, alias = "on_error", value_name = "POLICY")]
    pub on_error: Option<Policy>,
    /// The same for a warning
    #[arg(long, alias = "on_warning", value_name = "POLICY")]
    pub on_warning: Option<Policy>,
    /// Like --memory, but the program may raise it
    #[arg(long, alias = "stack_limit", value_name = "SIZE", value_parser = size)]
    #[arg(conflicts_with = "memory")]
    pub stack_limit: Option<usize>,
    /// Look for the files ALIAS(Name) there
    #[arg(short = 'p', value_name = "ALIAS=DIRECTORY", value_parser = search_path)]
    pub search_paths: Vec<SearchPath>,
    /// Read whole lines, with no editing and no single keys
    #[arg(long, alias = "notty")]
    no_tty: bool,
    /// Let Ctrl-C end the process at once
    #[arg(long, alias = "nosignals")]
    no_signals: bool,
    #[arg(long, hide = true, overrides_with = "tty")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    tty: Option<bool>,
    #[arg(long, hide = true, overrides_with = "signals")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    signals: Option<bool>,
    // The rest ask for what Fourport does anyway, so no other value is taken and none is read.
    /// Optimise, as Fourport always does
    #[arg(short = 'O', action = ArgAction::Count)]
    optimise: u8,
    #[arg(long, hide = true, action = ArgAction::Count)]
    #[arg(aliases = ["nopacks", "no-threads", "nothreads", "no-pce", "nopce", "no-debug", "nodebug"])]
    no_packs: u8,
    #[arg(long, hide = true, aliases = ["threads", "pce", "debug"])]
    #[arg(require_equals = true, value_parser = ["false"])]
    packs: Vec<String>,
    #[arg(short = 'F', hide = true, value_name = "FILE", value_parser = ["none"])]
    site: Option<String>,
}

#[derive(Clone)]
pub struct SearchPath {
    pub alias: String,
    pub directories: Vec<String>,
}

impl SwiplOptions {
    /// Whether the terminal's modes may be changed.
    pub fn uses_tty(&self) -> bool {
        !self.no_tty && self.tty != Some(false)
    }

    pub fn catches_ctrl_c(&self) -> bool {
        !self.no_signals && self.signals != Some(false)
    }
}

impl Options {
    /// Ends the process after `--help`, `--version` or a mistake.
    pub fn read() -> Options {
        Options::try_parse_from(end_options_at_script(std::env::args_os())).unwrap_or_else(
            |mut error| {
                if error.kind() == ErrorKind::UnknownArgument {
                    let tip = "to give it to a script, write `fourport --script FILE ARGUMENT...`, \
                               or start the script with `#!/usr/bin/env -S fourport --script`";
                    let tips = ContextValue::StyledStrs(vec![tip.into()]);
                    error.insert(ContextKind::Suggested, tips);
                }
                error.exit()
            },
        )
    }

    /// Whether there is something to run in place of the prompt or a script's main goal.
    pub fn has_task(&self) -> bool {
        !self.goals.is_empty() || self.query.is_some() || self.test || self.check
    }

    pub fn traces(&self) -> bool {
        self.trace || self.trace_detail || !self.trace_only.is_empty() || self.trace_depth.is_some()
    }

    /// The files to load, in order.
    pub fn files(&self) -> Vec<PathBuf> {
        let files = self.first_files().chain(&self.operands[..self.count_of_files()]);
        #[cfg(windows)]
        let files = files.flat_map(|file| expand_wildcards(file));
        #[cfg(not(windows))]
        let files = files.cloned();
        files.chain(self.script.clone()).collect()
    }

    /// The files that `prolog_load_context/2` calls scripts. As in swipl, an operand is none.
    pub fn scripts(&self) -> Vec<String> {
        let files = self.first_files().chain(&self.script);
        files
            .filter_map(|file| Some(std::path::absolute(file).ok()?.to_str()?.to_owned()))
            .collect()
    }

    /// The operands that are not files, and so begin the flag `argv`.
    pub fn plain_arguments(&self) -> &[PathBuf] {
        &self.operands[self.count_of_files()..]
    }

    pub fn argv(&self) -> Vec<String> {
        let plain = self.plain_arguments().iter().map(|word| word.to_string_lossy().into_owned());
        plain.chain(self.arguments.iter().cloned()).collect()
    }

    fn first_files(&self) -> impl Iterator<Item = &PathBuf> {
        // To swipl, `-f none` means no initialisation file.
        self.load.iter().filter(|file| file.as_os_str() != "none")
    }

    /// How many of the operands are files. Only the first file may have any name, unless the
    /// options leave no place for a script's plain arguments.
    fn count_of_files(&self) -> usize {
        if self.has_task() || self.script.is_some() {
            return self.operands.len();
        }
        let has_file = self.first_files().next().is_some();
        let is_file = |(index, word): &(usize, &PathBuf)| {
            *index == 0 && !has_file || is_named_as_source(word)
        };
        self.operands.iter().enumerate().take_while(is_file).count()
    }
}

pub fn is_named_as_source(word: &Path) -> bool {
    word.extension().is_some_and(|ending| SOURCE_ENDINGS.iter().any(|known| ending == *known))
}

/// The shells of Windows leave this to the command. Only files are expanded, since a goal may look
/// like a pattern. One that matches nothing stays, to be reported as missing.
#[cfg(windows)]
fn expand_wildcards(file: &Path) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..Default::default()
    };
    let pattern = file.to_str().filter(|name| name.contains(['*', '?']));
    // Unlike those two, a bracket may be part of a name.
    let found = pattern.and_then(|it| glob::glob_with(&it.replace('[', "[[]"), options).ok());
    let found: Vec<_> = found.into_iter().flatten().flatten().collect();
    if found.is_empty() { vec![file.into()] } else { found }
}

/// Puts `--` after the file of `--script`, which makes every later word an argument.
fn end_options_at_script(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words: Vec<OsString> = words.collect();
    let mut options = words.iter().enumerate().take_while(|(_, word)| *word != "--");
    let end = options.find_map(|(index, word)| match word.as_encoded_bytes() {
        b"--script" => Some(index + 2),
        word => word.starts_with(b"--script=").then_some(index + 1),
    });
    if let Some(end) = end.filter(|&end| end <= words.len()) {
        words.insert(end, "--".into());
    }
    words
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|&it| it > 0.0);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected seconds above zero, such as 10 or 0.5")
}

fn search_path(text: &str) -> Result<SearchPath, &'static str> {
    let (alias, paths) = text.split_once('=').ok_or("expected ALIAS=DIRECTORY")?;
    let directories = std::env::split_paths(paths).map(|path| path.to_string_lossy().into());
    Ok(SearchPath { alias: alias.into(), directories: directories.collect() })
}

/// Bytes, from a number with an optional unit. Units are powers of 1024.
fn size(text: &str) -> Result<usize, &'static str> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes) if bytes < 1 << 20 => Err("the least is 1M"),
        Ok(bytes) => Ok(bytes.min(isize::MAX as u64 / 4) as usize),
        Err(_) => Err("expected a size such as 64M or 4G"),
    }
}
