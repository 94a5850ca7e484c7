//! Plain words for each class of error.

use super::{indicator_text, is_test_unit, show, unknown};
use crate::builtins::text::text_of;
use crate::database::{is_protected, strip_module};
use crate::machine::Machine;
use crate::syntax::Diagnostic;
use crate::term::{Atom, Cell, Functor, View};

/// A ball, taken apart.
pub struct Parts {
    pub ball: Cell,
    /// The first argument of `error/2`.
    pub formal: Option<Cell>,
    /// The built-in that raised it, and its own words.
    pub builtin: Option<Functor>,
    pub reason: Option<String>,
    /// The predicate that does not exist, with the module that looked for it.
    pub unknown: Option<(Atom, Functor)>,
}

pub fn indicated(machine: &Machine, term: Cell) -> Option<(Atom, Functor)> {
    let (module, term) = strip_module(&machine.heap, term, Atom::USER);
    let [name, arity] = machine.heap.unpack(term, Atom::SLASH)?;
    let arity = usize::try_from(arity.as_small()?).ok().filter(|&it| it <= Functor::MAX_ARITY)?;
    Some((module, Functor::new(name.as_atom()?, arity)))
}

impl Parts {
    pub fn of(machine: &Machine, ball: Cell) -> Parts {
        let mut parts = Parts { ball, formal: None, builtin: None, reason: None, unknown: None };
        let Some([formal, context]) = machine.heap.unpack(ball, Atom::ERROR) else { return parts };
        parts.formal = Some(formal);
        let mut reason = context;
        if let Some(("context", &[place, words])) = machine.name_of(context) {
            parts.builtin = indicated(machine, place).map(|found| found.1);
            reason = words;
        }
        if matches!(machine.heap.view(reason), View::Atom(_) | View::String(_)) {
            parts.reason =
                text_of(machine, reason).ok().map(|text| text.chars().take(400).collect());
        }
        if let Some(("existence_error", &[kind, culprit])) = machine.name_of(formal)
            && machine.name_of(kind).is_some_and(|kind| kind.0 == "procedure")
        {
            parts.unknown = indicated(machine, culprit);
        }
        parts
    }
}

/// A type or a domain, with its article.
fn kind_of(kind: &str) -> String {
    let words = match kind {
        "callable" => "a goal",
        "atomic" => "an atom, a number or a string",
        "compound" => "a compound term",
        "not_less_than_zero" | "nonneg" => "an integer that is not negative",
        "predicate_indicator" => "Name/Arity",
        "pair" => "a pair Key-Value",
        "text" => "text",
        "'dict-key'" => "a key, which is an atom or a small integer",
        "'dict-data'" => "a dict or a list of pairs",
        "'key-value'" => "a pair Key-Value",
        "json_term" => "a term that JSON can hold",
        "[]" => "a list of one element",
        "html_svg_or_dot_file" => "a file name that ends in .html, .svg or .dot",
        _ if kind.starts_with("between(") => return format!("a number that is {kind}"),
        "source_sink" => "a file",
        "stream_or_alias" => "a stream",
        _ if kind.starts_with(['a', 'e', 'i', 'o']) => {
            return format!("an {kind}").replace('_', " ");
        }
        _ => return format!("a {kind}").replace('_', " "),
    };
    words.into()
}

pub fn found(machine: &Machine, term: Cell) -> String {
    let kind = match machine.heap.view(term) {
        View::Variable(_) => return "an unbound variable".into(),
        View::Atom(Atom::NIL) => "the empty list ",
        View::Atom(_) => "the atom ",
        View::Integer(_) | View::Big => "the integer ",
        View::Float(_) => "the float ",
        View::String(_) => "the string ",
        View::Compound(..) => "",
    };
    format!("{kind}`{}`", show(machine, term))
}

/// The kind of a term, with its article.
pub fn kind_of_term(machine: &Machine, term: Cell) -> &'static str {
    match machine.heap.view(term) {
        View::Variable(_) => "an unbound variable",
        View::Atom(Atom::NIL) => "a list",
        View::Compound(..) if machine.heap.unpack::<2>(term, Atom::LIST).is_some() => "a list",
        View::Compound(..) if machine.heap.as_dict(term).is_some() => "a dict",
        View::Atom(_) => "an atom",
        View::Integer(_) | View::Big => "an integer",
        View::Float(_) => "a float",
        View::String(_) => "a string",
        View::Compound(..) => "a compound term",
    }
}

/// Names the module only where the programmer has made one.
pub fn unknown_procedure(machine: &Machine, (module, functor): (Atom, Functor)) -> String {
    let name = indicator_text(machine, functor);
    match module == Atom::USER || is_test_unit(machine, module) {
        true => format!("unknown procedure {name}"),
        false => format!("unknown procedure {}:{name}", show(machine, module.into())),
    }
}

const ARITHMETIC: [&str; 7] = ["is", "<", ">", "=<", ">=", "=:=", "=\\="];

