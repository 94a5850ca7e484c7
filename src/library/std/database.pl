% The database

%! dynamic(:Indicators)
%  Declares predicates that may have no clauses, and that assert/1 and retract/1 may change.
dynamic(Indicators) :- each_indicator(Indicators, '$dynamic').

%! dynamic(:Indicators, +Options)
%  As dynamic/1, with the options multifile(Bool) and discontiguous(Bool).
dynamic(Indicators, Options) :-
    must_be(list, Options),
    dynamic(Indicators),
    forall(member(Option, Options), dynamic_option(Option, Indicators)).

dynamic_as(Options, Indicators) :-
    must_be(nonvar, Options),
    (   Options = (First, Rest) -> dynamic_as(First, Indicators), dynamic_as(Rest, Indicators)
    ;   atom(Options) -> Option =.. [Options, true], dynamic_option(Option, Indicators)
    ;   dynamic_option(Options, Indicators)
    ).

dynamic_option(Option, Indicators) :-
    must_be(ground, Option),
    (   Option == multifile(true) -> multifile(Indicators)
    ;   Option == discontiguous(true) -> discontiguous(Indicators)
    ;   % An incremental table follows every dynamic predicate. There is one thread, and no saved state.
        memberchk(Option, [multifile(false), discontiguous(false), incremental(_), abstract(0), thread(_),
                           shared(true), private(true), local(true), volatile(_)])
    ->  true
    ;   lacking_feature(dynamic_option, Option)
    ).

% Calls Action on each Module:Name/Arity of a list or a comma sequence.
each_indicator(Indicators, Action) :-
    must_be(acyclic, Indicators),
    each_part(Indicators, Action).

each_part(Indicators, Action) :-
    strip_module(Indicators, Module, Plain),
    (   var(Plain)
    ->  instantiation_error(Plain)
    ;   Plain == []
    ->  true
    ;   ( Plain = [First|Rest] ; Plain = (First, Rest) )
    ->  each_part(Module:First, Action), each_part(Module:Rest, Action)
    ;   Plain = as(First, Options)
    ->  each_part(Module:First, Action), ( Action == '$dynamic' -> dynamic_as(Options, Module:First) ; true )
    ;   call(Action, Module:Plain)
    ).

%! retractall(:Head)
%  Removes every clause whose head unifies with Head. An unknown predicate becomes dynamic.
retractall(Head) :- ( '$retract_whole'(Head) -> true ; \+ ( retract((Head :- _)), fail ) ).

%! compile_predicates(:Indicators)
%  Makes a list of dynamic predicates static, with the clauses that they have.
compile_predicates(Qualified) :-
    strip_module(Qualified, _, List), must_be(list, List), each_indicator(Qualified, '$make_static').

%! abolish(:Name, +Arity)
%  The same as abolish(Name/Arity).
abolish(Name, Arity) :- abolish(Name/Arity).

%! current_predicate(:Indicator)
%! current_predicate(?Name, :Head)
%  Name/Arity, or Head, is a predicate that the program defines or imports. Given its name, so is
%  one that is built in, and one of the library that has been called or whose library is imported.
%  A given Head may be any predicate of SWI-Prolog's library.
current_predicate(Qualified) :- '$is_defined'(Qualified), !.
current_predicate(Qualified) :-
    program_predicates(Qualified, Module:Name/Arity, Own),
    (   ( var(Name) ; Own \== [], nonvar(Arity) )
    ->  Found = Own
    ;   ( var(Module) -> Caller = system ; Caller = Module ),
        '$reachable'(Caller, Name, Arity, Reachable),
        known_predicates(Reachable, Own, Others),
        append(Own, Others, Found)
    ),
    member(Module:Name/Arity, Found).
current_predicate(Name, Qualified) :-
    open_module(Qualified, Module, Head),
    (   var(Head)
    ->  program_predicate(Module:Name/Arity), functor(Head, Name, Arity)
    ;   functor(Head, Name, Arity),
        (   current_predicate(Module:Name/Arity) *-> true
        ;   atom(Module), '$reachable'(Module, Name, Arity, [_]), is_autoloaded(Name/Arity)
        )
    ).

known_predicates([], _, []).
known_predicates([Indicator-Kind|Pairs], Own, Known) :-
    (   \+ memberchk(Indicator, Own), ( Kind == known -> true ; is_imported_or_built_in(Indicator) )
    ->  Known = [Indicator|Rest]
    ;   Known = Rest
    ),
    known_predicates(Pairs, Own, Rest).

% As current_predicate/1,2, for only what the program defines or imports from its own modules.
program_predicate(Qualified) :- program_predicates(Qualified, Indicator, Found), member(Indicator, Found).

program_head(Module:Head) :-
    ( var(Head) -> true ; functor(Head, Name, Arity) ),
    program_predicate(Module:Name/Arity),
    functor(Head, Name, Arity).

program_predicates(Qualified, Module:Name/Arity, Found) :-
    open_module(Qualified, Outer, Indicator),
    (   Indicator = Left/Arity, open_module(Outer:Left, Module, Name),
        ( var(Name) ; atom(Name) ), ( var(Arity) ; integer(Arity), Arity >= 0 )
    ->  '$predicates'(Module, Name, Arity, Found)
    ;   type_error(predicate_indicator, Indicator)
    ).

% Like strip_module/3, but an unbound module is taken too.
open_module(Qualified, Module, Plain) :-
    strip_module(Qualified, Known, Rest),
    ( nonvar(Rest), Rest = Open:Inner, var(Open) -> Module-Plain = Open-Inner ; Module-Plain = Known-Rest ).

