% Seeded random systems of the constraints that a search can be packed with. The packed search must
% give the same answers as the one on the heap, in the same order, and leave the same domains.
% random.pl, which has to be loaded first, holds the search on the heap to brute force.

% packable(+Seed, -Variables, -Others, -Goals): the Others are not labelled.
packable(Seed, Variables, Others, Goals) :-
    nb_setval(seed, Seed),
    one_of([mixed, mixed, mixed, shop, arrangement, edge], Shape),
    shaped(Shape, Variables, Others, Goals).

shaped(mixed, Variables, Others, Goals) :-
    length(Variables, 4), length(Others, 2), length(Truths, 2),
    append([Variables, Others, Truths], All),
    one_of([-2, 0, 0, 1, 1000], Low), one_of([2, 3, 4], Width), High is Low + Width,
    Others = [Near, Wide], one_of([High, High, 2000], Far),
    below(5, More), length(Constraints, More),
    maplist(simple(All, Truths), [A, B|Constraints]),
    Goals = [[Near|Variables] ins Low..High, Wide in Low..Far, Truths ins 0..1, A, B|Constraints].
% So tight that labelling the starts meets long dead ends, and trials run.
shaped(shop, Starts, [], [Starts ins 0..Last|Goals]) :-
    length(Starts, 9), maplist(lasting, Starts, Tasks),
    Tasks = [A, B, C, D, E, F, G, H, I],
    foldl(add_length, [E, F, G, H, I], 0, Busy), below(3, Spare), Last is Busy - 5 + Spare,
    one_of([or, truths, ends], Style),
    Goals = [ apart(Style, [E, F, G, H, I]), apart(Style, [A, B, C]), follows(B, D), follows(A, I), last_of(D, Last) ].
shaped(arrangement, Variables, [], [Variables ins 1..Count, all_different(Variables)|Sums]) :-
    one_of([6, 7], Count), length(Variables, Count), length(Sums, 2),
    maplist(simple(Variables, [_, _]), Sums).
