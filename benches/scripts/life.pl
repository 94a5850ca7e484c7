% Conway's Life on an ordered set of live cells, counting neighbours by sorting.
% expect: 109-47870
main :- run(300).

run(Generations) :-
    findall(X-Y, ( between(0, 39, X), between(0, 39, Y), (X * X + 3 * Y * Y + X * Y) mod 7 < 3 ), Start),
    numlist(1, Generations, Steps),
    foldl([_, Old, New]>>step(Old, New), Steps, Start, End),
    length(End, Alive),
    foldl([X-Y, Sum0, Sum1]>>(Sum1 is Sum0 + X * Y), End, 0, Sum),
    writeln(Alive-Sum).

step(Live, Next) :-
    findall(Near, ( member(Cell, Live), near(Cell, Near) ), All),
    msort(All, Sorted),
    clumped(Sorted, Counts),
    include([_-Count]>>(Count =:= 3), Counts, Threes),
    include([_-Count]>>(Count =:= 2), Counts, Twos),
    pairs_keys(Threes, Born),
    pairs_keys(Twos, Stable),
    ord_intersection(Stable, Live, Kept),
    ord_union(Born, Kept, Next).

near(X0-Y0, X-Y) :-
    between(-1, 1, DX), between(-1, 1, DY), DX-DY \== 0-0,
    X is (X0 + DX) mod 40, Y is (Y0 + DY) mod 40.
