% Messages

%! print_message(+Kind, +Message)
%  Reports an error term, format(Format, Arguments) or what prolog:message//1 describes. Kind is
%  error, warning, informational or silent.
print_message(Kind, Message) :-
    must_be(nonvar, Kind),
    (   ( Kind == silent ; Kind = debug(_) ; Kind == informational, current_prolog_flag(verbose, silent) )
    ->  true
    ;   ( Kind == error ; Kind == warning )
    ->  load_place(Place),
        (   message_text(Message, Text) -> say(Kind, Text, '', Place)
        ;   nonvar(Message), Message = error(_, _) -> explain(Kind, Message, true, Place)
        ;   format(string(Text), 'unknown message: ~W', [Message, [quoted(true), max_depth(10)]]),
            say(Kind, Text, '', Place)
        )
    ;   message_text(Message, Text)
    ->  format(user_error, '% ~w~n', [Text])
    ;   format(user_error, '% ~p~n', [Message])
    ).

message_text(Message, Text) :-
    nonvar(Message),
    (   Message = format(Format, Arguments) -> Lines = [Format-Arguments]
    ;   current_predicate(prolog:message/3), call(prolog:message(Message, Lines, []))
    ),
    with_output_to(string(Text), maplist(write_message_part, Lines)).

write_message_part(Part) :-
    (   Part == nl -> nl
    ;   ( Part = Format-Arguments ; Part = ansi(_, Format, Arguments) ) -> format(Format, Arguments)
    ;   Part == flush -> true
    ;   format(Part, [])
    ).

% A place is at(File, Start, End), or none.
load_place(Place) :- ( '$loading'(_, _, Found) -> Place = Found ; Place = none ).

% Message is the term that stands for these words.
say(Kind, Text, Help, Place) :- say(format('~w', [Text]), Kind, Text, Help, Place).
say(_Message, Kind, Text, Help, Place) :- '$request'(say(Kind, Text, Help, Place)).

% Reports what the loader's primitives have noticed.
report_notices :- '$request'(notices).

% Goal is the one that threw Ball, or [] if no goal did.
explain(Kind, Ball, Goal, Place) :- '$request'(explain(Kind, Ball, Goal, Place)).

'$warn_unknown'(Indicator) :-
    format(string(Text), 'unknown procedure ~q', [Indicator]),
    load_place(Place),
    say(warning, Text, '', Place),
    fail.
