//! Finding and reading a Prolog file, as `include_str!` would.

use crate::cursor::{Cursor, Errors, Parsed};
use proc_macro2::{Delimiter, Span, TokenTree};
use std::path::{Component, Path, PathBuf};

pub struct File {
    /// As messages give it, which is how the compiler names Rust files.
    pub name: String,
    pub absolute_path: String,
    pub text: String,
    /// The path in the Rust file.
    pub span: Span,
}

impl File {
    pub fn read(input: &mut Cursor) -> Parsed<File> {
        let span = input.rest().first().map_or(Span::call_site(), TokenTree::span);
        let given = string(input)?;
        let beside = |rust_file: &Path| rust_file.with_file_name("").join(&given);
        let shown = PathBuf::from(span.unwrap().file());
        let name = tidy(&beside(&shown));
        let path = beside(&span.unwrap().local_file().unwrap_or(shown));
        let unreadable = |error| Errors::at(span, &format!("cannot read {name}: {error}"));
        let text = std::fs::read_to_string(&path).map_err(unreadable)?;
        let absolute_path = std::path::absolute(path).map_err(unreadable)?;
        Ok(File { name, absolute_path: absolute_path.to_string_lossy().into(), text, span })
    }
}

/// A string literal, or a call of `env!` or `concat!`.
fn string(input: &mut Cursor) -> Parsed<String> {
    let expected = input.error("expected a path in quotes, or `concat!` or `env!`");
    match input.next() {
        Some(TokenTree::Literal(literal)) => litrs::StringLit::parse(literal.to_string())
            .map(|string| string.value().into())
            .map_err(|_| expected),
        Some(TokenTree::Ident(name))
            if (name == "env" || name == "concat") && input.accept('!') =>
        {
            let mut inside =
                Cursor::inside(&input.accept_group(Delimiter::Parenthesis).ok_or(expected)?);
            let mut text = string(&mut inside)?;
            if name == "env" {
                let missing = format!("the environment variable {text} is not set");
                return std::env::var(text).map_err(|_| Errors::at(name.span(), &missing));
            }
            while inside.accept(',') && !inside.rest().is_empty() {
                text += &string(&mut inside)?;
            }
            inside.expect_end().map(|()| text)
        }
        _ => Err(expected),
    }
}

/// `examples/../programs/queens.pl` as `programs/queens.pl`.
fn tidy(path: &Path) -> String {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir && tidied.file_name().is_some() {
            tidied.pop();
        } else {
            tidied.push(component);
        }
    }
    tidied.to_string_lossy().into()
}
