% Copies a file a character at a time, shifting its letters, and classifies what it reads back.
% expect: 192012-77999
size(6000).

main :-
    size(Lines),
    tmp_file(plain, Plain), tmp_file(secret, Secret),
    setup_call_cleanup(open(Plain, write, Out, [encoding(utf8)]),
                       forall(between(1, Lines, I),
                              format(Out, "Line ~d: the quick brown Fox jumps over ~w lazy dogs in K\xF6\ln!~n", [I, I])),
                       close(Out)),
    setup_call_cleanup(( open(Plain, read, In, [encoding(utf8)]), open(Secret, write, To, [encoding(utf8)]) ),
                       shift_all(In, To),
                       ( close(In), close(To) )),
    setup_call_cleanup(open(Secret, read, Back, [encoding(utf8)]), tally(Back, 0, 0, Digits, Runs), close(Back)),
    delete_file(Plain), delete_file(Secret),
    writeln(Digits-Runs).

shift_all(In, Out) :-
    get_char(In, Char),
    (   Char == end_of_file -> true
    ;   shifted(Char, New), put_char(Out, New), shift_all(In, Out)
    ).

shifted(Char, New) :-
    char_code(Char, Code),
    (   Code < 128, char_type(Char, lower) -> Next is (Code - 0'a + 13) mod 26 + 0'a, char_code(New, Next)
    ;   Code < 128, char_type(Char, upper(Lower)) -> shifted(Lower, Small), upcase_atom(Small, New)
    ;   New = Char
    ).

tally(In, Digits0, Runs0, Digits, Runs) :-
    (   at_end_of_stream(In) -> Digits = Digits0, Runs = Runs0
    ;   get_code(In, Code),
        ( code_type(Code, digit(Weight)) -> Digits1 is Digits0 + Weight ; Digits1 = Digits0 ),
        ( code_type(Code, space), peek_code(In, Next), code_type(Next, alnum) -> Runs1 is Runs0 + 1 ; Runs1 = Runs0 ),
        tally(In, Digits1, Runs1, Digits, Runs)
    ).
