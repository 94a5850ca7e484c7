use fourport::prolog;

fn main() {
    prolog! { a(X) :- !b(X). };
    prolog! { a(X) :- X != 1. };
    prolog! { a(X) :- X <= 1. };
    prolog! { between(1 2, X), print(X) };
    prolog! { town(mo rana). };
    prolog! { a(X) : b(X). };
    prolog! { a(X) :- b(X) };
    prolog! { a(X) :- X #= 1. };
    prolog! { a(X) :- X ~~> 1. };
    prolog! { a. % a comment };
    prolog! { #![allow(singletons)] a. };
    prolog! {
        drink(tea)
        drink(milk).
        drink([water,]).
    };
}
