//! A type checker for a small language. Its syntax tree is Rust's, and its typing rules are Prolog.
//!
//! Unification infers the type of each parameter, so the rules are all that there is to write.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Expr {
    Number(i64),
    Truth(bool),
    Name(String),
    Add(Box<Expr>, Box<Expr>),
    Less(Box<Expr>, Box<Expr>),
    If { condition: Box<Expr>, then: Box<Expr>, otherwise: Box<Expr> },
    Lambda { parameter: String, body: Box<Expr> },
    Apply { function: Box<Expr>, argument: Box<Expr> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Ty {
    Int,
    Bool,
    Function(Box<Ty>, Box<Ty>),
    /// Any type will do here. Two with the same number are the same type.
    Any(u32),
}

fourport::program! {
    mod checker;

    /// The most general type of an expression, if it has one.
    query type_of(expression: &Expr) -> Option<Ty>;

    rules {
        type_of(Expr, Type) :-
            has_type([], Expr, Type),
            term_variables(Type, Open),
            foldl(name_open_type, Open, 0, _).

        name_open_type(Ty::Any(Number), Number, Next) :- Next is Number + 1.

        has_type(_, Expr::Number(_), Ty::Int).
        has_type(_, Expr::Truth(_), Ty::Bool).
        has_type(Scope, Expr::Name(Name), Type) :- memberchk(Name-Known, Scope), Type = Known.
        has_type(Scope, Expr::Add(Left, Right), Ty::Int) :-
            expect(Scope, Left, Ty::Int),
            expect(Scope, Right, Ty::Int).
        has_type(Scope, Expr::Less(Left, Right), Ty::Bool) :-
            expect(Scope, Left, Ty::Int),
            expect(Scope, Right, Ty::Int).
        has_type(Scope, Expr::If { condition: Condition, then: Then, otherwise: Otherwise }, Type) :-
            expect(Scope, Condition, Ty::Bool),
            has_type(Scope, Then, Type),
            expect(Scope, Otherwise, Type).
        has_type(Scope, Expr::Lambda { parameter: Name, body: Body }, Ty::Function(From, To)) :-
            has_type([Name-From | Scope], Body, To).
        has_type(Scope, Expr::Apply { function: Function, argument: Argument }, To) :-
            has_type(Scope, Argument, From),
            expect(Scope, Function, Ty::Function(From, To)).

        // The occurs check refuses a function that is applied to itself, whose type has no end.
        expect(Scope, Expr, Wanted) :-
            has_type(Scope, Expr, Found),
            unify_with_occurs_check(Found, Wanted).
    }
}

pub fn main() -> fourport::Result<()> {
    let name = |name: &str| Expr::Name(name.into());
    let lambda = |name: &str, body| Expr::Lambda { parameter: name.into(), body: Box::new(body) };
    let apply = |f, x| Expr::Apply { function: Box::new(f), argument: Box::new(x) };
    let function = |from, to| Ty::Function(Box::new(from), Box::new(to));
    let one = || Box::new(Expr::Number(1));

    let at_least_one = Expr::If {
        condition: Box::new(Expr::Less(Box::new(name("x")), one())),
        then: one(),
        otherwise: Box::new(name("x")),
    };
    let twice = lambda("f", lambda("x", apply(name("f"), apply(name("f"), name("x")))));
    let same = || function(Ty::Any(0), Ty::Any(0));
    let cases = [
        (
            "|x| if x < 1 { 1 } else { x }",
            lambda("x", at_least_one),
            Some(function(Ty::Int, Ty::Int)),
        ),
        ("|f| |x| f(f(x))", twice, Some(function(same(), same()))),
        ("1 + true", Expr::Add(one(), Box::new(Expr::Truth(true))), None),
        ("|f| f(f)", lambda("f", apply(name("f"), name("f"))), None),
        ("|x| y", lambda("x", name("y")), None),
    ];

    let mut checker = checker::Program::new()?;
    for (text, expression, expected) in cases {
        let found = checker.type_of(&expression)?;
        println!("{text:32}{found:?}");
        assert_eq!(found, expected);
    }
    Ok(())
}
