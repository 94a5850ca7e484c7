//! The command line's options.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fourport queens.pl                          load, then the prompt
  fourport queens.pl -g main                  run one goal
  fourport queens.pl --query 'solution(P)'    print every answer

Exit status: 0 on success, 1 if a goal or the query fails, 2 after an error.";

pub struct Options {
    /// The files, and among them perhaps the arguments of a script.
    pub operands: Vec<PathBuf>,
    /// What follows `--`.
    pub argv: Vec<String>,
    pub goals: Vec<String>,
    pub toplevel: Option<String>,
    pub query: Option<String>,
    pub answers: Option<u64>,
    pub json: bool,
    pub tree: Option<PathBuf>,
    pub iso: bool,
    pub memory: Option<usize>,
    pub quiet: bool,
    /// Each of the other three implies this one.
    pub trace: bool,
    pub trace_detail: bool,
    pub trace_only: Vec<String>,
    pub trace_depth: Option<usize>,
}

fn command() -> Command {
    let switch = |name, help| Arg::new(name).long(name).help(help).action(ArgAction::SetTrue);
    let option = |name, value, help| Arg::new(name).long(name).value_name(value).help(help);
    let goal = |name, value, help| option(name, value, help).allow_hyphen_values(true);
    Command::new("fourport")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A small, fast Prolog. Loads the files, then runs the goals or starts the prompt.")
        .after_help(EXAMPLES)
        .args([
            Arg::new("FILE")
                .help("Prolog source to load")
                .action(ArgAction::Append)
                .value_parser(value_parser!(PathBuf)),
            option("load", "FILE", "Load FILE first, as scripts for swipl ask with -s, -l or -f")
                .short('s')
                .short_aliases(['l', 'f'])
                .action(ArgAction::Append)
                .value_parser(value_parser!(PathBuf)),
            Arg::new("ARGUMENT").help("The flag argv").num_args(0..).last(true),
            goal("goal", "GOAL", "Run GOAL once, and print nothing; may be repeated")
                .short('g')
                .action(ArgAction::Append),
            goal("query", "QUERY", "Print every answer to QUERY"),
            option("answers", "N", "Stop after N answers")
                .requires("query")
                .value_parser(value_parser!(u64).range(1..)),
            switch("json", "Print each answer as a line of JSON").requires("query"),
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
            switch("quiet", "Start the prompt without a greeting").short('q'),
            goal("toplevel", "GOAL", "Run GOAL last, as in -t halt; -t prolog is the prompt")
                .short('t'),
        ])
}

impl Options {
    /// Ends the process after `--help`, `--version` or a mistake.
    pub fn parse() -> Options {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        let matches = command().try_get_matches_from(&words).unwrap_or_else(|error| {
            if error.kind() != ErrorKind::UnknownArgument || !is_script(&words[1]) {
                error.exit();
            }
            // Options that are not ours are the script's.
            words.insert(2, "--".into());
            command().get_matches_from(words)
        });
        // To swipl, `-f none` means no initialisation file.
        let first = all::<PathBuf>(&matches, "load").into_iter();
        Options {
            operands: first
                .filter(|file| file.as_os_str() != "none")
                .chain(all(&matches, "FILE"))
                .collect(),
            argv: all(&matches, "ARGUMENT"),
            goals: all(&matches, "goal"),
            toplevel: matches.get_one("toplevel").cloned(),
            query: matches.get_one("query").cloned(),
            answers: matches.get_one("answers").copied(),
            json: matches.get_flag("json"),
            tree: matches.get_one("tree").cloned(),
            iso: matches.get_flag("iso"),
            memory: matches.get_one("memory").copied(),
            quiet: matches.get_flag("quiet"),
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
    std::fs::File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!"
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
