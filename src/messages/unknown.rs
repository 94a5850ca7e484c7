//! Advice for a predicate that does not exist: near names, other arities, and what Fourport lacks.

use super::{IN_BROWSER, indicator_text};
use crate::machine::{Description, Machine};
use crate::syntax::{Diagnostic, Fix, quote_atom};
use crate::term::{Atom, Functor};
use std::sync::OnceLock;

/// What Fourport lacks: its libraries, its name in words, and its best-known predicates.
const LACKING: &[(&str, &str, &str)] = &[
    ("bounds", "library(bounds), but it has library(clpfd)", ""),
    ("clpr clpq", "clpr or clpq (constraints over reals and rationals)", "{} maximize minimize"),
    ("wfs", "well-founded semantics for tables", "undefined call_delays call_residual_program"),
    ("http", "HTTP library", "http_server http_handler http_open http_get www_form_encode"),
    (
        "chr",
        "CHR (constraint handling rules)",
        "chr_constraint chr_option find_chr_constraint chr_show_store",
    ),
    (
        "thread",
        "threads",
        "thread_create thread_join thread_send_message thread_get_message message_queue_create",
    ),
    ("", "engines", "engine_create engine_next engine_yield lazy_findall"),
    ("pce", "XPCE (graphics)", "pce_begin_class pce_image_directory"),
    (
        "socket",
        "sockets",
        "tcp_socket tcp_connect tcp_bind tcp_listen tcp_accept tcp_open_socket \
         tcp_close_socket tcp_host_to_address",
    ),
    ("process", "library(process), but it has shell/1,2", "process_create www_open_url"),
    ("sgml xpath", "HTML or XML parser", "load_html load_xml load_structure xpath dtd"),
    #[cfg(not(feature = "regex-and-hashes"))]
    (
        "pcre",
        "regular expressions in this build",
        "re_match re_matchsub re_replace re_split re_foldl re_compile",
    ),
    #[cfg(not(feature = "regex-and-hashes"))]
    (
        "md5 sha crypto base64",
        "hashes or base64 in this build",
        "md5_hash sha_hash sha_new_ctx hash_atom hmac_sha file_sha1 hex_bytes crypto_data_hash crypto_file_hash \
         crypto_context_new variant_sha1 variant_hash base64 base64url base64_encoded",
    ),
    ("tty", "cursor control", "tty_clear tty_goto tty_size tty_get_capability tty_put"),
    (
        "",
        "ciphers, signatures or password hashes",
        "crypto_data_encrypt crypto_data_decrypt crypto_password_hash crypto_n_random_bytes \
         crypto_data_hkdf rsa_sign rsa_verify ecdsa_sign ecdsa_verify",
    ),
    ("", "way to change a file's mode, times or links", "chmod link_file set_time_file"),
    (
        "",
        "choice of how floats are rounded",
        "roundtoward to_nearest to_positive to_negative to_zero",
    ),
    ("", "checks of determinism", "$"),
    ("quasi_quotations", "quasi-quotations", "quasi_quotation_syntax"),
    ("rationals", "rational numbers", "rdiv rational rationalize numerator denominator"),
];

fn has_word(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// The message for `library(Name)`, as written.
pub fn lacking_library(library: &str) -> String {
    let mut parts = library.split(['(', ')', '/', '\'']);
    match parts.find_map(|part| LACKING.iter().find(|lack| has_word(lack.0, part))) {
        Some(lack) => format!("Fourport has no {}", lack.1),
        None => format!("Fourport has no {library}"),
    }
}

/// The feature that a predicate or a function belongs to, if Fourport lacks it.
pub fn lacking_feature(name: &str) -> Option<&'static str> {
    LACKING.iter().find(|lack| has_word(lack.2, name)).map(|lack| lack.1)
}

/// Adds the likely fix. `is_typed` tells that the call was the whole query.
pub fn advise(machine: &Machine, missing: (Atom, Functor), is_typed: bool, words: &mut Diagnostic) {
    let name = machine.atoms.text(missing.1.name());
    let arity = missing.1.arity();
    let clauses = if IN_BROWSER {
        "write clauses in the program, and then ask about them"
    } else {
        "put clauses in a file and load it with `[file].`, or type them after `[user].`"
    };
    let is_at_prompt = is_typed && !IN_BROWSER;
    let help = match (name, arity) {
        (":-" | "-->", 2) => {
            words.message = "a rule is not a query".into();
            clauses.into()
        }
        (":-" | "?-", 1) => format!("leave out the `{name}`: a query is just its goals"),
        ("exit" | "quit" | "bye" | "q", 0) if !IN_BROWSER => {
            "to leave, type `halt.` or press Ctrl-D".into()
        }
        ("edit", 0 | 1) if is_at_prompt => {
            "Fourport has no editor: change the file in your own, and then type `make.`".into()
        }
        ("dir" | "cwd" | "cat" | "clear" | "cls", 0 | 1) if is_at_prompt => {
            "this prompt is not a shell, but it has `ls.`, `pwd.` and `cd(Directory).`".into()
        }
        ("main", 0) if !IN_BROWSER => "no file that is loaded defines main/0 or main/1".into(),
        // Only these are described and yet missing.
        _ if library(machine).iter().any(|it| it.name == name && it.arity == arity) => {
            words.fixes.push(Fix::Import("clpfd"));
            "it is a part of clpfd: put `:- use_module(library(clpfd)).` at the top of the file"
                .into()
        }
        _ if let Some(help) = namesakes(machine, missing) => help,
        _ if let Some(feature) = lacking_feature(name).filter(|_| !is_slip(machine, missing.1)) => {
            words.message = format!("Fourport has no {feature}: {}", words.message);
            return;
        }
        _ if let Some(help) = near_names(machine, missing.1, &mut words.fixes) => help,
        _ if is_typed => format!("a query asks, and adds no fact: {clauses}"),
        _ => {
            let name = indicator_text(machine, missing.1);
            format!("define it, or declare `:- dynamic {name}.` if it may have no clauses")
        }
    };
    words.help = Some(help);
}

