% Writes a text, reads it back whole, and counts its words without regard to case or punctuation.
% expect: 19124 end 12000 159
size(12000).

main :-
    size(Lines),
    tmp_file(prose, File),
    setup_call_cleanup(open(File, write, Out), forall(between(1, Lines, I), line(Out, I)), close(Out)),
    read_file_to_string(File, Text, []),
    delete_file(File),
    split_string(Text, " \n", ".,!? ", Parts),
    exclude(==(""), Parts, Words),
    maplist(word_key, Words, Keys),
    msort(Keys, Sorted),
    clumped(Sorted, Counts),
    length(Counts, Different),
    aggregate_all(max(Count, Word), member(Word-Count, Counts), max(Most, Commonest)),
    aggregate_all(count, ( member(Word-_, Counts), palindrome(Word) ), Palindromes),
    format("~d ~a ~d ~d~n", [Different, Commonest, Most, Palindromes]).

line(Out, I) :-
    forall(between(1, 10, J), ( N is (I * J * 7919) mod 20011, word(N, Word), write(Out, Word), put_char(Out, ' ') )),
    write(Out, 'End.'), nl(Out).

word(N, Word) :-
    syllables(N, Syllables),
    atomic_list_concat(Syllables, Plain),
    (   N mod 7 =:= 0 -> capitalised(Plain, Word)
    ;   N mod 5 =:= 0 -> atom_concat(Plain, ',', Word)
    ;   Word = Plain
    ).

syllables(N, [Syllable|More]) :-
    K is N mod 8 + 1, arg(K, s(a, ba, ab, lol, ni, in, o, ter), Syllable),
    M is N // 8,
    ( M =:= 0 -> More = [] ; syllables(M, More) ).

capitalised(Word, Capitalised) :-
    sub_atom(Word, 0, 1, _, First), sub_atom(Word, 1, _, 0, Rest),
    upcase_atom(First, Upper), atom_concat(Upper, Rest, Capitalised).

word_key(Word, Key) :- string_lower(Word, Lower), atom_string(Key, Lower).

palindrome(Word) :- atom_chars(Word, Chars), reverse(Chars, Chars).
