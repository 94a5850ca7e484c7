% Running the tests that `test_units.pl` has loaded.
%
% A run is a list of steps, and a step may give further steps and results. run_tests/1 takes them
% in one query. The Rust API takes each in a query of its own, with its own limits.

%! run_tests
%! run_tests(+Tests)
%  Runs all loaded tests, or Unit, Unit:Name, Unit:Names or a list of these; fails if one fails.
run_tests :- test_plan(Steps), run_steps(Steps).
run_tests(Which) :- must_be(acyclic, Which), phrase(chosen_units(Which), Steps), run_steps(Steps).

run_steps(_) :- awaits_submission, !.
run_steps(Steps) :-
    inherit_in_units,
    '$time_alarm'(Due, []),
    '$time_alarm'(_, Due),
    take_steps(Steps, Due, Outcomes),
    msort(Outcomes, Sorted),
    clumped(Sorted, Counts),
    test_summary(Counts, Summary),
    print_message(informational, format('~w', [Summary])),
    \+ memberchk(failed, Outcomes).

% A test takes the ball of a time limit for its own, so one around the whole run is thrown again.
take_steps([], _, []).
take_steps([Step|Steps], Due, Outcomes) :-
    take_step(Step, More, Results),
    ( Due \== [], get_time(Now), Now >= Due -> throw(time_limit_exceeded) ; true ),
    foldl(noted_result, Results, Outcomes, Later),
    append(More, Steps, Next),
    take_steps(Next, Due, Later).

noted_result(result(Unit, Name, _, Outcome, Reason, _), [Outcome|Later], Later) :-
    (   memberchk(Outcome, [blocked, fixme])
    ->  print_message(informational, format('~w:~w is ~w: ~w', [Unit, Name, Outcome, Reason]))
    ;   true
    ).

test_summary(Counts, Summary) :-
    findall(Part, ( member(Outcome, [passed, failed, skipped, blocked, fixme]),
                    memberchk(Outcome-Count, Counts), format(atom(Part), '~d ~w', [Count, Outcome]) ),
            Parts),
    (   Parts == [] -> Summary = 'There are no tests to run.'
    ;   Counts = [passed-1] -> Summary = 'The test passed.'
    ;   Counts = [passed-All] -> format(atom(Summary), 'All ~d tests passed.', [All])
    ;   atomic_list_concat(Parts, ', ', Text), format(atom(Summary), 'Tests: ~w.', [Text])
    ).

test_plan(Steps) :-
    inherit_in_units,
    findall(unit(Unit, Tests), ( test_unit(Unit, _), unit_tests(Unit, Tests), Tests \== [] ), Steps).

unit_tests(Unit, Tests) :- findall(Test, unit_test(Unit, Test), Tests).

chosen_units(Which) -->
    { must_be(nonvar, Which) },
    (   { is_list(Which) }
    ->  foldl(chosen_units, Which)
    ;   { ( Which = Name:Wanted -> true ; Name = Which ),
          Unit = unit(Name, _, _, _),
          ( test_unit(Unit, _) -> true ; existence_error(unit_test, Name) ),
          unit_tests(Unit, All),
          ( var(Wanted) -> Tests = All ; chosen_tests(Name, Wanted, All, Tests) ) },
        [unit(Unit, Tests)]
    ).

chosen_tests(Unit, Wanted, All, Tests) :-
    ( is_list(Wanted) -> Names = Wanted ; Names = [Wanted] ),
    forall(( member(Name, Names), \+ memberchk(test(Name, _, _, _, _), All) ),
           existence_error(test, Unit:Name)),
    findall(Test, ( member(Test, All), arg(1, Test, Name), \+ \+ memberchk(Name, Names) ), Tests).

% A result is result(Unit, Name, Place, Outcome, Reason, Sides), where Sides is Expected-Got or [].
take_step(Step, More, Results) :-
    step_subject(Step, Subject, Options),
    (   memberchk(blocked(Reason), Options) -> Ending = blocked(Reason)
    ;   catch(step_ending(Step, Subject, Ending), '$test_ended'(Ending), true)
    ),
    ( Ending = steps(More) -> Results = [] ; More = [], step_results(Step, Ending, Results) ).

