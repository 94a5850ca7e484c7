% Units of tests, as they are loaded. `testing.pl` runs them.
%
% A unit is a module. Each test becomes a predicate there, which holds its body, and a fact
% '$test'(test(Name, Options, Goal, Checks, Place)), so that loading a file again replaces both.

%! begin_tests(+Unit)
%! begin_tests(+Unit, +Options)
%! end_tests(+Unit)
%  As directives, enclose tests `test(Name) :- Body` and `test(Name, Options) :- Body`, and their
%  helpers. A unit's options are condition(Goal), setup(Goal), cleanup(Goal) and blocked(Reason).
begin_tests(Unit) :- begin_tests(Unit, []).
begin_tests(Unit, Given) :-
    must_be(atom, Unit),
    (   '$loading'(File, Parent, Place) -> true
    ;   throw(error(permission_error(begin, test_unit, Unit), context(_, 'it belongs in a file')))
    ),
    % A submission may hold a copy of the unit that marks it.
    ( '$is_marking' -> atom_concat(own_, Unit, Module) ; atom_concat(plunit_, Unit, Module) ),
    forall(retract(test_unit(unit(Unit, Module, _, _), Former)), '$inherit'(Module, Former, user)),
    current_prolog_flag(double_quotes, Quotes),
    asserta(open_unit(Module, File, Unit, Parent, Quotes, Place)),
    (   library_expansion(Module, expanded_test) -> true
    ;   assertz(library_expansion(Module, expanded_test))
    ),
    multifile(Module:'$test'/1),
    '$inherit'(Module, Parent, Parent),
    '$load_into'(Module),
    ( current_prolog_flag(iso, true) -> true ; set_prolog_flag(double_quotes, string) ),
    % The unit is open by now, so that a wrong option is one error and not one for each test.
    test_options(unit, Given, Options),
    assertz(test_unit(unit(Unit, Module, Options, Place), Parent)),
    option_rules(Module, Options, Rules),
    forall(member(Rule, Rules), add_expanded(Rule, [])).

end_tests(Unit) :-
    must_be(nonvar, Unit),
    (   '$loading'(File, Module, _), close_unit(Module, Open, _)
    ->  watch_for_stray_tests(File),
        (   Open == Unit -> true
        ;   format(string(Text), 'this ends the unit `~q`, but `~q` is the one that is open',
                   [Unit, Open]),
            load_place(Place), say(error, Text, '', Place)
        )
    ;   load_place(Place), say(error, 'there is no `:- begin_tests` for this to end', '', Place)
    ).

:- dynamic(test_unit/2).
:- dynamic(open_unit/6).

close_unit(Module, Unit, Place) :-
    retract(open_unit(Module, _, Unit, Parent, Quotes, Place)),
    !,
    '$load_into'(Parent),
    set_prolog_flag(double_quotes, Quotes).

% A test that is added after the end of its unit would never run, and the others would still pass.
watch_for_stray_tests(File) :-
    '$loading'(_, Module, _),
    (   ( open_unit(Module, _, _, _, _, _) ; library_expansion(Module, stray_test(File)) ) -> true
    ;   assertz(library_expansion(Module, stray_test(File)))
    ).

stray_test(File, Module, Term, _) :-
    '$loading'(File, _, Place),
    (   Term == end_of_file
    ->  retractall(library_expansion(Module, stray_test(File)))
    ;   Term = (Head :- _), nonvar(Head), test_head(Head, _, _)
    ->  say(warning, 'this test is outside any unit, so it is not run',
            'move it above `:- end_tests`', Place)
    ),
    fail.

% A unit sees all of the module that it stands in, even what is defined after it.
inherit_in_units :-
    forall(test_unit(unit(_, Module, _, _), Parent), '$inherit'(Module, Parent, Parent)).

unit_test(Unit, Test) :-
    test_unit(Unit, _),
    Unit = unit(_, Module, _, _),
    program_predicate(Module:'$test'/1),
    call(Module:'$test'(Test)).

expanded_test(Module, end_of_file, [end_of_file]) :-
    '$loading'(File, _, _),
    open_unit(Module, File, _, _, _, _),
    close_unit(Module, Unit, Place),
    format(string(Help), 'end it with `:- end_tests(~q).`', [Unit]),
    say(warning, 'this unit of tests is never closed', Help, Place).
expanded_test(_, Fact, []) :-
    test_head(Fact, _, _),
    load_place(Place),
    say(error, 'this test has no body', 'write `test(Name) :- Goal.`', Place).
expanded_test(Module, (Head :- Body), [(Goal :- Rest), '$test'(Test)|Rules]) :-
    nonvar(Head),
    test_head(Head, Name, Given),
    test_options(test, Given, Options),
    final_comparisons(Body, Rest, Checks),
    test_goal(Module, Name, Rest, Name-Options-Checks, Goal),
    load_place(Place),
    Test = test(Name, Options, Goal, Checks, Place),
    option_rules(Module, Options, Rules).

