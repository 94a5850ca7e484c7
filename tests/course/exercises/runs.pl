:- use_module(library(dcg/basics)).

encode(Plain, Packed) :-
    string_chars(Plain, Chars), clumped(Chars, Runs),
    with_output_to(string(Packed), forall(member(C-N, Runs), ( N =:= 1 -> write(C) ; format("~d~a", [N, C]) ))).

decode(Packed, Plain) :- string_chars(Packed, Chars), phrase(runs(Parts), Chars), append(Parts, All), string_chars(Plain, All).

runs([]) --> eos, !.
runs([Run|Runs]) --> ( integer(N) -> [] ; { N = 1 } ), [C], { length(Run, N), maplist(=(C), Run) }, runs(Runs).
