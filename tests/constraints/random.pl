% Seeded random systems of constraints on three variables, and their answers by brute force.
%
% The brute force uses only is/2 and lists. SWI-Prolog can run this file too:
%
%   swipl -g "check_systems(0, 1000)" -t halt random.pl

:- use_module(library(clpfd)).

% system(+Seed, -Variables, -Ranges, -Goals): Goals, in a random order, include the Ranges.
system(Seed, Variables, Ranges, Goals) :-
    nb_setval(seed, Seed),
    Variables = [_, _, _],
    one_of([0, 0, 0, 0, 61, 200, 1 << 30, 1 << 58, 1 << 60, -(1 << 60), 1 << 63], Far),
    Centre is Far,
    maplist(range(Centre), Variables, Ranges),
    below(3, More),
    length(Constraints, More),
    maplist(constraint(Variables-Centre), [First|Constraints]),
    append(Ranges, [First|Constraints], All),
    maplist(keyed, All, Keyed), keysort(Keyed, Shuffled), pairs_values(Shuffled, Goals).

below(Bound, Number) :-
    nb_getval(seed, Seed),
    Next is (Seed * 1103515245 + 12345) mod 2147483647,
    nb_setval(seed, Next),
    Number is (Next * Next >> 20) mod Bound.

one_of(List, Element) :- length(List, Length), below(Length, Index), nth0(Index, List, Element).

keyed(Goal, Key-Goal) :- below(1000, Key).

% Some domains have a second part far enough away to need several words, or intervals.
range(Centre, Variable, Variable in Domain) :-
    one_of([0, 0, Centre], Base),
    below(6, Down), below(5, Width),
    Low is Base + 1 - Down, High is Low + Width,
    one_of([0, 0, 0, 2, 3, 70, 100000], Gap),
    Other is High + Gap,
    ( Gap == 0 -> Domain = Low..High ; Domain = Low..High \/ Other ).

constraint(Context, Constraint) :-
    one_of([relation, relation, relation, formula, formula, global, global, alias, orderings, turns], Kind),
    made(Kind, Context, Constraint).

