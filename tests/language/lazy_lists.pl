% Lists that are made on demand, and reading what a stream has at hand.

:- use_module(library(lazy_lists)).

doubled(Number, Next, Number) :- Number < 10, Next is 2 * Number.

counted(State, State, Count) :- flag(lazy_steps, Count, Count + 1).

pending(Stream, Chars) :-
    fill_buffer(Stream), read_pending_chars(Stream, Chars, Tail), ( Tail == [] -> true ; pending(Stream, Tail) ).

case((lazy_list(doubled, 1, L), L = [A, B|_]), A-B, [1-2]).
case((lazy_list(doubled, 1, L), lazy_list_materialize(L)), L, [[1, 2, 4, 8]]).
case((lazy_list(doubled, 10, L), L = [_|_]), yes, []).
case((lazy_list(doubled, 3, L), lazy_list_length(L, N)), N, [2]).
case((lazy_list(counted, none, L), ( L = [A, B|_] ; L = [_, A, B|_] )), A-B, [0-1, 1-2]).
case((open_string("abc", S), lazy_list(lazy_get_codes(S, 2), L), ( L = [_, _, 0'x] ; L = [_, _, C] )), C, [0'c]).
case((open_string("a\nb\n", S), lazy_list(lazy_read_lines(S, [as(atom)]), L), lazy_list_materialize(L)), L, [[a, b]]).
case((open_string("a. f(X, X).", S), lazy_list(lazy_read_terms(S, [chunk(1)]), L), lazy_list_materialize(L)), L,
     [[a, f(Y, Y)]]).
case((open_string("a\nb", S), pending(S, L)), L, [[a, '\n', b]]).
case((open_string("", S), fill_buffer(S), read_pending_codes(S, L, T)), L-T, [[]-[]]).
