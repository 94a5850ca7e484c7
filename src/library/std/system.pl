% File names, directories and waiting.

%! sleep(+Seconds)
%  Waits for Seconds, which may have a fraction.
sleep(Seconds) :- flush_output(user_output), sleep_in_naps(Seconds).

sleep_in_naps(Seconds) :- '$nap'(Seconds, Rest), (   Rest > 0 -> sleep_in_naps(Rest) ; true ).

%! pwd
%  Prints the working directory.
pwd :- absolute_file_name('.', Directory), writeln(Directory).

%! ls
%! ls(+Directory)
%  Prints the names in the working directory, or in Directory.
ls :- ls('.').
ls(Directory) :-
    directory_files(Directory, Names),
    forall(( member(Name, Names), \+ sub_atom(Name, 0, 1, _, '.') ),
           (   directory_file_path(Directory, Name, Path),
               ( exists_directory(Path) -> format('~w/~n', [Name]) ; writeln(Name) )
           )).

%! cd(+Directory)
%! chdir(+Directory)
%  Makes relative paths start in Directory.
cd(Directory) :- working_directory(_, Directory).
chdir(Directory) :- working_directory(_, Directory).

%! directory_file_path(?Directory, ?File, ?Path)
%  Path names File in Directory.
directory_file_path(Directory, File, Path) :-
    (   ( var(Directory) ; var(File) )
    ->  file_directory_name(Path, Directory), file_base_name(Path, File)
    ;   is_absolute_file_name(File) -> Path = File
    ;   sub_string(Directory, _, 1, 0, /) -> atomic_list_concat([Directory, File], Path)
    ;   atomic_list_concat([Directory, /, File], Path)
    ).

%! file_name_extension(?Base, ?Extension, ?Name)
%  Name is Base with Extension after a dot.
file_name_extension(Base, Extension, Name) :-
    (   nonvar(Extension), atom_concat('.', Bare, Extension) -> true ; Bare = Extension ),
    (   nonvar(Name)
    ->  atomic_list_concat(Parts, '.', Name),
        (   append([First|Others], [Last], Parts), prolog_to_os_filename(Ending, Last),
            \+ sub_atom(Ending, _, _, _, /)
        ->  (   nonvar(Bare), current_prolog_flag(windows, true)
            ->  downcase_atom(Bare, Lower), downcase_atom(Last, Lower)
            ;   atom_string(Bare, Last)
            ),
            atomic_list_concat([First|Others], '.', Base)
        ;   Bare = '', atom_string(Base, Name)
        )
    ;   must_be(nonvar, Base), must_be(nonvar, Extension),
        ( Bare == '' ; file_name_extension(_, Bare, Base) )
    ->  atom_string(Name, Base)
    ;   atomic_list_concat([Base, '.', Bare], Name)
    ).

%! expand_file_search_path(+File, -Path)
%  Path is one of the names that file_search_path/2 gives to File, such as `data(words)`.
expand_file_search_path(File, Path) :- must_be(ground, File), must_be(acyclic, File), source_name(File, 8, Path).

%! absolute_file_name(+File, -Absolute)
%  Absolute is the full path of File. For one such as `data(words)`, the first place that has it wins.
absolute_file_name(File, Absolute) :-
    (   is_file_term(File)
    ->  findall(Path, ( expand_file_search_path(File, Name), '$absolute_name'(Name, Path) ), Paths),
        ( member(Found, Paths), access_file(Found, exist) -> true ; Paths = [Found|_] ),
        Absolute = Found
    ;   '$absolute_name'(File, Absolute)
    ).

% `Directory/Name` or `Alias(Name)`.
is_file_term(File) :- compound(File), ( File = _/_ -> true ; compound_name_arity(File, _, 1) ).

%! absolute_file_name(+File, -Absolute, +Options)
%  Finds File by the options `extensions`, `file_type`, `access`, `relative_to`, `expand`,
%  `solutions` and `file_errors`.
absolute_file_name(File, Absolute, Options) :-
    is_list(Absolute), \+ is_list(Options), !,
    absolute_file_name(File, Options, Absolute).
absolute_file_name(File, Absolute, Given) :-
    '$option_list'(Given, Options),
    must_be(list, Options),
    option(solutions(Solutions), Options, first),
    must_be(oneof([first, all]), Solutions),
    option(file_errors(Errors), Options, error),
    must_be(oneof([error, fail]), Errors),
    (   Solutions == all
    ->  findall(Path, fitting_file(File, Options, Path), Found), list_to_set(Found, Paths)
    ;   findall(Path, once(fitting_file(File, Options, Path)), Paths)
    ),
    (   Paths == []
    ->  Errors == error, existence_error(source_sink, File)
    ;   member(Absolute, Paths)
    ).

fitting_file(Written, Options, Path) :-
    ( is_file_term(Written) -> expand_file_search_path(Written, File) ; File = Written ),
    option(file_type(Type), Options, txt),
    (   memberchk(Type, [txt, regular, prolog, source, directory]) -> true
    ;   lacking_feature(file_type, Type)
    ),
    (   option(extensions(Extensions), Options) -> true
    ;   ( Type == prolog ; Type == source ) -> findall(Own, user:prolog_file_type(Own, prolog), Extensions, [''])
    ;   Extensions = ['']
    ),
    ( option(expand(true), Options) -> expand_file_name(File, Files), member(One, Files) ; One = File ),
    (   option(relative_to(Place), Options)
    ->  (   exists_directory(Place) -> Directory = Place ; file_directory_name(Place, Directory) ),
        directory_file_path(Directory, One, Base)
    ;   Base = One
    ),
    ( member(Extension, Extensions) ; Extension = '' ),
    file_name_extension(Base, Extension, Name),
    absolute_file_name(Name, Path),
    findall(Access, ( member(Option, Options), option_canonical(Option, access(Access)) ), Accesses),
    forall(member(Access, Accesses), access_file(Path, Access)),
    (   Type == directory -> exists_directory(Path)
    ;   subtract(Accesses, [none], []) -> true
    ;   \+ exists_directory(Path)
    ).
