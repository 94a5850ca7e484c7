shifted(Text, By, Out) :- string_codes(Text, Codes), maplist(shift_code(By), Codes, New), string_codes(Out, New).

shift_code(By, Code, New) :-
    (   code_type(Code, lower) -> Base = 0'a ; code_type(Code, upper) -> Base = 0'A ), !,
    New is Base + (Code - Base + By) mod 26.
shift_code(_, Code, Code).

blocks(Text, Blocks) :- atom_chars(Text, Chars), findall(Block, findnsols(3, C, member(C, Chars), Block), Lists), maplist([L, A]>>atom_chars(A, L), Lists, Blocks).
