% Grammar rules, and the library of rules for text.

:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

greeting --> [hello], subject.

subject --> [world].
subject --> [prolog].

as(0) --> [].
as(N) --> [a], as(M), { N is M + 1 }.

greedy([X|Xs]) --> [X], !, greedy(Xs).
greedy([]) --> [].

peek(X), [X] --> [X].

not_a(X) --> \+ [a], [X].

sign(Sign) --> ( "-" -> { Sign = -1 } ; "+" -> { Sign = 1 } ; { Sign = 0 } ).

either --> [a] | [b].

twice(Rule) --> Rule, Rule.

pair(Rule, X-Y) --> call(Rule, X), call(Rule, Y).

token(X) --> [X].

sum(Value) --> integer(First), more(First, Value).

more(Left, Value) --> blanks, "+", !, blanks, integer(Right), { Sum is Left + Right }, more(Sum, Value).
more(Value, Value) --> [].

% Rule reads the start of Text, and leaves the atom Rest.
reads(Rule, Text, Rest) :- atom_codes(Text, Codes), phrase(Rule, Codes, Left), atom_codes(Rest, Left).

% Pushback is any grammar body, and a list of terminals may be completed as the rule runs.
peek_two, Seen --> [A, B], { Seen = [A, B] }.
push_open(Rest), [x|Rest] --> [].
push_rule, emit([p, q]) --> [_].
emit([X|Xs]) --> [X|Xs].

case(phrase(greeting, [hello, world]), yes, [yes]).
case(phrase(greeting, Words), Words, [[hello, world], [hello, prolog]]).
case(phrase(greeting, [hello, world, again], Rest), Rest, [[again]]).
case(phrase(as(N), [a, a], Rest), [N, Rest], [[0, [a, a]], [1, [a]], [2, []]]).
case(phrase(greedy(Xs), [a, b], Rest), [Xs, Rest], [[[a, b], []]]).
case(phrase(peek(X), [a, b], Rest), [X, Rest], [[a, [a, b]]]).
case((member(L, [[a], [b]]), phrase(not_a(X), L)), X, [b]).
case((member(T, ['-1', '+1', '1']), reads(sign(Sign), T, Rest)),
     [Sign, Rest], [[-1, '1'], [1, '1'], [0, '1']]).
case(phrase(twice(either), Words), Words, [[a, a], [a, b], [b, a], [b, b]]).
case(phrase(twice([x]), Words), Words, [[x, x]]).
case(phrase(pair(token, Pair), [a, b]), Pair, [a-b]).
case(phrase(([a], ( [b] ; [] ), { X = 1 }), [a, b], Rest), [X, Rest], [[1, []], [1, [b]]]).
case(phrase((either, !), Words), Words, [[a]]).
case(phrase([], []), yes, [yes]).
case(phrase(_, []), yes, error(instantiation_error)).
case(phrase(greeting, nothing), yes, error(type_error(list, nothing))).
case(reads(sum(Value), '1 + 20+-3;', Rest), [Value, Rest], [[18, ;]]).
case(reads(integer(X), '+12a', Rest), [X, Rest], [[12, a]]).
case(reads(integer(_), a, _), yes, []).
case(reads(integer(12), '123', _), yes, [yes]).
case((member(T, ['1', '-1.5', '2e3', '1.5E-2', '7.x']), reads(number(X), T, Rest)),
     [X, Rest], [[1, ''], [-1.5, ''], [2000.0, ''], [0.015, ''], [7, '.x']]).
case(reads(float(_), '2', _), yes, []).
case(reads(digits(Codes), '12a', Rest), [Codes, Rest], [[[49, 50], a]]).
case(reads(digit(Code), '12', Rest), [Code, Rest], [[49, '2']]).
case(reads(xinteger(X), fFg, Rest), [X, Rest], [[255, g]]).
case(reads(blanks, ' \n\ta', Rest), Rest, [a]).
case(reads(whites, ' \t\na', Rest), Rest, ['\na']).
case(reads(blanks_to_nl, '  \n b', Rest), Rest, [' b']).
case(reads(nonblanks(Codes), 'ab c', Rest), [Codes, Rest], [[[97, 98], ' c']]).
case(reads(string(Codes), ab, Rest), [Codes, Rest], [[[], ab], [[97], b], [[97, 98], '']]).
case(reads(string_without(",;", Codes), 'ab;c', Rest), [Codes, Rest], [[[97, 98], ';c']]).
case(reads(string_without(`,`, Codes), 'a,b', Rest), [Codes, Rest], [[[97], ',b']]).
case((member(T, ['\na', '\r\nb', '', c]), reads(eol, T, Rest)), Rest, [a, b, '']).
case(reads((string(Codes), eos), ab, _), Codes, [[97, 98]]).
case(reads(("a", remainder(Codes)), abc, Rest), [Codes, Rest], [[[98, 99], '']]).
case((member(T, ['007x', '+7x', '999999999999999999x', '12345678901234567890123x']), reads(integer(N), T, x)),
     N, [7, 7, 999999999999999999, 12345678901234567890123]).
case(reads(integer(1), '12', Rest), Rest, ['2']).
case(reads(blanks, ' \t\r\n\x2003\!', Rest), Rest, [!]).
case(reads(alpha_to_lower(Code), 'Ab', Rest), [Code, Rest], [[97, b]]).
case(reads(prolog_var_name(Name), 'Ab_1+', Rest), [Name, Rest], [['Ab_1', +]]).
case((phrase((integer(-12), atom(a), number(1.5)), Codes), atom_codes(Text, Codes)),
     Text, ['-12a1.5']).
case(reads(sequence(digit, Codes), '12', Rest),
     [Codes, Rest], [[[49, 50], ''], [[49], '2'], [[], '12']]).
case(once(reads(sequence(integer, ",", List), '1,2,3.', Rest)), [List, Rest], [[[1, 2, 3], '.']]).
case(reads(sequence("[", integer, ",", "]", List), '[1,2]', Rest), [List, Rest], [[[1, 2], '']]).
case(reads(sequence("[", integer, ",", "]", List), '[]', Rest), [List, Rest], [[[], '']]).
case((member(T, ['5', a]), reads(optional(integer(X), { X = none }), T, Rest)),
     [X, Rest], [[5, ''], [none, a]]).
case(phrase(peek_two, [x, y, z], Rest), Rest, [[x, y, z]]).
case(phrase(push_open([y]), [z], Rest), Rest, [[x, y, z]]).
case(phrase(push_rule, [a, b], Rest), Rest, [[p, q, b]]).
case(phrase(emit([a, b]), List), List, [[a, b]]).
case(phrase(emit(Start), [a, b], _), Start, [[a], [a, b]]).
