//! The command line's options.

use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  fourport queens.pl                          load, then the prompt
  fourport queens.pl -g main                  run one goal
  fourport queens.pl --query 'solution(P)'    print every answer
  fourport --test queens.pl                   run its unit tests

Exit status: 0 on success, 1 if a goal or the query fails, 2 after an error,
124 at the time limit.";

/// What an error or a warning does to the run, besides being printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    Print,
    /// It turns the exit status 0 into 1.
    Status,
    Halt,
}

pub struct Options {
    /// The files, and among them perhaps the arguments of a script.
    pub operands: Vec<PathBuf>,
    /// What follows `--`, or the file of `--script`.
    pub argv: Vec<String>,
    pub script: bool,
    pub goals: Vec<String>,
    pub toplevel: Option<String>,
    pub query: Option<String>,
    pub answers: Option<u64>,
    pub test: bool,
    pub check: bool,
    pub json: bool,
    pub tree: Option<PathBuf>,
    pub iso: bool,
    pub memory: Option<usize>,
    pub stack_limit: Option<usize>,
    pub time_limit: Option<Duration>,
    pub sandbox: bool,
    /// A value for the flag `native_code`.
    pub native_code: Option<String>,
    pub on_error: Option<Policy>,
    pub on_warning: Option<Policy>,
    /// Each alias of `-p` with one of its directories.
    pub search_paths: Vec<(String, String)>,
    pub quiet: bool,
    /// Whether the terminal's modes may be changed, and whether Ctrl-C may be caught.
    pub tty: bool,
    pub signals: bool,
    /// Each of the other three implies this one.
    pub trace: bool,
    pub trace_detail: bool,
    pub trace_only: Vec<String>,
    pub trace_depth: Option<usize>,
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

/// A switch that may also be written `--name=true` or `--name=false`.
fn truth(name: &'static str, help: &'static str) -> Arg {
    let truth = option(name, "BOOL", help).value_parser(value_parser!(bool)).overrides_with(name);
    truth.num_args(0..=1).require_equals(true).default_missing_value("true")
}

/// The options that are ours even after the name of a `#!` script. The list is closed, since any
/// other word there has always been the script's.
fn basic_command() -> Command {
    let goal = |name, value, help| option(name, value, help).allow_hyphen_values(true);
    Command::new("fourport")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A small, fast Prolog. Loads the files, then runs the goals or starts the prompt.")
        .after_help(EXAMPLES)
        .args([
            Arg::new("FILE")
                .help("Prolog source to load")
                .action(ArgAction::Append)
                // Unlike the parser of paths, this takes a script's empty argument.
                .value_parser(OsStringValueParser::new().map(PathBuf::from)),
            option("load", "FILE", "Load FILE first, as scripts for swipl ask with -s, -l or -f")
                .short('s')
                .short_aliases(['l', 'f'])
                .action(ArgAction::Append)
                .value_parser(value_parser!(PathBuf)),
            Arg::new("ARGUMENT").help("The flag argv").num_args(0..).last(true),
            goal("goal", "GOAL", "Run GOAL once, and print nothing; may be repeated")
                .short('g')
                .action(ArgAction::Append),
            goal("query", "QUERY", "Print every answer to QUERY").group("report"),
            option("answers", "N", "Stop after N answers")
                .requires("query")
                .value_parser(value_parser!(u64).range(1..)),
            switch("json", "Print each answer, test or finding as a line of JSON")
                .requires("report"),
            option("tree", "FILE", "Draw the query's search tree, as .html, .svg or .dot")
                .requires("query")
                .conflicts_with_all(["trace", "trace-detail", "trace-only", "trace-depth"])
                .value_parser(value_parser!(PathBuf)),
            switch("trace", "Print every port on standard error, without stopping"),
            switch("trace-detail", "Trace with the clauses tried, the bindings and the cuts"),
            option("trace-only", "NAME[/N],...", "Trace only these predicates")
                .action(ArgAction::Append)
                .value_delimiter(','),
            option("trace-depth", "N", "Trace only goals at most N deep")
                .value_parser(value_parser!(usize)),
            switch("iso", "Strict ISO Prolog"),
            option("memory", "SIZE", "Limit memory, as in 64M or 4G [default: 1G]")
                .value_parser(size),
            truth("quiet", "Start the prompt without a greeting")
                .hide_possible_values(true)
                .short('q'),
            goal("toplevel", "GOAL", "Run GOAL last, as in -t halt; -t prolog is the prompt")
                .short('t'),
        ])
}

fn command() -> Command {
    let policies =
        PossibleValuesParser::new(["print", "status", "halt"]).map(|word| match &*word {
            "print" => Policy::Print,
            "status" => Policy::Status,
            _ => Policy::Halt,
        });
    // These ask for what Fourport does anyway, so no other value is taken.
    let usual = |name, value| {
        Arg::new(name).long(name).value_parser([value]).require_equals(true).hide(true)
    };
    let task = |name, help| {
        switch(name, help)
            .group("report")
            .requires("FILE")
            .conflicts_with_all(["goal", "toplevel", "script"])
    };
    let command = basic_command().args([
        task("test", "Run the unit tests in the files, and in the .plt files beside them"),
        task("check", "Report faults and undefined calls, without running the files")
            .conflicts_with_all([
                "trace",
                "trace-detail",
                "trace-only",
                "trace-depth",
                "on-error",
                "on-warning",
            ]),
        option("script", "FILE", "Run FILE, with every word after it as its arguments")
            .value_parser(value_parser!(PathBuf)),
        option(
            "time-limit",
            "SECONDS",
            "Stop the run after this time; or each test, or each query at the prompt",
        )
        .value_parser(seconds),
        switch("sandbox", "Give the program no files and no environment"),
        option(
            "native-code",
            "WHEN",
            "Make native code of hot predicates (true), of none, or of all",
        )
        .value_parser(["true", "false", "always"]),
    ]);
    command.next_help_heading("Options that scripts for swipl pass").args([
        option(
            "on-error",
            "POLICY",
            "What an error does: `status` exits with 1 at the end, `halt` at once",
        )
        .alias("on_error")
        .value_parser(policies.clone()),
        option("on-warning", "POLICY", "The same for a warning")
            .alias("on_warning")
            .value_parser(policies),
        option("stack-limit", "SIZE", "Like --memory, but the program may raise it")
            .alias("stack_limit")
            .conflicts_with("memory")
            .value_parser(size),
        Arg::new("path")
            .short('p')
            .value_name("ALIAS=DIRECTORY")
            .help("Look for the files ALIAS(Name) there")
            .action(ArgAction::Append)
            .value_parser(search_path),
        switch("no-tty", "Read whole lines, with no editing and no single keys").alias("notty"),
        switch("no-signals", "Let Ctrl-C end the process at once").alias("nosignals"),
        truth("tty", "").hide(true),
        truth("signals", "").hide(true),
        Arg::new("optimise")
            .short('O')
            .help("Optimise, as Fourport always does")
            .action(ArgAction::Count),
        Arg::new("absent")
            .long("no-packs")
            .aliases([
                "nopacks",
                "no-threads",
                "nothreads",
                "no-pce",
                "nopce",
                "no-debug",
                "nodebug",
            ])
            .action(ArgAction::Count)
            .hide(true),
        usual("packs", "false"),
        usual("threads", "false"),
        usual("pce", "false"),
        usual("debug", "false"),
        Arg::new("site").short('F').value_name("FILE").value_parser(["none"]).hide(true),
    ])
}

impl Options {
    /// Whether there is something to run in place of the prompt.
    pub fn has_task(&self) -> bool {
        !self.goals.is_empty() || self.query.is_some() || self.test
    }

