//! Writing the module of a `program!`.
//!
//! The module holds only the structs. Their methods are written outside it, so that the declared
//! types mean what they mean where the macro is called, even one that is named `Request`. Each
//! method is a few typed calls of `fourport`'s `dsl` folder.

use crate::cursor::{is_mark, plain_name};
use crate::declarations::{Count, Declaration, Program, Returned};
use fourport_syntax::checking::Role;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

pub fn module(root: &TokenTree, program: &Program) -> TokenStream {
    let writer = Writer { root, program };
    let Program { attributes, visibility, name, .. } = program;
    let closures = writer.supplies(Role::Closure, "Closures", "The closures that the rules call.");
    let request = writer.supplies(Role::Request, "Request", "What each request supplies.");
    let constructor = writer.constructor(closures.as_ref());
    let setters = writer.with_role(Role::Table).map(|table| writer.setter(table));
    let reload = program.included.is_some().then(|| writer.reload());
    let queries =
        writer.with_role(Role::Query).enumerate().map(|(index, it)| writer.query(index, it));
    let queries = quote!(#(#queries)*);
    let asking = request.as_ref().map_or(queries.clone(), |request| writer.request(request));
    let scope = request.is_some().then(|| {
        quote! {
            /// The program with what one request supplies. The queries are its methods.
            #[derive(Debug)]
            pub struct Scope<'host>(pub(super) #root::dsl::Scope<'host>);
        }
    });
    let scope_methods = request.is_some().then(|| {
        quote! {
            #[allow(dead_code, clippy::too_many_arguments, clippy::needless_question_mark)]
            impl #name::Scope<'_> { #queries }
        }
    });
    let structs = closures.iter().chain(&request).map(|supplies| &supplies.definition);
    quote! {
        #attributes
        #[allow(dead_code)]
        #visibility mod #name {
            /// The rules, with their tables and closures. It is `Send`, and answers one query at a time.
            #[derive(Clone, Debug)]
            pub struct Program(pub(super) #root::dsl::Program);

            /// A program as it once was. It is `Send + Sync`, and a clone is a pointer copy.
            #[derive(Clone, Debug)]
            pub struct Snapshot(pub(super) #root::dsl::Snapshot);

            impl Snapshot {
                /// A program of one's own, in a time that does not depend on the size of the tables.
                pub fn program(&self) -> Program {
                    Program(self.0.program())
                }
            }

            #scope
            #(#structs)*
        }

        #[allow(dead_code, clippy::too_many_arguments, clippy::needless_question_mark)]
        impl #name::Program {
            #constructor
            #(#setters)*
            #reload
            #asking

            /// Takes a snapshot, from which any thread gets the program as it is now.
            pub fn snapshot(&mut self) -> #name::Snapshot {
                #name::Snapshot(self.0.snapshot())
            }

            /// The engine, for its limits and its sandbox. What is loaded through it is not checked.
            pub fn engine(&mut self) -> &mut #root::Engine {
                self.0.engine()
            }
        }

        #scope_methods
    }
}

struct Writer<'input> {
    root: &'input TokenTree,
    program: &'input Program,
}

/// A struct with a field for each thing that Rust must supply, so that none can be forgotten.
struct Supplies {
    definition: TokenStream,
    /// The parameter that takes the struct.
    parameter: TokenStream,
    /// The statements that hand each field to `target`.
    statements: TokenStream,
}

/// A variable of the generated code, which no name in the rules or the declarations can mean.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

