//! The Rust values in some rules, and the code that gives them to a `Source`.

use crate::cursor::plain_name;
use crate::paths::{Fields, Path};
use fourport_syntax::syntax::{Dialect, Values};
use fourport_syntax::term::{Atoms, Cell, Heap, Map, OrderedMap};
use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};

pub enum Value {
    /// A string literal.
    Text(String),
    /// A string literal that stands for its characters in a grammar rule.
    Terminals(String),
    /// The inside of a `%{...}`, and its place.
    Expression(TokenStream, Span),
    Path(Path),
}

/// What the reader is given in place of the values, which are not known until the program runs.
/// A string literal is a string, and any other placeholder in quotes is a variable.
#[derive(Debug)]
pub struct StandIns(Map<usize, Option<String>>);

impl StandIns {
    pub fn new(values: &[(usize, Value)]) -> StandIns {
        let quoted = values.iter().filter_map(|(start, value)| match value {
            Value::Text(text) => Some((*start, Some(text.clone()))),
            Value::Path(Path { fields: Some(_), .. }) => None,
            _ => Some((*start, None)),
        });
        StandIns(quoted.collect())
    }
}

impl Values for StandIns {
    fn build(
        &self,
        start: usize,
        _: &[Cell],
        heap: &mut Heap,
        _: &mut Atoms,
        _: Dialect,
    ) -> Option<Cell> {
        Some(match self.0.get(&start)? {
            Some(text) => heap.string(text),
            None => heap.variable(),
        })
    }
}

/// The statements that give each value to the `SourceBuilder` of this name.
///
/// The strings go in one table, and each distinct path is written once, since it is the amount of
/// code that makes a large program slow to compile.
pub fn statements(builder: &Ident, values: &[(usize, Value)]) -> TokenStream {
    let mut statements = Vec::new();
    let mut texts = Vec::new();
    let mut paths = OrderedMap::<String, (&Path, Vec<Literal>)>::default();
    for (start, value) in values {
        let start = Literal::usize_unsuffixed(*start);
        match value {
            Value::Text(text) => texts.push(quote!((#start, #text))),
            Value::Terminals(text) => statements.push(quote!(#builder.terminals(#start, #text);)),
            Value::Expression(expression, span) => {
                let written = format!("%{{{expression}}}");
                let value = quote_spanned!(*span=> &(#expression));
                statements.push(quote!(#builder.value(&[#start], #written, #value);));
            }
            Value::Path(path) => {
                let key = format!(
                    "{}{}",
                    path.text,
                    path.fields.as_ref().map(pattern).unwrap_or_default()
                );
                paths.entry(key).or_insert((path, Vec::new())).1.push(start);
            }
        }
    }
    for (Path { tokens, text, first, fields, .. }, starts) in paths.into_values() {
        let Some(fields) = fields else {
            let value = quote_spanned!(*first=> &#tokens);
            statements.push(quote!(#builder.value(&[#(#starts),*], #text, #value);));
            continue;
        };
        // The compiler checks this pattern against the type, and the closure tells it the type.
        let pattern = pattern(fields);
        let method = Ident::new("pattern", *first);
        let test = quote!(|value| match *value {
            #[allow(clippy::unneeded_wildcard_pattern)]
            #tokens #pattern => true,
            #[allow(unreachable_patterns)]
            _ => false,
        });
        let names =
            fields.given.iter().enumerate().map(|(position, (name, _))| {
                name.as_ref().map_or(position.to_string(), plain_name)
            });
        statements.push(quote!(#builder.#method(&[#(#starts),*], #text, &[#(#names),*], #test);));
    }
    quote!(#builder.texts(&[#(#texts),*]); #(#statements)*)
}

/// The fields as a Rust pattern, with `_` for each term.
fn pattern(fields: &Fields) -> TokenStream {
    let span = fields.group.span();
    let given = fields.given.iter().map(|(name, term)| match name {
        Some(name) => quote_spanned!(name.span()=> #name: _),
        None => quote_spanned!(term[0].span()=> _),
    });
    let parts = given.chain(fields.has_rest.then(|| quote_spanned!(span=> ..)));
    match fields.group.delimiter() {
        Delimiter::Brace => quote_spanned!(span=> { #(#parts),* }),
        _ => quote_spanned!(span=> ( #(#parts),* )),
    }
}
