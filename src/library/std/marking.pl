% Loading tests that are to mark a submission. `machine/marking.rs` has the design.

% The submission is not there yet, so a run_tests/0 among the directives has nothing to run.
:- dynamic(awaits_submission/0).

load_marking_tests(Files, Module) :-
    setup_call_cleanup(assertz(awaits_submission),
                       forall(member(File, Files), load_source(File, Module, [])),
                       retractall(awaits_submission)).

% Steps is the plan of the run, and Libraries the library modules that the tests name, as `lists`
% in `lists:append/3`. Checkers are the library predicates that tests call beside the submission's.
% Afterwards the host alone has the plan and the values that it expects.
%
% A test that calls only the library must be about the submission's own version of a library
% predicate, as when the exercise is last/2. Such a test gets the option `overrides`.
marking_plan(Steps, Libraries, Checkers) :-
    test_plan(Plain),
    findall(Callee-Caller, rule_call(Caller, Callee), Edges),
    vertices_edges_to_ugraph([submission], Edges, Callers),
    reachable(submission, Callers, Reaching),
    findall(Key-true, member(Key, Reaching), Pairs),
    list_to_assoc(Pairs, Keys),
    maplist(marking_unit(Keys), Plain, Steps),
    findall(Library, ( member(library(Library, _)-_, Edges), has_library(Library) ), Libraries),
    findall(Checker, ( member(library(_, Checker)-Caller, Edges), get_assoc(Caller, Keys, _) ), Found),
    sort(Found, Checkers),
    forall(( retract(test_unit(unit(_, Module, _, _), _)), member(Hidden, ['$test'/1, '$directive'/0]) ),
           ( dynamic(Module:Hidden), abolish(Module:Hidden) )).

rule_call(Module:Name/Arity, Callee) :-
    '$rules'(0, Rules),
    member(Module-Rule, Rules),
    clause(Head, Body, Rule),
    functor(Head, Name, Arity),
    callee(Body, Module, Callee).

% Callee is a predicate of the tests, library(Module, Name/Arity), or `submission` if it may be that.
callee(Body, Context, Callee) :-
    called(Body, 0, Context, Found),
    (   Found = goal(Module, Goal), Module \== user, '$callee'(Module, Goal, Owner, IsStatic),
        ( Owner == system -> \+ imports_from_user(Module, Goal) ; IsStatic == true )
    ->  functor(Goal, Name, Arity),
        ( Owner == system -> Callee = library(Module, Name/Arity) ; Callee = Owner:Name/Arity )
    ;   Callee = submission
    ).

% The library answers this call only because the submission is not there yet.
imports_from_user(Module, Goal) :-
    functor(Goal, Name, Arity), \+ '$predicates'(Module, Name, Arity, []).

marking_unit(Keys, unit(Unit, Tests), unit(Unit, Marking)) :-
    Unit = unit(_, Module, _, _),
    maplist(marking_test(Keys, Module), Tests, Marking).

marking_test(Keys, Module, test(Name, Options, Goal, Checks, Place), Test) :-
    option_goals(Options, Goals),
    (   member(Part, [Goal|Goals]), callee(Part, Module, Callee), get_assoc(Callee, Keys, _)
    ->  Test = test(Name, Options, Goal, Checks, Place)
    ;   Test = test(Name, [overrides|Options], Goal, Checks, Place)
    ).

% Says what of the loaded submission the tests leave aside.
review_submission(Checkers) :-
    (   test_unit(unit(_, _, _, Place), _)
    ->  say(warning, 'the tests in a submission are not run', '', Place)
    ;   true
    ),
    forall(( member(Name/Arity, Checkers), \+ '$predicates'(user, Name, Arity, []) ),
           ( format(string(Text), 'tests call the library\'s ~q, and not the submission\'s', [Name/Arity]),
             format(string(Help), 'to mark the submission\'s, begin the tests with `:- import(user:~q).`',
                    [Name/Arity]),
             say(warning, Text, Help, none) )).
