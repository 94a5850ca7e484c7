//! Reading the items of `program!`, and checking its rules against them.

use crate::cursor::{Cursor, Errors, Parsed, as_group, is_mark, plain_name};
use crate::reporting;
use crate::rules::Rules;
use fourport_syntax::checking::{self, Argument, Place, Reading, Role, check_program};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote;

/// The most parameters that the engine's closures take.
const MOST_CLOSURE_PARAMETERS: usize = 8;

/// The methods that every program may have, which no query can be called.
const METHODS: [&str; 6] = ["new", "engine", "request", "reload", "reload_file", "snapshot"];

pub struct Program {
    pub attributes: TokenStream,
    pub visibility: TokenStream,
    pub name: Ident,
    pub declarations: Vec<Declaration>,
    /// The `rules` blocks, which never change.
    pub rules: Vec<Rules>,
    /// The file that a reload replaces.
    pub included: Option<Rules>,
}

pub struct Declaration {
    pub attributes: TokenStream,
    pub role: Role,
    pub name: Ident,
    pub parameters: Vec<(Ident, Type)>,
    /// Facts have none.
    pub returned: Option<Returned>,
}

pub type Type = Vec<TokenTree>;

/// The type after `->`, and what it says of the answers.
pub struct Returned {
    pub whole: Type,
    pub is_result: bool,
    pub count: Count,
    /// The type of each output. There are several if an answer is a tuple.
    pub outputs: Vec<Type>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    /// `bool`
    Test,
    One,
    /// `Option`
    AtMostOne,
    /// `Vec`
    Any,
}

impl Program {
    pub fn parse(mut input: Cursor) -> Parsed<Program> {
        let attributes = outer_attributes(&mut input);
        let mut visibility = TokenStream::new();
        if input.accept_word("pub") {
            let scope = input.accept_group(Delimiter::Parenthesis);
            visibility = quote!(pub #scope);
        }
        if !input.accept_word("mod") {
            return Err(input.error("a program starts with the name of its module: `mod policy;`"));
        }
        let name = input.expect_name()?;
        input.expect(';')?;
        let declarations = Vec::new();
        let rules = Vec::new();
        let mut program =
            Program { attributes, visibility, name, declarations, rules, included: None };
        while !input.rest().is_empty() {
            program.parse_item(&mut input)?;
        }
        Ok(program)
    }

    fn parse_item(&mut self, input: &mut Cursor) -> Parsed<()> {
        let attributes = outer_attributes(input);
        let unknown =
            input.error("expected `facts`, `fn`, `request`, `query`, `rules` or `include`");
        let Ok(keyword) = input.expect_name() else { return Err(unknown) };
        let (role, returns) = match &*keyword.to_string() {
            "facts" => (Role::Table, false),
            "fn" => (Role::Closure, true),
            "request" => (Role::Request, input.accept_word("fn")),
            "query" => (Role::Query, true),
            "rules" => {
                let block = input.accept_group(Delimiter::Brace);
                let block =
                    block.ok_or_else(|| input.error("expected the rules, between braces"))?;
                self.rules.push(Rules::from_tokens(Cursor::inside(&block).rest())?);
                return Ok(());
            }
            "include" if self.included.is_some() => {
                let message =
                    "a program includes one file, which is the one that a reload replaces";
                return Err(Errors::at(keyword.span(), message));
            }
            "include" => {
                self.included = Some(Rules::from_file(input)?);
                return input.expect(';');
            }
            _ => return Err(unknown),
        };
        let name = input.expect_name()?;
        let parameters = parameters(input)?;
        let returned = returns.then(|| returned(input)).transpose()?;
        input.expect(';')?;
        let declaration = Declaration { attributes, role, name, parameters, returned };
        match self.objection(&declaration) {
            Some(message) => return Err(Errors::at(declaration.name.span(), message)),
            None => self.declarations.push(declaration),
        }
        Ok(())
    }

    fn objection(&self, declaration: &Declaration) -> Option<&'static str> {
        let is_query = declaration.role == Role::Query;
        let count = declaration.parameters.len();
        Some(match &declaration.returned {
            _ if self.declarations.iter().any(|other| other.name == declaration.name) => {
                "this name is declared twice"
            }
            _ if is_query && METHODS.iter().any(|method| declaration.name == method) => {
                "every program has a method of this name; give the query another"
            }
            Some(returned) if is_query && returned.is_result => {
                "leave out the `Result`: the method of a query always returns one"
            }
            Some(_) if !is_query && count > MOST_CLOSURE_PARAMETERS => {
                "a closure takes at most eight parameters; pass some of them in a struct"
            }
            None if count == 0 => "facts need a column; for a yes or a no, use one of `bool`",
            _ => return None,
        })
    }

    pub fn check(&mut self) -> Parsed<()> {
        let declared: Vec<_> = self.declarations.iter().map(Declaration::for_checker).collect();
        let all: Vec<&Rules> = self.rules.iter().chain(&self.included).collect();
        let texts: Vec<_> = all.iter().map(|rules| &*rules.text).collect();
        let mut reading = Reading::new(true);
        // A constant is converted to its Rust type when the program is loaded.
        let findings = check_program(&mut reading, &declared, &texts, &|_, _, _, _| Ok(()));
        all.iter().try_for_each(|rules| rules.check_comments(&reading))?;
        if !findings.is_empty() {
            let errors = findings.into_iter().map(|finding| match finding.place {
                Place::Text(position) => reporting::error(all[position], finding.words).0,
                Place::Declaration(position) => {
                    let span = self.declarations[position].name.span();
                    Errors::at(span, &reporting::words(&finding.words)).0
                }
            });
            return Err(Errors(errors.collect()));
        }
        let mut reading = Reading::new(true);
        for rules in self.rules.iter_mut().filter(|rules| rules.text.text.contains("-->")) {
            let clauses = reading.read_program(&rules.text).0;
            rules.find_terminals(&reading, &clauses);
        }
        Ok(())
    }
}

