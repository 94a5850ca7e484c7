//! A Prolog text at compile time, from tokens or from a file, and the code for its `Source`.

use crate::comments;
use crate::cursor::{Cursor, Errors, Parsed, as_group, is_mark};
use crate::files::File;
use crate::spelling::{Piece, Spelling};
use crate::values::{self, StandIns, Value};
use fourport_syntax::checking::{Reading, terminal_strings};
use fourport_syntax::syntax::{Read, Text};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use std::sync::Arc;

pub struct Rules {
    pub text: Arc<Text>,
    pub origin: Origin,
}

pub enum Origin {
    Tokens { pieces: Vec<Piece>, values: Vec<(usize, Value)> },
    File { absolute_path: String, span: Span },
}

impl Rules {
    pub fn from_tokens(tokens: &[TokenTree]) -> Parsed<Rules> {
        let name = tokens.first().map_or(Span::call_site(), TokenTree::span).unwrap().file();
        let Spelling { text, pieces, mut values, .. } = Spelling::of(tokens)?;
        values.sort_by_key(|value| value.0);
        let text = Text::with_values(name, text, StandIns::new(&values));
        Ok(Rules { text, origin: Origin::Tokens { pieces, values } })
    }

    pub fn from_file(input: &mut Cursor) -> Parsed<Rules> {
        let File { name, absolute_path, text, span } = File::read(input)?;
        Ok(Rules {
            text: Text::new(Some(name), text),
            origin: Origin::File { absolute_path, span },
        })
    }

    /// Refuses a comment that may be a division. It needs the operators that the rules declare.
    pub fn check_comments(&self, reading: &Reading) -> Parsed<()> {
        match &self.origin {
            Origin::Tokens { pieces, .. } => comments::check(&self.text.text, pieces, reading),
            Origin::File { .. } => Ok(()),
        }
    }

    /// Marks the string literals that are terminals of a grammar. As atoms they would be called.
    pub fn find_terminals(&mut self, reading: &Reading, clauses: &[Read]) {
        let Origin::Tokens { values, .. } = &mut self.origin else { return };
        for span in clauses.iter().flat_map(|clause| terminal_strings(&reading.heap, clause)) {
            let position = values.partition_point(|value| value.0 < span.start);
            if let Some((_, value)) = values.get_mut(position).filter(|value| value.0 < span.end)
                && let Value::Text(text) = value
            {
                *value = Value::Terminals(std::mem::take(text));
            }
        }
    }

    /// The expression that makes the `Source` at run time.
    pub fn source(&self, root: &TokenTree) -> TokenStream {
        let Text { name, text, .. } = &*self.text;
        match &self.origin {
            // `include_str!` makes Cargo build again when the file changes.
            Origin::File { absolute_path, .. } => {
                quote!(#root::Source::named(#name, ::core::include_str!(#absolute_path)))
            }
            Origin::Tokens { values, .. } => {
                let builder = Ident::new("source", Span::mixed_site());
                let statements = values::statements(&builder, values);
                quote!({
                    let mut #builder = #root::dsl::SourceBuilder::new(#name, #text);
                    #statements
                    #builder.finish()
                })
            }
        }
    }
}

/// A reading that knows the operators of each `#![op(...)]` and `#![use_module(...)]` at the start.
pub fn reading_with_attributes(input: &mut Cursor) -> Parsed<Reading> {
    let mut reading = Reading::new(false);
    while let [hash, bang, inside, ..] = input.rest()
        && is_mark(hash, '#')
        && is_mark(bang, '!')
        && let Some(group) = as_group(inside, Delimiter::Bracket).cloned()
    {
        input.nth(2);
        let inside = Cursor::inside(&group);
        let is_known = |name: &Ident| name == "op" || name == "use_module";
        match inside.rest() {
            // This is what Rust makes of a `//!` comment.
            [TokenTree::Ident(name), ..] if name == "doc" => {}
            tokens @ [TokenTree::Ident(name), _] if is_known(name) => {
                let directive = format!(":- {}.", Spelling::of(tokens)?.text);
                if let Some(fault) = reading.read_program(&Text::new(None, directive)).1.first() {
                    return Err(Errors::at(group.span(), &fault.message));
                }
            }
            _ => {
                let expected = "expected `op(Priority, Kind, Name)` or `use_module(library(Name))`";
                return Err(inside.error(expected));
            }
        }
    }
    Ok(reading)
}
