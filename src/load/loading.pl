% Loading programs

%! consult(:Files)
%! reconsult(:Files)
%! compile(:Files)
%! '[|]'(:File, :Files)
%  Loads a file or a list of files, as `[File]` does. Loading a file again replaces its clauses.
%  `.pl` may be left out, and the file `user` is standard input.
consult(Files) :- load_each(Files, []).
reconsult(Files) :- load_each(Files, []).
compile(Files) :- load_each(Files, []).
'[|]'(File, Files) :- load_each(File, []), load_each(Files, []).

%! '.'(:File, :Files)
%  What the goal `[File|Files]` is in ISO Prolog.
'.'(File, Files) :- load_each(File, []), load_each(Files, []).

%! ensure_loaded(:Files)
%  Loads those of the files that are not loaded yet.
ensure_loaded(Files) :- load_each(Files, [if(not_loaded)]).

%! load_files(:Files)
%! load_files(:Files, +Options)
%  Loads files, with the options if(true, changed, not_loaded or exists), imports(List),
%  encoding(Name), module(Name), must_be_module(Bool), and stream(Stream), which reads the text of
%  the one file from there.
load_files(Files) :- load_each(Files, []).
load_files(Qualified, Options) :-
    must_be(list, Options),
    maplist(load_option, Options, Plain),
    (   memberchk(module(Module), Plain)
    ->  strip_module(Qualified, _, Files), load_each(Module:Files, Plain)
    ;   load_each(Qualified, Plain)
    ).

load_option(Option, Plain) :-
    must_be(nonvar, Option),
    ( Option = (Name = Value), atom(Name) -> Plain =.. [Name, Value] ; Plain = Option ),
    (   memberchk(Plain-Type, [if(Value)-oneof([true, changed, not_loaded, exists]), imports(Value)-nonvar,
                               encoding(Value)-atom, module(Value)-atom, stream(Value)-nonvar,
                               reexport(Value)-boolean, must_be_module(Value)-boolean,
                               silent(Value)-boolean, optimise(Value)-boolean])
    ->  must_be(Type, Value)
    ;   % These ask for what every load does.
        ground(Plain),
        memberchk(Plain, [autoload(false), format(source), qcompile(never), qcompile(auto),
                          redefine_module(true), register(false), sandboxed(false)])
    ->  true
    ;   lacking_feature(load_files_option, Option)
    ).

load_each(Qualified, Options) :-
    strip_module(Qualified, Module, Files),
    must_be(nonvar, Files),
    must_be(acyclic, Files),
    (   is_list(Files) -> flatten(Files, Flat), forall(member(File, Flat), load_each(Module:File, Options))
    ;   memberchk(stream(Stream), Options) -> load_stream(Stream, Files, Module, Options)
    ;   Files == user -> load_typed(Module)
    ;   Files = library(Name), has_library(Name), \+ in_library_directory(Name)
    ->  library_imported(Name, Module, Options), import_library(Name, Module, Options)
    ;   memberchk(if(not_loaded), Options), module_in_memory(Files, File) -> import_file(File, Module, Options)
    ;   found_source(Files, Path) -> load_path(Path, Module, Options)
    ;   load_unfound(Files, Module, Options)
    ).

% A program's own file wins over the library of that name.
in_library_directory(Name) :- user:library_directory(Directory), found_source(Directory/Name, _).

module_in_memory(Name, File) :-
    atom(Name), file_module(File, Name), \+ ( '$source_path'(File, Path), is_absolute_file_name(Path) ).

% Without access to files, a program may still name those that the host has loaded.
load_unfound(Spec, Module, Options) :-
    (   (   Spec = library(Inner) -> true ; Inner = Spec ),
        source_name(Inner, 0, Name), file_base_name(Name, Base), file_name_extension(Stem, _, Base),
        module_in_memory(Stem, File)
    ;   \+ exists_directory('.'), loaded_source(Spec, File)
    ),
    !,
    import_file(File, Module, Options).
load_unfound(Spec, _, Options) :- ( memberchk(if(exists), Options) -> true ; missing_source(Spec) ).

load_stream(Stream, Spec, Module, Options) :-
    ( source_name(Spec, 8, Name) -> true ; type_error(source_sink, Spec) ),
    (   '$named_source'(Name, File), ( '$is_open'(Name) ; memberchk(if(not_loaded), Options) )
    ->  import_file(File, Module, Options)
    ;   forall(memberchk(encoding(Encoding), Options), set_stream(Stream, encoding(Encoding))),
        '$stream_source'(Stream, Name, File),
        load_source(File, Module, Options)
    ).

