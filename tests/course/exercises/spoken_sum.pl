:- use_module(library(dcg/basics)).
:- set_prolog_flag(double_quotes, codes).

answer(Question, Value) :-
    string_codes(Question, Codes),
    ( phrase(question(Sum), Codes) -> Value is Sum ; throw(error(syntax_error(question), _)) ).

question(Sum) --> "What is ", integer(First), rest(First, Sum), "?".
rest(Left, Sum) --> whites, operator(Name), whites, integer(Right), { Next =.. [Name, Left, Right] }, rest(Next, Sum).
rest(Sum, Sum) --> [].
operator(+) --> "plus".
operator(*) --> "times".
operator(//) --> "over".
