//! The names of Rust's enums, structs and constants among the tokens of a rule.

use crate::cursor::{Cursor, Errors, Parsed, are_apart, as_group, is_mark, plain_name};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

/// `Ty::Int`, `Expr::Add(A, B)` or `Expr::If { cond: C, .. }`.
pub struct Path {
    pub tokens: TokenStream,
    pub text: String,
    pub first: Span,
    pub last: Span,
    pub fields: Option<Fields>,
    /// How many tokens it takes, with its fields.
    pub length: usize,
}

pub struct Fields {
    pub group: Group,
    /// Each field's name, if it has one, and its Prolog term.
    pub given: Vec<(Option<Ident>, Vec<TokenTree>)>,
    /// Whether they end in `..`.
    pub has_rest: bool,
}

impl Path {
    /// The path that the tokens start with. Its last name has a capital. A name without `::` is a
    /// Prolog variable, unless a space and `{` follow it.
    pub fn at(tokens: &[TokenTree]) -> Parsed<Option<Path>> {
        let Some(TokenTree::Ident(first)) = tokens.first() else { return Ok(None) };
        let mut last = first;
        let mut length = 1;
        while let [left, right, TokenTree::Ident(next), ..] = &tokens[length..]
            && is_mark(left, ':')
            && is_mark(right, ':')
            && !are_apart(last.span(), left.span())
            && !are_apart(left.span(), right.span())
        {
            last = next;
            length += 3;
        }
        let after = |delimiter| as_group(tokens.get(length)?, delimiter);
        let group = match length {
            1 => after(Delimiter::Brace).filter(|group| are_apart(last.span(), group.span())),
            _ => after(Delimiter::Brace).or(after(Delimiter::Parenthesis)),
        };
        if length == 1 && group.is_none() || !plain_name(last).starts_with(char::is_uppercase) {
            return Ok(None);
        }
        Ok(Some(Path {
            tokens: tokens[..length].iter().cloned().collect(),
            text: tokens[..length].iter().map(TokenTree::to_string).collect(),
            first: first.span(),
            last: last.span(),
            fields: group.map(Fields::parse).transpose()?,
            length: length + usize::from(group.is_some()),
        }))
    }
}

impl Fields {
    fn parse(group: &Group) -> Parsed<Fields> {
        let inside = Cursor::inside(group);
        let mut parts: Vec<_> = inside.rest().split(|token| is_mark(token, ',')).collect();
        parts.pop_if(|last| last.is_empty());
        let is_rest =
            |part: &[TokenTree]| part.len() == 2 && part.iter().all(|it| is_mark(it, '.'));
        let has_rest = parts.pop_if(|last| is_rest(last)).is_some();
        let given = parts.into_iter().map(|part| match (group.delimiter(), part) {
            (_, []) => Err(Errors::at(group.span(), "a field is missing before a comma")),
            _ if is_rest(part) => Err(Errors::at(part[0].span(), "`..` must come last")),
            (Delimiter::Parenthesis, _) => Ok((None, part.to_vec())),
            (_, [TokenTree::Ident(name), colon, term @ ..]) if is_mark(colon, ':') => {
                Ok((Some(name.clone()), term.to_vec()))
            }
            _ => Err(Errors::at(part[0].span(), "write a field with its term, as `name: Name`")),
        });
        Ok(Fields { group: group.clone(), given: given.collect::<Parsed<_>>()?, has_rest })
    }
}