% The host has stopped the step, for example at a limit.
stop_step(Step, Why, Results) :-
    step_subject(Step, Subject, _),
    blame(Subject, Why, []),
    step_results(Step, failed([]), Results).

% A subject is what messages blame: subject(Module, Words, Place, Options).
step_subject(unit(unit(Name, Module, Options, Place), _), Subject, Options) :-
    format(string(Words), 'the unit `~w`', [Name]),
    Subject = subject(Module, Words, Place, Options).
step_subject(end(Unit), Subject, Options) :- step_subject(unit(Unit, []), Subject, Options).
step_subject(test(unit(_, Module, _, _), test(Name, Options, _, _, Place)), Subject, Options) :-
    test_name(Name, Options, Text),
    format(string(Words), 'test `~w`', [Text]),
    Subject = subject(Module, Words, Place, Options).

test_name(Name, Options, Text) :-
    format(string(Plain), '~W', [Name, [max_depth(10)]]),
    (   memberchk(case(Values), Options)
    ->  format(string(Text), '~w for ~W', [Plain, Values, [quoted(true), max_depth(10)]])
    ;   Text = Plain
    ).

step_results(unit(Unit, Tests), Ending, Results) :-
    findall(Result, ( member(Test, Tests), step_results(test(Unit, Test), Ending, [Result]) ), Results).
step_results(end(_), _, []).
step_results(test(unit(Unit, _, _, _), test(Name, Options, _, _, Place)), Ending, [Result]) :-
    test_name(Name, Options, Text),
    (   Ending = blocked(Why) -> Outcome = blocked
    ;   Ending \== skipped, memberchk(fixme(Why), Options) -> Outcome = fixme
    ;   functor(Ending, Outcome, _), Why = ''
    ),
    (   Outcome-Ending == fixme-passed -> format(string(Reason), '~w (but it passes)', [Why])
    ;   format(string(Reason), '~w', [Why])
    ),
    ( Ending = failed(Sides) -> true ; Sides = [] ),
    Result = result(Unit, Text, Place, Outcome, Reason, Sides).

% An ending is steps(Steps), passed, failed(Sides), skipped or blocked(Reason). One that comes early
% is thrown as '$test_ended'(Ending).
step_ending(unit(Unit, Tests), Subject, steps(Steps)) :-
    set_up(Subject),
    findall(test(Unit, Test), member(Test, Tests), Steps, [end(Unit)]).
step_ending(end(_), Subject, passed) :- clean_up_test(Subject).
step_ending(test(Unit, test(Name, Options, Goal, Checks, Place)), Subject, Ending) :-
    Subject = subject(Module, Words, _, _),
    (   selectchk(forall(Generator), Options, Others)
    ->  term_variables(Generator, Values),
        Case = test(Unit, test(Name, [case(Values)|Others], Goal, Checks, Place)),
        guarded(Subject, ' in its `forall`', Module:Generator, findall(Case, Module:Generator, Steps)),
        Ending = steps(Steps)
    ;   set_up(Subject),
        Unit = unit(_, _, UnitOptions, _),
        (   ( memberchk(timeout(Seconds), Options) ; memberchk(timeout(Seconds), UnitOptions) )
        ->  Run = judge_within(Seconds, Subject, Goal, Checks)
        ;   Run = judge(Subject, Goal, Checks)
        ),
        findall(fixme(Why), member(fixme(Why), Options), Excuses),
        '$broken_assertions'(Before),
        setup_call_cleanup(asserta(running_test(subject(Module, Words, Place, Excuses)), Reference),
                           once(guarded(Subject, '', Module:Goal, Run)),
                           ( erase(Reference), clean_up_test(Subject) )),
        (   '$broken_assertions'(Before) -> Ending = passed
        ;   retract(broken_assertion(Place, Sides)) -> Ending = failed(Sides)
        ;   Ending = failed([])
        )
    ).

% The program may catch the ball of the limit, so the clock has the last word.
judge_within(Seconds, Subject, Goal, Checks) :-
    get_time(Start),
    call_with_time_limit(Seconds, judge(Subject, Goal, Checks)),
    get_time(End),
    ( End - Start < Seconds -> true ; throw(time_limit_exceeded) ).

