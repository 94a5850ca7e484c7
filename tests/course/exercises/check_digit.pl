valid(Text) :-
    string_chars(Text, All), subtract(All, [' '], Chars), Chars = [_, _|_],
    maplist(atom_number, Chars, Digits), reverse(Digits, Backwards),
    foldl([Digit, Index-Old, Next-New]>>( Doubled is Digit << (Index /\ 1), New is Old + Doubled mod 10 + Doubled // 10, succ(Index, Next) ), Backwards, 0-0, _-Sum),
    Sum mod 10 =:= 0.

ones(Number, Count) :- format(codes(Bits), "~2r", [Number]), include(==(0'1), Bits, Ones), length(Ones, Count), assertion(Count =:= popcount(Number)).
