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

%! format_time(+Output, +Format, +Time)
%  Writes Time, a stamp or a `date/9`, with the common directives of strftime, such as `%Y-%m-%d`.
format_time(Output, Format, Time) :-
    ( number(Time) -> stamp_date_time(Time, Date, 0) ; Date = Time ),
    time_pieces(Format, Date, Text),
    format(Output, '~w', [Text]).

time_pieces(Format, Date, Text) :-
    atom_chars(Format, Chars), time_chars(Chars, Date, Pieces), atomics_to_string(Pieces, Text).

time_chars([], _, []).
time_chars([Char|Chars], Date, [Piece|Pieces]) :-
    (   Char == '%', Chars = [Letter|Rest]
    ->  ( time_piece(Letter, Date, Piece) -> true ; domain_error(time_directive, Letter) )
    ;   Piece = Char, Rest = Chars
    ),
    time_chars(Rest, Date, Pieces).

time_piece(Letter, Date, Piece) :-
    must_be(nonvar, Date),
    ( Date = date(Year, Month, Day, Hour, Minute, Second, _, _, _) -> true ; type_error(time, Date) ),
    (   memberchk(Letter-Value, [d-Day, m-Month, y-Year mod 100, 'H'-Hour, 'I'-((Hour + 11) mod 12 + 1),
                                 'M'-Minute, 'S'-floor(Second)])
    ->  Number is Value, format(string(Piece), '~`0t~d~2|', [Number])
    ;   memberchk(Letter-Format, [c-'%a %b %e %T %Y', (+)-'%c', 'D'-'%m/%d/%y', x-'%D', 'F'-'%Y-%m-%d',
                                  'R'-'%H:%M', 'T'-'%R:%S', 'X'-'%T'])
    ->  time_pieces(Format, Date, Piece)
    ;   memberchk(Letter-Long, [a-'A', b-'B'])
    ->  time_piece(Long, Date, Name), sub_atom(Name, 0, 3, _, Piece)
    ;   Letter == 'A'
    ->  day_of_the_week(date(Year, Month, Day), Index),
        nth1(Index, ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'],
             Piece)
    ;   Letter == 'B'
    ->  nth1(Month, ['January', 'February', 'March', 'April', 'May', 'June', 'July', 'August',
                     'September', 'October', 'November', 'December'], Piece)
    ;   Letter == e -> format(string(Piece), '~t~d~2|', [Day])
    ;   Letter == p -> ( Hour < 12 -> Piece = 'AM' ; Piece = 'PM' )
    ;   memberchk(Letter-Piece, ['Y'-Year, n-'\n', t-'\t', '%'-'%'])
    ).

%! convert_time(+Time, -String)
%  String is the stamp Time in words and figures, in universal time.
convert_time(Time, String) :- format_time(string(String), '%c', Time).

%! day_of_the_week(+Date, -Day)
%  `date(Year, Month, Day)` falls on Day, from 1 for Monday to 7.
day_of_the_week(date(Year, Month, Day), Weekday) :-
    Months is (Month + 9) mod 12,
    Years is Year - Months div 10,
    Leaps is Years div 4 - Years div 100 + Years div 400,
    Weekday is (Years + Leaps + (153 * Months + 2) div 5 + Day + 1) mod 7 + 1.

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