    /// Ends the process after `--help`, `--version` or a mistake.
    pub fn parse() -> Options {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        if words.get(1).is_some_and(is_script)
            && let Err(error) = basic_command().try_get_matches_from(&words)
            && error.kind() == ErrorKind::UnknownArgument
        {
            words.insert(2, "--".into());
        }
        let own = words.iter().take_while(|word| *word != "--").position(|word| word == "--script");
        if let Some(end) = own.map(|at| at + 2).filter(|&end| end <= words.len()) {
            words.insert(end, "--".into());
        }
        let matches = command().get_matches_from(words);
        let is_on =
            |name, opposite| matches.get_one(name) != Some(&false) && !matches.get_flag(opposite);
        // To swipl, `-f none` means no initialisation file.
        let first = all::<PathBuf>(&matches, "load").into_iter();
        Options {
            operands: first
                .filter(|file| file.as_os_str() != "none")
                .chain(all(&matches, "FILE"))
                .chain(all(&matches, "script"))
                .collect(),
            argv: all(&matches, "ARGUMENT"),
            script: matches.contains_id("script"),
            goals: all(&matches, "goal"),
            toplevel: matches.get_one("toplevel").cloned(),
            query: matches.get_one("query").cloned(),
            answers: matches.get_one("answers").copied(),
            test: matches.get_flag("test"),
            check: matches.get_flag("check"),
            json: matches.get_flag("json"),
            tree: matches.get_one("tree").cloned(),
            native_code: matches.get_one("native-code").cloned(),
            iso: matches.get_flag("iso"),
            memory: matches.get_one("memory").copied(),
            stack_limit: matches.get_one("stack-limit").copied(),
            time_limit: matches.get_one("time-limit").copied(),
            sandbox: matches.get_flag("sandbox"),
            on_error: matches.get_one("on-error").copied(),
            on_warning: matches.get_one("on-warning").copied(),
            search_paths: all::<Vec<_>>(&matches, "path").concat(),
            quiet: matches.get_one("quiet") == Some(&true),
            tty: is_on("tty", "no-tty"),
            signals: is_on("signals", "no-signals"),
            trace: ["trace", "trace-detail"].iter().any(|name| matches.get_flag(name))
                || ["trace-only", "trace-depth"].iter().any(|name| matches.contains_id(name)),
            trace_detail: matches.get_flag("trace-detail"),
            trace_only: all(&matches, "trace-only"),
            trace_depth: matches.get_one("trace-depth").copied(),
        }
    }
}

fn all<Value: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<Value> {
    matches.get_many(name).into_iter().flatten().cloned().collect()
}

fn is_script(file: &OsString) -> bool {
    let mut start = [0; 2];
    // Looking into a pipe would take away the start of the program.
    std::path::Path::new(file).is_file()
        && std::fs::File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!"
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|&it| it > 0.0);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected seconds above zero, such as 10 or 0.5")
}

fn search_path(text: &str) -> Result<Vec<(String, String)>, &'static str> {
    let (alias, paths) = text.split_once('=').ok_or("expected ALIAS=DIRECTORY")?;
    let pair = |path: PathBuf| (alias.into(), path.to_string_lossy().into());
    Ok(std::env::split_paths(paths).map(pair).collect())
}

/// Bytes, from a number with an optional unit. Units are powers of 1024.
fn size(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_lowercase();
    let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == unit);
    let (Ok(number), Some(power)) = (number.trim().parse::<f64>(), power) else {
        return Err("expected a size such as 64M or 4G");
    };
    let bytes = (number * 1024_f64.powi(power as i32)).min(isize::MAX as f64 / 4.0) as usize;
    if bytes < 1 << 20 { Err("the least is 1M") } else { Ok(bytes) }
}
