rearranged(Word, Options, Matches) :- include(is_rearranged(Word), Options, Matches).

is_rearranged(Word, Other) :-
    maplist(string_lower, [Word, Other], [Lower, OtherLower]),
    Lower \== OtherLower,
    maplist([Text, Sorted]>>(string_chars(Text, Chars), msort(Chars, Sorted)), [Lower, OtherLower], [Same, Same]).
