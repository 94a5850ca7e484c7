//! Syntax errors in plain words, each with its likely fix.

use super::diagnostic::Fix;
use super::lexer::Lexer;
use super::literals::quoted;
use super::tokens::{Kind, is_curly_quote, is_symbol};
use super::{Diagnostic, Problem, Span, SyntaxError};

/// Spellings from other languages and from print, with what Prolog has for them.
const HABITS: &[(&[&str], &str)] = &[
    (&["<=", "≤"], "\"less than or equal\" is written `=<`"),
    (&["=>", "≥"], "\"greater than or equal\" is written `>=`"),
    (
        &["!=", "!==", "<>", "/=", "=/=", "/==", "~=", "=!", "≠"],
        "write `\\=` for terms that do not unify, or `=\\=` for numbers that differ",
    ),
    (&["==="], "write `==` for identical terms, or `=:=` for equal numbers"),
    (&["&&", "&", "and", "∧"], "\"and\" is written `,`"),
    (&["||", "or", "∨"], "\"or\" is written `;`"),
    (
        &["<-", "<--", "-:", ":–", ":—", ":−", "::-", ":_", "←", "if"],
        "a rule is written `Head :- Body.`",
    ),
    (&["then", "else"], "a choice is written `( Condition -> Then ; Else )`"),
    (&["–", "—", "−"], "this is a typographic dash: type `-` in its place"),
    (&["+=", "-=", "++", "--"], "a variable keeps its value, so use a new one: `N1 is N + 1`"),
    (&["/+", "~", "~+", "¬"], "\"not\" is written `\\+`"),
    (&["~==", "=~="], "outside Rust's macros, write `\\` in place of `~`"),
    (&["::"], "a Rust variant is its name alone, in snake case: `write` for `Action::Write`"),
    (
        &[
            "#=", "#\\=", "#<", "#>", "#=<", "#>=", "#<==>", "#==>", "#<==", "#\\/", "#/\\", "#\\",
            "in", "ins",
        ],
        NEEDS_CLPFD,
    ),
];

const NEEDS_CLPFD: &str =
    "this belongs to library(clpfd): add the line `:- use_module(library(clpfd)).`";

/// Operators that are often typed with no space before a sign or a negation.
const GLUED: &[&str] = &[
    "=:=", "=\\=", "\\==", ":-", "->", "=<", ">=", "==", "\\=", "**", "=", "<", ">", "*", "/", "+",
    "-", "^", ":",
];

/// The start of a token, short enough to quote in a message.
fn brief(token: &str) -> String {
    let mut characters = token.lines().next().unwrap_or("").chars();
    let start: String = characters.by_ref().take(32).collect();
    if characters.next().is_some() { start + "..." } else { start }
}

fn closer(opener: &str) -> char {
    match opener {
        "(" => ')',
        "[" => ']',
        _ => '}',
    }
}

fn report(message: &str, span: Span, label: &str, help: &str) -> Diagnostic {
    Diagnostic::error(format!("syntax error: {message}")).at(span, label).with_help(help)
}

impl SyntaxError {
    /// The error in words. `text` is what was being read.
    pub fn diagnostic(&self, text: &str) -> Diagnostic {
        let span = self.span;
        let token = &brief(self.span.of(text));
        let first =
            Span::new(span.start, span.start + token.chars().next().map_or(0, char::len_utf8));
        let (message, span, label, help) = match self.problem {
            Problem::MissingStop if token.is_empty() => (
                "missing full stop",
                span,
                "the clause should end here",
                "end each clause with `.`, and put `,` between the goals of one clause",
            ),
            Problem::MissingStop => (
                "missing full stop",
                span,
                "this continues the clause, but the next line starts a new one",
                "end the clause with `.` in its place",
            ),
            Problem::ForeignComment => (
                "this does not start a comment in Prolog",
                span,
                "",
                "start a comment with `%`, or put it between `/*` and `*/`",
            ),
            Problem::OpenComment => (
                "this comment is never closed",
                Span::new(span.start, span.start + 2),
                "it starts here",
                if !self.iso && text[span.start..].contains("*/") {
                    "comments nest, so each `/*` inside it needs a `*/` of its own"
                } else {
                    "end it with `*/`"
                },
            ),
            Problem::OpenQuote => (
                "this quote is not closed on its line",
                first,
                "the quoted text starts here",
                &*format!(
                    "end the text with {}; to have one inside the text, double it",
                    first.of(text)
                ),
            ),
            Problem::Escape | Problem::ControlInQuotes => return self.fault_in_quotes(text),
            Problem::Number => (
                "this is not a valid number",
                span,
                "",
                "numbers look like `42`, `-7`, `3.14` or `1.0e10`, and floats end near `1.0e308`",
            ),
            Problem::Character if token.starts_with(is_curly_quote) => (
                "curly quotes do not quote text",
                span,
                "word processors and slides put these in",
                "type straight quotes: 'text' or \"text\"",
            ),
            Problem::Character => (
                &*format!(
                    "the character {:?} cannot stand outside quotes",
                    token.chars().next().unwrap_or(' ')
                ),
                first,
                "",
                "remove it, or put the text in single quotes",
            ),
            Problem::ListTail => (
                "a list has only one tail",
                span,
                "expected `]`",
                "put all the elements before the bar: `[First, Second|Rest]`",
            ),
            Problem::ColonExpected if token.starts_with(':') => (
                &*format!("`{token}` is read as one symbol"),
                span,
                "",
                "put a space after the colon",
            ),
            Problem::KeyExpected | Problem::ColonExpected => (
                "a dict holds `Key:Value` pairs, whose keys are atoms or small integers",
                span,
                if self.problem == Problem::KeyExpected {
                    "expected a key"
                } else {
                    "expected `:`"
                },
                "a name directly before `{` starts a dict; in a grammar rule, put `,` before the `{`",
            ),
            Problem::DuplicateKey => (
                &*format!("the dict has the key `{token}` twice"),
                span,
                "this is the second",
                "remove one of them",
            ),
            Problem::BareOperator => (
                &*format!("the operator `{token}` lacks an operand"),
                span,
                "",
                &*format!("to use it as an atom, put it in brackets: `({token})`"),
            ),
            Problem::Unbalanced | Problem::EndOfFile => return self.unbalanced(text),
            Problem::OperatorExpected | Problem::TermExpected | Problem::PriorityClash => {
                return self.habit(text).unwrap_or_else(|| self.unexpected(text));
            }
        };
        Diagnostic {
            fixes: self.full_stop(text).into_iter().collect(),
            ..report(message, span, label, help)
        }
    }