made(relation, Context, Relation) :-
    one_of([#=, #=, #\=, #<, #>, #=<, #>=], Name),
    expression(2, Context, Left), expression(1, Context, Right),
    Relation =.. [Name, Left, Right].
made(formula, Context, Formula) :-
    one_of([P #\/ Q, P #/\ Q, P #==> Q, P #<== Q, P #<==> Q, P #\ Q, #\ P], Formula),
    maplist(part(Context), [P, Q]).
made(orderings, Context, Formula) :-
    maplist(ordering(Context), [P, Q]), Context = Variables-_, one_of(Variables, Truth),
    one_of([P #\/ Q, P #\/ Q, P #/\ Q, P #<==> Q, truth(P, Truth)], Formula).
made(turns, Variables-_, in_turn(Relation, X + K #=< Y, Y + L #=< X)) :-
    one_of(Variables, X), one_of(Variables, Y), below(3, K), below(3, L), one_of([#=, #>=], Relation).
made(alias, Context, Goal) :-
    Context = Variables-_, one_of(Variables, X), leaf(Context, Y),
    one_of([X = Y, X #= Y, dif(X, Y), freeze(X, X #\= Y)], Goal).
made(global, Context, Global) :-
    Context = Variables-_,
    Leaves = [A, B, C, D], maplist(leaf(Context), Leaves),
    Smalls = [K, L, M], maplist(below(4), Smalls),
    Variables = [X, Y, Z],
    one_of([#=, #\=, #<, #>=], Relation), one_of([<, =, >], Order),
    findall([P, Q], ( between(1, 9, _), below(6, R), below(6, S), P is R - 3, Q is S - 3 ), Rows),
    one_of([ all_different([A|Variables]), all_different([A, B, C]), all_distinct([X, Y, Z, 1]),
             all_distinct([A, B, C]), sum(Leaves, Relation, X),
             scalar_product([K, -2, M], Variables, Relation, A), element(A, [B, C, D], X),
             element(X, Smalls, A), tuples_in([[A, B], [X, Y]], Rows), chain([A, B, C], #=<),
             global_cardinality([X, Y, A], [0-B, 1-C, -1-K]), global_cardinality([X, Y], [0-Z, 1-1]),
             circuit([A, B, C]), circuit([X, Y, Z, 1]), lex_chain([[A, B, X], [C, D, Y]]),
             serialized(Variables, [K, L, M]), zcompare(Order, A, B), later_order(Order, A, B),
             tasks([t(X, 2, K), t(Y, A, 1), t(Z, 3, B)], L) ], Global).

ordering(Variables-_, Ordering) :-
    one_of(Variables, X), one_of(Variables, Y), below(4, Gap),
    one_of([X + Gap #=< Y, X #< Y - Gap, X #>= Y + Gap, X + Gap #> Y, X #< Gap - 2], Ordering).

part(Context, Part) :-
    one_of([relation, relation, relation, relation, formula, member], Kind),
    (   Kind == member
    ->  leaf(Context, X), one_of([-2..0, 1 \/ 3..sup, inf.. -1], Domain), Part = (X in Domain)
    ;   made(Kind, Context, Part)
    ).

leaf(Variables-Centre, Leaf) :-
    below(9, Number), Small is Number - 4, Near is Centre + Small,
    one_of(Variables, X),
    one_of([X, X, X, X, Small, Small, Near], Leaf).

expression(Depth, Context, Expression) :-
    below(4, Stop),
    (   ( Depth == 0 ; Stop == 0 )
    ->  leaf(Context, Expression)
    ;   Less is Depth - 1,
        expression(Less, Context, A), expression(Less, Context, B), below(5, K),
        one_of([ A + B, A + B, A - B, A - B, K * A, -A, A * B, A * A, A // B, A div B, A mod B,
                 A rem B, A mod K, A // K, abs(A), abs(A - B), min(A, B), max(A, B), A ^ K,
                 A ^ (B rem 4), K ^ max(-2, min(B, 5)), A /\ B, A \/ B, A xor B, \ A, A << K, A >> K ],
               Expression)
    ).

truth(Constraint, Truth) :- Truth in 0..1, Constraint #<==> Truth.

in_turn(Relation, P, Q) :- P #<==> A, Q #<==> B, call(Relation, A + B, 1).

later_order(Order, A, B) :- zcompare(Found, A, B), freeze(Found, Found == Order).

tasks(Tasks, Limit) :- maplist(task, Tasks, Full), cumulative(Full, [limit(Limit)]).

task(t(Start, Duration, Use), task(Start, Duration, _, Use, _)).

% The brute force.

holds(X in Domain) :- inside(Domain, X).
holds(X = Y) :- X == Y.
holds(dif(X, Y)) :- X \== Y.
holds(freeze(_, Goal)) :- holds(Goal).
holds(P #\/ Q) :- ( holds(P) ; holds(Q) ).
holds(P #/\ Q) :- holds(P), holds(Q).
holds(P #==> Q) :- ( holds(P) -> holds(Q) ; true ).
holds(Q #<== P) :- holds(P #==> Q).
holds(P #<==> Q) :- ( holds(P) -> holds(Q) ; \+ holds(Q) ).
holds(P #\ Q) :- \+ holds(P #<==> Q).
holds(#\ P) :- \+ holds(P).
holds(truth(P, Truth)) :- ( holds(P) -> Truth == 1 ; Truth == 0 ).
holds(in_turn(#=, P, Q)) :- holds(P #\ Q).
holds(in_turn(#>=, P, Q)) :- holds(P #\/ Q).
holds(A #= B) :- order(A, B, =).
holds(A #\= B) :- order(A, B, Order), Order \== (=).
holds(A #< B) :- order(A, B, <).
holds(A #> B) :- order(A, B, >).
holds(A #=< B) :- order(A, B, Order), Order \== (>).
holds(A #>= B) :- order(A, B, Order), Order \== (<).
holds(all_different(List)) :- sort(List, Sorted), same_length(List, Sorted).
holds(all_distinct(List)) :- holds(all_different(List)).
holds(sum(List, Name, X)) :- sum_list(List, Sum), Goal =.. [Name, Sum, X], holds(Goal).
holds(scalar_product([K, L, M], [A, B, C], Name, X)) :- Goal =.. [Name, K*A + L*B + M*C, X], holds(Goal).
holds(element(Index, List, X)) :- nth1(Position, List, X), Position == Index.
holds(tuples_in(Tuples, Rows)) :- subtract(Tuples, Rows, []).
holds(chain(List, #=<)) :- msort(List, List).
holds(global_cardinality(List, Pairs)) :-
    forall(member(X, List), memberchk(X-_, Pairs)),
    forall(member(X-Count, Pairs), aggregate_all(count, member(X, List), Count)).
holds(circuit(List)) :- length(List, Count), tour(Count, List, 1, Visited), last(Visited, 1), holds(all_different(Visited)).
holds(lex_chain([Left, Right])) :- Left @=< Right.
holds(serialized(Starts, Durations)) :-
    pairs_keys_values(Tasks, Starts, Durations),
    forall(( append(_, [S-D|Later], Tasks), member(T-E, Later) ), ( S + D =< T ; T + E =< S )).
holds(zcompare(Order, A, B)) :- order(A, B, Order).
holds(later_order(Order, A, B)) :- order(A, B, Order).
holds(tasks(Tasks, Limit)) :-
    forall(member(t(Time, Length, Own), Tasks),
           ( Length > 0, Own >= 0,
             aggregate_all(sum(Use), ( member(t(S, D, Use), Tasks), S =< Time, Time < S + D ), Total),
             Total =< Limit )).

tour(0, _, _, []) :- !.
tour(Count, List, Node, [Next|Rest]) :- holds(element(Node, List, Found)), Next = Found, Less is Count - 1, tour(Less, List, Next, Rest).

order(A, B, Order) :- value(A, X), value(B, Y), compare(Order, X, Y).

% Fails where the expression is undefined.
value(Expression, Value) :-
    Expression =.. [Name|Parts],
    maplist(value, Parts, Values),
    \+ ( Values = [_, 0], memberchk(Name, [//, div, mod, rem]) ),
    \+ ( Name == (^), Values = [Base, Exponent], Exponent < 0, abs(Base) =\= 1 ),
    Plain =.. [Name|Values],
    Value is Plain.

inside(A \/ B, X) :- !, ( inside(A, X) ; inside(B, X) ).
inside(Low..High, X) :- !, ( Low == inf -> X =< High ; High == sup -> X >= Low ; between(Low, High, X) ).
inside(X, X).

candidate(Ranges) :- maplist(holds, Ranges).

wanted(Variables, Ranges, Goals, Answers) :-
    findall(Variables, ( candidate(Ranges), forall(member(Goal, Goals), holds(Goal)) ), Answers).

% The checks.

% Prints each system that differs, and fails if one does or if too few have answers.
check_systems(From, To) :-
    Last is To - 1,
    findall(Verdict, ( between(From, Last, Seed), verdict(Seed, Verdict) ), Verdicts),
    \+ memberchk(differs, Verdicts),
    aggregate_all(count, member(solvable, Verdicts), Solvable),
    Solvable * 5 > To - From.

verdict(Seed, Verdict) :-
    system(Seed, Variables, Ranges, Goals),
    wanted(Variables, Ranges, Goals, Wanted),
    one_of([[ff], [ffc, down], [min, bisect], [max, enum], [down, bisect]], Options),
    (   way(Way, Seed, Variables, Ranges, Goals, Options, Goal),
        forall(while_solving(Flag), set_prolog_flag(Flag, true)),
        catch(findall(Variables, Goal, Found), error(Error, _), Found = [Error]),
        forall(while_solving(Flag), set_prolog_flag(Flag, false)),
        ( Way == options -> msort(Found, Got) ; Got = Found ),
        Got \== Wanted
    ->  Verdict = differs,
        format("~w, ~w: ~q~n    wanted ~q~n    got    ~q~n", [Seed, Way, Goals, Wanted, Got])
    ;   Wanted == [] -> Verdict = unsolvable
    ;   Verdict = solvable
    ).

% Whether print_clauses/2 has been loaded, and the flags to set while the solver runs.
:- dynamic has_clauses/0, while_solving/1.

way(labelled, _, Variables, _, Goals, _, ( maplist(call, Goals), label(Variables) )).
way(options, _, Variables, _, Goals, Options, ( maplist(call, Reversed), labeling(Options, Variables) )) :-
    reverse(Goals, Reversed).
way(unified, _, Variables, Ranges, Goals, _, ( maplist(call, Goals), candidate(Copies), Variables = Values )) :-
    copy_term(Variables-Ranges, Values-Copies).
way(pasted, _, Variables, _, Goals, _,
    ( findall(Copy-Pending, ( maplist(call, Goals), copy_term(Variables, Copy, Pending) ), [Variables-Again]),
      maplist(call, Again), label(Variables) )).
way(copied, _, Variables, _, Goals, _, ( findall(Variables, maplist(call, Goals), [Variables]), label(Variables) )).
way(clause, Seed, [X, Y, Z], _, _, _, ( call(Name, X, Y, Z), label([X, Y, Z]) )) :- has_clauses, atom_concat(open, Seed, Name).
way(clause_on_integers, Seed, [X, Y, Z], Ranges, _, _, ( candidate(Ranges), call(Name, X, Y, Z) )) :- has_clauses, atom_concat(ground, Seed, Name).

% Each system twice as a clause, since the first call decides how a clause is compiled.
print_clauses(From, To) :-
    Last is To - 1,
    portray_clause(has_clauses),
    forall(( between(From, Last, Seed), system(Seed, Variables, _, Goals), member(Prefix, [open, ground]) ),
           ( atom_concat(Prefix, Seed, Name), Head =.. [Name|Variables],
             foldl(conjoined, Goals, true, Body),
             portray_clause((Head :- Body)) )).

conjoined(Goal, Before, Both) :- ( Before == true -> Both = Goal ; Both = (Before, Goal) ).