load_path(Path, Module, Options) :-
    option(if(Condition), Options, true),
    option(encoding(Encoding), Options, ''),
    (   '$named_source'(Path, File),
        (   '$is_open'(Path)
        ;   is_loaded_for(File, Module), \+ '$is_stale'(File),
            ( Condition == not_loaded ; Condition \== true, \+ '$has_changed'(File) )
        )
    ->  import_file(File, Module, Options)
    ;   '$read_source'(Path, Encoding, 0, New),
        load_source(New, Module, Options)
    ).

is_loaded_for(File, Module) :- ( file_module(File, _) ; '$loaded_into'(File, Modules), memberchk(Module, Modules) ), !.

load_typed(Module) :- '$typed_source'(File), load_source(File, Module, []).

%! exists_source(+File)
%  File can be loaded.
exists_source(File) :-
    ( nonvar(File), File = library(Name), has_library(Name) -> true ; found_source(File, _) ).

missing_source(File) :-
    % This says so if the engine has no access to files.
    ( atomic(File), \+ '$first_path'(File, _) -> absolute_file_name(File, _) ; true ),
    (   source_base(File, Base), '$near_source'(Base, Near)
    ->  refuse_load(existence_error(source_sink, File), near_file(Near))
    ;   existence_error(source_sink, File)
    ).

found_source(File, Path) :-
    source_candidate(File, Found),
    '$is_source'(Found),
    !,
    '$first_path'(Found, Path).

% The file need not exist any more.
loaded_source(Spec, File) :-
    source_candidate(Spec, Name),
    ( Path = Name ; '$first_path'(Name, Path) ),
    '$named_source'(Path, File),
    !.

source_candidate(File, Name) :-
    source_base(File, Base),
    (   atom_concat(Base, '.pl', Name)
    ;   Name = Base
    ;   user:prolog_file_type(Extension, prolog), Extension \== pl, atomic_list_concat([Base, '.', Extension], Name)
    ).

source_base(File, Base) :-
    must_be(ground, File),
    must_be(acyclic, File),
    source_name(File, 8, Name),
    (   prolog_load_context(directory, Directory), directory_file_path(Directory, Name, Base)
    ;   Base = Name
    ).

source_name(File, Depth, Name) :-
    (   atomic(File)
    ->  atom_string(Name, File)
    ;   File = Left/Right
    ->  source_name(Left, Depth, Directory), source_name(Right, Depth, Base),
        atomic_list_concat([Directory, Base], /, Name)
    ;   File =.. [Alias, Inner], Depth > 0,
        ( Alias == library, user:library_directory(Place) ; user:file_search_path(Alias, Place) ),
        Deeper is Depth - 1,
        source_name(Place/Inner, Deeper, Name)
    ).

%! '$load_file'(+File)
'$load_file'(File) :- load_source(File, user, []).

load_source(File, Module, Options) :-
    ( '$loaded_into'(File, []) -> true ; forget_tables(File) ),
    ( memberchk(module(_), Options) -> IsChosen = true ; IsChosen = false ),
    setup_call_cleanup('$open_load'(File, Module, IsChosen, Depth),
                       ( begin_load(Module), load_terms([]), '$take_initialization'(Goals) ),
                       '$close_load'(Depth)),
    (   \+ '$module_files'(File, _, []) -> finish_module(File, Module, Options)
    ;   memberchk(must_be_module(true), Options) -> '$source_path'(File, Path), domain_error(module_file, Path)
    ;   true
    ),
    ( Goals == [] -> true ; run_initialization_goals(Goals) ),
    ( Depth == 0, '$take_main_goal'(Main-MainPlace) -> start_main(Main, MainPlace) ; true ).

%! unload_file(+File)
%  Removes the clauses that File gave, if it is loaded. Those that were asserted stay.
unload_file(Qualified) :-
    strip_module(Qualified, _, Spec),
    ( loaded_source(Spec, File) -> '$unload'(File) ; true ).

%! '$unload'(+File)
'$unload'(File) :- '$erase_file'(File), forget_tables(File).

% Conditions holds State-Place for each open `:- if`, innermost first. The state is `taking`,
% `seeking` a branch, or `done` with it.
load_terms(Conditions) :-
    '$loading'(_, Module, _),
    (   Conditions = [State-_|_], State \== taking -> Mode = skip
    ;   has_expansion(Module) -> Mode = expand
    ;   Mode = add
    ),
    catch('$load_clauses'(Mode, Next-Notices), Ball, ( refused_clause(Ball), Next-Notices = more-0 )),
    pass_notices(Notices),
    (   Next == more
    ->  load_terms(Conditions)
    ;   Next == end
    ->  (   Mode == add, Conditions == []
        ->  true
        ;   end_load(Mode, Module, Conditions)
        )
    ;   load_next(Next, Mode, Module, Conditions)
    ).

pass_notices(Count) :- ( Count == 0 -> true ; report_notices ).

