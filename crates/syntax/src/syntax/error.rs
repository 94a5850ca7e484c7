//! What the reader knows when it gives up on a clause.

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    OperatorExpected,
    TermExpected,
    PriorityClash,
    /// An operator as an operand, which ISO allows only in brackets.
    BareOperator,
    /// A comma or a bar after the tail of a list.
    ListTail,
    /// In a dict, a key that is no atom or small integer, or has no colon after it, or is repeated.
    KeyExpected,
    ColonExpected,
    DuplicateKey,
    Unbalanced,
    MissingStop,
    /// A comment as other languages write it.
    ForeignComment,
    EndOfFile,
    OpenQuote,
    OpenComment,
    /// A tab or another control character between quotes, in ISO text.
    ControlInQuotes,
    Escape,
    Number,
    Character,
}

impl Problem {
    /// The argument of `syntax_error/1`.
    pub fn name(self) -> &'static str {
        match self {
            Problem::OperatorExpected | Problem::ForeignComment => "operator_expected",
            Problem::TermExpected => "cannot_start_term",
            Problem::PriorityClash | Problem::BareOperator => "operator_clash",
            Problem::ListTail => "list_rest",
            Problem::KeyExpected => "key_expected",
            Problem::ColonExpected => "colon_expected",
            Problem::DuplicateKey => "duplicate_key",
            Problem::Unbalanced => "unbalanced_brackets",
            Problem::MissingStop => "end_of_clause_expected",
            Problem::EndOfFile => "end_of_file",
            Problem::OpenQuote => "end_of_file_in_quoted",
            Problem::OpenComment => "end_of_file_in_block_comment",
            Problem::Escape => "undefined_char_escape",
            Problem::Number => "illegal_number",
            Problem::Character | Problem::ControlInQuotes => "illegal_character",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub problem: Problem,
    /// The token at fault.
    pub span: Span,
    /// The token before it; empty at the start of a clause.
    pub previous: Span,
    /// The innermost bracket that is still open.
    pub opened: Option<usize>,
    /// Where the clause starts.
    pub clause: usize,
    pub iso: bool,
}
