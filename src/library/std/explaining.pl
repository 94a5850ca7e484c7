% Explanations

%! why(:Goal)
%  Runs Goal, and prints the proof of each answer as a tree.
why(Goal) :-
    with_observer(proof, Observer,
                  keeping_plans(( observed(Observer, Goal), print_observed(Observer) ))).

%! why_not(:Goal)
%  Prints where the failing Goal got furthest, and what stopped it there.
why_not(Goal) :-
    '$goal_text'(Goal, Text),
    with_observer(failure, Observer, report_failure(Observer, Goal, Text)).

report_failure(Observer, Goal, _) :-
    \+ \+ ( observed(Observer, Goal),
            '$goal_text'(Goal, Answer),
            format('It does not fail: ~w is an answer, and why/1 shows its proof.~n', [Answer]) ),
    !.
report_failure(Observer, Goal, Text) :-
    try_without_cuts(Observer, Goal),
    format('~w has no answer.~n', [Text]),
    print_observed(Observer).

% Runs Goal once and undoes its bindings. If it fails, Report is why_not/1's, without the first line.
failure_report(Goal, Report) :-
    with_observer(failure, Observer,
                  ( \+ observed(Observer, Goal),
                    try_without_cuts(Observer, Goal),
                    '$observed'(Observer, Report) )).

% Runs a failed Goal again for each trial that the observer wants, in which it leaves out cuts.
try_without_cuts(Observer, Goal) :-
    (   '$begin_trial'(Observer)
    ->  Trial = call_with_inference_limit(observed(Observer, Goal), 10000000, _),
        ( \+ catch(Trial, error(_, _), true) -> Failed = true ; Failed = false ),
        '$end_trial'(Observer, Failed),
        try_without_cuts(Observer, Goal)
    ;   true
    ).

%! profile(:Goal)
%  Runs Goal once, and prints how often each predicate was called, exited, redone and failed.
profile(Goal) :-
    with_observer(profile, Observer,
                  call_cleanup(once(observed(Observer, Goal)), print_observed(Observer))).

with_observer(Kind, Observer, Goal) :-
    setup_call_cleanup('$observer'(Kind, Observer), Goal, '$drop_observer'(Observer)).

print_observed(Observer) :- '$observed'(Observer, Report), write(Report).

% Sends the events of Goal to Observer alone, with depths from 1, each time that Goal runs.
observed(Observer, Goal) :-
    '$choice'(Start),
    '$observe'(Outer, Observer-[]),
    ( true ; '$observe'(_, Outer), fail ),
    '$choice'(Before),
    catch(Goal, Ball, ( '$observe'(_, Outer), '$rethrow'(Ball) )),
    '$choice'(After),
    '$observe'(Inner, Outer),
    ( After == Before -> '$cut'(Start) ; ( true ; '$observe'(_, Inner), fail ) ).

%! search_tree(:Goal, +File)
%  Draws the search for all answers of Goal in File, which ends in .html, .svg or .dot.
search_tree(Goal, File) :-
    with_observer(tree, Observer,
                  (   '$drawn'(Observer, File, _, _),
                      setup_call_cleanup(open(File, write, Stream),
                                         draw_search(Goal, Observer, File, Stream),
                                         close(Stream))
                  )).

draw_search(Goal, Observer, File, Stream) :-
    catch(\+ ( observed(Observer, Goal), fail ), Ball, true),
    '$drawn'(Observer, File, Text, Summary),
    write(Stream, Text),
    flush_output(Stream),
    format(user_error, '% Wrote ~w: ~w~n', [File, Summary]),
    ( var(Ball) -> true ; throw(Ball) ).
