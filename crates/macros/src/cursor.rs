//! Stepping through Rust's tokens, and the errors that a macro gives.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote_spanned;

/// Calls of `compile_error!`.
pub struct Errors(pub TokenStream);

pub type Parsed<Value> = Result<Value, Errors>;

impl Errors {
    pub fn at(span: Span, message: &str) -> Errors {
        Errors::across(span, span, message)
    }

    /// The compiler underlines a call from its first token to its last.
    pub fn across(first: Span, last: Span, message: &str) -> Errors {
        let mut call = quote_spanned!(first=> ::core::compile_error!);
        call.extend(quote_spanned!(last=> { #message }));
        Errors(call)
    }
}

pub struct Cursor {
    tokens: std::vec::IntoIter<TokenTree>,
    /// The token that was taken last.
    previous: Span,
}

impl Iterator for Cursor {
    type Item = TokenTree;

    fn next(&mut self) -> Option<TokenTree> {
        self.tokens.next().inspect(|token| self.previous = token.span())
    }
}

impl Cursor {
    pub fn new(tokens: TokenStream) -> Cursor {
        fn flatten(tokens: TokenStream, flat: &mut Vec<TokenTree>) {
            for token in tokens {
                match token {
                    // Another macro puts what it passes on between invisible brackets.
                    TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                        flatten(group.stream(), flat);
                    }
                    token => flat.push(token),
                }
            }
        }
        let mut flat = Vec::new();
        flatten(tokens, &mut flat);
        Cursor { tokens: flat.into_iter(), previous: Span::call_site() }
    }

    pub fn inside(group: &Group) -> Cursor {
        Cursor { previous: group.span(), ..Cursor::new(group.stream()) }
    }

    /// The tokens that are left.
    pub fn rest(&self) -> &[TokenTree] {
        self.tokens.as_slice()
    }

    /// An error at the next token, or at the last one if none is left.
    pub fn error(&self, message: &str) -> Errors {
        Errors::at(self.rest().first().map_or(self.previous, TokenTree::span), message)
    }

    pub fn accept(&mut self, mark: char) -> bool {
        self.rest().first().is_some_and(|token| is_mark(token, mark)) && self.next().is_some()
    }

    pub fn accept_word(&mut self, word: &str) -> bool {
        matches!(self.rest(), [TokenTree::Ident(name), ..] if name == word) && self.next().is_some()
    }

    pub fn accept_group(&mut self, delimiter: Delimiter) -> Option<Group> {
        let group = as_group(self.rest().first()?, delimiter)?.clone();
        self.next();
        Some(group)
    }

    pub fn expect(&mut self, mark: char) -> Parsed<()> {
        if self.accept(mark) { Ok(()) } else { Err(self.error(&format!("expected `{mark}`"))) }
    }

    pub fn expect_name(&mut self) -> Parsed<Ident> {
        let [TokenTree::Ident(name), ..] = self.rest() else {
            return Err(self.error("expected a name"));
        };
        let name = name.clone();
        self.next();
        Ok(name)
    }

    pub fn expect_end(&self) -> Parsed<()> {
        if self.rest().is_empty() { Ok(()) } else { Err(self.error("nothing more can follow")) }
    }
}

pub fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub fn as_group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

/// A name without the `r#` that lets it be a keyword.
pub fn plain_name(name: &Ident) -> String {
    name.to_string().trim_start_matches("r#").into()
}

/// Where a token starts and ends, each as a line and a column from 1.
pub fn extent(span: Span) -> [(usize, usize); 2] {
    let span = span.unwrap();
    [span.start(), span.end()].map(|edge| (edge.line(), edge.column()))
}

/// Whether white space is known to lie between two tokens on one line. It is not known of tokens
/// that another macro has put together, nor in an editor that gives them no places.
pub fn are_apart(left: Span, right: Span) -> bool {
    let [_, end] = extent(left);
    let [start, _] = extent(right);
    end.0 == start.0 && end.1 < start.1
}
