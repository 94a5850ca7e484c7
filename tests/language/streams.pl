% Streams in memory and on files.

reading(Text, Stream, Goal) :- setup_call_cleanup(open_string(Text, Stream), Goal, close(Stream)).
with_file(File, Goal) :- tmp_file(test, File), call_cleanup(once(Goal), delete_file(File)).
saved(File, Bytes) :- open(File, write, S, [type(binary)]), maplist(put_byte(S), Bytes), close(S).
decoded(Bytes, Codes) :- with_file(F, (saved(F, Bytes), read_file_to_codes(F, Codes, []))).
opened(Bytes, Options, S, Goal) :- with_file(F, (saved(F, Bytes), open(F, read, S, Options), call_cleanup(once(Goal), close(S)))).
written(Options, S, Goal, Bytes) :-
    with_file(F, (saved(F, []), open(F, write, S, Options), call_cleanup(once(Goal), close(S)),
                  read_file_to_codes(F, Bytes, [type(binary)]))).
or_invalid(Goal, Value) :- catch(Goal, error(io_error(read, _), _), Value = invalid).
position(Stream, Position) :- stream_property(Stream, position(Position)).

case(reading("aé", _S, (peek_char(_S, A), get_char(_S, B), get_code(_S, C), get_char(_S, D))),
     [A, B, C, D], [[a, a, 233, end_of_file]]).
case(reading("a", _S, (\+ at_end_of_stream(_S), get_char(_S, _), at_end_of_stream(_S))),
     yes, [yes]).
case(reading("a\r\nb", _S, (read_line_to_string(_S, A), read_line_to_codes(_S, B))),
     [A, B], [["a", [98]]]).
case(reading("", _S, read_line_to_string(_S, A)), A, [end_of_file]).
case(reading("abc", _S, (read_string(_S, 2, A), read_string(_S, N, B))),
     [A, N, B], [["ab", 1, "c"]]).
case(reading(" a , b", _S, (read_string(_S, ",", " ", E, A), read_string(_S, ",", " ", F, B))),
     [E, A, F, B], [[44, "a", -1, "b"]]).
case(reading("a. b.\n", _S, (read(_S, A), read(_S, B), read(_S, C))),
     [A, B, C], [[a, b, end_of_file]]).
case(reading("a\nbc", _S, (read_string(_S, 3, _), line_count(_S, L), line_position(_S, C))),
     [L, C], [[2, 1]]).
