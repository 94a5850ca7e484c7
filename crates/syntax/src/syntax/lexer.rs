//! Text to tokens. A token is a kind and a span, so making one allocates nothing.
//!
//! Every token but the end of the text takes at least one character, faulty ones too.

use super::literals::{number, quoted};
use super::tokens::{Kind, Token, continues_word, is_layout, is_solo, is_symbol};
use super::{Problem, Span};
use crate::term::Number;
use dashu_int::IBig;
use std::borrow::Cow;

#[inline(always)]
fn after_word(text: &str, iso: bool) -> &str {
    let ascii = text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    let rest = &text[ascii.unwrap_or(text.len())..];
    if rest.bytes().next() < Some(128) {
        rest
    } else {
        rest.trim_start_matches(|next| continues_word(next, iso))
    }
}

#[derive(Clone, Copy)]
pub struct Lexer<'text> {
    pub text: &'text str,
    pub position: usize,
    pub iso: bool,
}

impl<'text> Lexer<'text> {
    pub fn new(text: &'text str, position: usize, iso: bool) -> Lexer<'text> {
        let script = position == 0 && text.starts_with("#!") && !iso;
        let position = if script { line_length(text) } else { position };
        Lexer { text, position, iso }
    }

    #[inline(always)]
    pub fn token(&mut self) -> Token {
        // Half of all tokens are punctuation with no layout before it.
        let start = self.position;
        if let Some(&mark @ (b'(' | b')' | b',')) = self.text.as_bytes().get(start) {
            self.position += 1;
            return Token { kind: Kind::Punctuation(mark), span: Span::new(start, start + 1) };
        }
        self.any_token()
    }

    fn any_token(&mut self) -> Token {
        let mut input = &self.text[self.position..];
        let (kind, rest) = loop {
            let mut characters = input.chars();
            let Some(first) = characters.next() else { break (Kind::EndOfText, input) };
            let rest = characters.as_str();
            break match first {
                'a'..='z' => (Kind::Name, after_word(rest, self.iso)),
                '(' | ')' | '[' | ']' | '{' | '}' | ',' | '|' => {
                    (Kind::Punctuation(first as u8), rest)
                }
                ' ' | '\n' | '\t' | '\r' => {
                    input = rest;
                    continue;
                }
                'A'..='Z' | '_' => (Kind::Variable, after_word(rest, self.iso)),
                '0'..='9' => match number(input, self.iso) {
                    Ok((rest, kind)) => (kind, rest),
                    Err(_) => (Kind::Bad(Problem::Number), rest),
                },
                '!' | ';' => (Kind::Name, rest),
                '\'' | '"' | '`' => {
                    let scanned = quoted(input, self.iso, |_| ());
                    let bad = scanned.fault.map(|(problem, _)| Kind::Bad(problem));
                    (bad.unwrap_or(Kind::Quoted(first as u8)), scanned.rest)
                }
                '%' => {
                    input = &rest[line_length(rest)..];
                    continue;
                }
                '/' if rest.starts_with('*') => match after_comment(&rest[1..], self.iso) {
                    Some(rest) => {
                        input = rest;
                        continue;
                    }
                    None => (Kind::Bad(Problem::OpenComment), ""),
                },
                '.' if rest.chars().next().is_none_or(|next| is_layout(next) || next == '%') => {
                    (Kind::End, rest)
                }
                _ if is_symbol(first) => (Kind::Name, rest.trim_start_matches(is_symbol)),
                _ if is_layout(first) => {
                    input = rest;
                    continue;
                }
                _ if first.is_alphabetic() => {
                    let kind = if first.is_uppercase() { Kind::Variable } else { Kind::Name };
                    (kind, after_word(rest, self.iso))
                }
                _ if is_solo(first) && !self.iso => (Kind::Name, rest),
                _ => (Kind::Bad(Problem::Character), rest),
            };
        };
        self.position = self.text.len() - rest.len();
        Token { kind, span: Span::new(self.text.len() - input.len(), self.position) }
    }

    /// Whether the token just taken has an opening bracket right after it.
    #[inline]
    pub fn at_arguments(&self) -> bool {
        self.text.as_bytes().get(self.position) == Some(&b'(')
    }

    /// Whether the token just taken has an opening brace right after it, as the tag of a dict has.
    #[inline]
    pub fn at_entries(&self) -> bool {
        self.text.as_bytes().get(self.position) == Some(&b'{') && !self.iso
    }

    /// The meaning of a quoted token.
    pub fn unquote(&self, span: Span) -> Cow<'text, str> {
        let whole = span.of(self.text);
        let quote = whole.as_bytes()[0];
        let inside = &whole[1..whole.len() - 1];
        if !inside.bytes().any(|byte| byte == quote || byte == b'\\' || byte == b'\r') {
            return inside.into();
        }
        let mut text = String::with_capacity(inside.len());
        quoted(whole, self.iso, |piece| text.push_str(piece));
        text.into()
    }

    /// The value of a number token.
    pub fn number(&self, token: Token, negative: bool) -> Option<Number> {
        Some(match token.kind {
            Kind::Integer(value) => Number::Integer(if negative { -value } else { value }),
            Kind::Float(value) => Number::Float(if negative { -value } else { value }),
            Kind::Big { radix, prefix } => {
                let digits = &token.span.of(self.text)[prefix.into()..];
                let digits: String = digits.chars().filter(|digit| digit.is_digit(radix)).collect();
                let value = IBig::from_str_radix(&digits, radix).ok()?;
                (if negative { -value } else { value }).into()
            }
            _ => return None,
        })
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        Some(self.token()).filter(|token| token.kind != Kind::EndOfText)
    }
}

/// The bytes before the first line end.
pub fn line_length(text: &str) -> usize {
    text.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(text.len())
}

/// What follows the block comment that has just been opened. Comments nest, but not in ISO text.
pub fn after_comment(mut text: &str, iso: bool) -> Option<&str> {
    let mut depth = 1;
    while depth > 0 {
        let (inside, rest) = text.split_once("*/")?;
        depth = if iso { 0 } else { depth + inside.matches("/*").count() - 1 };
        text = rest;
    }
    Some(text)
}
