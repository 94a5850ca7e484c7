% N queens, for N up to 26, by swapping. A placement lists the column letter of the queen in each
% row. Starting from [a, b, c, ...], each row first keeps its letter and then swaps it with each
% later row's in turn. Both searches give the same answers in the same order.
%
%   ?- exhaustive(4, P).
%   P = [b, d, a, c] ;
%   P = [c, a, d, b] .
%
%   ?- pruned(8, P).
%   P = [a, e, h, f, c, g, b, d] .
%
%   ?- compare_searches(8).
%   pruned: 312 complete placements checked, 92 safe
%   exhaustive: 40,320 complete placements checked, 92 safe

% exhaustive(N, P): P is safe. Looks at diagonals only once a placement is complete.
exhaustive(N, P) :- complete(exhaustive, N, P), safe(P).

% pruned(N, P): P is safe. Goes on to the next row only while the rows so far are safe.
pruned(N, P) :- complete(pruned, N, P), safe(P).

% complete(Search, N, P): P is one of the complete placements that Search reaches.
complete(Search, N, P) :-
    letters(N, Letters),
    arrange(Letters, Search, [], P).

% letters(N, Letters): Letters are the first N of the alphabet.
letters(N, Letters) :-
    must_be(between(0, 26), N),
    sub_atom(abcdefghijklmnopqrstuvwxyz, 0, N, _, Start),
    atom_chars(Start, Letters).

% arrange(Rows, Search, Above, P): P is Rows after swapping. Above has the rows that are already
% settled, the nearest first.
arrange([], _, _, []).
arrange([Letter | Later], Search, Above, [Chosen | P]) :-
    go_on(Search, Above),
    swap(Letter, Later, Chosen, Swapped),
    arrange(Swapped, Search, [Chosen | Above], P).

% swap(Letter, Later, Chosen, Swapped): a row keeps Letter, or trades it for one of Later.
swap(Letter, Later, Letter, Later).
swap(Letter, Later, Chosen, Swapped) :- select(Chosen, Later, Letter, Swapped).

% go_on(Search, Above): Search goes on below these rows. All but the nearest were checked before.
go_on(exhaustive, _).
go_on(pruned, []).
go_on(pruned, [Queen | Above]) :- noattack(Queen, Above, 1).

% safe(P): no two queens of P share a diagonal.
safe([]).
safe([Queen | Others]) :-
    noattack(Queen, Others, 1),
    safe(Others).

% noattack(Queen, Others, Distance): Queen shares no diagonal with Others, the first of which is
% Distance rows away.
noattack(_, [], _).
noattack(Queen, [Other | Others], Distance) :-
    char_code(Queen, Column),
    char_code(Other, OtherColumn),
    abs(Column - OtherColumn) =\= Distance,
    Further is Distance + 1,
    noattack(Queen, Others, Further).

% effort(Search, N, Checked, Safe): Search checks so many complete placements, and finds so many
% of them safe.
effort(Search, N, Checked, Safe) :-
    member(Search, [pruned, exhaustive]),
    aggregate_all(count, complete(Search, N, _), Checked),
    aggregate_all(count, call(Search, N, _), Safe).

% compare_searches(N): prints the effort of both searches. The exhaustive one checks N! placements,
% so expect to wait from N = 11 on.
compare_searches(N) :-
    forall(effort(Search, N, Checked, Safe),
           format("~w: ~D complete placements checked, ~D safe~n", [Search, Checked, Safe])).
