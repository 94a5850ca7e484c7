% Messages

%! print_message(+Kind, +Message)
%  Reports an error term, format(Format, Arguments) or what prolog:message//1 describes. Kind is
%  error, warning, informational or silent. A program's message_hook(Message, Kind, Lines) sees it
%  first, like each error and warning of a load, and keeps it from being shown by succeeding.
print_message(Kind, Message) :-
    must_be(nonvar, Kind),
    (   ( Kind == error ; Kind == warning )
    ->  load_place(Place),
        (   own_lines(Message, Lines) -> print_lines(Kind, Message, Lines, Place)
        ;   nonvar(Message), Message = error(_, _) -> explain(Kind, Message, true, Place)
        ;   Unknown = ['unknown message: ~W'-[Message, [quoted(true), max_depth(10)]]],
            print_lines(Kind, Message, Unknown, Place)
        )
    ;   is_silent(Kind)
    ->  ignore(( has_message_hook, message_lines(Message, Lines), is_hooked(Message, Kind, Lines) ))
    ;   message_lines(Message, Lines),
        ( is_hooked(Message, Kind, Lines) -> true ; print_message_lines(user_error, kind(Kind), Lines) )
    ).

is_silent(silent).
is_silent(debug(_)).
is_silent(informational) :- current_prolog_flag(verbose, silent).

print_lines(Kind, Message, Lines, Place) :-
    (   is_hooked(Message, Kind, Lines) -> true
    ;   lines_text(Lines, Text), '$request'(say(Kind, Text, '', Place))
    ).

own_lines(Message, Lines) :-
    nonvar(Message),
    (   Message = format(Format, Arguments) -> Lines = [Format-Arguments]
    ;   prolog:message(Message, Lines, []) -> true
    ;   Message = error(Formal, _), nonvar(Formal), prolog:error_message(Formal, Lines, []) -> true
    ;   program_predicate(user:message/3), user:message(Message, Lines, []) -> true
    ).

message_lines(Message, Lines) :-
    (   own_lines(Message, Lines) -> true
    ;   nonvar(Message), Message = error(_, _)
    ->  '$request'(describe(Message, Text)), Lines = ['~w'-[Text]]
    ;   Lines = ['~p'-[Message]]
    ).

%! translate_message(+Message)//
%  The lines of a message, for print_message_lines/3.
translate_message(Message, Lines, Rest) :- message_lines(Message, Own), append(Own, Rest, Lines).

%! message_to_string(+Message, -String)
%  String is the text of a message.
message_to_string(Message, String) :- message_lines(Message, Lines), lines_text(Lines, String).

%! print_message_lines(+Stream, +Prefix, +Lines)
%  Writes the parts of a message (Format-Arguments, Format, nl), with Prefix before each line.
%  Prefix is a format, or kind(Kind).
print_message_lines(Stream, Prefix, Lines) :-
    must_be(list, Lines),
    must_be(nonvar, Prefix),
    (   Prefix = kind(Kind)
    ->  ( memberchk(Kind-Start, [error-'error: ', warning-'warning: ', help-''])
        ->  true ; Start = '% ' )
    ;   Start = Prefix
    ),
    ( Lines = [Same|_], Same == at_same_line -> true ; format(Stream, Start, []) ),
    forall(member(Part, Lines), write_message_part(Stream, Start, Part)),
    ( last(Lines, Last), Last == flush -> flush_output(Stream) ; nl(Stream) ).

lines_text(Lines, Text) :-
    with_output_to(string(Text),
                   ( current_output(Stream), maplist(write_message_part(Stream, ''), Lines) )).

write_message_part(Stream, Prefix, Part) :-
    must_be(nonvar, Part),
    (   Part == nl -> nl(Stream), format(Stream, Prefix, [])
    ;   ( Part = Format-Arguments ; Part = ansi(_, Format, Arguments) )
    ->  format(Stream, Format, Arguments)
    ;   ( Part = url(Place) ; Part = url(_, Place) ) -> write(Stream, Place)
    ;   Part == full_stop -> write(Stream, '.')
    ;   memberchk(Part, [flush, at_same_line, eol, begin(_, _), end(_)]) -> true
    ;   format(Stream, Part, [])
    ).

% A program that is being checked or marked has no say in what is reported of it.
has_message_hook :-
    \+ '$predicates'(user, message_hook, 3, []), \+ '$is_marking', \+ checking_since(_).

% What the hook reports while it runs comes back to it only if that is of another kind.
:- dynamic(hooking/1).

is_hooked(Message, Kind, Lines) :-
    has_message_hook,
    \+ hooking(Kind),
    setup_call_cleanup(asserta(hooking(Kind), Reference),
                       \+ \+ call(user:message_hook(Message, Kind, Lines)),
                       erase(Reference)).

% A place is at(File, Start, End), or none.
load_place(Place) :- ( '$loading'(_, _, Found) -> Place = Found ; Place = none ).

% Message is the term that stands for these words.
say(Kind, Text, Help, Place) :- say(format('~w', [Text]), Kind, Text, Help, Place).
say(Message, Kind, Text, Help, Place) :- report(Message, say(Kind, Text, Help, Place)).

% Goal is the one that threw Ball, or [] if no goal did.
explain(Kind, Ball, Goal, Place) :- report(Ball, explain(Kind, Ball, Goal, Place)).

% Has the engine word a message and show it. For a hook, the engine holds it back in between.
report(Message, Request) :-
    (   has_message_hook
    ->  ( '$request'(hold(Request, _, Kind, Text)) -> offer_held(Message, Kind, Text) ; true )
    ;   '$request'(Request)
    ).

% Reports what the loader's primitives have noticed.
report_notices :- ( has_message_hook -> offer_notices ; '$request'(notices) ).

offer_notices :-
    (   '$request'(hold(notice, Message, Kind, Text)) -> offer_held(Message, Kind, Text), offer_notices
    ;   true
    ).

offer_held(Message, Kind, Text) :-
    (   catch(is_hooked(Message, Kind, ['~w'-[Text]]), Ball,
              ( '$request'(release(true)), '$rethrow'(Ball) ))
    ->  '$request'(release(false))
    ;   '$request'(release(true))
    ).

'$warn_unknown'(Indicator) :-
    format(string(Text), 'unknown procedure ~q', [Indicator]),
    load_place(Place),
    say(warning, Text, '', Place),
    fail.
