% Flags and statistics

%! current_prolog_flag(?Flag, ?Value)
%  Flag has this value.
current_prolog_flag(Flag, Value) :-
    ( var(Flag) -> '$flags'(Flags), member(Flag, Flags) ; true ),
    '$flag'(Flag, Value).

%! statistics
%! statistics(+Key, -Value)
%  Prints the engine's figures, or gives one: inferences, cputime in seconds, memory in bytes,
%  collections, the errors or warnings reported so far, or runtime and walltime as
%  [Total, SinceLastTime] in milliseconds.
statistics :-
    '$meters'(Inferences, Seconds, Bytes, Collections),
    format(user_error, '% ~D inferences in ~3f seconds, ~D bytes in use, ~D collections~n',
           [Inferences, Seconds, Bytes, Collections]).
statistics(Key, Value) :-
    must_be(atom, Key),
    '$meters'(Inferences, Seconds, Bytes, Collections),
    (   Key == inferences -> Value = Inferences
    ;   Key == collections -> Value = Collections
    ;   memberchk(Key, [cputime, process_cputime]) -> Value = Seconds
    ;   memberchk(Key, [memory, stack, globalused, heapused]) -> Value = Bytes
    ;   Key == runtime -> lap(Key, Seconds * 1000, Value)
    ;   Key == walltime -> '$wall_time'(Wall), lap(Key, Wall * 1000, Value)
    ;   Key == errors -> '$request'(count_messages(Value, _))
    ;   Key == warnings -> '$request'(count_messages(_, Value))
    ;   Key == real_time -> get_time(Now), lap(Key, Now, Value)
    ;   domain_error(key, Key)
    ).

:- dynamic(last_lap/2).

lap(Key, Reading, [Total, Since]) :-
    Total is truncate(Reading),
    ( retract(last_lap(Key, Last)) -> true ; Last = 0 ),
    assertz(last_lap(Key, Total)),
    Since is Total - Last.

%! time(:Goal)
%  Runs Goal, and prints the inferences and the time that each answer took.
time(Goal) :-
    Start = start(_, _),
    restart_timing(Start),
    '$choice'(Before),
    (   catch(Goal, Ball, ( report_timing(Start), '$rethrow'(Ball) ))
    *-> '$choice'(After),
        report_timing(Start),
        ( After == Before -> true ; ( true ; restart_timing(Start), fail ) )
    ;   report_timing(Start), fail
    ).

%! call_time(:Goal, -Time)
%! call_time(:Goal, -Time, -Result)
%  Time is a dict of the `cpu` and `wall` seconds and the `inferences` that Goal has taken so far.
%  call_time/3 succeeds also if Goal fails; Result is `true` or `false`.
call_time(Goal, Time) :- call_time(Goal, Time, Result), Result == true.
call_time(Goal, Time, Result) :-
    get_time(Began),
    '$meters'(InferencesBefore, SecondsBefore, _, _),
    ( call(Goal) *-> Outcome = true ; Outcome = false ),
    '$meters'(InferencesNow, SecondsNow, _, _),
    get_time(Now),
    Inferences is InferencesNow - InferencesBefore,
    Seconds is SecondsNow - SecondsBefore,
    Wall is Now - Began,
    dict_pairs(Time, time, [cpu-Seconds, inferences-Inferences, wall-Wall]),
    Result = Outcome.

restart_timing(Start) :-
    '$meters'(Inferences, Seconds, _, _),
    nb_setarg(1, Start, Inferences),
    nb_setarg(2, Start, Seconds).

report_timing(start(InferencesBefore, SecondsBefore)) :-
    '$meters'(InferencesNow, SecondsNow, _, _),
    Inferences is InferencesNow - InferencesBefore,
    Seconds is SecondsNow - SecondsBefore,
    Speed is truncate(Inferences / max(Seconds, 1.0e-6)),
    format(user_error, '% ~D inferences, ~3f seconds (~D Lips)~n', [Inferences, Seconds, Speed]).