begin_load(Module) :- ( has_expansion_hook(Module) -> expand_mark(begin_of_file, Module) ; true ).

% What a file of plain clauses does not need is apart, so that start-up does not read it.
load_next(term(Term, Bindings), Mode, Module, Conditions) :-
    (   nonvar(Term), Term = (:- Directive), nonvar(Directive),
        conditional(Directive, Module, Conditions, Changed)
    ->  load_terms(Changed)
    ;   ( Mode == skip -> true ; \+ \+ load_term(Term, Bindings, Module) ),
        load_terms(Conditions)
    ).

finish_module(File, Module, Options) :-
    check_exports(File),
    load_place(Here),
    catch(import_file(File, Module, Options), Ball, report_ball(Ball, [], Here)).

run_initialization_goals(Goals) :-
    forall(member(Goal-Place, Goals), run_directive(Goal, initialization, Place)).

refused_clause(Ball) :-
    (   Ball = error(resource_error(_), _)
    ->  '$rethrow'(Ball)
    ;   report_notices, load_place(Place), report_ball(Ball, [], Place)
    ).

end_load(Mode, Module, Conditions) :-
    ( Mode == expand -> expand_mark(end_of_file, Module) ; true ),
    forall(member(_-Place, Conditions), report_load_error(unclosed_if, Place)).

% Hooks see the start and the end of a file as terms.
expand_mark(Mark, Module) :- \+ \+ load_term(Mark, [], Module).

load_term(Term, Bindings, Module) :-
    b_setval('$variable_names', Bindings),
    b_setval('$term', Term),
    load_place(Place),
    (   catch(loaded_terms(Module, Term, Terms), Ball, ( report_ball(Ball, true, Place), fail ))
    ->  forall(member(One, Terms), load_expanded(One, Bindings, Place))
    ;   true
    ).

load_expanded(Term, Bindings, Place) :-
    '$loading'(_, Module, _),
    (   var(Term)
    ->  add_expanded(Term, Bindings)
    ;   ( Term = (:- Goal) ; Term = (?- Goal) )
    ->  directive_goal(Goal, Module, Qualified), run_directive(Qualified, directive, Place)
    ;   ( Term == end_of_file ; Term == begin_of_file )
    ->  true
    ;   add_expanded(Term, Bindings)
    ).

% A program's facts about tables or modules do not hide the directive of the same name.
directive_goal(Goal, Module, Qualified) :-
    (   compound(Goal), compound_name_arity(Goal, Name, Arity), Arity > 0,
        \+ '$predicates'(Module, Name, Arity, []),
        declaration_in(Module, Goal, Declaration),
        functor(Head, Name, Arity),
        \+ ( catch(clause(Module:Head, Body), error(_, _), Body = true), Body \== true ),
        \+ Module:Goal
    ->  Qualified = system:Declaration
    ;   % Packs use this to keep a predicate out of SWI-Prolog's tracer.
        subsumes_term('$hide'(_), Goal)
    ->  Qualified = true
    ;   Qualified = Module:Goal
    ).

declaration_in(Module, Goal, Declaration) :-
    Goal =.. [Name, First|Others],
    functor(Goal, Name, Arity),
    (   memberchk(Name/Arity, [(dynamic)/1, (discontiguous)/1, (multifile)/1, (table)/1, (thread_local)/1,
                               (initialization)/1, (initialization)/2, (meta_predicate)/1, export/1,
                               use_module/1, use_module/2, reexport/1, reexport/2, ensure_loaded/1,
                               consult/1, load_files/2, arithmetic_function/1])
    ->  Declaration =.. [Name, Module:First|Others]
    ;   memberchk(Name/Arity, [module/2, include/1, encoding/1, style_check/1, create_prolog_flag/3,
                               (public)/1, (module_transparent)/1, begin_tests/1, begin_tests/2,
                               end_tests/1]),
        Declaration = Goal
    ).

add_expanded(Clause, Bindings) :-
    catch(( '$add_expanded'(Clause, Bindings, Notices), pass_notices(Notices) ),
          Ball, refused_clause(Ball)).

run_directive(Goal, Kind, Place) :- ignore(succeeds(Goal, Kind, Place, _)).

% Runs Goal once, and reports an error or a failure. Status is what a script would exit with.
succeeds(Goal, Kind, Place, Status) :-
    (   catch(( Goal, Status = 0 ), Ball, ( report_ball(Ball, Goal, Place), Status = 2 ))
    ->  true
    ;   report_failed_goal(Kind, Goal, Place), Status = 1
    ).

% A host that has made the flag toplevel_goal has more to load first, and runs the goal itself.
start_main(Goal, Place) :-
    (   catch(current_prolog_flag(toplevel_goal, _), error(_, _), fail)
    ->  set_prolog_flag(toplevel_goal, system:run_main(Goal, Place))
    ;   run_main(Goal, Place)
    ).

