% Finding calls of undefined predicates without running the program.
%
% A false alarm is worse than a miss, so a call is let pass if the program may define its predicate
% as it runs, or asks whether it exists.

%! check
%! list_undefined
%  Warns of each call, in the loaded program, of a predicate that does not exist. make/0 does too.
check :- list_undefined.
list_undefined :- list_undefined_since(0).

% Looks at the rules that were added after this generation of the database.
list_undefined_since(Generation) :-
    inherit_in_units,
    retractall(inferred_modes(_, _, _, _)),
    findall(Rule-Goal, undefined_call(Generation, Rule, Goal), Calls),
    (   Calls == []
    ->  true
    ;   findall(Excuse, excuse(Excuse), Found),
        sort(Found, Sorted),
        findall(Excuse-true, ( member(Excuse, Sorted) ; data_excuse(Sorted, Calls, Excuse) ), Pairs),
        sort(Pairs, Distinct),
        list_to_assoc(Distinct, Excuses),
        list_to_set(Calls, Set),
        exclude(is_excused(Excuses), Set, Open),
        % Where any predicate may yet appear, only what looks like a slip of the pen is reported.
        ( get_assoc(anything, Excuses, _) -> Wanted = slip ; Wanted = any ),
        report_undefined(Open, Wanted, 200)
    ).

undefined_call(Generation, Rule, Module:Name/Arity) :-
    program_rule(Generation, Rule, Owner, Body),
    called(Body, 0, Owner, goal(Module, Goal)),
    \+ '$callee'(Module, Goal, _, _),
    functor(Goal, Name, Arity).

program_rule(Generation, Rule, Module, Body) :-
    '$rules'(Generation, Rules),
    member(Module-Rule, Rules),
    clause(_, Body, Rule).

is_excused(Excuses, _-(_:Name/Arity)) :-
    ( get_assoc(Name/Arity, Excuses, _) ; get_assoc(Name/any, Excuses, _) ), !.

% The advice for each call looks at the whole program, so their number has a bound.
report_undefined([], _, _).
report_undefined([Rule-Call|Calls], Wanted, Left) :-
    (   Left > 0
    ->  report(check(undefined(Call)), undefined_call(Rule, Call, Wanted)),
        Fewer is Left - 1,
        report_undefined(Calls, Wanted, Fewer)
    ;   Wanted == any
    ->  length([_|Calls], Count),
        format(string(Text), '~d more calls of unknown procedures are not listed', [Count]),
        say(warning, Text, '', none)
    ;   true
    ).

% An excuse is Name/Arity, Name/any, `data` if terms that the program holds may become clauses, or
% `anything`.
excuse(anything) :- ( current_prolog_flag(unknown, fail) ; '$lacks_library' ; missed_file ).
excuse(Excuse) :-
    program_rule(0, _, Module, Body),
    called(Body, 0, Module, goal(_, Goal)),
    goal_excuse(Goal, Body, Excuse).
excuse(Name/Arity) :-
    unit_test(_, test(_, Options, _, _, _)),
    sub_term(Part, Options),
    subsumes_term(existence_error(procedure, _), Part),
    arg(2, Part, Indicator),
    indicator_excuse(Indicator, Name/Arity).

goal_excuse(Goal, Body, Excuse) :-
    functor(Goal, Name, Arity),
    Arity > 0,
    arg(1, Goal, First),
    (   memberchk(Name, [assert, asserta, assertz])
    ->  clause_excuse(First, Own),
        ( Own == data, reads_terms(Body) -> Excuse = anything ; Excuse = Own )
    ;   memberchk(Name/Arity, [retractall/1, predicate_property/2])
    ->  clause_excuse(First, Excuse)
    ;   Name/Arity == current_predicate/2
    ->  ( atom(First) -> Excuse = First/any ; arg(2, Goal, Head), clause_excuse(Head, Excuse) )
    ;   memberchk(Name, [dynamic, thread_local, multifile, discontiguous, current_predicate])
    ->  indicator_excuse(First, Excuse)
    ;   ( loads_files(Goal) ; Name/Arity == unknown/2 ; First == unknown, Name == set_prolog_flag )
    ->  \+ subsumes_term(library(_), First), Excuse = anything
    ).

reads_terms(Body) :-
    sub_term(Part, Body), compound(Part), compound_name_arity(Part, Name, _),
    memberchk(Name, [read, read_term, term_to_atom, term_string, csv_read_file]), !.