% Values, factors and products on both sides of what a packed copy, a cell and a word can hold.
shaped(edge, [X, Y, Z], [Far], [[X, Y, Z] ins Low..High, Far in Least..Most, A, B]) :-
    maplist(near_edge, [Low, Factor, Reach]), High is Low + 3, Most is abs(Reach), Least is -Most,
    Twice is 2 * Low + 3, Square is (Low + 1) * (Low + 2),
    maplist(one_of([ X + Y #= Twice, X + Y #\= Twice, Factor*X + Y #=< Factor*Z + Low + 1, Far #= X + Factor,
                     Far #= Factor*X - Factor*Y, Far + Z #= X + Y, X * Y #>= Square, X * Y #= Far, X * X #= Far + Square,
                     X + Factor #=< Far #\/ Far + Factor #=< Y, _ #<==> (X + Y + Z #> Far), X #\= Far + Factor,
                     abs(X - Far) #\= Factor, all_different([X, Y, Z, Far]) ]),
            [A, B]).

near_edge(Value) :-
    one_of([0, 0, 0, 27, 28, 31, 32, 54, 55, 56, 57, 59, 60, 62, 63], Bits), one_of([1, 1, -1], Sign),
    below(6, Less), Value is Sign * (1 << Bits) + 1 - Less.

lasting(Start, Start-Length) :- below(3, Less), Length is Less + 2.

add_length(_-Length, Before, After) :- After is Before + Length.

follows(Start-Length, Next-_) :- Start + Length #=< Next.

last_of(Start-_, Last) :- Start #>= Last - 1.

apart(_, []).
apart(Style, [Task|Tasks]) :- maplist(apart(Style, Task), Tasks), apart(Style, Tasks).

apart(or, S-K, T-L) :- S + K #=< T #\/ T + L #=< S.
apart(truths, S-K, T-L) :- A #<==> (S + K #=< T), B #<==> (T + L #=< S), A + B #= 1.
apart(ends, S-K, T-L) :- E #= S + K, F #= T + L, E #=< T #\/ F #=< S.

simple(Variables, Truths, Constraint) :-
    maplist(one_of(Variables), [X, Y, Z, W]), maplist(one_of(Truths), [P, Q]),
    below(4, K), below(7, Above), C is Above - 3,
    one_of([ X #= Y + C, X #= Y + C, X + Y #= Z + K, X + Y #= 3, 2*X - 2*Y #= Z, 3*X + Y #=< 2*Z + W, X + Y + Z #= W + K,
             X #\= Y + C, X #\= Y, abs(X - Y) #\= K, X + Y #\= Z, X #\= K, all_different([X, Y, Z]), X #< Y + K,
             X + K #=< Y #\/ Y + 2 #=< X, X #< Y #\/ Z + K #=< W, P #<==> (X + C #=< Y), P #<==> (X #= K),
             P #<==> (X #= Y + C), P #<==> (X + Y #\= Z), P #<==> (X + Y #> 2*Z), X #= K #==> Y #> Z,
             ( P #<==> (X + K #=< Y), Q #<==> (Y + 1 #=< X), P + Q #>= 1 ), X * Y #= Z + W, X * X #= Y + Z, X * Y #>= K,
             ( X #\= Z, Y #\= W, X = Y ) ],
           Constraint).

% `ffc` is left out, since it is never packed.
search(heap, Selection-Order, Variables, Bound) :-
    Never is 1 << 50, system:fd_steps(later(Variables), search(Selection, Order, 0, Never), Bound).
search(packed, Selection-Order, Variables, Bound) :-
    system:fd_steps(long(Variables), search(Selection, Order, 0, 1000000), Bound).
search(midway, Selection-Order, Variables, Bound) :-
    system:fd_steps(later(Variables), search(Selection, Order, 0, 1500), Bound).

answers(Way, Strategy, Variables, Others, Answers) :-
    findall(Variables-Domains, limit(300, ( search(Way, Strategy, Variables, none), maplist(fd_dom, Others, Domains) )), Answers).

% Each answer of branch and bound, which has to beat the one before.
improvements(Way, Strategy, [First, Second|Rest], Answers) :-
    Cost #= Second - 2 * First,
    functor(Best, best, 1), nb_setarg(1, Best, sup),
    Variables = [First, Second|Rest],
    findall(Variables, ( search(Way, Strategy, Variables, Cost-Best), nb_setarg(1, Best, Cost) ), Answers).

outcome(Way, Strategy, Variables, Others, Answers-Improvements) :-
    answers(Way, Strategy, Variables, Others, Answers),
    findall(Found, improvements(Way, Strategy, Variables, Found), Improvements).

packed_verdict(Seed, Verdict) :-
    packable(Seed, Variables, Others, Goals),
    one_of([leftmost-up, leftmost-up, leftmost-down, ff-up, ff-up, ff-down, min-up, min-down, max-up, max-down], Strategy),
    (   copy_term(Goals, Shown), maplist(call, Goals)
    ->  outcome(heap, Strategy, Variables, Others, Wanted),
        (   member(Way, [packed, midway]), outcome(Way, Strategy, Variables, Others, Got), Got \== Wanted
        ->  Verdict = differs, format("~w, ~w, ~w: ~q~n    wanted ~q~n    got    ~q~n", [Seed, Way, Strategy, Shown, Wanted, Got])
        ;   system:'$fd_pack'(Variables, none, search(leftmost, up, 0, 0), 1000000, [Number|_])
        ->  Verdict = packed, system:'$fd_forget'(Number)
        ;   Verdict = refused
        )
    ;   Verdict = unsolvable
    ).

% Prints each system that differs, and fails if one does or if too few could be packed.
check_packed(From, To) :-
    Last is To - 1,
    findall(Verdict, ( between(From, Last, Seed), once(packed_verdict(Seed, Verdict)) ), Verdicts),
    \+ memberchk(differs, Verdicts),
    aggregate_all(count, member(packed, Verdicts), Packed),
    Packed * 3 > To - From.
