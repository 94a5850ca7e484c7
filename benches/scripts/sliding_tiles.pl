% Breadth-first search of a sliding puzzle, with the queue and the boards seen kept as facts.
% expect: 52942-16
:- dynamic seen/2, queue/2.

main :- run(30000).

run(Limit) :-
    Start = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11],
    key(Start, Key), assertz(seen(Key, 0)), assertz(queue(Start, 0)),
    explore(Limit),
    aggregate_all(count, seen(_, _), Boards),
    aggregate_all(max(Depth), seen(_, Depth), Deepest),
    writeln(Boards-Deepest).

explore(0) :- !.
explore(Left) :-
    retract(queue(Board, Depth)), !,
    Deeper is Depth + 1,
    forall(( slide(Board, Next), key(Next, Key), \+ seen(Key, _) ),
           ( assertz(seen(Key, Deeper)), assertz(queue(Next, Deeper)) )),
    Fewer is Left - 1,
    explore(Fewer).

key(Board, Key) :- foldl(digit, Board, 0, Key).

digit(Tile, Old, New) :- New is Old * 12 + Tile.

slide(Board, Next) :-
    nth0(Hole, Board, 0),
    member(Step, [-4, 4, -1, 1]),
    From is Hole + Step, From >= 0, From < 12,
    ( abs(Step) =:= 1 -> From // 4 =:= Hole // 4 ; true ),
    nth0(From, Board, Tile),
    maplist(swap(Tile), Board, Next).

swap(Tile, Tile, 0) :- !.
swap(Tile, 0, Tile) :- !.
swap(_, Other, Other).