run_main(Goal, Place) :- succeeds(Goal, main, Place, Status), halt(Status).

report_ball(Ball, Goal, Place) :-
    (   memberchk(Ball, ['$aborted', unwind(_), time_limit_exceeded, inference_limit_exceeded])
    ->  '$rethrow'(Ball)
    ;   Ball = error(existence_error(Kind, Culprit), _), ground(Culprit), is_known_lack(Kind, Culprit)
    ->  true
    ;   explain(error, Ball, Goal, Place)
    ).

conditional(if(Goal), Module, Conditions, [State-Place|Conditions]) :-
    load_place(Place),
    ( Conditions = [Outer-_|_], Outer \== taking -> State = done ; branch(Module:Goal, State) ).
conditional(elif(Goal), Module, Conditions, Changed) :- next_branch(Module:Goal, Conditions, Changed).
conditional(else, _, Conditions, Changed) :- next_branch(true, Conditions, Changed).
conditional(endif, _, Conditions, Changed) :-
    ( Conditions = [_|Changed] -> true ; lacks_if, Changed = [] ).

next_branch(_, [], []) :- lacks_if.
next_branch(Goal, [Before-Place|Outer], [State-Place|Outer]) :-
    ( Before == seeking -> branch(Goal, State) ; State = done ).

branch(Goal, State) :-
    load_place(Place),
    (   catch(expanded_condition(Goal), Ball, ( report_ball(Ball, Goal, Place), fail ))
    ->  State = taking
    ;   State = seeking
    ).

expanded_condition(Condition) :-
    strip_module(Condition, Module, Goal),
    ( has_expansion_hook(Module) -> expand_goal(Condition, Expanded) ; Expanded = Goal ),
    call(Module:Expanded).

lacks_if :- load_place(Place), report_load_error(no_if, Place).

%! include(+File)
%  As a directive, reads File as if its text stood here.
include(File) :-
    ( found_source(File, Path) -> true ; missing_source(File) ),
    (   '$loading'(Owner, _, _), \+ '$is_open'(Path)
    ->  '$read_source'(Path, '', Owner, Included), '$include'(Included)
    ;   '$loading'(_, _, _)
    ->  refuse_load(permission_error(include, source_sink, File), includes_itself)
    ;   consult(user:Path)
    ).

%! initialization(:Goal)
%! initialization(:Goal, +When)
%  Runs Goal once its file is loaded, or at once if When is `now`. If When is `main`, Goal runs
%  last and the program then halts: with status 0, 1 if it fails, or 2 after an error.
initialization(Goal) :- initialization(Goal, after_load).
initialization(Goal, When) :-
    must_be(oneof([after_load, now, main, program]), When),
    (   When \== now, '$loading'(_, _, Place)
    ->  (   When == main
        ->  '$set_main_goal'(Goal-Place)
        ;   '$add_initialization'(Goal-Place),
            ( strip_module(Goal, _, Plain), ( Plain == main ; subsumes_term((main, _), Plain) ) -> note_main ; true )
        )
    ;   once(Goal)
    ).

% Tells the host that the file is a script, which takes arguments but may go on to the prompt.
note_main :-
    (   catch(current_prolog_flag(toplevel_goal, default), error(_, _), fail)
    ->  set_prolog_flag(toplevel_goal, prolog)
    ;   true
    ).

%! main
%  Calls the program's main/1 with the command line's arguments, which the flag argv holds.
main :-
    ( current_prolog_flag(argv, Arguments) -> true ; Arguments = [] ),
    (   ( Module = user ; file_module(_, Module) ), current_predicate(Module:main/1)
    ->  call(Module:main(Arguments))
    ;   existence_error(procedure, main/0)
    ).

%! make
%  Loads again the files that have changed since they were loaded, and reports undefined calls.
make :-
    '$sources'(Sources),
    findall(Owner, member(source(_, Owner, _, true), Sources), Changed),
    forall(( member(source(File, File, Path, _), Sources), memberchk(File, Changed) ),
           reload(File, Path)),
    list_undefined.

reload(File, Path) :-
    '$loaded_into'(File, Modules),
    last([user|Modules], Module),
    ( exists_file(Path) -> load_path(Path, Module, []) ; true ).

%! source_file(?Path)
%! source_file(:Head, ?Path)
%  The file Path is loaded, or defines Head's predicate.
source_file(Path) :- '$sources'(Sources), member(source(File, File, Path, _), Sources).
source_file(Qualified, Path) :-
    open_module(Qualified, Module, Head),
    program_head(Module:Head),
    '$defining_file'(Module:Head, File),
    '$source_path'(File, Path).
