% Small libraries: parts of terms, goals as data, text, events, mutexes and files.

numbered(Atom, n(Before), Before, After) :- atom(Atom), After is Before + 1.

variable_to_v(Term, v) :- var(Term).

:- dynamic(likes/2).
likes(ann, X) :- tasty(X).
likes(bo, tea).

% Goal runs in a new directory that holds a/b/, a/f.pl and .hidden, whose path it is given.
in_directory(Goal) :-
    tmp_file(tree, Top),
    setup_call_cleanup(make_tree(Top), once(call(Goal, Top)), delete_directory_and_contents(Top)),
    \+ exists_directory(Top).

make_tree(Top) :-
    directory_file_path(Top, 'a/b', Deep),
    make_directory_path(Deep),
    forall(member(Name, ['a/f.pl', '.hidden']),
           ( directory_file_path(Top, Name, File), open(File, write, Out), write(Out, 'é.'), close(Out) )).

members(Options, Names, Top) :-
    findall(Name, ( directory_member(Top, Path, Options), file_base_name(Path, Name) ), Found), msort(Found, Names).

copied(Names, Text, Top) :-
    directory_file_path(Top, a, From), directory_file_path(Top, c, To),
    copy_directory(From, To), members([], Names, To),
    directory_file_path(To, 'f.pl', File), read_file_to_string(File, Text, []).

case(foldsubterms([X, A, [X|A]]>>atom(X), f(a, _, g(b), [c]), [], S), S, [[c, b, a]]).
case(foldsubterms(numbered, f(a, Z, g(b)), T, 0, S), Z-T-S, [A-f(n(0), A, g(n(1)))-2]).
case((mapsubterms(variable_to_v, f(a, _), T), mapsubterms_var(variable_to_v, f(a, _), U)),
     T-U, [f(a, _)-f(a, v)]).
case(term_factorized(f(g(a), g(a), h(g(a)), h(g(a)), b, b), T, S),
     T-S, [f(A, A, B, B, b, b)-[A=g(a), B=h(A)]]).
case((X = f(X), term_factorized(X, T, S)), T-S, [A-[A=f(A)]]).
case(term_subsumer(f(a, b, a, c), f(x, b, x, d), G), G, [f(A, b, A, _)]).
case((X = g(a), member(T, [a, f(a), [a], f(X, X)]), term_size(T, N)), N, [0, 2, 3, 5]).
case((same_functor(f(a), B, N), same_functor(C, D, g, 2)), [B, N, C, D], [[f(_), 1, g(_, _), g(_, _)]]).
case((term_hash(f(a, _), 1, 1, H), term_hash(f(a, _), 2, 100, Open)), H-Open, [0-_]).
case((member(T, ['$VAR'(3), _, a]), var_number(T, N)), N, [3]).
case(max_var_number(f('$VAR'(3), '$VAR'(1)), -1, M), M, [3]).
case((varnumbers(f('$VAR'(1), '$VAR'(2), '$VAR'(2)), 2, f(Kept, X, Y)), Kept == '$VAR'(1)), X-Y, [A-A]).
case(varnumbers_names(f('$VAR'('X'), '$VAR'('A'), '$VAR'('X')), T, Names),
     T-Names, [f(A, B, A)-['A'=B, 'X'=A]]).
case((T = f(a), nb_linkval(linked, T), setarg(1, T, b), nb_getval(linked, V)), V, [f(b)]).
case((T = f(a), ( atom_to_term('g(h)', G, _), nb_linkarg(1, T, G), fail ; true )), T, [f(g(h))]).
case((current_output(S), member(X, [a, [], "s", 1, f(x), _, S]), blob(X, Type)),
     Type, [text, reserved_symbol, stream]).
case(rule(likes(_, tea), Rule), Rule, [(likes(ann, A):-tasty(A)), likes(bo, tea)]).
case((rule(likes(bo, _), _, Reference), clause(Head, true, Reference)), Head, [likes(bo, tea)]).

