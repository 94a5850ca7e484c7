tally(Text, Counts) :-
    string_lower(Text, Lower), normalize_space(atom(Tidy), Lower), atomic_list_concat(Words, ' ', Tidy),
    empty_assoc(None), foldl(count, Words, None, Assoc), assoc_to_list(Assoc, Pairs),
    sort(2, @>=, Pairs, Counts).

count(Word, Old, New) :- ( get_assoc(Word, Old, N) -> succ(N, M) ; M = 1 ), put_assoc(Word, Old, M, New).