    /// The fix, if a full stop is what is missing.
    fn full_stop(&self, text: &str) -> Option<Fix> {
        // Straight after a symbol, a full stop would be read as a part of it.
        let stop = if text[..self.span.start].ends_with(is_symbol) { " ." } else { "." };
        (self.problem == Problem::MissingStop).then(|| Fix::Replace(stop.into()))
    }

    /// The error on one line, for text that is in no file.
    pub fn summary(&self, text: &str) -> String {
        let Diagnostic { message, help, .. } = self.diagnostic(text);
        let message = message.trim_start_matches("syntax error: ");
        format!("{message} in `{}`; {}", brief(&text[self.clause..]), help.unwrap_or_default())
    }

    fn fault_in_quotes(&self, text: &str) -> Diagnostic {
        let whole = self.span.of(text);
        let fault = quoted(whole, self.iso, |_| ()).fault.map_or(whole, |(_, from)| from);
        let start = self.span.end - fault.len();
        let length: usize = fault.chars().take(2).map(char::len_utf8).sum();
        if self.problem == Problem::Escape {
            let help = "write a backslash as `\\\\`; in a file name, `/` works on every system";
            report("unknown escape sequence", Span::new(start, start + length), "", help)
        } else {
            let span = Span::new(start, start + 1);
            let help = "write an escape, such as `\\t`";
            report("ISO Prolog allows no control character in quotes", span, "", help)
        }
    }

    fn unbalanced(&self, text: &str) -> Diagnostic {
        let span = self.span;
        let token = self.span.of(text);
        let Some(opened) = self.opened.map(|start| Span::new(start, start + 1)) else {
            if token.is_empty() {
                let help = "finish the clause, and end it with `.`";
                return report("the text ends in the middle of a clause", span, "", help);
            }
            let message = format!("`{token}` closes nothing");
            let help = "remove it, or add the opening bracket";
            return report(&message, span, "no bracket is open here", help);
        };
        let opener = opened.of(text);
        let closer = closer(opened.of(text));
        let message = format!("`{opener}` is not closed");
        let label = format!("expected `{closer}`");
        let mut help = format!("add the missing `{closer}`");
        if matches!(token, ")" | "]" | "}") {
            help += &format!(", or remove this `{token}`");
        }
        let related = vec![(opened, "opened here".into())];
        Diagnostic { related, ..report(&message, span, &label, &help) }
    }

    /// Advice for an operator that Prolog spells differently.
    fn habit(&self, text: &str) -> Option<Diagnostic> {
        // The lexer splits `!=` and `||`, and a stray prefix is noticed only at its operand.
        let joined = text[self.span.end..].chars().take(3).take_while(|&next| next == '=').count();
        let candidates = [
            Span::new(self.span.start, self.span.end + joined),
            Span::new(self.previous.start, self.span.end),
            self.span,
            self.previous,
        ];
        let known = candidates.into_iter().find_map(|span| {
            let (_, help) = HABITS.iter().find(|(habits, _)| habits.contains(&span.of(text)))?;
            let token = span.of(text);
            let fault = if token == "=>" { "a comparison" } else { "an operator" };
            let mut error = report(&format!("`{token}` is not {fault} in Prolog"), span, "", help);
            error.fixes.extend((*help == NEEDS_CLPFD).then_some(Fix::Import("clpfd")));
            Some(error)
        });
        known.or_else(|| {
            let token = self.span.of(text);
            let (left, right) = GLUED.iter().find_map(|left| {
                Some((
                    left,
                    token.strip_prefix(left).filter(|rest| ["-", "+", "\\+"].contains(rest))?,
                ))
            })?;
            let help = format!("put a space between the two operators: `{left} {right}`");
            Some(report(&format!("`{token}` is read as one symbol"), self.span, "", &help))
        })
    }

