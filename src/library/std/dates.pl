% Dates and times. A stamp counts seconds since 1970, and a date is
% date(Year, Month, Day, Hour, Minute, Second, West, ZoneName, IsSummer) or date(Year, Month, Day).

%! date(-Date)
%  Date is today, as `date(Year, Month, Day)`.
date(date(Year, Month, Day)) :-
    get_time(Now),
    stamp_date_time(Now, date(Year, Month, Day, _, _, _, _, _, _), local).

%! stamp_date_time(+Stamp, -DateTime, ?Zone)
%  DateTime is Stamp as `date/9`. Zone is `local`, 'UTC', or seconds west of Greenwich.
stamp_date_time(Stamp, DateTime, Zone) :-
    ( var(Zone) -> Zone = local ; true ),
    '$stamp_date'(Stamp, Zone, DateTime).

%! date_time_stamp(+DateTime, -Stamp)
%  Stamp is the moment of a `date/9` or `date/3`. Fields may overflow, as in the 32nd of January.
%  Without an offset the time is local. A time that the clocks skip moves forwards, and one that
%  they show twice is the first, unless its last field is `false`.
date_time_stamp(DateTime, Stamp) :-
    whole_date(DateTime, date(Year, Month, Day, Hour, Minute, Second, West, Name, IsSummer)),
    maplist(or_default, [Month, Day, Hour, Minute, Second], [1, 1, 0, 0, 0], Fields),
    ( nonvar(West) -> Zone = West ; Name == 'UTC' -> Zone = Name ; Zone = local ),
    '$date_stamp'([Year|Fields], Zone, IsSummer, Found),
    (   var(West)
    ->  '$stamp_date'(Found, Zone, date(_, _, _, _, _, _, West, OwnName, OwnSummer)),
        ignore(Name = OwnName), ignore(IsSummer = OwnSummer)
    ;   true
    ),
    Stamp = Found.

whole_date(Date, Whole) :-
    must_be(nonvar, Date),
    (   Date = date(Year, Month, Day) -> Whole = date(Year, Month, Day, 0, 0, 0, _, _, _)
    ;   Date = date(_, _, _, _, _, _, _, _, _) -> Whole = Date
    ;   type_error(date, Date)
    ).

or_default(Value, Default, Chosen) :- ( var(Value) -> Chosen = Default ; Chosen = Value ).

%! date_time_value(?Field, +DateTime, ?Value)
%  Value is a Field of a `date/9`: `year`, `month`, `day`, `hour`, `minute`, `second`, `utc_offset`,
%  `time_zone`, `daylight_saving`, `date` or `time`.
date_time_value(Field, date(Year, Month, Day, Hour, Minute, Second, West, Name, IsSummer), Value) :-
    Pairs = [year-Year, month-Month, day-Day, hour-Hour, minute-Minute, second-Second,
             utc_offset-West, time_zone-Name, daylight_saving-IsSummer, date-date(Year, Month, Day),
             time-time(Hour, Minute, Second)],
    ( var(Field) -> member(Field-Found, Pairs) ; memberchk(Field-Found, Pairs) ),
    Found \== (-),
    Value = Found.

%! format_time(+Output, +Format, +Time)
%! format_time(+Output, +Format, +Time, +Locale)
%  Writes a date, or a stamp in local time, by the directives of strftime, such as `%Y-%m-%d`. The
%  only locale is `posix`.
format_time(Output, Format, Time) :-
    (   number(Time)
    ->  Stamp = Time, stamp_date_time(Stamp, Date, local)
    ;   whole_date(Time, Given), copy_term(Given, Date), date_time_stamp(Date, Stamp)
    ),
    Date = date(_, _, _, _, _, _, West, Name, _),
    or_default(Name, -, Known),
    '$format_time'(Format, Stamp, West, Known, Text),
    format(Output, '~w', [Text]).
format_time(Output, Format, Time, Locale) :-
    ( Locale == posix -> format_time(Output, Format, Time) ; domain_error(locale, Locale) ).

%! parse_time(+Text, -Stamp)
%! parse_time(+Text, ?Format, -Stamp)
%  Stamp is the moment that Text names, in the Format `iso_8601` or `rfc_1123`. A time without an
%  offset is universal. Fails for any other text, and for a day or a time that does not exist.
parse_time(Text, Stamp) :- parse_time(Text, _, Stamp).
parse_time(Text, Format, Stamp) :- '$parse_time'(Text, Format, Stamp).

%! convert_time(+Stamp, -String)
%  String is Stamp in words and figures, in local time.
convert_time(Stamp, String) :- format_time(string(String), '%c', Stamp).

%! day_of_the_week(+Date, -Day)
%! day_of_the_year(+Date, -Day)
%  `date(Year, Month, Day)` falls on Day, counted from 1 for Monday or for the first of January.
day_of_the_week(Date, Day) :- day_number('%u', Date, Day).
day_of_the_year(Date, Day) :- day_number('%j', Date, Day).

day_number(Format, date(Year, Month, Day), Number) :-
    format_time(codes(Codes), Format, date(Year, Month, Day, 0, 0, 0, 0, -, -)),
    number_codes(Found, Codes),
    Number = Found.