/// The cause and the likely fix. `unbound` is the variable that arithmetic lacked; `in_clause`
/// tells that the error is about a clause that could not be added.
pub fn describe(
    machine: &Machine,
    parts: &Parts,
    unbound: Option<&str>,
    in_clause: bool,
) -> Diagnostic {
    let Some((class, arguments)) = parts.formal.and_then(|formal| machine.name_of(formal)) else {
        if matches!(machine.name_of(parts.ball), Some(("time_limit_exceeded", []))) {
            return Diagnostic::error("time limit exceeded");
        }
        let words = Diagnostic::error(format!("uncaught exception: {}", show(machine, parts.ball)));
        return words.with_help("catch/3 handles what throw/1 throws");
    };
    let shown: Vec<String> = arguments.iter().take(4).map(|&it| show(machine, it)).collect();
    let shown: Vec<&str> = shown.iter().map(String::as_str).collect();
    let builtin = parts.builtin.map(|functor| indicator_text(machine, functor));
    let builtin_name = parts.builtin.map_or("", |functor| machine.atoms.text(functor.name()));
    let is_arithmetic = unbound.is_some() || ARITHMETIC.contains(&builtin_name);
    let subject = builtin.as_ref().map_or(String::new(), |name| format!("{name} "));
    let plain = |word: &str| word.replace('_', " ");
    let mut help = "";
    let mut message = match (class, &shown[..]) {
        ("instantiation_error" | "type_error", [] | ["callable", _]) if in_clause => {
            help = "a head or a goal is a name, with or without arguments, such as `likes(sam, X)`";
            let culprit = arguments.get(1).map_or("a variable".into(), |&it| found(machine, it));
            format!("this is not a clause: expected a goal, but found {culprit}")
        }
        ("instantiation_error", []) if is_arithmetic => {
            help = "arithmetic runs one way only: each variable in the expression must have a \
                    number by then, so put the goal that finds it first";
            let name = unbound.map(|name| format!("needs `{name}`, which"));
            let name = name.as_deref().unwrap_or("met a variable that");
            format!("instantiation error: arithmetic {name} has no value yet")
        }
        ("instantiation_error", []) => {
            let subject = builtin.as_deref().unwrap_or("a goal");
            format!("instantiation error: {subject} needs a value where it has an unbound variable")
        }
        ("uninstantiation_error", [_]) => {
            let found = found(machine, arguments[0]);
            format!("{subject}expected an unbound variable, but found {found}")
        }
        ("type_error", ["evaluable", culprit])
            if let Some((_, functor)) = indicated(machine, arguments[1])
                && let Some(feature) =
                    unknown::lacking_feature(machine.atoms.text(functor.name())) =>
        {
            format!("Fourport has no {feature}: {culprit} is not an arithmetic function")
        }
        ("type_error", ["evaluable", culprit]) => {
            help = "arithmetic works on numbers; `=` unifies other terms, `==` and `@<` compare \
                    them, and a variable begins with a capital letter";
            match culprit.strip_suffix("/0") {
                Some(name) => format!("type error: `{name}` is not a number"),
                None => format!("type error: {culprit} is not an arithmetic function"),
            }
        }
        ("type_error", ["dict", _]) if builtin_name == "." => {
            help = "a full stop needs a space or a line end after it, and a list cell is `[Head|Tail]`";
            format!(
                "type error: expected a dict before the dot, but found {}",
                found(machine, arguments[1])
            )
        }
        ("type_error", ["free_of_attvar", _]) => {
            help = "post the constraint after this goal, or give its variables values first";
            "type error: this goal cannot take a variable that has constraints".into()
        }
        ("domain_error", ["table_option", option]) => {
            help = "a table may be `incremental`, `dynamic` or `variant`";
            format!("Fourport has no tables `as {option}`")
        }
        ("domain_error", [kind, count]) if let Some(wanted) = kind.strip_prefix("row_arity(") => {
            help = "if `;` separates the fields, give the option separator(0';); \
                    match_arity(false) allows rows of any length";
            format!("a row of the table has length {count}, not {}", wanted.trim_end_matches(')'))
        }
        ("type_error" | "domain_error", [kind, _]) => {
            let kind = kind_of(kind);
            let found = found(machine, arguments[1]);
            format!("{}: {subject}expected {kind}, but found {found}", plain(class))
        }
        ("existence_error", ["procedure", culprit]) => match parts.unknown {
            Some(missing) => unknown_procedure(machine, missing),
            None => format!("unknown procedure {culprit}"),
        },
        ("existence_error", ["source_sink", culprit]) if culprit.starts_with("library(") => {
            help =
                "all of Fourport's library is there without an import; apropos(Word) searches it";
            unknown::lacking_library(culprit)
        }
        ("existence_error", ["source_sink" | "file", culprit]) => {
            help =
                "check its spelling and its directory; a name with `.` or a capital needs quotes";
            format!("the file {culprit} does not exist")
        }
        ("existence_error", ["reset", ball]) => format!("shift/1 reaches no reset/3 for `{ball}`"),
        ("existence_error", ["matching_rule", goal]) => format!("no `=>` rule matches `{goal}`"),
        ("existence_error", ["key", key, dict]) => {
            help = "`Dict.get(Key)` fails where there is no such key, and `Dict.get(Key, Default)` \
                    gives the default";
            format!("the dict `{dict}` has no key `{key}`")
        }
        ("existence_error", ["dict_function", method, dict]) => {
            help = "a method belongs to the module that the tag names";
            format!("the dict `{dict}` has no tag, and so no method {method}")
        }
        ("duplicate_key", [key]) => format!("a dict cannot have the key `{key}` twice"),
        ("existence_error", [kind, culprit, ..]) => {
            format!("the {} `{culprit}` does not exist", plain(kind))
        }
        ("permission_error", [action, "static_procedure" | "private_procedure", _])
            if let Some((_, functor)) = indicated(machine, arguments[2]) =>
        {
            return protected(machine, action, functor, in_clause);
        }
        ("permission_error", [action, "incomplete_table", table]) => {
            let action = if *action == "table" { "declare again".into() } else { plain(action) };
            format!("cannot {action} {table} while its table is being filled")
        }
        ("permission_error", ["input", "past_end_of_stream", stream]) => {
            format!("{subject}tried to read past the end of the stream `{stream}`")
        }
        ("permission_error", [action @ ("input" | "output"), kind, stream]) => {
            format!("no permission to use the {} `{stream}` for this {action}", plain(kind))
        }
        ("permission_error", [action, kind, culprit]) => {
            if super::IN_BROWSER && *kind == "source_sink" {
                help = "the program in the editor is already loaded; Open brings in another file";
            }
            let kind = if *kind == "source_sink" { "file".into() } else { plain(kind) };
            format!("no permission to {} the {kind} `{culprit}`", plain(action))
        }
        ("evaluation_error", ["zero_divisor"]) => "division by zero".into(),
        ("evaluation_error", ["undefined"]) => "the result of this arithmetic is undefined".into(),
        ("evaluation_error", [problem]) => format!("arithmetic error: {}", plain(problem)),
        ("representation_error", ["acyclic_term"]) => format!("{subject}cannot use a cyclic term"),
        ("representation_error", [limit]) => {
            format!("representation error: a value is beyond the limits of `{limit}`")
        }
        ("resource_error", [resource]) => {
            if *resource == "memory" {
                help = if super::IN_BROWSER {
                    "look for a recursion that never ends, or try a smaller problem"
                } else {
                    "look for a recursion that never ends, or raise the memory limit"
                };
            }
            format!("resource error: not enough {}", plain(resource))
        }
        ("syntax_error", [_]) if parts.reason.is_some() => "syntax error".into(),
        ("syntax_error", [_]) if let Ok(words) = text_of(machine, arguments[0]) => {
            let words: String = words.chars().take(400).collect();
            format!("syntax error: {}", if words.contains(' ') { words } else { plain(&words) })
        }
        ("syntax_error", [problem]) => format!("syntax error: {}", plain(problem)),
        ("assertion_error", [_, _]) => {
            let goal = strip_module(&machine.heap, arguments[1], Atom::USER).1;
            format!("assertion failed: {}", show(machine, goal))
        }
        ("occurs_check", [_, term]) => {
            format!("a variable cannot be unified with `{term}`, which contains it")
        }
        ("format", [_, ..]) if let Ok(words) = text_of(machine, arguments[0]) => {
            format!("format error: {}", words.chars().take(200).collect::<String>())
        }
        ("io_error", [action, _]) => format!("cannot {action}"),
        _ => format!("uncaught exception: {}", show(machine, parts.ball)),
    };
    if let ("existence_error" | "permission_error", [.., "source_sink" | "file" | "directory", _]) =
        (class, &shown[..])
        && text_of(machine, arguments[shown.len() - 1])
            .is_ok_and(|it| it.contains(char::is_control))
    {
        help = "in quotes a backslash starts an escape, such as `\\t` for a tab and `\\n` for a new \
                line; in a file name write `/`, which works on every system";
    }
    if let Some(reason) = parts.reason.as_ref().filter(|reason| !message.contains(*reason)) {
        message = format!("{message}: {reason}");
    }
    Diagnostic { help: (!help.is_empty()).then(|| help.into()), ..Diagnostic::error(message) }
}

fn protected(machine: &Machine, action: &str, functor: Functor, in_clause: bool) -> Diagnostic {
    let name = indicator_text(machine, functor);
    let verb = if in_clause { "redefine" } else { action };
    if !is_protected(machine.atoms.text(functor.name()), functor.arity()) {
        return Diagnostic::error(format!("no permission to {verb} the static procedure {name}"))
            .with_help(format!("declare `:- dynamic {name}.` before its clauses"));
    }
    let words = Diagnostic::error(format!("no permission to {verb} the built-in {name}"));
    let help = "if this is a goal of the rule above, that rule has a `.` where it needs a `,`; to \
                run it as a query, put `:-` before it; or give your predicate another name";
    if in_clause { words.with_help(help) } else { words }
}
