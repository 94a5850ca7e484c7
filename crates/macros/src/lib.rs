//! The macros of the `fourport` crate, which has their documentation. Use them from there.
//!
//! `spelling` turns Rust's tokens into Prolog text, and remembers the token behind each part of it.
//! The engine's own reader checks that text, and `reporting` puts its findings on those tokens. The
//! text then goes into the binary, to be loaded like any other, with Rust's values kept beside it.
//! `declarations` reads the items of `program!`, and `generating` writes its module.
//!
//! The first token of each call is `$crate`, so the macros work whatever name `fourport` has.

mod comments;
mod cursor;
mod declarations;
mod files;
mod generating;
mod paths;
mod reporting;
mod rules;
mod spelling;
mod values;

use cursor::{Cursor, Parsed};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use rules::Rules;

#[doc(hidden)]
#[proc_macro]
pub fn prolog(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, |root, mut input| {
        let mut reading = rules::reading_with_attributes(&mut input)?;
        let mut rules = Rules::from_tokens(input.rest())?;
        let (clauses, findings) = reading.read_program_or_query(&rules.text);
        rules.check_comments(&reading)?;
        rules.find_terminals(&reading, &clauses);
        let warnings = reporting::report(&rules, findings)?;
        let source = rules.source(root);
        Ok(quote!({ #warnings #source }))
    })
}

#[doc(hidden)]
#[proc_macro]
pub fn include_prolog(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, |root, mut input| {
        let mut reading = rules::reading_with_attributes(&mut input)?;
        let rules = Rules::from_file(&mut input)?;
        input.accept(',');
        input.expect_end()?;
        let warnings = reporting::report(&rules, reading.read_program(&rules.text).1)?;
        let source = rules.source(root);
        Ok(quote!({ #warnings #source }))
    })
}

#[doc(hidden)]
#[proc_macro]
pub fn program(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let mut input = Cursor::new(input.into());
    let root = input.next().expect("`$crate` comes first");
    let output = declarations::Program::parse(input).map(|mut program| {
        // The module is made even so, or each use of it would be an error too.
        let errors = program.check().err().map(|errors| errors.0);
        let module = generating::module(&root, &program);
        quote!(#errors #module)
    });
    output.unwrap_or_else(|errors| errors.0).into()
}

/// Runs a macro that stands for a `Source`.
fn expand(
    input: proc_macro::TokenStream,
    make: impl FnOnce(&TokenTree, Cursor) -> Parsed<TokenStream>,
) -> proc_macro::TokenStream {
    let mut input = Cursor::new(input.into());
    let root = input.next().expect("`$crate` comes first");
    let stand_in = |cursor::Errors(errors)| quote!({ #errors #root::Source::from("") });
    make(&root, input).unwrap_or_else(stand_in).into()
}
