% Dijkstra's search over a grid of risks, with an assoc for the grid and a heap for the frontier.
% expect: 793-5977191
main :- run(14400).

run(Cells) :-
    Last is truncate(sqrt(Cells)) - 1,
    findall((X-Y)-Risk, ( between(0, Last, X), between(0, Last, Y), Risk is (X * X + 7 * Y + X * Y) mod 9 + 1 ), Pairs),
    list_to_assoc(Pairs, Grid),
    singleton_heap(Frontier, 0, 0-0),
    empty_assoc(Empty),
    search(Frontier, Grid, Empty, Costs),
    get_assoc(Last-Last, Costs, Cost),
    assoc_to_values(Costs, All), sum_list(All, Sum),
    writeln(Cost-Sum).

search(Frontier0, Grid, Done0, Done) :-
    (   get_from_heap(Frontier0, Cost, Place, Frontier1)
    ->  (   get_assoc(Place, Done0, _)
        ->  search(Frontier1, Grid, Done0, Done)
        ;   put_assoc(Place, Done0, Cost, Done1),
            findall(Total-Next,
                    ( beside(Place, Next), get_assoc(Next, Grid, Risk), \+ get_assoc(Next, Done1, _), Total is Cost + Risk ),
                    Steps),
            foldl([Priority-Key, Old, New]>>add_to_heap(Old, Priority, Key, New), Steps, Frontier1, Frontier),
            search(Frontier, Grid, Done1, Done)
        )
    ;   Done = Done0
    ).

beside(X0-Y0, X-Y) :- member(DX-DY, [1-0, 0-1, -1-0, 0-(-1)]), X is X0 + DX, Y is Y0 + DY.