clause_excuse(Clause, Excuse) :-
    (   var(Clause) -> Excuse = data
    ;   ( Clause = _:Inner ; Clause = (Inner :- _) ) -> clause_excuse(Inner, Excuse)
    ;   compound(Clause) -> compound_name_arity(Clause, Name, Arity), Excuse = Name/Arity
    ;   functor(Clause, Name, Arity), Excuse = Name/Arity
    ).

indicator_excuse(Indicators, Excuse) :-
    (   var(Indicators)
    ->  Excuse = data
    ;   ( Indicators = Left/_ ; Indicators = Left//_ )
    ->  strip_module(Left, _, Name), ( atom(Name) -> Excuse = Name/any ; Excuse = data )
    ;   compound(Indicators), each_arg(_, Indicators, Part), indicator_excuse(Part, Excuse)
    ).

% The name is written more often than it is called, so somewhere it is data.
data_excuse(Excuses, Calls, Name/any) :-
    memberchk(data, Excuses),
    findall(Called, member(_-(_:Called/_), Calls), Names),
    msort(Names, Sorted),
    clumped(Sorted, Counts),
    findall(Called-_, member(Called-_, Counts), Mentions),
    '$mentions'(Mentions),
    ord_subtract(Mentions, Counts, Data),
    member(Name-_, Data).

% Enumerates what calling a term would call: goal(Module, Goal), after the goals inside it, or
% variable(Variable, Mode). Mode is a count of added arguments, or // for a grammar body.
called(Term, Mode, Module, Found) :-
    (   var(Term)
    ->  Found = variable(Term, Mode)
    ;   Term = Inner:Plain
    ->  atom(Inner), called(Plain, Mode, Inner, Found)
    ;   Mode == (//)
    ->  catch('$grammar_body'(Term, _, _, Body), error(_, _), fail), called(Body, 0, Module, Found)
    ;   compound(Term), compound_name_arity(Term, Name, 0)
    ->  called(Name, Mode, Module, Found)
    ;   callable(Term),
        ( Mode =:= 0 -> Goal = Term ; length(Added, Mode), extend_goal(Term, Added, Goal) ),
        (   control_part(Goal, Part)
        *-> called(Part, 0, Module, Found)
        ;   goal_argument(Module, Goal, Context:Argument, Inner),
            called(Argument, Inner, Context, Found)
        ;   Found = goal(Module, Goal)
        )
    ).

control_part((Left, Right), Part) :- ( Part = Left ; Part = Right ).
control_part((Left ; Right), Part) :- ( Part = Left ; Part = Right ).
control_part('|'(Left, Right), Part) :- ( Part = Left ; Part = Right ).
control_part((Left -> Right), Part) :- ( Part = Left ; Part = Right ).
control_part((Left *-> Right), Part) :- ( Part = Left ; Part = Right ).

% An argument that the goal calls, with the module in which it does.
goal_argument(Module, Goal, Context:Argument, Mode) :-
    compound(Goal),
    '$callee'(Module, Goal, Owner, IsStatic),
    (   Owner == system
    ->  Context = Module, library_argument(Goal, Argument, Mode)
    ;   functor(Goal, Name, Arity), functor(Modes, Name, Arity), declared_modes(Owner, Modes)
    ->  Context = Module, argument_by_modes(Modes, Goal, Argument, Mode)
    ;   IsStatic == true, modes_by_inference(Owner, Goal, Pairs),
        member(Index-Mode, Pairs), arg(Index, Goal, Argument), Context = Owner
    ).

argument_by_modes(Modes, Goal, Argument, Mode) :-
    each_arg(Index, Modes, Declared),
    ( Declared == (^) -> Mode = 0 ; ( integer(Declared) ; Declared == (//) ) -> Mode = Declared ),
    arg(Index, Goal, Argument).

:- dynamic(declared_modes/2).

declare_meta_predicate(Qualified) :-
    '$meta_predicate'(Qualified),
    strip_module(Qualified, Module, Modes),
    functor(Modes, Name, Arity),
    functor(Older, Name, Arity),
    retractall(declared_modes(Module, Older)),
    assertz(declared_modes(Module, Modes)).

library_argument(Goal, Argument, Mode) :-
    compound_name_arguments(Goal, Name, [First|Others]),
    (   passes_on_others(Name)
    ->  Argument = First, length(Others, Mode)
    ;   ( Name == (>>) ; Name == (/) ), Others = [Argument|Given]
    ->  ( nonvar(First), First = _/Formals -> true ; Name == (/) -> Formals = [] ; Formals = First ),
        is_list(Formals), length(Formals, Taken), length(Given, Passed),
        Mode is max(0, Passed - Taken)
    ;   Goal = apply(Argument, Given)
    ->  is_list(Given), length(Given, Mode)
    ;   Others = [Catcher, Recovery], ( Name == catch ; Name == catch_with_backtrace ),
        sub_term(Part, Catcher), subsumes_term(existence_error(_, _), Part)
    ->  Argument = Recovery, Mode = 0
    ;   functor(Goal, Name, Arity), functor(Modes, Name, Arity), library_modes(Modes)
    ->  argument_by_modes(Modes, Goal, Argument, Mode)
    ).

% These call their first argument with as many more as they have themselves.
passes_on_others(call). passes_on_others(maplist). passes_on_others(foldl). passes_on_others(scanl).
passes_on_others(checklist). passes_on_others(concurrent_maplist). passes_on_others(map_assoc).
passes_on_others(mapargs).

% The library's other meta-predicates, as meta_predicate/1 would declare them.
library_modes(\+(0)). library_modes(not(0)). library_modes(once(0)). library_modes(ignore(0)).
library_modes(forall(0, 0)). library_modes(foreach(0, 0)). library_modes(^(?, 0)).
library_modes(assertion(0)). library_modes(catch(0, ?, 0)).
library_modes(catch_with_backtrace(0, ?, 0)). library_modes(on_exception(?, 0, 0)).
library_modes(call_cleanup(0, 0)). library_modes(setup_call_cleanup(0, 0, 0)).
library_modes(setup_call_catcher_cleanup(0, 0, ?, 0)). library_modes(findall(?, 0, ?)).
library_modes(findall(?, 0, ?, ?)). library_modes(bagof(?, 0, ?)). library_modes(setof(?, 0, ?)).
library_modes(group_by(?, ?, 0, ?)). library_modes(findnsols(?, ?, 0, ?)).
library_modes(findnsols(?, ?, 0, ?, ?)). library_modes(aggregate(?, 0, ?)).
library_modes(aggregate(?, ?, 0, ?)). library_modes(aggregate_all(?, 0, ?)).
library_modes(aggregate_all(?, ?, 0, ?)). library_modes(limit(?, 0)). library_modes(offset(?, 0)).
library_modes(distinct(0)). library_modes(distinct(?, 0)). library_modes(order_by(?, 0)).
library_modes(call_nth(0, ?)). library_modes(freeze(?, 0)). library_modes(when(?, 0)).
library_modes(tnot(0)). library_modes(call_with_depth_limit(0, ?, ?)).
library_modes(call_with_inference_limit(0, ?, ?)). library_modes(call_with_time_limit(?, 0)).
library_modes(call_residue_vars(0, ?)). library_modes(concurrent_forall(0, 0)).
library_modes(with_output_to(?, 0)). library_modes(time(0)). library_modes(profile(0)).
library_modes(why(0)). library_modes(why_not(0)). library_modes(search_tree(0, ?)).
library_modes(initialization(0)). library_modes(initialization(0, ?)).
library_modes(include(1, ?, ?)). library_modes(exclude(1, ?, ?)). library_modes(sublist(1, ?, ?)).
library_modes(partition(1, ?, ?, ?)). library_modes(partition(2, ?, ?, ?, ?)).
library_modes(convlist(2, ?, ?)). library_modes(predsort(3, ?, ?)).
library_modes(max_member(2, ?, ?)). library_modes(min_member(2, ?, ?)).
library_modes(map_list_to_pairs(2, ?, ?)). library_modes(mapsubterms(2, ?, ?)).
library_modes(phrase(//, ?)). library_modes(phrase(//, ?, ?)). library_modes(call_dcg(//, ?, ?)).
library_modes(phrase_from_file(//, ?)). library_modes(phrase_from_file(//, ?, ?)).
library_modes(phrase_from_stream(//, ?)). library_modes(optional(//, //, ?, ?)).
library_modes(sequence(3, ?, ?, ?)). library_modes(sequence(3, //, ?, ?, ?)).
library_modes(sequence(//, 3, //, //, ?, ?, ?)). library_modes(foreach(0, //, ?, ?)).
library_modes(foreach(0, //, //, ?, ?)).

% Few programs declare their meta-predicates. An argument counts as a goal if no clause looks at it
% before calling it, so the argument of an interpreter, which takes it apart, does not.
:- dynamic(inferred_modes/4).

modes_by_inference(Module, Goal, Pairs) :-
    functor(Goal, Name, Arity),
    (   inferred_modes(Name, Arity, Module, Known)
    ->  Pairs = Known
    ;   % A recursive call finds this while the clauses are looked at.
        assertz(inferred_modes(Name, Arity, Module, [])),
        functor(Head, Name, Arity),
        findall(Index-Mode, ( between(1, Arity, Index), inferred_mode(Module, Head, Index, Mode) ), Pairs),
        asserta(inferred_modes(Name, Arity, Module, Pairs))
    ).

inferred_mode(Module, Head, Index, Mode) :-
    arg(Index, Head, Argument),
    \+ ( '$clause_reference'(Module:Head, _),
         \+ ( var(Argument), occurrences_of_var(Argument, Head, 1) ) ),
    findall(Use, ( '$clause_reference'(Module:Head, Rule), clause(Head, Body, Rule),
                   first_use(Module, Head, Index, Body, Use) ),
            Uses),
    sort(Uses, [called(Mode)]).

first_use(Module, Head, Index, Body, Use) :-
    arg(Index, Head, Variable),
    contains_var(Variable, Body),
    called(Body, 0, Module, Found),
    contains_var(Variable, Found),
    \+ ( Found = goal(_, Goal), same_functor(Goal, Head), arg(Index, Goal, Same), Same == Variable ),
    !,
    ( Found = variable(_, Mode) -> Use = called(Mode) ; Use = inspected ).

% From now on loading runs only the directives that declare something. Each of the others becomes
% a rule, which is checked like the rest and never called.
begin_checking :-
    '$generation'(Generation),
    assertz(checking_since(Generation)),
    assertz(library_expansion(_, checked_directive)).

end_checking :- checking_since(Generation), list_undefined_since(Generation).

:- dynamic(checking_since/1).

checked_directive(Module, Term, Terms) :-
    ( Term = (:- Goal) ; Term = (?- Goal) ),
    !,
    comma_list(Goal, Goals),
    partition(is_declaration(Module), Goals, Declarations, Others),
    findall((:- Plain), ( member(One, Declarations), plain_declaration(One, Plain) ), Terms, Rules),
    unrun_goals(Module, Others, Rules).

unrun_goals(_, [], []).
unrun_goals(Module, [Goal|Goals], [('$directive' :- Body)]) :-
    multifile(Module:'$directive'/0),
    comma_list(Body, [Goal|Goals]).

plain_declaration(Goal, Plain) :-
    (   Goal = initialization(Inner) -> Plain = Inner
    ;   loads_files(Goal) -> Plain = system:checked_load(Module:Goal), '$loading'(_, Module, _)
    ;   Plain = Goal
    ).

:- dynamic(missed_file/0).

checked_load(Goal) :- catch(Goal, Ball, ( assertz(missed_file), '$rethrow'(Ball) )).

is_declaration(Module, Goal) :-
    compound(Goal),
    predicate_property(Module:Goal, built_in),
    compound_name_arity(Goal, Name, Arity),
    Arity > 0,
    (   memberchk(Name, [module, table, meta_predicate, begin_tests, end_tests])
    ->  true
    ;   ground(Goal),
        (   memberchk(Name, [op, dynamic, thread_local, discontiguous, multifile, export, import, public,
                             style_check, no_style_check, encoding, include, arithmetic_function])
        ;   loads_files(Goal), \+ contains_var(user, Goal)
        ;   Goal = initialization(Inner), is_declaration(Module, Inner)
        ;   Goal = set_prolog_flag(Flag, _), memberchk(Flag, [double_quotes, back_quotes, iso, unknown])
        ;   Goal =.. [Assert, Clause], memberchk(Assert, [assert, asserta, assertz]),
            strip_module(Clause, _, Fact), memberchk(Fact, [file_search_path(_, _), library_directory(_)])
        )
    ->  true
    ).

% Many programs have a compile/1 of their own.
loads_files(compile(Files)) :- !, predicate_property(user:compile(Files), built_in).
loads_files(Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, ['[|]', '.', consult, reconsult, ensure_loaded, load_files, use_module,
                     autoload, reexport]).