case(reading("  a.b", _S, (get(_S, A), skip(_S, 0'.), get0(_S, B))), [A, B], [[97, 98]]).
case(reading("Hi, it is 1.5.\n", _S, (see(_S), readln(X), see(user))),
     X, [['Hi', ',', it, is, 1.5, '.']]).
case(with_output_to(string(X), (write(a), with_output_to(atom(Y), write(b)), write(c))),
     [X, Y], [["ac", b]]).
case(with_output_to(atom(X), (catch(with_output_to(atom(_), throw(x)), x, true), write(a))),
     X, [a]).
case(with_output_to(atom(X), write(current_output, a)), X, [a]).
case(reading("a", _S, (see(_S), get_char(current_input, X), see(user))), X, [a]).
case(with_output_to(atom(X), fail), X, []).
case((current_output(S), \+ with_output_to(atom(_), fail), with_output_to(user_error, true), current_output(S)), yes, [yes]).
case(decoded([239, 187, 191, 97], X), X, [[97]]).
case(decoded([255, 254, 97, 0, 233, 0], X), X, [[97, 233]]).
case(opened([0, 255], [type(binary)], _S, (get_byte(_S, A), peek_byte(_S, B))), [A, B], [[0, 255]]).
case(opened([233], [encoding(iso_latin_1)], _S, get_code(_S, A)), A, [233]).
case(opened([255, 254, 13, 10], [encoding(octet)], _S, read_stream_to_codes(_S, X)), X, [[255, 254, 13, 10]]).
case(opened([255, 254, 128], [encoding(iso_latin_1)], _S, read_stream_to_codes(_S, X)), X, [[255, 254, 128]]).
case(opened([255, 254, 97, 0], [encoding(iso_latin_1), bom(true)], _S, get_char(_S, X)), X, [a]).
case(opened([200], [encoding(octet)], _S, get_byte(_S, X)), X, [200]).
case(opened([97, 13, 10], [newline(posix)], _S, read_stream_to_codes(_S, X)), X, [[97, 13, 10]]).
case(opened([97, 208, 182], [], _S, (get_char(_S, _), set_stream(_S, type(binary)), get_byte(_S, X))), X, [208]).
case(opened([195, 169, 13, 10, 13, 10], [], _S,
            (read_line_to_codes(_S, _), peek_char(_S, _), set_stream(_S, type(binary)), get_byte(_S, X))), X, [13]).
case(opened([0, 208, 182], [type(binary)], _S, (get_byte(_S, _), set_stream(_S, encoding(utf8)), get_code(_S, X))),
     X, [1078]).
case(opened([254, 255, 0, 97, 230], [], _S, (get_char(_S, _), set_stream(_S, encoding(cp1251)), get_code(_S, X))),
     X, [1078]).
case(opened([255, 254, 97, 0, 13, 0, 10, 0, 98, 0], [], _S,
            (read_line_to_codes(_S, _), position(_S, _P), get0(_S, _), set_stream_position(_S, _P), get_char(_S, X),
             stream_position_data(byte_count, _P, N))), [X, N], [[b, 8]]).
case(opened(`a.\r\n b.`, [], _S, (read(_S, _), read_term(_S, _, [term_position(_P)]), stream_position_data(byte_count, _P, N))),
     N, [5]).
case(written([newline(dos)], _S, nl(_S), X), X, [[13, 10]]).
case(written([bom(true), encoding(utf16le)], _S, write(_S, a), X), X, [[255, 254, 97, 0]]).
case(written([encoding(iso_latin_1)], _S, (stream_property(_S, encoding(E)), put_code(_S, 233)), X),
     [E, X], [[iso_latin_1, [233]]]).
case(written([encoding(ascii)], _S, catch(put_code(_S, 233), error(io_error(_, _), _), put_char(_S, ?)), X), X, [`?`]).
case(written([lock(forever)], _, true, _), yes, error(domain_error(stream_option, lock(forever)))).
case(written([type(binary), encoding(utf8)], _, true, _), yes, error(permission_error(open, source_sink, encoding(utf8)))).
case(written([], _S, (set_stream(_S, tty(true)), stream_property(_S, tty(X))), _), X, [true]).
case(opened(`ab`, [], _S, (get0(_S, _), catch(set_stream(_S, encoding(bom)), error(permission_error(X, _, _), _), true))),
     X, [encoding]).
case(set_stream(user_output, timeout(1)), yes, error(domain_error(stream_option, timeout(1)))).
case(term_string(_, "a", [comments(X)]), X, [[]]).
case(with_file(_F, (saved(_F, `"a".`), read_file_to_terms(_F, X, [double_quotes(codes)]))), X, [[[97]]]).
case(opened([], [], _S, (get_char(_S, A), get_char(_S, B))), [A, B], [[end_of_file, end_of_file]]).
case(opened([97], [alias=in], _, get_char(in, A)), A, [a]).
case((open_null_stream(_S), close(_S, [force=true])), yes, [yes]).
case((opened([97], [alias(in)], _, get_char(in, A)), \+ is_stream(in)), A, [a]).
case(opened(`abc`, [], _S, (get0(_S, _), position(_S, _P), get0(_S, _), set_stream_position(_S, _P), get_char(_S, X))),
     X, [b]).
case(with_file(_F, (tell(_F), write('a. '), told, append(_F), write('b.'), told, read_file_to_terms(_F, X, []))),
     X, [[a, b]]).
case(with_file(_F, (saved(_F, `a.`), see(_F), read(X), seen, size_file(_F, N), exists_file(_F))),
     [X, N], [[a, 2]]).
case((tmp_file_stream(_F, _S, [extension(pl), encoding(iso_latin_1)]), write(_S, é), close(_S),
      size_file(_F, N), delete_file(_F), file_name_extension(_, E, _F)), [N, E], [[1, pl]]).
case((tmp_file_stream(binary, _F, _S), put_byte(_S, 0), close(_S), size_file(_F, N), delete_file(_F)), N, [1]).
case(open(no_such_file, read, _), yes, error(existence_error(source_sink, no_such_file))).
case(open(_, read, _), yes, error(instantiation_error)).
case(open(a, mangle, _), yes, error(domain_error(io_mode, mangle))).
case(close(no_such_alias), yes, error(existence_error(stream, no_such_alias))).
case(get_char(user_output, _), yes, error(permission_error(input, stream, user_output))).
case(put_char(user_input, a), yes, error(permission_error(output, stream, user_input))).
case((stream_property(_S, alias(user_error)), stream_property(_S, output)), yes, [yes]).
case(delete_file(no_such_file), yes, error(existence_error(file, no_such_file))).
case(absolute_file_name(no_such_file, _, [access(read)]),
     yes, error(existence_error(source_sink, no_such_file))).
case((file_base_name('/a/b.c', X), file_directory_name('/a/b.c', Y), file_directory_name(a, Z)),
     [X, Y, Z], [['b.c', '/a', '.']]).
case(file_name_extension(B, E, 'a.b.c'), [B, E], [['a.b', c]]).
case((file_name_extension(a, '.b', X), file_name_extension('a.b', b, Y)), [X, Y], [['a.b', 'a.b']]).
case(directory_file_path(a, b, X), X, ['a/b']).
case(stamp_date_time(951827696, X, 'UTC'), X, [date(2000, 2, 29, 12, 34, 56.0, 0, 'UTC', -)]).
case(stamp_date_time(-1, X, 'UTC'), X, [date(1969, 12, 31, 23, 59, 59.0, 0, 'UTC', -)]).
case((setenv('FOURPORT_TEST', 1), getenv('FOURPORT_TEST', X)), X, ['1']).
case((set_random(seed(7)), _X is random(10^30), set_random(seed(7)), _X =:= random(10^30)),
     yes, [yes]).

% Invalid bytes are an error where they are read, and reading goes on after them.
case(opened([97, 228, 98], [encoding(utf8)], _S, findall(C, (between(1, 3, _), or_invalid(get_char(_S, C), C)), X)),
     X, [[a, invalid, b]]).
case(opened([97, 10, 228, 98, 10, 99], [], _S,
            findall(L, (between(1, 3, _), or_invalid(read_line_to_codes(_S, L), L)), X)), X, [[`a`, invalid, `c`]]).
case(opened(`% \xe9\\na. '\xe9\'. b /* \xe9\ */.`, [], _S, findall(T, (between(1, 3, _), or_invalid(read(_S, T), T)), X)),
     X, [[a, invalid, b]]).
case(opened([228], [], _S, (or_invalid(peek_char(_S, A), A), set_stream(_S, encoding(cp1251)), get_char(_S, B))),
     [A, B], [[invalid, д]]).
case(or_invalid(decoded([97, 226, 130], X), X), X, [invalid]).
case(opened([0xED, 0x40, 0'x], [encoding(shift_jis)], _S,
            (get_char(_S, _), position(_S, _P), get_char(_S, A), set_stream_position(_S, _P), get_char(_S, B))),
     [A, B], [[x, x]]).
case(with_output_to(atom(Outer), ( current_output(S),
                                   with_output_to(atom(Inner), (write(a), with_output_to(S, write(b)), write(c))) )),
     Outer-Inner, [b-ac]).
