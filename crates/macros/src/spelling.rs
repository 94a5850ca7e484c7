//! From Rust's tokens to Prolog text.
//!
//! Each token is written on the line that it has in the Rust file, so that an error at run time
//! names the right one. Two tokens touch in the text if they touch in the file, which is what tells
//! `-1` from `- 1`.

use crate::cursor::{Cursor, Errors, Parsed, are_apart, as_group, extent, is_mark, plain_name};
use crate::paths::Path;
use crate::values::Value;
use fourport_syntax::syntax::{self, is_symbol, quote};
use proc_macro2::{Delimiter, Group, Literal, Spacing, Span, TokenTree};

/// The most characters of a `%{...}` that its placeholder shows.
const SHOWN: usize = 40;

/// The text that came of one token.
pub struct Piece {
    pub text: syntax::Span,
    pub span: Span,
    /// Whether it is a raw string, whose inside is Prolog as it is.
    pub is_raw: bool,
}

#[derive(Default)]
pub struct Spelling {
    pub text: String,
    pub pieces: Vec<Piece>,
    /// Each value, with the byte at which its placeholder starts.
    pub values: Vec<(usize, Value)>,
    /// How many lines the text has finished, and how many characters it has after those.
    line: usize,
    column: usize,
    /// Whether the last token is a symbol that Rust says touches the next.
    is_joint: bool,
}

impl Spelling {
    pub fn of(tokens: &[TokenTree]) -> Parsed<Spelling> {
        let mut spelling = Spelling::default();
        spelling.write_all(tokens)?;
        Ok(spelling)
    }

    fn write_all(&mut self, mut tokens: &[TokenTree]) -> Parsed<()> {
        while !tokens.is_empty() {
            tokens = &tokens[self.write_first(tokens)?..];
        }
        Ok(())
    }

    /// Writes what the tokens start with, and tells how many of them that took.
    fn write_first(&mut self, tokens: &[TokenTree]) -> Parsed<usize> {
        if let Some(path) = Path::at(tokens)? {
            let length = path.length;
            self.write_path(path)?;
            return Ok(length);
        }
        let next = |delimiter| as_group(tokens.get(1)?, delimiter);
        match &tokens[0] {
            hash if is_mark(hash, '#')
                && next(Delimiter::Bracket).is_some_and(is_documentation) =>
            {
                return Ok(2);
            }
            percent if is_mark(percent, '%') => {
                let advice =
                    "in the macro a comment starts with `//`, and a Rust value is `%{value}`";
                let group =
                    next(Delimiter::Brace).ok_or_else(|| Errors::at(percent.span(), advice))?;
                let shown: String = group.stream().to_string().chars().take(SHOWN).collect();
                let start =
                    self.write(&quote(&format!("%{{{shown}}}"), '"', false), percent.span());
                self.attach("", group.span());
                self.values.push((start, Value::Expression(group.stream(), group.span())));
                return Ok(2);
            }
            TokenTree::Punct(punct) => {
                match punct.as_char() {
                    '~' => _ = self.write("\\", punct.span()),
                    '/' if self.text.ends_with('/') => self.attach("/", punct.span()),
                    mark => _ = self.write(&mark.to_string(), punct.span()),
                }
                self.is_joint = punct.spacing() == Spacing::Joint;
            }
            TokenTree::Ident(name) => _ = self.write(&plain_name(name), name.span()),
            TokenTree::Literal(literal) => self.write_literal(literal),
            TokenTree::Group(group) => {
                let [open, close] = match group.delimiter() {
                    Delimiter::Bracket => ["[", "]"],
                    Delimiter::Brace => ["{", "}"],
                    _ => ["(", ")"],
                };
                self.write(open, group.span_open());
                self.write_all(Cursor::inside(group).rest())?;
                self.write(close, group.span_close());
            }
        }
        Ok(1)
    }

    fn write_literal(&mut self, literal: &Literal) {
        let span = literal.span();
        let written = literal.to_string();
        match litrs::Literal::parse(&*written) {
            Ok(litrs::Literal::String(string)) if string.is_raw_string() => {
                self.write(string.value(), span);
                self.pieces.last_mut().into_iter().for_each(|piece| piece.is_raw = true);
            }
            Ok(litrs::Literal::String(string)) if string.suffix().is_empty() => {
                let start = self.write(&quote(string.value(), '"', false), span);
                self.values.push((start, Value::Text(string.value().into())));
            }
            Ok(litrs::Literal::Char(character)) if character.suffix().is_empty() => {
                self.write(&quote(&character.value().to_string(), '\'', false), span);
            }
            _ => _ = self.write(&written, span),
        }
    }

    /// Writes `Ty::Int` as `"Ty::Int"`, and `Expr::If { cond: C, .. }` as `'Expr::If'(/*cond*/ C)`.
    fn write_path(&mut self, path: Path) -> Parsed<()> {
        let mark = if path.fields.is_some() { '\'' } else { '"' };
        let start = self.write(&format!("{mark}{}{mark}", path.text), path.first);
        self.attach("", path.last);
        if let Some(fields) = &path.fields {
            self.attach("(", fields.group.span_open());
            for (position, (name, term)) in fields.given.iter().enumerate() {
                self.push(if position > 0 { "," } else { "" });
                if let Some(name) = name {
                    self.write(&format!("/*{name}*/"), name.span());
                }
                self.write_all(term)?;
            }
            self.push(if fields.given.is_empty() { "_" } else { "" });
            self.write(")", fields.group.span_close());
        }
        self.values.push((start, Value::Path(path)));
        Ok(())
    }

    /// Writes a token in its place, and gives the byte at which it starts.
    fn write(&mut self, token: &str, span: Span) -> usize {
        let [(line, column), _] = extent(span);
        if !self.touches(token, span) {
            if line > self.line + 1 {
                self.push(&"\n".repeat(line - self.line - 1));
            }
            let least = usize::from(self.column > 0);
            self.push(&" ".repeat(column.saturating_sub(self.column + 1).max(least)));
        }
        self.attach(token, span);
        self.text.len() - token.len()
    }

    /// Writes a token directly after the last.
    fn attach(&mut self, token: &str, span: Span) {
        let text = syntax::Span::new(self.text.len(), self.text.len() + token.len());
        self.pieces.push(Piece { text, span, is_raw: false });
        self.push(token);
        self.is_joint = false;
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        for character in text.chars() {
            self.line += usize::from(character == '\n');
            self.column = if character == '\n' { 0 } else { self.column + 1 };
        }
    }

    fn touches(&self, token: &str, span: Span) -> bool {
        let Some((last, end)) = self.pieces.last().zip(self.text.chars().next_back()) else {
            return false;
        };
        let follows = || {
            let [before, after] = [last.span, span].map(extent);
            before[0] != before[1] && before[1] == after[0]
        };
        match token {
            // In `-3..-1` the sign would join the dots.
            "-" if self.text.ends_with("..") => false,
            // In `X = + .` the full stop would join the symbol.
            "." if is_symbol(end) && !matches!(end, '.' | '=') => false,
            "(" if end.is_alphanumeric() || end == '_' => !are_apart(last.span, span),
            _ if self.is_joint && token.starts_with(is_symbol) => true,
            _ => follows(),
        }
    }
}

/// Whether this is what Rust makes of a `///` comment.
fn is_documentation(group: &Group) -> bool {
    let mut inside = Cursor::inside(group);
    inside.accept_word("doc") && inside.accept('=')
}
