% File names and time.

%! sleep(+Seconds)
%  Waits for Seconds, which may have a fraction.
sleep(Seconds) :- flush_output(user_output), sleep_in_naps(Seconds).

sleep_in_naps(Seconds) :- '$nap'(Seconds, Rest), (   Rest > 0 -> sleep_in_naps(Rest) ; true ).

%! date(-Date)
%  Date is today, in universal time, as `date(Year, Month, Day)`.
date(date(Year, Month, Day)) :-
    get_time(Now),
    stamp_date_time(Now, date(Year, Month, Day, _, _, _, _, _, _), 0).

%! stamp_date_time(+Time, -DateTime, +Zone)
%  DateTime is Time as `date/9`. Zone is seconds west of Greenwich; `local` counts as 'UTC'.
stamp_date_time(Time, date(Year, Month, Day, Hour, Minute, Second, West, Name, -), Zone) :-
    (   integer(Zone) -> West = Zone, Name = (-) ; West = 0, Name = 'UTC' ),
    Minutes is (floor(Time) - West) div 60,
    Second is float(Time - West - Minutes * 60),
    Minute is Minutes mod 60,
    Hour is Minutes div 60 mod 24,
    % Years that start in March end in the leap day, and repeat every 146097 days.
    Days is Minutes div 1440 + 719468,
    Century is (4 * Days + 3) div 146097,
    InCentury is Days - 146097 * Century div 4,
    Years is (4 * InCentury + 3) div 1461,
    InYear is InCentury - 1461 * Years div 4,
    Months is (5 * InYear + 2) div 153,
    Day is InYear - (153 * Months + 2) div 5 + 1,
    Month is (Months + 2) mod 12 + 1,
    Year is 100 * Century + Years + Months div 10.

%! date_time_value(?Field, +DateTime, ?Value)
%  Value is a Field of DateTime: `year`, `month`, `day`, `hour`, `minute`, `second`, `date`, `time`.
date_time_value(Field, date(Year, Month, Day, Hour, Minute, Second, West, _, _), Value) :-
    member(Field-Value, [year-Year, month-Month, day-Day, hour-Hour, minute-Minute, second-Second,
                         utc_offset-West, date-date(Year, Month, Day),
                         time-time(Hour, Minute, Second)]).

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