test_head(test(Name), Name, []).
test_head(test(Name, Options), Name, Options).

% The comparisons that end a body are made by the runner, which can then show what differed.
final_comparisons(Body, Rest, Checks) :-
    comma_list(Body, Goals),
    once(( append(Before, Checks, Goals), maplist(comparison_sides, Checks, _) )),
    ( Checks == [] -> Rest = Body ; Before == [] -> Rest = true ; comma_list(Rest, Before) ).

% The sides are Expected-Got. What the program computed is on the left, unless only the right side
% is a variable.
comparison_sides(Check, Sides) :-
    compound(Check),
    compound_name_arguments(Check, Name, [Left, Right]),
    memberchk(Name, [==, =, =@=, =:=]),
    ( var(Right), nonvar(Left) -> Sides = Left-Right ; Sides = Right-Left ).

% Messages name this predicate, so it is named after the test.
test_goal(Module, Name, Body, Outside, Goal) :-
    term_variables(Body, Variables),
    term_variables(Outside, Others),
    shared_variables(Variables, Others, Shared),
    format(atom(Plain), 'test ~W', [Name, [max_depth(5)]]),
    length(Shared, Arity),
    (   current_predicate(Module:Plain/Arity)
    ->  '$generation'(Unique), format(atom(Functor), '~w (~d)', [Plain, Unique])
    ;   Functor = Plain
    ),
    Goal =.. [Functor|Shared].

shared_variables([], _, []).
shared_variables([Variable|Variables], Others, Shared) :-
    ( contains_var(Variable, Others) -> Shared = [Variable|Rest] ; Shared = Rest ),
    shared_variables(Variables, Others, Rest).

% A rule that is never called shows the options' goals to list_undefined/0.
option_rules(Module, Options, Rules) :- option_goals(Options, Goals), unrun_goals(Module, Goals, Rules).

option_goals(Options, Goals) :-
    findall(Goal, ( member(Option, Options), Option =.. [Name, Goal], callable(Goal),
                    memberchk(Name, [condition, setup, cleanup, forall, true]) ),
            Goals).

test_options(Owner, Given, Options) :-
    ( is_list(Given) -> List = Given ; List = [Given] ),
    maplist(test_option(Owner), List, Plain),
    exclude(==(true(true)), Plain, Options),
    (   select(One, Options, Others), member(Other, Others),
        expectation(One), expectation(Other), \+ ( One = true(_), Other = true(_) )
    ->  throw(error(domain_error(test_option, Other),
                    context(_, 'a test expects one thing: an answer, all answers, failure or an error')))
    ;   true
    ).

test_option(Owner, Given, Option) :-
    must_be(nonvar, Given),
    (   ( memberchk(Given, [condition(_), setup(_), cleanup(_), blocked(_)])
        ; Owner == test, memberchk(Given, [fail, nondet, true(_), throws(_), forall(_), fixme(_)])
        )
    ->  Option = Given
    ;   Given = timeout(Seconds)
    ->  must_be(number, Seconds), Option = Given
    ;   memberchk(Given, [sto(rational_trees), sto(finite_trees)])
    ->  Option = true(true)
    ;   Owner == unit
    ->  domain_error(test_unit_option, Given)
    ;   memberchk(Given-Option, [true-true(true), false-fail, exception(Ball)-throws(Ball),
                                 error(Formal)-throws(error(Formal, _)),
                                 error(Formal, Context)-throws(error(Formal, Context))])
    ->  true
    ;   ( Given = all(Comparison) ; Given = set(Comparison) )
    ->  ( comparison_sides(Comparison, _) -> Option = Given ; domain_error(comparison, Comparison) )
    ;   Given =.. [Name, _, _], memberchk(Name, [==, =, =@=, =:=, \==, \=, =\=, <, >, =<, >=])
    ->  Option = true(Given)
    ;   domain_error(test_option, Given)
    ).

expectation(Option) :- memberchk(Option, [fail, true(_), all(_), set(_), throws(_)]).

%! load_test_files(+Options)
%  Loads the `.plt` file beside each loaded file, if there is one. Options must be `[]`.
load_test_files(Options) :-
    must_be(oneof([[]]), Options),
    forall(( source_file(Path), file_name_extension(Base, pl, Path),
             file_name_extension(Base, plt, Tests), exists_file(Tests) ),
           (   module_property(Module, file(Path)) -> load_files(Module:Tests, [if(changed)])
           ;   load_files(user:Tests, [if(changed)])
           )).

%! set_test_options(+Options)
%  Accepts the options of plunit that describe what Fourport does anyway, or only change how
%  results are shown. Any other is an error.
set_test_options(Options) :-
    must_be(list, Options),
    forall(( member(Option, Options),
             \+ memberchk(Option, [load(always), load(normal), run(manual), sto(false), cleanup(false),
                                   silent(_), format(_), output(_), concurrent(_), jobs(_)]) ),
           lacking_feature(test_option, Option)).
