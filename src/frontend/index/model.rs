//! The index, as plain data. Every range is in bytes of its file's text.

use crate::Source;
use crate::syntax::{Dialect, Lexer, TokenKind, is_blank, quote_atom};
use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The files of a program. [`Survey::index`](crate::editing::Survey::index) makes one.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Index {
    /// In the order in which they were asked for.
    pub files: Vec<FileIndex>,
}

/// What is written in one file. Each list is in the order of the text.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileIndex {
    /// Its name and text.
    pub source: Source,
    /// The module that it declares.
    pub module: Option<Arc<str>>,
    /// Its clauses and directives.
    pub clauses: Vec<Clause>,
    /// The names that stand for predicates, or might.
    pub mentions: Vec<Mention>,
    /// Each occurrence of a variable other than `_`.
    pub variables: Vec<Range<usize>>,
    /// The names that are operators in it.
    pub operators: HashSet<Arc<str>>,
    pub(super) dialect: Dialect,
}

/// A clause or a directive.
#[derive(Debug)]
#[non_exhaustive]
pub struct Clause {
    /// With its full stop.
    pub span: Range<usize>,
    /// What it is.
    pub kind: ClauseKind,
    /// Whether it has a syntax error. Its extent and its mentions are then guesses.
    pub is_broken: bool,
    /// The goals of its body, in order. One that takes goals as arguments, as `\+` does, is one.
    /// The terminals that start a grammar rule are none, since they go into its head.
    pub goals: Vec<Range<usize>>,
}

/// What a [`Clause`] is.
#[derive(Debug)]
#[non_exhaustive]
pub enum ClauseKind {
    /// A fact or a rule.
    Definition {
        /// Its predicate.
        predicate: Predicate,
        /// The name in its head.
        name: Range<usize>,
        /// Whether it is written with `-->`.
        is_grammar: bool,
    },
    /// A unit test.
    Test {
        /// The name of its unit.
        unit: Arc<str>,
        /// The text that names it.
        name: Range<usize>,
    },
    /// A directive that must stay first: `module/2` or `encoding/1`.
    Header,
    /// Any other directive, or a term that is no clause.
    Directive,
}

/// A predicate. It displays as `name/arity`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Predicate {
    /// The module that defines it, or the one that calls it if none does.
    pub module: Arc<str>,
    /// Without quotes.
    pub name: Arc<str>,
    /// With the arguments that a grammar rule or a meta-predicate adds.
    pub arity: usize,
}

/// A place where a predicate's name is written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// The name, with its quotes.
    pub span: Range<usize>,
    /// What it names.
    pub predicate: Predicate,
    /// Why it is there.
    pub role: Role,
    /// Whether it is written as an operator, and not before its arguments.
    pub is_operator: bool,
}

/// Why a [`Mention`] is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It heads a clause.
    Head,
    /// It is a goal.
    Call,
    /// A declaration such as `dynamic/1` names it.
    Declaration,
    /// Its module exports it.
    Export,
    /// It is imported, asserted, retracted or asked about.
    Reference,
    /// It is an atom or a compound that is not known to be called.
    Data,
}

impl Predicate {
    /// Whether it is built in or part of the library.
    pub fn is_library(&self) -> bool {
        &*self.module == "system"
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", quote_atom(&self.name, false), self.arity)
    }
}

/// The item that holds an offset, or else the one that ends there.
fn at<Item>(items: &[Item], offset: usize, span: fn(&Item) -> &Range<usize>) -> Option<&Item> {
    let begun = items.partition_point(|item| span(item).start <= offset);
    items[..begun].last().filter(|item| offset <= span(item).end)
}

impl FileIndex {
    /// The clause that a cursor at this offset touches.
    pub fn clause_at(&self, offset: usize) -> Option<&Clause> {
        at(&self.clauses, offset, |clause| &clause.span)
    }

    /// The mention that a cursor at this offset touches.
    pub fn mention_at(&self, offset: usize) -> Option<&Mention> {
        at(&self.mentions, offset, |mention| &mention.span)
    }

    /// The variable that a cursor at this offset touches.
    pub fn variable_at(&self, offset: usize) -> Option<&Range<usize>> {
        at(&self.variables, offset, |variable| variable)
    }

    /// The occurrences of all the variables in a clause.
    pub fn variables_in(&self, clause: &Clause) -> &[Range<usize>] {
        let before = |offset| self.variables.partition_point(|variable| variable.start < offset);
        &self.variables[before(clause.span.start)..before(clause.span.end)]
    }

    /// The start of a text, up to its full stop. If a line leaves nothing open and the next does
    /// not go on from it, the full stop is taken to be missing there.
    pub fn query_in<'text>(&self, text: &'text str) -> Option<&'text str> {
        let (mut end, mut depth, mut is_whole) = (0, 0, false);
        for token in Lexer::new(text, 0, self.dialect.iso) {
            let written = token.span.of(text);
            let joins = matches!(written, "," | ";" | "|" | "->" | "*->" | ".");
            if is_whole && !joins && text[end..token.span.start].contains('\n') {
                break;
            }
            end = token.span.end;
            match token.kind {
                TokenKind::End => break,
                TokenKind::Punctuation(b'(' | b'[' | b'{') => depth += 1,
                TokenKind::Punctuation(b')' | b']' | b'}') => depth -= 1,
                _ => {}
            }
            is_whole = depth <= 0 && !joins && !self.operators.contains(written);
        }
        (end > 0).then(|| &text[..end])
    }

    /// The part of a word that is typed up to this offset, which may be empty. There is none in a
    /// comment, in quotes or in a number.
    pub fn word_before(&self, offset: usize) -> Option<Range<usize>> {
        let text = self.source.text().get(..offset)?;
        let begun = self.clauses.partition_point(|clause| clause.span.start < offset);
        let start = self.clauses[..begun].last().map_or(0, |clause| clause.span.start);
        let last = Lexer::new(text, start, self.dialect.iso).last();
        let Some(last) = last.filter(|token| token.span.end == offset) else {
            // A letter here would be part of a comment if the gap stayed blank with it.
            let gap = &text[last.map_or(start, |token| token.span.end)..];
            return (!is_blank(&format!("{gap}x"), self.dialect)).then_some(offset..offset);
        };
        match last.kind {
            TokenKind::Variable => Some(last.span.start..offset),
            TokenKind::Name if last.span.of(text).starts_with(char::is_alphabetic) => {
                Some(last.span.start..offset)
            }
            TokenKind::Name | TokenKind::Punctuation(_) => Some(offset..offset),
            _ => None,
        }
    }
}
