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
    vertices_edges_to_ugraph([submission, variable], Edges, Callers),
    maplist(reaching(Callers), [submission, variable], [Surely, Perhaps]),
    maplist(marking_unit(Surely, Perhaps), Plain, Steps),
    findall(Library, ( member(library(Library, _)-_, Edges), Library \== system, has_library(Library) ), Libraries),
    findall(Checker,
            ( member(library(_, Checker)-Caller, Edges),
              ( get_assoc(Caller, Surely, _) -> true ; get_assoc(Caller, Perhaps, _), \+ overrides(Steps, Caller) ) ),
            Found),
    sort(Found, Checkers),
    forall(( retract(test_unit(unit(_, Module, _, _), _)), member(Hidden, ['$test'/1, '$directive'/0]) ),
           ( dynamic(Module:Hidden), abolish(Module:Hidden) )).

% Keys has the callee, and each predicate of the tests that leads to it.
reaching(Callers, Callee, Keys) :-
    reachable(Callee, Callers, Reaching),
    findall(Key-true, member(Key, Reaching), Pairs),
    list_to_assoc(Pairs, Keys).

rule_call(Module:Name/Arity, Callee) :-
    '$rules'(0, Rules),
    member(Module-Rule, Rules),
    clause(Head, Body, Rule),
    functor(Head, Name, Arity),
    callee(Body, Module, Callee).

% Callee is a predicate of the tests, library(Module, Name/Arity), `submission` if it may be that,
% or `variable` for a goal that is not known yet.
callee(Body, Context, Callee) :-
    called(Body, 0, Context, Found),
    (   Found = goal(Module, Goal), Module \== user, '$callee'(Module, Goal, Owner, IsStatic),
        ( Owner == system -> \+ imports_from_user(Module, Goal) ; IsStatic == true )
    ->  functor(Goal, Name, Arity),
        ( Owner == system -> Callee = library(Module, Name/Arity) ; Callee = Owner:Name/Arity )
    ;   Found = variable(_, _)
    ->  Callee = variable
    ;   Callee = submission
    ).

% The library answers this call only because the submission is not there yet.
imports_from_user(Module, Goal) :-
    functor(Goal, Name, Arity), \+ '$predicates'(Module, Name, Arity, []).

marking_unit(Surely, Perhaps, unit(Unit, Tests), unit(Unit, Marking)) :-
    Unit = unit(_, Module, _, _),
    maplist(marking_test(Surely, Perhaps, Module), Tests, Marking).

marking_test(Surely, Perhaps, Module, test(Name, Options, Goal, Checks, Place), Test) :-
    option_goals(Options, Goals),
    (   (   reaches([Goal|Goals], Module, Surely)
        ;   reaches([Goal|Goals], Module, Perhaps), \+ passes_library_goals(Goal, Module, Surely)
        )
    ->  Test = test(Name, Options, Goal, Checks, Place)
    ;   Test = test(Name, [overrides|Options], Goal, Checks, Place)
    ).

overrides(Steps, Module:Name/Arity) :-
    member(unit(unit(_, Module, _, _), Tests), Steps),
    member(test(_, [overrides|_], Qualified, _, _), Tests),
    strip_module(Qualified, _, Goal),
    functor(Goal, Name, Arity).

reaches(Goals, Module, Keys) :- member(Goal, Goals), callee(Goal, Module, Callee), get_assoc(Callee, Keys, _).

% The goals that a test hands to its helpers, as in `safely(last([a], X))`, are all the library's.
passes_library_goals(Test, Module, Surely) :-
    findall(Argument,
            ( clause(Module:Test, Body), called(Body, 0, Module, goal(_, Call)), compound(Call),
              arg(_, Call, Argument), compound(Argument), Argument \= [_|_] ),
            Arguments),
    \+ reaches(Arguments, Module, Surely),
    member(Argument, Arguments), callee(Argument, Module, library(_, _)).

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
