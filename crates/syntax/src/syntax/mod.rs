//! Prolog text: tokens, operators, the reader, the writer and diagnostics.
//!
//! The `lexer` makes tokens, and the `reader` builds terms of them on the heap, by operator
//! precedence. After a syntax error, `recovery` finds the likeliest slip and where to read on, and
//! `advice` puts it into words.
//!
//! What the writer writes with quotes, the reader reads back as the same term, given the same
//! operators and dialect. Both use an explicit stack, not recursion.

mod advice;
mod constants;
mod damage;
mod diagnostic;
mod error;
mod grammar;
mod lexer;
mod literals;
mod operators;
mod portray;
mod reader;
mod recovery;
mod review;
mod scanning;
mod spelling;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod writer;

pub use damage::{Damage, first_outside_comments};
pub use diagnostic::{Class, Diagnostic, Fix, Lines, Severity};
pub use error::{Problem, SyntaxError};
pub use grammar::{has_leading_terminals, translate_grammar_body, translate_grammar_rule};
pub use lexer::Lexer;
pub use operators::{Fixity, Operator, Operators, Specifier};
pub use portray::{letter_names, write_clause};
pub use reader::{NamedVariable, Read, Reader};
pub use review::review;
pub use scanning::{
    ClauseScanner, clause_end, comments, convert_characters, encoding_directives, first_token,
    is_blank, parse_number,
};
pub use spelling::{
    append_integer, append_number, format_number, is_variable_name, quote, quote_atom,
    variable_name,
};
pub use text::{Text, Values};
pub use tokens::Kind as TokenKind;
pub use tokens::is_symbol;
pub use writer::{TooLong, WriteOptions, needs_space, write_abridged, write_term};

/// What double-quoted or back-quoted text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    Codes,
    Chars,
    Atom,
    String,
}

/// Whether the atom with this text is one of Rust's booleans, or its `None`. As a text, such a word
/// is a string even where other texts are atoms.
pub fn is_reserved_word(text: &str) -> bool {
    matches!(text, "true" | "false" | "none")
}

/// The flags that change how text reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub iso: bool,
    /// That of a strict engine, which keeps the host's data apart from the words of a program: a
    /// [reserved word](is_reserved_word) in double quotes is a string, and constants are marked.
    pub strict: bool,
    /// Whether a dot may follow a term that cannot be a dict, as in `file.pl`. In data it may, but
    /// in a program that is a slip.
    pub any_dots: bool,
    /// Whether `.(Head, Tail)` is a list cell, as it always is in ISO text.
    pub dot_lists: bool,
    pub double_quotes: Quotes,
    pub back_quotes: Quotes,
}

impl Dialect {
    /// The dialect with its flags as they are at the start.
    pub const fn new(iso: bool) -> Dialect {
        let double_quotes = if iso { Quotes::Codes } else { Quotes::String };
        Dialect {
            iso,
            strict: false,
            any_dots: false,
            dot_lists: false,
            double_quotes,
            back_quotes: Quotes::Codes,
        }
    }
}

impl Default for Dialect {
    fn default() -> Dialect {
        Dialect::new(false)
    }
}

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    /// The part of `text` that the span covers.
    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }
}
