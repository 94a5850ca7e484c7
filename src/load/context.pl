% What a directive or a hook may ask about the load under way, and declarations of other systems.

%! prolog_load_context(?Key, ?Value)
%  While a file loads, Value is its `module`, `source`, `directory`, `dialect` or `stream`, the
%  included `file`, the latest `term` with its `term_position` and `variable_names`, or whether
%  it is a `script` or is `reloading`. With no load under way there is still a `module`.
prolog_load_context(Key, Value) :-
    source_module(Module),
    ( '$loading'(Owner, _, at(File, _, _)) -> true ; Owner = 0, File = 0 ),
    (   var(Key)
    ->  member(Key, [module, file, source, stream, directory, dialect, term_position, script,
                     variable_names, term, reloading])
    ;   true
    ),
    load_context(Key, Owner, Module, File, Found),
    Value = Found.

load_context(module, _, Module, _, Module).
load_context(file, _, _, File, Path) :- '$source_path'(File, Path).
load_context(source, Owner, _, _, Path) :- '$source_path'(Owner, Path).
load_context(stream, _, _, File, Stream) :- File > 0, '$load_stream'(Stream).
load_context(directory, _, _, File, Directory) :-
    '$source_path'(File, Path), file_directory_name(Path, Directory).
load_context(dialect, _, _, _, Dialect) :- ( '$dialect'(Declared) -> Dialect = Declared ; Dialect = swi ).
load_context(term_position, _, _, File, Position) :- File > 0, '$term_position'(Position).
load_context(script, Owner, _, _, IsScript) :-
    (   '$stored_flag'(script_files, Scripts), member(Script, Scripts), loaded_source(Script, Owner)
    ->  IsScript = true
    ;   IsScript = false
    ).
load_context(variable_names, _, _, _, Bindings) :- ( '$global'('$variable_names', Found) -> Bindings = Found ; Bindings = [] ).
load_context(term, _, _, _, Term) :- '$global'('$term', Term).
load_context(reloading, _, _, _, true) :- '$is_reloading'.
load_context(reload, _, _, _, true) :- '$is_reloading'.

% The module into which clauses go, and whose hooks expand them.
source_module(Module) :-
    (   '$loading'(_, Found, _) -> true
    ;   running_test(subject(Found, _, _, _)) -> true
    ;   '$stored_flag'(toplevel_module, Found) -> true
    ;   Found = user
    ),
    Module = Found.

%! source_location(-Path, -Line)
%  The term that is being loaded begins at this line of this file.
source_location(Path, Line) :-
    '$loading'(_, _, at(File, Start, _)), '$source_path'(File, Path), '$source_line'(File, Start, Line).

%! style_check(+Change)
%  `-singleton` and `-discontiguous` turn those warnings off for the rest of the file; `+` turns
%  them on.
style_check(Change) :-
    must_be(nonvar, Change),
    (   is_list(Change) -> maplist(style_check, Change)
    ;   memberchk(Change-Checked, [(+Style)-true, (-Style)-false])
    ->  flatten([Style], Styles), forall(member(One, Styles), set_style(One, Checked))
    ;   type_error(style_name, Change)
    ).

% A warning that we never give can be turned off, but not on.
set_style(Style, Checked) :-
    must_be(atom, Style),
    (   memberchk(Style, [singleton, discontiguous]) -> '$style'(Style, Checked)
    ;   Checked == false -> true
    ;   lacking_feature(style_name, Style)
    ).

%! no_style_check(+Style)
%  Quintus Prolog's way to turn off the warning `single_var` or `discontiguous`.
no_style_check(Style) :- ( Style == single_var -> set_style(singleton, false) ; set_style(Style, false) ).

%! require(:Indicators)
%  Checks that the library or the program has these predicates.
require(Indicators) :- each_indicator(Indicators, require_one).

require_one(Module:Indicator) :-
    ( plain_export(Indicator, Name/Arity) -> true ; type_error(predicate_indicator, Indicator) ),
    functor(Head, Name, Arity),
    ( '$callee'(Module, Head, _, _) -> true ; existence_error(procedure, Name/Arity) ).

%! license(+Name)
%! license(+Name, +Part)
%! predicate_options(+Indicator, +Argument, +Options)
%! noprofile(+Indicators)
%  Notes for other tools: accepted, and without effect.
license(_).
license(_, _).
predicate_options(_, _, _).
noprofile(_).
