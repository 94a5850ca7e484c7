later(date(Y, M, D, H, Mn, S), Seconds, date(Y2, M2, D2, H2, Mn2, S2)) :-
    date_time_stamp(date(Y, M, D, H, Mn, S, 0, -, -), Stamp),
    Later is Stamp + Seconds,
    stamp_date_time(Later, date(Y2, M2, D2, H2, Mn2, Float, _, _, _), 'UTC'),
    S2 is round(Float).

last_weekday(Year, Month, Weekday, Text) :-
    aggregate_all(max(Day), ( between(22, 31, Day), real_day(Year, Month, Day), day_of_the_week(date(Year, Month, Day), Weekday) ), Last),
    format_time(string(Text), "%A %d %B %Y", date(Year, Month, Last)).

real_day(Y, M, D) :- later(date(Y, M, D, 0, 0, 0), 0, date(Y, M, D, _, _, _)).