%! predicate_property(:Head, ?Property)
%  Property is one that Head's predicate has: defined, dynamic, static, built_in, exported,
%  number_of_clauses(N), imported_from(M), meta_predicate(Head), multifile, discontiguous, or the
%  file(Path) and line_count(N) of its first clause.
predicate_property(Qualified, Property) :-
    open_module(Qualified, Module, Head),
    ( nonvar(Module), nonvar(Head) -> true ; program_head(Module:Head) ),
    (   nonvar(Property), rare_property(Property)
    ->  rare_property(Property, Module:Head)
    ;   '$properties'(Module:Head, Property, Properties)
    ->  (   nonvar(Property), Property \= imported_from(_), Property \= implementation_module(_)
        ->  memberchk(Property, Properties)
        ;   maplist(with_library_module(Module:Head), Properties, Placed),
            ( var(Property) -> member(Property, Placed) ; memberchk(Property, Placed) )
        )
    ;   % This is where its definition would go.
        nonvar(Property), Property = implementation_module(Module)
    ).

% A name that SWI-Prolog would not load on demand is still free for the module to define.
with_library_module(Module:Head, Property, Placed) :-
    functor(Head, Name, Arity),
    (   Property == imported_from(system) -> library_module(Name/Arity, Owner), Placed = imported_from(Owner)
    ;   Property == implementation_module(system)
    ->  (   (   is_imported_or_built_in(Module:Name/Arity)
            ;   is_autoloaded(Name/Arity), \+ current_prolog_flag(unknown, fail)
            )
        ->  library_module(Name/Arity, Owner)
        ;   Owner = Module
        ),
        Placed = implementation_module(Owner)
    ;   Placed = Property
    ).

% These are worked out only when asked for, or are SWI-Prolog's and lacking here.
rare_property(Property) :-
    functor(Property, Name, _),
    memberchk(Name, [exported, tabled, incremental, undefined, number_of_rules, indexed, last_modified_generation, size,
                     det, non_terminal, thread_local]).

rare_property(exported, Module:Head) :- !,
    '$properties'(Module:Head, implementation_module(_), Properties),
    memberchk(implementation_module(Owner), Properties),
    functor(Head, Name, Arity),
    ( Owner == system -> true ; module_export(Owner, Name/Arity, _) -> true ).
rare_property(tabled, Goal) :- !, '$is_tabled'(Goal).
rare_property(incremental, Goal) :- !, ( '$is_tabled'(Goal) -> true ; predicate_property(Goal, dynamic) ).
rare_property(undefined, Goal) :- !, \+ '$properties'(Goal, defined, _).
rare_property(number_of_rules(Count), Goal) :- !,
    predicate_property(Goal, number_of_clauses(_)),
    Goal = Module:Head, functor(Head, Name, Arity), functor(General, Name, Arity),
    aggregate_all(count, ( clause(Module:General, Body), Body \== true ), Count).
rare_property(Property, _) :- lacking_feature(predicate_property, Property).

lacking_feature(Kind, Culprit) :-
    throw(error(domain_error(Kind, Culprit), context(_, 'Fourport does not have it'))).

%! clause_property(+Reference, ?Property)
%  Property is one that the clause has: file(Path), line_count(N), source(Path) of the file that
%  includes it, predicate(Indicator), module(M), fact or erased.
clause_property(Reference, Property) :-
    '$clause_properties'(Reference, Properties),
    (   var(Property)
    ->  member(Property, Properties)
    ;   memberchk(Property, [file(_), line_count(_), source(_), predicate(_), module(_), fact, erased])
    ->  memberchk(Property, Properties)
    ;   lacking_feature(clause_property, Property)
    ).

%! nth_clause(:Head, ?Index, ?Reference)
%  Reference is the clause of Head's predicate at Index, from 1.
nth_clause(Qualified, Index, Reference) :-
    strip_module(Qualified, Context, Head),
    (   nonvar(Reference)
    ->  clause_property(Reference, predicate(Module:Name/Arity)), functor(Head, Name, Arity)
    ;   Module = Context, functor(Head, Name, Arity)
    ),
    functor(General, Name, Arity),
    findall(Found, clause(Module:General, _, Found), References),
    nth1(Index, References, Reference).

%! copy_predicate_clauses(:From, :To)
%  Adds the clauses of one Name/Arity to another of that arity, which becomes dynamic.
copy_predicate_clauses(From, To) :-
    indicated_head(From, Source:Old),
    indicated_head(To, Target:New),
    Old =.. [_|Arguments],
    ( New =.. [Name|Arguments] -> length(Arguments, Arity) ; domain_error(compatible_arity, To) ),
    ( predicate_property(Source:Old, implementation_module(Owner)), predicate_property(Source:Old, defined) -> true
    ; existence_error(procedure, From)
    ),
    dynamic(Target:Name/Arity),
    forall(clause(Source:Old, Body),
           ( ( Body == true ; Owner == Target ) -> assertz(Target:(New :- Body)) ; assertz(Target:(New :- Owner:Body)) )).

indicated_head(Qualified, Module:Head) :-
    strip_module(Qualified, Caller, Indicator),
    must_be(ground, Indicator),
    pi_head(Indicator, Given),
    strip_module(Caller:Given, Module, Head).

%! nb_current(?Name, ?Value)
%  Name is a global variable with this value.
nb_current(Name, Value) :-
    ( var(Name) -> '$globals'(Names), member(Name, Names) ; true ),
    '$global'(Name, Value).

%! vm_list(:Indicator)
%  Prints the bytecode of the predicate Name/Arity, or of each predicate called Name.
vm_list(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    (   atom(Indicator)
    ->  forall(program_predicate(Module:Indicator/Arity), vm_list(Module:Indicator/Arity))
    ;   '$bytecode'(Qualified, Lines),
        format('~q:~n', [Indicator]),
        forall(member(Line, Lines), writeln(Line))
    ).
