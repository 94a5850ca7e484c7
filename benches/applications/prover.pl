% Refutes sets of first-order clauses by model elimination, with each clause's contrapositives in
% the database, the occurs check, and a bound on depth that is raised until a proof is found.
% expect: [squares-10,inverse-7,pigeons-109592,colours-52,syllogism-7]
:- dynamic contrapositive/4.

main :-
    findall(Name-Size, ( problem(Name, Clauses), refute(Clauses, Size) ), Sizes),
    writeln(Sizes).

problem(squares, [[no(times(b, a, c))], [times(a, b, c)], [times(X, X, e)], [times(Y, e, Y)] | Monoid]) :-
    monoid(Monoid).
problem(inverse, [[no(times(a, inverse(a), e))], [times(inverse(X), X, e)] | Monoid]) :-
    monoid(Monoid).
problem(pigeons, [Goal | Clauses]) :-
    findall(Clause, pigeon_clause(7, Clause), All),
    reverse(All, [Goal | Clauses]).
problem(colours, Clauses) :-
    findall(Clause, colour_clause(13, Clause), Clauses).
problem(syllogism, [[no(proved(if(if(b, c), if(if(a, b), if(a, c)))))],
                    [proved(if(P, if(_, P)))],
                    [proved(if(if(Q, if(R, S)), if(if(Q, R), if(Q, S))))],
                    [no(proved(if(T, U))), no(proved(T)), proved(U)]]).

monoid([[times(e, A, A)],
        [no(times(B, C, BC)), no(times(C, D, CD)), no(times(BC, D, BCD)), times(B, CD, BCD)],
        [no(times(E, F, EF)), no(times(F, G, FG)), no(times(E, FG, EFG)), times(EF, G, EFG)]]).

pigeon_clause(Holes, Clause) :-
    between(0, Holes, Pigeon),
    findall(sits(Pigeon, Hole), between(1, Holes, Hole), Clause).
pigeon_clause(Holes, [no(sits(One, Hole)), no(sits(Other, Hole))]) :-
    between(1, Holes, Hole), between(0, Holes, One), between(0, Holes, Other), One < Other.

% A ring of odd length has no colouring in two colours.
colour_clause(Length, Clause) :-
    between(1, Length, Here), Next is Here mod Length + 1,
    (   member(Colour, [red, blue]), Clause = [no(has(node(Here), Colour)), no(has(node(Next), Colour))]
    ;   Clause = [has(node(Here), red), has(node(Here), blue)]
    ).

refute([Goal | Clauses], Size) :-
    retractall(contrapositive(_, _, _, _)),
    forall(( member(Clause, [Goal | Clauses]), select(Literal, Clause, Others) ), store(Literal, Others)),
    between(1, 30, Depth),
    close_all(Goal, [], [], Depth, 0, Size),
    !.

% The key has no variable twice, so it is safe to unify without the occurs check.
store(Literal, Others) :-
    opposite(Literal, Goal),
    outline(Goal, Key),
    ( ( Others == [] ; ground(Goal-Others) ) -> Cost = 0 ; Cost = 1 ),
    assertz(contrapositive(Key, Goal, Others, Cost)).

outline(Term, _) :- var(Term), !.
outline(Term, Key) :- Term =.. [Name | Parts], maplist(outline, Parts, Keys), Key =.. [Name | Keys].

opposite(no(Atom), Atom) :- !.
opposite(Atom, no(Atom)).

close_all([], _, _, _, Size, Size).
close_all([Literal | Literals], Branch, Lemmas, Depth, Size0, Size) :-
    \+ has_identical(Branch, Literal),
    (   has_identical(Lemmas, Literal) -> Size1 = Size0
    ;   ground(Literal) -> once(close_one(Literal, Branch, Lemmas, Depth, Size0, Size1))
    ;   close_one(Literal, Branch, Lemmas, Depth, Size0, Size1)
    ),
    close_all(Literals, Branch, [Literal | Lemmas], Depth, Size1, Size).

close_one(Literal, Branch, _, _, Size, Size) :-
    opposite(Literal, Opposite),
    member(Ancestor, Branch),
    unify_with_occurs_check(Ancestor, Opposite).
close_one(Literal, Branch, Lemmas, Depth, Size0, Size) :-
    contrapositive(Literal, Goal, Others, Cost),
    Depth >= Cost,
    unify_with_occurs_check(Literal, Goal),
    Left is Depth - Cost,
    Size1 is Size0 + 1,
    close_all(Others, [Literal | Branch], Lemmas, Left, Size1, Size).

has_identical([First | Rest], Term) :- ( First == Term -> true ; has_identical(Rest, Term) ).
