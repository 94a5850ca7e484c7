% Whole files and trees of directories.

%! make_directory_path(+Directory)
%  Creates Directory, and those above it, unless they exist.
make_directory_path(Directory) :-
    (   exists_directory(Directory) -> true
    ;   file_directory_name(Directory, Parent),
        ( file_directory_name(Parent, Parent) -> true ; make_directory_path(Parent) ),
        (   exists_directory(Directory) -> true
        ;   exists_file(Directory) -> existence_error(directory, Directory)
        ;   make_directory(Directory)
        )
    ).

directory_entry(Directory, Name, Path) :-
    joined_path(Directory, '', Prefix),
    directory_files(Directory, Names),
    member(Name, Names), Name \== '.', Name \== '..',
    atom_concat(Prefix, Name, Path).

% Unlike directory_file_path/3, this never takes a name such as `~` for a whole path. An empty
% name of a directory is refused, since its entries would seem to lie in the root.
joined_path(Directory, Name, Path) :-
    (   string_length(Directory, 0) -> existence_error(directory, Directory)
    ;   sub_string(Directory, _, 1, 0, /) -> atomic_list_concat([Directory, Name], Path)
    ;   atomic_list_concat([Directory, /, Name], Path)
    ).

%! directory_member(+Directory, -Path, +Options)
%  Path is in Directory. The options are recursive(Bool), follow_links(Bool), hidden(Bool),
%  extensions(List), file_type(Type), access(Mode), file_errors(fail, warning or error), and the
%  patterns matches(Names), exclude(Names) and exclude_directory(Names).
directory_member(Directory, Path, Options) :-
    must_be(list, Options),
    must_be(text, Directory),
    directory_walk(Directory, [], Options, Path).

% Above holds the directories that lead here, since a link may lead back to one of them.
directory_walk(Directory, Above, Options, Path) :-
    catch(directory_entry(Directory, Name, Entry), error(Formal, Context),
          unreadable_directory(error(Formal, Context), Options)),
    \+ ( option(hidden(false), Options), sub_atom(Name, 0, 1, _, '.') ),
    (   is_wanted_member(Name, Entry, Options), Path = Entry
    ;   option(recursive(true), Options), exists_directory(Entry),
        \+ ( option(exclude_directory(Pattern), Options), wildcard_match(Pattern, Name) ),
        \+ ( read_link(Entry, _, _),
             ( option(follow_links(false), Options) ; member(Outer, [Directory|Above]), same_file(Outer, Entry) ) ),
        directory_walk(Entry, [Directory|Above], Options, Path)
    ).

unreadable_directory(Ball, Options) :-
    option(file_errors(Action), Options, warning),
    ( Action == error -> throw(Ball) ; Action == warning, print_message(warning, Ball), fail ).

is_wanted_member(Name, Path, Options) :-
    forall(( member(Given, Options), option_canonical(Given, Option) ), fits_member_option(Option, Name, Path)).

fits_member_option(Option, Name, Path) :-
    (   Option = extensions(Extensions) -> member(Extension, Extensions), file_name_extension(_, Extension, Name)
    ;   Option = file_type(directory) -> exists_directory(Path)
    ;   Option = file_type(regular) -> exists_file(Path)
    ;   Option = file_type(Type)
    ->  ( memberchk(Type, [prolog, source]) -> true ; lacking_feature(file_type, Type) ),
        fits_member_option(extensions([pl, prolog]), Name, Path)
    ;   Option = access(Mode) -> access_file(Path, Mode)
    ;   Option = matches(Pattern) -> wildcard_match(Pattern, Name)
    ;   Option = exclude(Pattern) -> \+ wildcard_match(Pattern, Name)
    ;   true
    ).

%! delete_directory_contents(+Directory)
%! delete_directory_and_contents(+Directory)
%  Deletes all that is in Directory, or that and Directory. Links are deleted, and not followed.
delete_directory_contents(Directory) :-
    forall(directory_entry(Directory, _, Path),
           ( exists_directory(Path) -> delete_directory_and_contents(Path) ; delete_file(Path) )).
delete_directory_and_contents(Directory) :-
    (   read_link(Directory, _, _) -> delete_file(Directory)
    ;   delete_directory_contents(Directory), delete_directory(Directory)
    ).

%! copy_file(+From, +To)
%  Copies a file to the file To, or into the directory To.
copy_file(From, To) :-
    ( exists_directory(To) -> file_base_name(From, Name), joined_path(To, Name, Target) ; Target = To ),
    % Opening it to write would empty it.
    ( exists_file(From), same_file(From, Target) -> permission_error(overwrite, file, Target) ; true ),
    setup_call_cleanup(open(From, read, In, [type(binary)]),
                       setup_call_cleanup(open(Target, write, Out, [type(binary)]), copy_stream_data(In, Out), close(Out)),
                       close(In)).

%! copy_directory(+From, +To)
%  Copies all that is in From into To, which is created if need be.
copy_directory(From, To) :-
    findall(Path, directory_member(From, Path, [recursive(true), file_errors(error)]), Paths),
    joined_path(From, '', Prefix),
    make_directory_path(To),
    forall(( member(Path, Paths), atom_concat(Prefix, Inner, Path), joined_path(To, Inner, Target) ),
           ( exists_directory(Path) -> make_directory_path(Target) ; copy_file(Path, Target) )).

%! relative_file_name(?Path, +Base, ?Relative)
%  Relative leads to Path from the directory of the file Base, or from Base if that ends in `/`.
relative_file_name(Path, Base, Relative) :-
    ( sub_string(Base, _, 1, 0, /) -> Directory = Base ; file_directory_name(Base, Directory) ),
    (   var(Path) -> directory_file_path(Directory, Relative, Joined), absolute_file_name(Joined, Path)
    ;   absolute_file_name(Path, Same), absolute_file_name(Base, Same) -> Relative = '.'
    ;   path_steps(Path, Steps), path_steps(Directory, Starts),
        common_prefix(Steps, Starts, Shared),
        append(Shared, Down, Steps), append(Shared, Up, Starts),
        findall('..', member(_, Up), Way, Down),
        ( Way == [] -> Relative = '.' ; atomic_list_concat(Way, /, Relative) )
    ).

path_steps(Path, Steps) :-
    absolute_file_name(Path, Absolute),
    atomic_list_concat(Parts, /, Absolute),
    exclude(==(''), Parts, Steps).

%! prolog_to_os_filename(?Path, ?Native)
%  Native is Path with the system's own mark between directories, in place of `/`.
prolog_to_os_filename(Path, Native) :-
    (   \+ current_prolog_flag(windows, true) -> Path = Native
    ;   var(Path) -> atomic_list_concat(Parts, \, Native), atomic_list_concat(Parts, /, Path)
    ;   atomic_list_concat(Parts, /, Path), atomic_list_concat(Parts, \, Native)
    ).