/// The module and the functor of each predicate of the program.
fn defined(machine: &Machine) -> impl Iterator<Item = (Atom, Functor)> {
    machine.database.defined().filter(|key| key.0 != Atom::SYSTEM)
}

/// The library's public predicates, which are the same for all engines.
fn library(machine: &Machine) -> &'static [Description] {
    static LIBRARY: OnceLock<Vec<Description>> = OnceLock::new();
    LIBRARY.get_or_init(|| machine.catalogue.descriptions())
}

/// Whether the program has a predicate whose name is this one, or one keystroke from it.
pub fn is_slip(machine: &Machine, functor: Functor) -> bool {
    let wanted = machine.atoms.text(functor.name());
    defined(machine).any(|(_, other)| {
        let name = machine.atoms.text(other.name());
        name == wanted
            || other.arity() == functor.arity()
                && (5..80).contains(&wanted.len())
                && name.len() < 90
                && strsim::osa_distance(wanted, name) == 1
    })
}

/// The same predicate in another module, or the same name with other arities.
fn namesakes(machine: &Machine, (module, functor): (Atom, Functor)) -> Option<String> {
    let name = machine.atoms.text(functor.name());
    if let Some((other, _)) = defined(machine).find(|key| key.1 == functor && key.0 != module) {
        let other = machine.atoms.text(other);
        return Some(format!(
            "module {other} has it: export and import it, or call `{other}:{name}`"
        ));
    }
    let own = defined(machine).filter(|key| key.1.name() == functor.name());
    let library = library(machine).iter().filter(|it| it.name == name);
    let mut arities: Vec<usize> =
        own.map(|key| key.1.arity()).chain(library.map(|it| it.arity)).collect();
    arities.retain(|&arity| arity != functor.arity());
    arities.sort();
    arities.dedup();
    let others = arities.iter().take(6).map(|&arity| Functor::new(functor.name(), arity));
    let others: Vec<String> = others.map(|other| indicator_text(machine, other)).collect();
    let count = functor.arity();
    let plural = if count == 1 { "" } else { "s" };
    (!others.is_empty()).then(|| {
        format!("there is {}, but this call has {count} argument{plural}", others.join(" and "))
    })
}

/// The closest names, the program's own and those of the same arity first. Those of the same
/// arity are also fixes.
fn near_names(machine: &Machine, functor: Functor, fixes: &mut Vec<Fix>) -> Option<String> {
    let bare = |name: &str| name.to_lowercase().replace('_', "");
    let wanted = Some(bare(machine.atoms.text(functor.name()))).filter(|name| name.len() < 80)?;
    let own = defined(machine).map(|(_, it)| (machine.atoms.text(it.name()), it.arity(), false));
    let all = own.chain(library(machine).iter().map(|it| (&*it.name, it.arity, true)));
    // Comparing is slow, and a check may ask about many names in a large program.
    let could_be_near = |name: &str| {
        let letters = name.chars().filter(|&character| character != '_').count();
        letters.abs_diff(wanted.chars().count()) <= 3
    };
    let near = all.filter(|it| it.0.len() < 90 && could_be_near(it.0)).filter_map(
        |(name, arity, is_library)| {
            let distance = strsim::osa_distance(&wanted, &bare(name));
            let differs = arity != functor.arity();
            let most = if differs || is_library { wanted.len() / 4 } else { wanted.len() / 3 };
            (distance <= most.min(3)).then_some(((distance, differs, is_library), name, arity))
        },
    );
    let mut near: Vec<_> = near.collect();
    near.sort();
    near.dedup();
    let best = near.first()?.0;
    let names = near.iter().take_while(|it| it.0 == best).take(3);
    let fitting = names.clone().filter(|it| it.2 == functor.arity());
    fixes.extend(fitting.map(|it| Fix::Replace(quote_atom(it.1, machine.flags.iso).into())));
    let names: Vec<String> = names.map(|(_, name, arity)| format!("{name}/{arity}")).collect();
    Some(format!("did you mean {}?", names.join(" or ")))
}
