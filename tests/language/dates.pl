% Stamps and dates, in zones that do not depend on the machine's.

case(date_time_stamp(date(2000, 1, 1, 0, 0, 0, 0, -, -), S), S, [946684800.0]).
case(date_time_stamp(date(2000, 14, 35, 0, 0, 0, 0, -, -), S), S, [983923200.0]).
case(date_time_stamp(date(2000, 1, 1, 1, 1, 1.5, 3600, -, -), S), S, [946692061.5]).
case(date_time_stamp(date(1969, 12, 31, 23, 59, 59, 0, -, -), S), S, [-1.0]).
case(date_time_stamp(date(_, 1, 1, 0, 0, 0, 0, -, -), _), _, error(instantiation_error)).
case((date_time_stamp(date(2000, 7, 1), S), stamp_date_time(S, D, local), date_time_value(date, D, V)), V,
     [date(2000, 7, 1)]).
case(stamp_date_time(0.25, D, 3600), D, [date(1969, 12, 31, 23, 0, 0.25, 3600, -, -)]).
case(stamp_date_time(0, _, mars), _, error(domain_error(timezone, mars))).
case(format_time(atom(A), '%j %u %V %G %e|%l %3f %f %s %z %:z %%', date(2020, 2, 3, 4, 5, 6.25, -7200, -, -)), A,
     ['034 1 06 2020  3| 4 250 250000 1580695506 +0200 +02:00 %']).
case(format_time(atom(A), '%F', date(2020, 2, 30)), A, ['2020-03-01']).
case(format_time(atom(A), '%Y é', date(20, 2, 3)), A, ['20 é']).
case((member(T, ['2020-02-03', '20200203', '2020-02-03T04:05', '2020-02-03 04:05:06', '2020-02-03T04:05:06Z',
                 '2020-02-03T04:05:06.5+01:00', 'Fri, 08 Dec 2006 15:29:44 GMT', soon]),
      parse_time(T, F, S)), F-S,
     [iso_8601-1580688000.0, iso_8601-1580688000.0, iso_8601-1580702700.0, iso_8601-1580702706.0,
      iso_8601-1580702706.0, iso_8601-1580699106.5, rfc_1123-1165591784.0]).
case(day_of_the_year(date(2020, 3, 1), N), N, [61]).