impl Writer<'_> {
    fn with_role(&self, role: Role) -> impl Iterator<Item = &Declaration> {
        self.program.declarations.iter().filter(move |declaration| declaration.role == role)
    }

    fn supplies(&self, role: Role, name: &str, description: &str) -> Option<Supplies> {
        let all: Vec<&Declaration> = self.with_role(role).collect();
        all.first()?;
        let module = &self.program.name;
        let name = format_ident!("{name}");
        let supplied = local("supplied");
        let generics: Vec<Ident> = (0..all.len()).map(|it| format_ident!("Field{it}")).collect();
        let fields = all.iter().zip(&generics).map(|(declaration, generic)| {
            let Declaration { attributes, name, .. } = declaration;
            let signature = signature(declaration);
            quote!(#attributes #[doc = ""] #[doc = #signature] pub #name: #generic)
        });
        let types = all.iter().map(|declaration| {
            let parameters = declaration.parameters.iter().map(|(_, it)| quote!(#(#it)*));
            match (&declaration.returned, role) {
                (None, _) => rows_type(declaration),
                (Some(Returned { whole, .. }), Role::Request) => {
                    quote!(impl FnMut(#(#parameters),*) -> #(#whole)* + Send + 'host)
                }
                (Some(Returned { whole, .. }), _) => {
                    quote!(impl Fn(#(#parameters),*) -> #(#whole)* + Send + Sync + 'static)
                }
            }
        });
        let statements = all.iter().map(|declaration| {
            let name = &declaration.name;
            let Some(returned) = &declaration.returned else {
                let indicator = indicator(declaration);
                let rows = rows(declaration, quote!(#supplied.#name));
                let target = local("target");
                return quote!(#target.facts(#indicator, #rows)?;);
            };
            self.closure(declaration, returned, quote!(#supplied.#name))
        });
        Some(Supplies {
            definition: quote! {
                #[doc = #description]
                pub struct #name<#(#generics),*> { #(#fields),* }
            },
            parameter: quote!(#supplied: #module::#name<#(#types),*>),
            statements: quote!(#(#statements)*),
        })
    }

    /// The statement that defines a closure in an engine or a scope.
    fn closure(
        &self,
        declared: &Declaration,
        returned: &Returned,
        field: TokenStream,
    ) -> TokenStream {
        let root = self.root;
        let [target, closure] = ["target", "closure"].map(local);
        let indicator = indicator(declared);
        let names =
            declared.parameters.iter().map(|(name, _)| local(&format!("_{}", plain_name(name))));
        // The engine's closures take any type by reference, and any type in a box.
        let (parameters, arguments): (Vec<_>, Vec<_>) = (names.zip(&declared.parameters))
            .map(|(name, (_, it))| match is_mark(&it[0], '&') {
                true => (quote!(#name: #(#it)*), quote!(#name)),
                false => (quote!(#name: ::std::boxed::Box<#(#it)*>), quote!(*#name)),
            })
            .unzip();
        let method = match returned.count {
            Count::Test => quote!(predicate),
            Count::One => quote!(function),
            Count::AtMostOne | Count::Any => quote!(relation),
        };
        let question_mark = returned.is_result.then(|| quote!(?));
        quote! {
            #[allow(unused_mut)]
            let mut #closure = #field;
            #target.#method(#indicator, move |#(#parameters),*| -> #root::HostResult<_> {
                ::core::result::Result::Ok(#closure(#(#arguments),*) #question_mark)
            })?;
        }
    }

    fn constructor(&self, closures: Option<&Supplies>) -> TokenStream {
        let root = self.root;
        let Program { declarations, rules, included, .. } = self.program;
        let target = local("target");
        let parameter = closures.map(|closures| &closures.parameter);
        let statements = closures.map(|closures| &closures.statements);
        let declarations = declarations.iter().map(|declaration| {
            let checked = declaration.for_checker();
            let role = format_ident!("{}", format!("{:?}", checked.role));
            let name = checked.name;
            let inputs = declaration.parameters.len();
            let types = declaration.arguments().into_iter().map(|(_, it)| referent(it));
            let arguments = checked.arguments.iter().zip(types).map(|(argument, it)| {
                let name = &argument.name;
                let written = &argument.rust_type;
                let check = quote!((&#root::dsl::Type::<#(#it)*>::NEW).check(term, has_variables));
                quote!((#name, #written, |term, has_variables| #check))
            });
            quote!((#root::dsl::Role::#role, #name, #inputs, &[#(#arguments),*]))
        });
        let rules = rules.iter().map(|rules| rules.source(root));
        let included = included.iter().map(|rules| rules.source(root));
        quote! {
            /// Loads the rules. Each table must then be set before the first query.
            pub fn new(#parameter) -> #root::Result<Self> {
                #[allow(unused_imports)]
                use #root::dsl::{Readable as _, Unreadable as _};
                #[allow(unused_mut)]
                let mut #target = #root::Engine::strict();
                #statements
                let rules = ::std::vec![#(#rules),*];
                let included = [#(#included)*].into_iter().next();
                #root::dsl::Program::new(#target, &[#(#declarations),*], rules, included).map(Self)
            }
        }
    }

    fn setter(&self, table: &Declaration) -> TokenStream {
        let root = self.root;
        let attributes = &table.attributes;
        let name = plain_name(&table.name);
        let method = format_ident!("set_{name}", span = table.name.span());
        let description = format!("Replaces the whole table {}, all or nothing.", signature(table));
        let rows_type = rows_type(table);
        let rows = rows(table, quote!(rows));
        quote! {
            #attributes
            #[doc = ""]
            #[doc = #description]
            pub fn #method<'row>(&mut self, rows: #rows_type) -> #root::Result<()> {
                self.0.set_table(#name, #rows)
            }
        }
    }

    fn reload(&self) -> TokenStream {
        let root = self.root;
        quote! {
            /// Puts these rules in place of the included file's, if they pass the same checks.
            /// After an error the program is as it was.
            pub fn reload(&mut self, rules: impl Into<#root::Source>) -> #root::Result<()> {
                self.0.reload(rules.into())
            }

            /// As `reload`, with the rules of a file.
            pub fn reload_file(&mut self, path: impl AsRef<::std::path::Path>) -> #root::Result<()> {
                self.0.reload_file(path.as_ref())
            }
        }
    }

    fn request(&self, Supplies { parameter, statements, .. }: &Supplies) -> TokenStream {
        let root = self.root;
        let module = &self.program.name;
        let [scope, target] = ["scope", "target"].map(local);
        quote! {
            /// Opens a request. What it supplies goes when the scope is dropped.
            pub fn request<'host, 'row>(
                &'host mut self,
                #parameter,
            ) -> #root::Result<#module::Scope<'host>> {
                let mut #scope = self.0.scope();
                let #target = #scope.untyped();
                #statements
                ::core::result::Result::Ok(#module::Scope(#scope))
            }
        }
    }

    fn query(&self, index: usize, query: &Declaration) -> Option<TokenStream> {
        let root = self.root;
        let Declaration { attributes, name, parameters, .. } = query;
        let Returned { whole, count, .. } = query.returned.as_ref()?;
        let variables: Vec<String> = query.arguments().into_iter().map(|it| it.0).collect();
        let (inputs, outputs) = variables.split_at(parameters.len());
        let values = parameters.iter().map(|(name, _)| name);
        let bound = quote!(self.0.query(#index)?#(.bind(#inputs, #values))*);
        let parameters = parameters.iter().map(|(name, it)| quote!(#name: #(#it)*));
        let parameters = quote!(&mut self, #(#parameters),*);
        let text = plain_name(name);
        let read = quote!(|answer| ::core::result::Result::Ok((#(answer.get(#outputs)?),*)));
        let body = match count {
            Count::Test => quote!(#bound.succeeds()),
            Count::One => quote!(#root::dsl::expect_answer(#text, #bound, #read)),
            Count::AtMostOne => quote!(#root::dsl::answers(#bound, #read).next().transpose()),
            Count::Any => quote!(#root::dsl::answers(#bound, #read).collect()),
        };
        let signature = format!("Runs the query {}.", signature(query));
        let explain = format_ident!("explain_{text}", span = name.span());
        let description = format!("Why `{text}` has an answer, or has none.");
        Some(quote! {
            #attributes
            #[doc = ""]
            #[doc = #signature]
            pub fn #name(#parameters) -> #root::Result<#(#whole)*> {
                #body
            }

            #[doc = #description]
            pub fn #explain(#parameters) -> #root::Result<#root::why::Explanation> {
                #bound.explain()
            }
        })
    }
}

fn indicator(declaration: &Declaration) -> String {
    format!("{}/{}", plain_name(&declaration.name), declaration.arguments().len())
}

/// A predicate and its types, for documentation.
fn signature(declaration: &Declaration) -> String {
    let checked = declaration.for_checker();
    let arguments = checked.arguments.iter().map(|it| format!("{}: {}", it.name, it.rust_type));
    format!("`{}({})`", checked.name, arguments.collect::<Vec<_>>().join(", "))
}

/// The type of the rows of some facts: tuples, or plain values if there is one column.
fn rows_type(facts: &Declaration) -> TokenStream {
    match &facts.parameters.iter().map(|(_, it)| with_lifetime(it)).collect::<Vec<_>>()[..] {
        [column] => quote!(impl IntoIterator<Item = #column>),
        columns => quote!(impl IntoIterator<Item = (#(#columns),*)>),
    }
}

/// The rows as tuples, so that a struct in the only column is not taken for a whole row.
fn rows(facts: &Declaration, given: TokenStream) -> TokenStream {
    match facts.parameters.len() {
        1 => quote!(#given.into_iter().map(|value| (value,))),
        _ => given,
    }
}

/// A type with `'row` for each lifetime that it leaves out, which `impl Trait` does not allow.
fn with_lifetime(tokens: &[TokenTree]) -> TokenStream {
    let mut named = TokenStream::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_lifetime = |index| tokens.get(index).is_some_and(|token| is_mark(token, '\''));
        named.extend(match token {
            TokenTree::Group(group) => {
                let inside: Vec<_> = group.stream().into_iter().collect();
                let group = Group::new(group.delimiter(), with_lifetime(&inside));
                quote!(#group)
            }
            TokenTree::Ident(name) if name == "_" && is_lifetime(index.wrapping_sub(1)) => {
                quote!(row)
            }
            _ if is_mark(token, '&') && !is_lifetime(index + 1) => quote!(#token 'row),
            _ => quote!(#token),
        });
    }
    named
}

/// A type without the `&` and the lifetime before it.
fn referent(tokens: &[TokenTree]) -> &[TokenTree] {
    match tokens {
        [and, quote, _, rest @ ..] if is_mark(and, '&') && is_mark(quote, '\'') => referent(rest),
        [and, rest @ ..] if is_mark(and, '&') => referent(rest),
        _ => tokens,
    }
}