set_up(Subject) :-
    Subject = subject(Module, _, Place, Options),
    retractall(broken_assertion(Place, _)),
    option(condition(Condition), Options, true),
    option(setup(Setup), Options, true),
    (   guarded(Subject, ' in its `condition`', Module:Condition, Module:Condition) -> true
    ;   throw('$test_ended'(skipped))
    ),
    (   guarded(Subject, ' in its `setup`', Module:Setup, Module:Setup) -> true
    ;   fail_test(Subject, 'its `setup` failed', [])
    ).

% As in SWI-Prolog, trouble in cleaning up does not fail a test.
clean_up_test(subject(Module, Words, Place, Options)) :-
    option(cleanup(Cleanup), Options, true),
    (   catch(Module:Cleanup, Ball, ( pass_outer_ball(Ball), explain(warning, Ball, [], Place) ))
    ->  true
    ;   format(string(Text), 'the `cleanup` of ~w failed', [Words]), say(warning, Text, '', Place)
    ).

% Runs a part of a test. An error in it is explained at once, while its callers are known.
guarded(Subject, Where, Culprit, Goal) :-
    catch(Goal, Ball, ( pass_outer_ball(Ball), fail_test(Subject, Where, [ball(Ball, Culprit)]) )).

% A program can throw any of these, so none of them may mean that a test has passed or is skipped.
pass_outer_ball(Ball) :-
    (   member(Outer, ['$test_ended'(failed(_)), '$aborted', unwind(_), inference_limit_exceeded]),
        subsumes_term(Outer, Ball)
    ->  '$rethrow'(Ball)
    ;   true
    ).

judge(Subject, Goal, Checks) :-
    Subject = subject(Module, _, _, Options),
    Furthest = furthest(0, []),
    maplist(sided_check, Checks, Sided),
    Body = checked_body(Module, Goal, Sided, Furthest),
    (   memberchk(fail, Options)
    ->  ( call(Body) -> fail_test(Subject, 'it has an answer, but should have none', []) ; true )
    ;   memberchk(throws(Expected), Options)
    ->  judge_ball(Subject, Goal, Body, Expected)
    ;   member(Option, Options), Option =.. [Kind, Comparison], memberchk(Kind, [all, set])
    ->  judge_answers(Subject, Body, Kind, Comparison)
    ;   judge_answer(Subject, Goal, Body, Furthest)
    ).

sided_check(Check, Check-Sides) :- ( comparison_sides(Check, Sides) -> true ; Sides = [] ).

% Furthest keeps the first values that failed the latest of the checks that were reached.
checked_body(Module, Goal, Checks, Furthest) :-
    call(Module:Goal),
    foldl(checked_comparison(Module, Furthest), Checks, 1, _).

checked_comparison(Module, Furthest, Check-Sides, Index, Next) :-
    (   call(Module:Check)
    ->  Next is Index + 1
    ;   arg(1, Furthest, Reached), Index > Reached,
        nb_setarg(1, Furthest, Index), nb_setarg(2, Furthest, Check-Sides), fail
    ).

judge_answer(Subject, Goal, Body, Furthest) :-
    Subject = subject(Module, Words, Place, Options),
    convlist(option_check, Options, Checks),
    statistics(inferences, Start),
    (   '$choice'(Before), call(Body), '$choice'(After),
        ( After == Before -> Open = false ; Open = true )
    ->  (   member(Check-Sides, Checks), \+ call(Module:Check)
        ->  fail_check(Subject, Check, Sides)
        ;   Open == true, \+ memberchk(nondet, Options), \+ memberchk(fixme(_), Options)
        ->  format(string(Text), '~w passed, but left a choice point', [Words]),
            say(warning, Text, 'if more answers are intended, give the test the option `nondet`', Place)
        ;   true
        )
    ;   arg(2, Furthest, Check-Sides)
    ->  fail_check(Subject, Check, Sides)
    ;   stuck_details(Subject, Goal, Start, Details),
        fail_test(Subject, 'its goal has no answer', Details)
    ).

option_check(true(Check), Sided) :- sided_check(Check, Sided).