    fn unexpected(&self, text: &str) -> Diagnostic {
        let span = self.span;
        let token = &brief(self.span.of(text));
        let before = &brief(self.previous.of(text));
        let kind = |span: Span| Lexer { text, position: span.start, iso: self.iso }.token().kind;
        let gap = Span::new(self.previous.end, span.start);
        let joined = gap.start == gap.end;
        let after = Span::new(gap.start, gap.start);
        let is_word = |token: &str| token.starts_with(char::is_alphanumeric);
        let (message, span, label, help) = match (self.problem, kind(self.previous), kind(span)) {
            (Problem::PriorityClash, ..) if token == ":-" => (
                "a clause can have only one `:-`",
                span,
                "this is the second",
                "end the earlier clause with `.`",
            ),
            (Problem::PriorityClash, ..) => (
                &*format!("`{token}` cannot stand here without brackets"),
                span,
                "its priority clashes with the operator before it",
                "add brackets, or write a chain such as `1 < X < 5` as two goals: `1 < X, X < 5`",
            ),
            (Problem::TermExpected, ..) if matches!(&**before, "," | ";") => (
                &*format!("nothing follows this `{before}`"),
                self.previous,
                &*format!("expected a term between it and `{token}`"),
                "remove it, or add what is missing",
            ),
            (Problem::TermExpected, ..) => (
                &*format!("expected a term, found `{token}`"),
                span,
                "",
                if token == "|" {
                    "the bar goes after a list's first elements: `[Head|Tail]`"
                } else {
                    "add what is missing before it, or remove it"
                },
            ),
            (_, Kind::Variable, Kind::Punctuation(b'(')) => (
                &*format!("`{before}` is a variable, so it cannot have arguments"),
                self.previous,
                "a capital letter or `_` starts a variable",
                &*match &**before {
                    "Some" => "Rust's `Some(1)` is written `some(1)`".into(),
                    _ => format!(
                        "start the name in lower case, or use `call({before}, ...)` to call what the variable holds"
                    ),
                },
            ),
            (_, Kind::Name | Kind::Quoted(b'\''), Kind::Punctuation(b'('))
                if !gap.of(text).contains('\n') =>
            {
                (
                    &*format!("there is a space between `{before}` and its `(`"),
                    gap,
                    "remove this space",
                    &*format!("the bracket must touch the name: `{before}(...)`"),
                )
            }
            (_, Kind::Quoted(_), _) if joined && is_word(token) => (
                "this quote ends the text",
                Span::new(gap.start - 1, gap.start),
                "but the word goes on",
                "to have a quote inside the text, double it: 'don''t'",
            ),
            (_, Kind::Integer(_), _)
                if joined
                    && token.strip_prefix('r').is_some_and(|rest| rest.parse::<u64>().is_ok()) =>
            {
                (
                    "Fourport has no rational numbers",
                    Span::new(self.previous.start, span.end),
                    "",
                    "keep the numerator and the denominator as two integers, or use a float",
                )
            }
            (_, Kind::Integer(_), _) if joined && is_word(token) => (
                "a name cannot start with a digit",
                Span::new(self.previous.start, span.end),
                "",
                &*format!(
                    "write '{before}{token}' for an atom, or `{before}*{token}` for a product"
                ),
            ),
            _ if token == "." => (
                "a full stop needs a space or a line end after it",
                span,
                "",
                "add one, or put a name with a dot in quotes: 'file.pl'",
            ),
            _ if token.starts_with(is_symbol) || token == "|" => (
                &*format!("`{token}` is not an infix operator"),
                span,
                "",
                "check its spelling, or declare it with op/3 before this clause",
            ),
            _ if before.starts_with(is_symbol) => (
                &*format!("`{before}` is not a prefix operator"),
                self.previous,
                "",
                "check its spelling, or whether its left operand is missing",
            ),
            (_, Kind::Name | Kind::Variable, _)
                if is_word(before) && is_word(token) && !gap.of(text).contains('\n') =>
            {
                (
                    &*format!("expected `,` or an operator between `{before}` and `{token}`"),
                    after,
                    "",
                    &*format!("a name of several words needs `_` or quotes: '{before} {token}'"),
                )
            }
            (_, _, Kind::Name | Kind::Quoted(b'\''))
                if self.opened.is_none() && gap.of(text).contains('\n') =>
            {
                (
                    "missing full stop or comma",
                    after,
                    &*format!("expected `,` or `.` before `{token}`"),
                    "put `.` after a clause, `,` between its goals, and `:-` after a rule's head",
                )
            }
            _ => (
                &*format!("expected `,` or an operator before `{token}`"),
                after,
                "something is missing here",
                "put `,` between goals and between arguments, and `.` after a clause",
            ),
        };
        report(message, span, label, help)
    }
}