impl Declaration {
    /// The name and the type of each argument of its predicate.
    pub fn arguments(&self) -> Vec<(String, &Type)> {
        let inputs = self.parameters.iter().map(|(name, it)| (plain_name(name), it));
        let outputs = self.returned.as_ref().map_or(&[][..], |returned| &returned.outputs);
        let name =
            |number| if outputs.len() == 1 { "Result".into() } else { format!("Result{number}") };
        inputs.chain((1..).map(name).zip(outputs)).collect()
    }

    pub fn for_checker(&self) -> checking::Declaration {
        let arguments = self.arguments().into_iter();
        let arguments = arguments.map(|(name, it)| Argument { name, rust_type: type_text(it) });
        let name = plain_name(&self.name);
        checking::Declaration { role: self.role, name, arguments: arguments.collect() }
    }
}

fn type_text(tokens: &[TokenTree]) -> String {
    let spaced = tokens.iter().cloned().collect::<TokenStream>().to_string();
    let tight = [("& ", "&"), (" :: ", "::"), (" <", "<"), ("< ", "<"), (" >", ">"), (" ,", ",")];
    tight.iter().fold(spaced, |text, (from, to)| text.replace(from, to))
}

fn outer_attributes(input: &mut Cursor) -> TokenStream {
    let mut attributes = TokenStream::new();
    while let [hash, inside, ..] = input.rest()
        && is_mark(hash, '#')
        && as_group(inside, Delimiter::Bracket).is_some()
    {
        attributes.extend(input.by_ref().take(2));
    }
    attributes
}

fn parameters(input: &mut Cursor) -> Parsed<Vec<(Ident, Type)>> {
    let group = input.accept_group(Delimiter::Parenthesis);
    let group = group.ok_or_else(|| input.error("expected parameters, as in `(user: &str)`"))?;
    let parameter = |tokens: Type| match &tokens[..] {
        [TokenTree::Ident(name), colon, rust_type @ ..]
            if is_mark(colon, ':') && name != "_" && !rust_type.is_empty() =>
        {
            Ok((name.clone(), rust_type.to_vec()))
        }
        _ => {
            let span = tokens.first().map_or(group.span(), TokenTree::span);
            Err(Errors::at(span, "expected a name and a type, as in `user: &str`"))
        }
    };
    split_at_commas(Cursor::inside(&group).rest()).into_iter().map(parameter).collect()
}

fn returned(input: &mut Cursor) -> Parsed<Returned> {
    let missing = input.error("expected `-> bool`, or `->` and the type of the answers");
    let has_arrow = input.accept('-') && input.accept('>');
    let length = input.rest().iter().take_while(|token| !is_mark(token, ';')).count();
    let whole: Type = input.by_ref().take(length).collect();
    if !has_arrow || whole.is_empty() {
        return Err(missing);
    }
    let success = wrapped(&whole).filter(|(name, _)| name.ends_with("Result"));
    let is_result = success.is_some();
    let value = success.map_or(whole.clone(), |(_, inner)| inner);
    let (count, answer) = match wrapped(&value) {
        Some((name, inner)) if name == "Option" => (Count::AtMostOne, inner),
        Some((name, inner)) if name == "Vec" => (Count::Any, inner),
        _ if type_text(&value) == "bool" => (Count::Test, value),
        _ => (Count::One, value),
    };
    let parts = match &answer[..] {
        [only] => as_group(only, Delimiter::Parenthesis),
        _ => None,
    };
    let outputs = match parts.map(|group| split_at_commas(Cursor::inside(group).rest())) {
        _ if count == Count::Test => Vec::new(),
        Some(parts) if parts.len() > 1 => parts,
        _ => vec![answer],
    };
    Ok(Returned { whole, is_result, count, outputs })
}

/// The last name of a type such as `anyhow::Result<bool>`, and its first type argument.
fn wrapped(tokens: &[TokenTree]) -> Option<(String, Type)> {
    let open = tokens.iter().position(|token| is_mark(token, '<'))?;
    let is_path = |token: &TokenTree| matches!(token, TokenTree::Ident(_)) || is_mark(token, ':');
    let name = tokens[..open].last().filter(|_| tokens[..open].iter().all(is_path))?;
    let first = split_at_commas(tokens.get(open + 1..tokens.len() - 1)?).into_iter().next()?;
    Some((name.to_string(), first))
}

/// Splits at the commas that are not between `<` and `>`.
fn split_at_commas(tokens: &[TokenTree]) -> Vec<Type> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        depth += i32::from(is_mark(token, '<')) - i32::from(is_mark(token, '>'));
        depth == 0 && is_mark(token, ',')
    });
    let mut parts: Vec<Type> = parts.map(<[_]>::to_vec).collect();
    parts.pop_if(|last| last.is_empty());
    parts
}