fail_check(Subject, Check, Sides) :-
    (   Sides = Left-Right
    ->  (   Check = (_ =:= _) -> Expected is Left, Got is Right ; Expected-Got = Sides ),
        fail_test(Subject, 'wrong answer', [differ(Expected, Got)])
    ;   fail_test(Subject, 'wrong answer', [term('this does not hold:', Check)])
    ).

judge_answers(Subject, Body, Kind, Comparison) :-
    Comparison =.. [Test, Template, Listed],
    findall(Template, Body, Found),
    must_be(list, Listed),
    ( Kind == set -> sort(Listed, Expected), sort(Found, Got) ; Expected-Got = Listed-Found ),
    (   maplist(Test, Got, Expected) -> true
    ;   fail_test(Subject, 'wrong answers', [differ(Expected, Got)])
    ).

judge_ball(Subject, Goal, Body, Expected) :-
    Subject = subject(Module, _, _, _),
    Wanted = term('it should throw', Expected),
    (   catch(( Body, Ending = succeeded ), Ball, true) -> true ; Ending = failed ),
    (   nonvar(Ending)
    ->  format(string(Text), 'it ~w without an error', [Ending]), fail_test(Subject, Text, [Wanted])
    ;   subsumes_term(Expected, Ball), Ball \= unwind(_)
    ->  true
    ;   pass_outer_ball(Ball),
        (   Expected = error(Formal, _), Ball = error(Thrown, _) -> true
        ;   Formal-Thrown = Expected-Ball
        ),
        fail_test(Subject, ' with the wrong error', [ball(Ball, Module:Goal), differ(Formal, Thrown)])
    ).

% Finding where a goal got stuck runs it again, traced. That must be quick, and change nothing.
stuck_details(Subject, Goal, Start, Details) :-
    Subject = subject(Module, _, Place, Options),
    statistics(inferences, Now),
    functor(Goal, Name, _),
    (   ( memberchk(fixme(_), Options) ; broken_assertion(Place, _) )
    ->  Details = []
    ;   Now - Start < 300000, \+ '$may_have_effects'(Name),
        with_output_to(string(_), catch(stuck_report(Module:Goal, Report), error(_, _), fail))
    ->  Details = [note(Report)]
    ;   Details = [note('it ran long or may have effects, so it is not run again; why_not/1 can \c
                         show where it gets stuck')]
    ).

stuck_report(Goal, Report) :-
    failure_report(Goal, Whole),
    % The outermost caller is the test itself.
    split_string(Whole, '\n', '', Lines),
    exclude(is_call_of_test, Lines, Kept),
    atomic_list_concat(Kept, '\n', Report).

is_call_of_test(Line) :- sub_string(Line, 0, _, _, '  called by \'test ').

% Details holds differ(Expected, Got), term(Words, Term), note(Text) and ball(Ball, Culprit). With a
% ball, Why goes before the ball's own words.
fail_test(Subject, Why, Details) :-
    blame(Subject, Why, Details),
    detail_sides(Details, Sides),
    throw('$test_ended'(failed(Sides))).

detail_sides(Details, Sides) :-
    (   memberchk(differ(Expected, Got), Details), acyclic_term(Expected-Got)
    ->  copy_term_nat(Expected-Got, Sides)
    ;   Sides = []
    ).

blame(subject(_, Words, Place, Options), Why, Details) :-
    (   memberchk(fixme(_), Options)
    ->  true
    ;   report(plunit(failed(Words, Why)), failed_test(Words, Why, Details, Place))
    ).

% In a test a broken assertion is no exception, which the program might catch. The first is reported.
:- dynamic(running_test/1).
:- dynamic(broken_assertion/2).

fail_assertion(Subject, Ball) :-
    '$break_assertion',
    Subject = subject(_, _, Place, _),
    (   broken_assertion(Place, _)
    ->  true
    ;   Ball = error(assertion_error(_, Qualified), _),
        strip_module(Qualified, _, Check),
        ( comparison_sides(Check, Expected-Got) -> Details = [differ(Expected, Got)] ; Details = [] ),
        catch(throw(Ball), _, blame(Subject, '', [ball(Ball, Qualified)|Details])),
        detail_sides(Details, Sides),
        assertz(broken_assertion(Place, Sides))
    ).
