initials(Phrase, Initials) :-
    split_string(Phrase, " -_", " -_,", Parts),
    exclude(==(""), Parts, Words),
    maplist([Word, First]>>sub_atom(Word, 0, 1, _, First), Words, Firsts),
    atomics_to_string(Firsts, Joined),
    string_upper(Joined, Initials).
