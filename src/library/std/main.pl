% The words of a script's command line.

%! argv_options(:Words, -Positional, -Options)
%  Takes the options out of Words: `--size=3` gives size(3), `--fast` fast(true) and `--no-fast`
%  fast(false). If the program has facts opt_type(Flag, Name, Type), they say which options there
%  are, short ones too, and each value is checked. The words after `--` are positional.
argv_options(Qualified, Positional, Options) :-
    strip_module(Qualified, Module, Words),
    must_be(list, Words),
    ( current_predicate(Module:opt_type/3) -> Take = typed_options(Module) ; Take = plain_option ),
    argv_parts(Words, Take, Found, Taken),
    Positional-Options = Found-Taken.

argv_parts([], _, [], []).
argv_parts([Word|Words], Take, Positional, Options) :-
    (   Word == (--) -> Positional = Words, Options = []
    ;   call(Take, Word, Own, Words, Rest)
    ->  append(Own, Later, Options), argv_parts(Rest, Take, Positional, Later)
    ;   Positional = [Word|Others], argv_parts(Words, Take, Others, Options)
    ).

% Given is [Text] for `--name=Text`, and else [].
long_option(Word, Name, Given) :-
    atom_concat(--, Text, Word),
    (   sub_atom(Text, Before, 1, After, =)
    ->  sub_atom(Text, 0, Before, _, Flag), sub_atom(Text, _, After, 0, Value), Given = [Value]
    ;   Flag = Text, Given = []
    ),
    atomic_list_concat(Parts, -, Flag),
    atomic_list_concat(Parts, '_', Name).

plain_option(Word, [Option], Words, Words) :-
    long_option(Word, Name, Given),
    (   Given = [Text] -> ( atom_number(Text, Value) -> true ; Value = Text ), Option =.. [Name, Value]
    ;   sub_atom(Word, 0, _, _, '--no-') -> atom_concat(no_, Plain, Name), Option =.. [Plain, false]
    ;   Option =.. [Name, true]
    ).

typed_options(Module, Word, Options, Words, Rest) :-
    (   long_option(Word, Flag, Given)
    ->  (   \+ call(Module:opt_type(Flag, _, _)), Given == [], member(No, [no_, no]),
            atom_concat(No, Plain, Flag), call(Module:opt_type(Plain, Name, boolean))
        ->  Option =.. [Name, false], Rest = Words
        ;   typed_option(Module, Flag, Given, Option, Words, Rest)
        ),
        Options = [Option]
    ;   atom_chars(Word, [-, Letter|Letters]),
        short_options([Letter|Letters], Module, Options, Words, Rest)
    ).

short_options([], _, [], Words, Words).
short_options([Flag|Letters], Module, [Option|Options], Words, Rest) :-
    (   ( Letters == [] ; call(Module:opt_type(Flag, _, Type)), switch_value(Type, _) )
    ->  typed_option(Module, Flag, [], Option, Words, Later),
        short_options(Letters, Module, Options, Later, Rest)
    ;   atom_chars(Text, Letters), typed_option(Module, Flag, [Text], Option, Words, Rest), Options = []
    ).

switch_value(boolean, true).
switch_value(boolean(Value), Value).

typed_option(Module, Flag, Given, Option, Words, Rest) :-
    ( call(Module:opt_type(Flag, Name, Type)) -> true ; existence_error(option, Flag) ),
    (   Given == [], switch_value(Type, Value)
    ->  Rest = Words
    ;   append(Given, Words, [Text|Rest])
    ->  ( option_value(Type, Text, Value) -> true ; type_error(Type, Text) )
    ;   existence_error(value_of_option, Flag)
    ),
    Option =.. [Name, Value].

option_value(Type, Text, Value) :-
    (   ( Type = '|'(Either, Or) ; Type = (Either ; Or) )
    ->  ( option_value(Either, Text, Value) -> true ; option_value(Or, Text, Value) )
    ;   switch_value(Type, _)
    ->  memberchk(Text-Value, [true-true, false-false, yes-true, no-false, on-true, off-false])
    ;   memberchk(Type, [atom, file, directory]) -> Value = Text
    ;   ( Type = file(Access) ; Type = directory(Access) ) -> access_file(Text, Access), Value = Text
    ;   Type == string -> atom_string(Text, Value)
    ;   Type == term -> term_to_atom(Value, Text)
    ;   Type = oneof(Values) -> memberchk(Text, Values), Value = Text
    ;   atom_number(Text, Number),
        (   Type == float -> Value is float(Number)
        ;   Type == natural -> is_of_type(positive_integer, Number), Value = Number
        ;   is_of_type(Type, Number), Value = Number
        )
    ).
