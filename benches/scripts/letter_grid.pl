% Puzzles on strings: a word search in a grid of letters, look-and-say, and passwords with rules.
% expect: 35125
size(1).

main :-
    size(Rounds),
    aggregate_all(sum(S), ( between(1, Rounds, Round), round(Round, S) ), Sum),
    writeln(Sum).

round(Round, Sum) :-
    findall(Row, ( between(1, 120, Y), row(Round, Y, Row) ), Rows),
    Grid =.. [grid|Rows],
    aggregate_all(count, found(Grid, "XMAS"), Words),
    say(36, "1", Said), string_length(Said, Length),
    aggregate_all(count, ( between(1, 30000, I), password(I, Line), valid(Line) ), Valid),
    Sum is Words + Length + Valid.

row(Round, Y, Row) :-
    findall(Char, ( between(1, 120, X), K is (X * X * 31 + Y * X * 17 + Y + Round) mod 1009 mod 4, sub_atom('XMAS', K, 1, _, Char) ), Chars),
    string_chars(Row, Chars).

found(Grid, Word) :-
    arg(Y, Grid, Row), sub_string(Row, X, 1, _, _),
    member(DX-DY, [1-0, 0-1, 1-1, 1-(-1), (-1)-0, 0-(-1), (-1)-(-1), (-1)-1]),
    forall(sub_string(Word, I, 1, _, Letter),
           ( X1 is X + I * DX, Y1 is Y + I * DY, X1 >= 0, Y1 >= 1, arg(Y1, Grid, Other), sub_string(Other, X1, 1, _, Letter) )).

say(0, Text, Text) :- !.
say(N, Text, Said) :-
    string_chars(Text, Chars), clumped(Chars, Runs),
    foldl(run, Runs, Parts, []), atomic_list_concat(Parts, Next),
    M is N - 1, say(M, Next, Said).

run(Char-Count, [Count, Char|Tail], Tail).

password(I, Line) :-
    Low is I mod 3 + 1, High is Low + I mod 5, N is I * 2654435761,
    format(string(Line), "~d-~d ~c: ~16r", [Low, High, 0'a, N]).

valid(Line) :-
    split_string(Line, "- :", "", [LowText, HighText, Letter, _, Password]),
    number_string(Low, LowText), number_string(High, HighText),
    aggregate_all(count, sub_string(Password, _, 1, _, Letter), Count),
    between(Low, High, Count),
    \+ string_concat(_, "ff", Password),
    string_code(1, Password, First), First \== 0'1.