case((member(P, [f/1, m:f/2, f//1]), pi_head(P, H)), H, [f(_), m:f(_, _), f(_, _, _)]).
case((member(H, [a, m:f(_)]), pi_head(P, H)), P, [a/0, m:f/1]).
case(pi_head(_, _), yes, error(instantiation_error)).
case(pi_head(foo, _), yes, error(type_error(predicate_indicator, foo))).
case((head_name_arity(H, f, 1), most_general_goal(m:g(a), G)), H-G, [f(_)-(m:g(_))]).
case((member(A-B, [true-a, a-true, (a, b)-c]), mkconj(A, B, C)), C, [a, a, (a, b, c)]).
case((member(A-B, [fail-a, (a ; b)-c]), mkdisj(A, B, C)), C, [a, (a;b;c)]).
case((semicolon_list((a ; (b ; c) ; d), L), semicolon_list(G, [a, b])), L-G, [[a, b, c, d]-(a;b)]).
case((member(G, [(a, b), \+ a, !, call(a), _]), is_control_goal(G)), G, [(a, b), \+a]).
case((member(P, [a/1, a//1, m:a/1, _/1, a, 1/1]), is_predicate_indicator(P)), P, [a/1, a//1, m:a/1]).

case((X is erf(1), Y is erfc(0.5), Z is lgamma(5), format("~10f ~10f ~10f", [X, Y, Z])),
     yes, output('0.8427007929 0.4795001222 3.1780538303')).
case(_ is lgamma(0), yes, error(evaluation_error(float_overflow))).
case((member(To, [2, 1, 0]), X is nexttoward(1, To)), X, [1.0000000000000002, 1.0, 0.9999999999999999]).
case((X is powm(2, 100, 7), Y is powm(3 + 4, 10 ** 30, 10 ** 20 + 39), Z is powm(0, 0, 1)),
     [X, Y, Z], [[2, 3569739706734575610, 0]]).
case(_ is powm(2, -1, 7), yes, error(domain_error(not_less_than_zero, -1))).
case(_ is powm(2, 1, 0), yes, error(domain_error(not_less_than_one, 0))).
case((member(F, [sin(_), pi, _ + _, powm(_, _, _), foo, sin(_, _)]), current_arithmetic_function(F)),
     F, [sin(_), pi, _+_, powm(_, _, _)]).
case((current_arithmetic_function(F), F =.. [_|Ones], maplist(=(1), Ones), catch((_ is F, fail), error(Error, _), Error = type_error(evaluable, N))),
     N, []).

case((write_length('a b', N, [quoted(true)]), \+ write_length(abcd, _, [max_length(3)])), N, [5]).
case(indent_lines("* ", "a\n\n b\n", S), S, ["* a\n\n*  b\n"]).
case(indent_lines(\==("b"), "> ", "a\nb\n\nc\n", S), S, ["> a\nb\n> \n> c\n"]).
case(dedent_lines("  a\n \n   b\n  ", S, []), S, ["a\n\n b\n"]).
case((member(O, [[], [tab(8)], [chars(" ")]]), dedent_lines("\ta\n    b", S, O)),
     S, ["\ta\n    b", "    a\nb", "\ta\n    b"]).
case(interpolate_string("{X} { X} {x} {Y,none}", S, ['X' = f('A b')], []), S, ["f(A b) { X} {x} none"]).
case(interpolate_string("{Z}", _, [], []), yes, error(existence_error(template_var, 'Z'))).
case((string_bytes("é€", B, utf8), string_bytes(S, B, utf8), phrase(utf8_codes(Codes), B)),
     B-S-Codes, [[195, 169, 226, 130, 172]-"é€"-[233, 8364]]).
case(string_bytes("€", _, iso_latin_1), yes, error(representation_error(encoding))).
case((term_string(_, "/* a */ f('%', % b\n% c\n % d\n 0'%) % e", [comments(Cs)]), pairs_values(Cs, Texts)),
     Texts, [["/* a */", "% b\n% c", "% d", "% e"]]).
case((open_string("f.\n /*x*/ g.", S), read(S, _), read_term(S, _, [comments([P-T])]), stream_position_data(line_count, P, L)),
     L-T, [2-"/*x*/"]).
case((open_string("abcdé", S), copy_stream_data(S, current_output, 2), write(-), copy_stream_data(S, current_output)),
     yes, output('ab-cdé')).

case(print_term(f(x, [1, 2], 'A b', "s", X, _, X), [output(current_output)]),
     yes, output('f(x,[1,2],\'A b\',"s",A,_,A)')).
case(print_term(f(aaaa, [bbbb, cccc|d], g(dddd, e - f)), [output(current_output), right_margin(16)]),
     yes, output('f(aaaa,\n  [bbbb,cccc|d],\n  g(dddd,e-f))')).
case(print_term(key = f((aaaa, bbbb), - g(cccc, dddd)), [output(current_output), right_margin(10), fullstop(true), nl(true)]),
     yes, output('key = f(( aaaa,\n    bbbb\n  ),\n  -g(cccc,\n     dddd)).\n')).
case(print_term(functor(aaaaaa, bbbbbbbb), [output(current_output), right_margin(12), indent_arguments(2)]),
     yes, output('functor(\n  aaaaaa,\n  bbbbbbbb)')).
case(print_term(longer_name(aaaaaa, bbbbbbbb), [output(current_output), right_margin(12)]),
     yes, output('longer_name(aaaaaa,\n\t    bbbbbbbb)')).
case((X = f(X), print_term(X, [output(current_output)])), yes, output('_S1, % where\n    _S1=f(_S1)')).

case((listen(e(X), write(X)), listen(me, e(X), write(me)), listen(me, e(X), write(me)), broadcast(e(1))),
     yes, output(me1)).
case((unlisten(me), listening(Who, e(_), _)), Who, [user]).
case((listen(ask(X), member(X, [1, 2])), listen(ask(3), true), broadcast_request(ask(Y))), Y, [3, 1, 2]).
case((listen(u, fail), broadcast(u), unlisten(user, u), \+ listening(_, u, _)), yes, [yes]).

case((thread_self(T), is_thread(T), thread_property(T, status(S))), T-S, [main-running]).
case((with_mutex(m, member(X, [1, 2])), mutex_property(m, P)), X-P, [1-alias(m), 1-status(unlocked)]).
case((catch(with_mutex(m, throw(out)), out, true), mutex_property(m, status(S))), S, [unlocked]).
case((mutex_create(M), mutex_lock(M), mutex_trylock(M), mutex_unlock(M), mutex_property(M, P), mutex_unlock(M)),
     P, [status(locked(main, 1))]).
case(mutex_create(m), yes, error(permission_error(create, mutex, m))).
case(mutex_unlock(m), yes, error(permission_error(unlock, mutex, m))).
case((mutex_destroy(m), mutex_unlock(m)), yes, error(existence_error(mutex, m))).
case(with_mutex(f(x), true), yes, error(type_error(mutex, f(x)))).

case(in_directory(members([], Names)), Names, [['.hidden', a]]).
case(in_directory(members([recursive(true), hidden(false), exclude(b)], Names)), Names, [[a, 'f.pl']]).
case(in_directory(members([recursive(true), extensions([pl])], Names)), Names, [['f.pl']]).
case(in_directory(copied(Names, Text)), Names-Text, [[b, 'f.pl']-"é."]).
case((member(Base, ['/a/d/e', '/a/b/']), relative_file_name('/a/b/c', Base, R)), R, ['../b/c', c]).
case(prolog_to_os_filename(a, X), X, [a]).
