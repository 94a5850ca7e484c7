//! The reader's findings as the compiler's errors and warnings.

use crate::cursor::{Errors, Parsed};
use crate::rules::{Origin, Rules};
use crate::spelling::Piece;
use fourport_syntax::syntax::{Diagnostic, Severity};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

/// The most findings that one macro reports.
const MOST: usize = 100;

/// The errors if there are any, and else the code that makes the compiler give the warnings.
pub fn report(rules: &Rules, findings: Vec<Diagnostic>) -> Parsed<TokenStream> {
    let (errors, warnings): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|finding| finding.severity == Severity::Error);
    if !errors.is_empty() {
        let errors = errors.into_iter().take(MOST).map(|finding| error(rules, finding).0);
        return Err(Errors(errors.collect()));
    }
    let warnings = warnings.into_iter().take(MOST).map(|finding| {
        let ([span, _], message) = locate(rules, finding);
        // A macro has no way of its own to warn, so it uses something deprecated.
        let name = Ident::new("prolog_warning", span);
        quote!({
            #[deprecated = #message]
            macro_rules! #name { () => {} }
            #name!();
        })
    });
    Ok(warnings.collect())
}

pub fn error(rules: &Rules, finding: Diagnostic) -> Errors {
    let ([first, last], message) = locate(rules, finding);
    Errors::across(first, last, &message)
}

/// The first and the last token that a finding is about, and its words.
fn locate(rules: &Rules, mut finding: Diagnostic) -> ([Span; 2], String) {
    let text = &rules.text.text;
    let pieces = match &rules.origin {
        Origin::Tokens { pieces, .. } => pieces,
        Origin::File { span, .. } => {
            finding.file.clone_from(&rules.text.name);
            let rendered = finding.render_with(text, rules.text.lines(), false);
            let message = rendered.split_once(": ").map_or(&*rendered, |(_severity, rest)| rest);
            return ([*span; 2], message.into());
        }
    };
    let span = finding.span.unwrap_or_default();
    let mut first = pieces.partition_point(|piece| piece.text.end <= span.start);
    let mut last = pieces.partition_point(|piece| piece.text.start < span.end).saturating_sub(1);
    // A gap has no token, so the one before it is marked, unless the words name the one after.
    if first > last {
        let names_next = finding.message.contains(" before `") && first < pieces.len();
        first = if names_next { first } else { last };
        last = first;
    }
    if first > 0 && text[..span.start].ends_with('!') && finding.message.contains("expected `,`") {
        let message =
            "syntax error: `!` is the cut, and negates nothing\nhelp: \"not\" is written `~+`";
        return ([pieces[first - 1].span; 2], message.into());
    }
    let Some((first, last)) = pieces.get(first).zip(pieces.get(last)) else {
        return ([Span::call_site(); 2], words(&finding));
    };
    ([first.span, last.span], respelled(finding, text, first))
}

pub fn words(finding: &Diagnostic) -> String {
    let label = Some(&finding.label).filter(|label| !label.is_empty());
    let notes = label.into_iter().chain(&finding.notes).map(|note| format!("\nnote: {note}"));
    let help = finding.help.iter().map(|help| format!("\nhelp: {help}"));
    [finding.message.clone()].into_iter().chain(notes).chain(help).collect()
}

/// The words of a finding, with advice that can be typed in a macro.
fn respelled(mut finding: Diagnostic, text: &str, piece: &Piece) -> String {
    if piece.is_raw {
        return words(&finding);
    }
    let help = finding.help.get_or_insert_default();
    if help.contains("library(clpfd)") {
        *help +=
            " If the engine has it already, start the macro with `#![use_module(library(clpfd))]`";
    } else if help.contains("op/3") || help.contains("several words") {
        *help +=
            "; if the engine has such an operator, start the macro with `#![op(700, xfx, name)]`";
    } else if help.contains("start a comment") {
        *help = "start a comment with `//`".into();
    } else if piece.text.of(text) == "'" {
        *help = "put a text between double quotes".into();
    }
    // An atom in single quotes is a lexical error to Rust, where a string means the same.
    if help.contains(" '") {
        *help = help.replace('\'', "\"");
    }
    finding.help.take_if(|help| help.is_empty());
    words(&finding).replace('\\', "~")
}
