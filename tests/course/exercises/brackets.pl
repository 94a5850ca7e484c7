balanced(Text) :- string_chars(Text, Chars), foldl(step, Chars, [], []).

step(Char, Open, New), closes(Char, Closer) => New = [Closer|Open].
step(Char, Open, New), closes(_, Char) => Open = [Char|New].
step(_, Open, New) => New = Open.

closes('(', ')'). closes('[', ']'). closes('{', '}').
