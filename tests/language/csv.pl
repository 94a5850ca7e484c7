% Comma-separated values.

case(phrase(csv(R), `a,1, 2 ,"x ""y"", z",,1e3\r\nb,-2,c,"two\nlines",é,0.5`), R,
     [[row(a, 1, ' 2 ', 'x "y", z', '', 1000.0), row(b, -2, c, 'two\nlines', é, 0.5)]]).
case(phrase(csv(R, [strip(true), case(down), functor(f), separator(0';)]), ` A ; 2\n`), R, [[f(a, 2)]]).
case(phrase(csv(R, [convert(false), skip_header('#')]), `#c\n1,a`), R, [[row('1', a)]]).
case(phrase(csv(R, [ignore_quotes(true)]), `"1",a`), R, [[row('"1"', a)]]).
case(phrase(csv(R, [match_arity(false)]), `a,b\nc`), R, [[row(a, b), row(c)]]).
case(phrase(csv(_), `a,b\nc`), _, error(domain_error(row_arity(2), 1))).
case(phrase(csv(R), `"a`), R, []).
case(phrase(csv(R), ``), R, [[]]).
case((phrase(csv([row(a, 'b,c', 1, "q\"")]), C), atom_codes(A, C)), A, ['a,"b,c",1,"q"""\r\n']).
case((open_string("a,\"b\n\nc\"\n1,2\n", S), csv_options(O, []),
      findall(R, (between(1, 3, _), csv_read_row(S, R, O)), Rs), close(S)), Rs,
     [[row(a, 'b\n\nc'), row(1, 2), end_of_file]]).
case((tmp_file(table, B), atom_concat(B, '.tsv', F), csv_write_file(F, [row('a,b', 1), row(c, 2)]),
      read_file_to_string(F, T, []), split_string(T, "\t", "", [First|_]),
      csv_read_file(F, Rs), findall(N-R, csv_read_file_row(F, R, [line(N)]), Ns), delete_file(F)),
     First-Rs-Ns, ["a,b"-[row('a,b', 1), row(c, 2)]-[1-row('a,b', 1), 2-row(c, 2)]]).
case((member(T, ["a,\"b\rc\"\r\r1,2\r", "a,\"b\rc\"\r\n1,2"]), open_string(T, S), csv_options(O, []),
      findall(R, (between(1, 3, _), csv_read_row(S, R, O)), Rs), close(S)), Rs,
     [[row(a, 'b\rc'), row(1, 2), end_of_file], [row(a, 'b\rc'), row(1, 2), end_of_file]]).
case(phrase(csv(R, [skip_header('#')]), `#c\r#d\r1,a\r#2,b`), R, [[row(1, a), row('#2', b)]]).
case((open_string("#c\n#d\n1\n#2\n", S), csv_options(O, [skip_header('#')]),
      findall(R, (between(1, 2, _), csv_read_row(S, R, O)), Rs), close(S)), Rs, [[row(1), row('#2')]]).
case((tmp_file(table, B), atom_concat(B, '.TSV', F), csv_write_file(F, [row(a, b)], [separator(0'\t)]),
      csv_read_file(F, Rs), delete_file(F)), Rs, [[row(a, b)]]).
case((open_string("a,b\nc\n", S), csv_options(O, []), csv_read_row(S, _, O), call_cleanup(csv_read_row(S, _, O), close(S))),
     _, error(domain_error(row_arity(2), 1))).
