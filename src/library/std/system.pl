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
        (   append([First|Others], [Last], Parts), \+ sub_atom(Last, _, _, _, /)
        ->  atom_string(Bare, Last), atomic_list_concat([First|Others], '.', Base)
        ;   Bare = '', atom_string(Base, Name)
        )
    ;   must_be(nonvar, Base), must_be(nonvar, Extension),
        ( Bare == '' ; file_name_extension(_, Bare, Base) )
    ->  atom_string(Name, Base)
    ;   atomic_list_concat([Base, '.', Bare], Name)
    ).

%! absolute_file_name(+File, -Absolute, +Options)
%  Finds File by the options `extensions`, `file_type`, `access`, `relative_to` and `file_errors`.
absolute_file_name(File, Absolute, Options) :-
    is_list(Absolute), \+ is_list(Options), !,
    absolute_file_name(File, Options, Absolute).
absolute_file_name(File, Absolute, Options) :-
    option(file_type(Type), Options, txt),
    option(access(Access), Options, none),
    (   option(extensions(Extensions), Options) -> true
    ;   ( Type == prolog ; Type == source ) -> Extensions = [pl, prolog, '']
    ;   Extensions = ['']
    ),
    (   option(relative_to(Place), Options)
    ->  (   exists_file(Place) -> file_directory_name(Place, Directory) ; Directory = Place ),
        directory_file_path(Directory, File, Base)
    ;   Base = File
    ),
    (   ( member(Extension, Extensions) ; Extension = '' ),
        file_name_extension(Base, Extension, Name),
        absolute_file_name(Name, Path),
        access_file(Path, Access),
        (   Type == directory -> exists_directory(Path)
        ;   Access == none -> true
        ;   \+ exists_directory(Path)
        )
    ->  Absolute = Path
    ;   option(file_errors(error), Options, error),
        existence_error(source_sink, File)
    ).
