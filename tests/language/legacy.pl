% Older names, dates, graphs and the depth limit.

natural(0).
natural(s(X)) :- natural(X).
endless --> endless.
:- table(linked/2).
linked(From, To) :- linked(From, Via), member(Via-To, [a-b, b-a]).
linked(a, b).
loop :- loop.
twice.
twice.
committed :- twice, !.
committed.

/* A comment may hold /* another */ one. */
graph(G) :- vertices_edges_to_ugraph([e], [b-c, a-b, a-d, d-c, a-b], G).

case(call_with_depth_limit(true, 5, R), R, [1]).
case(call_with_depth_limit(committed, 5, R), R, [2]).
case(call_with_depth_limit(natural(_), 3, R), R, [1, 2, 3, depth_limit_exceeded]).
case(call_with_depth_limit(loop, 5, R), R, [depth_limit_exceeded]).
case(call_with_depth_limit((twice, fail), 5, R), R, []).
case(call_with_depth_limit((twice, natural(s(0))), 5, _), yes, [yes, yes]).
case(call_with_depth_limit((loop -> X = a ; X = b), 5, _), X, [b]).
case(call_with_depth_limit(maplist(call, [loop]), 9, R), R, [depth_limit_exceeded]).
case(call_with_depth_limit(phrase(endless, []), 9, R), R, [depth_limit_exceeded]).
case(call_with_depth_limit((true, natural(s(0))), 9, R), R, [3]).
case((catch(call_with_depth_limit(throw(out), 1, _), out, true), natural(s(s(s(0))))), yes, [yes]).
case((once(call_with_depth_limit(natural(_), 1, _)), natural(s(s(s(0))))), yes, [yes]).
case((setof(Y, R^( call_with_depth_limit(linked(a, Y), 20, R), integer(R) ), L)), L, [[a, b]]).
case(once(call_with_depth_limit(\+ call(loop), 9, _)), yes, [yes]).
case(graph(G), G, [[a-[b, d], b-[c], c-[], d-[c], e-[]]]).
case((graph(G), edges(G, E)), E, [[a-b, a-d, b-c, d-c]]).
case((graph(G), neighbours(a, G, N)), N, [[b, d]]).
case((graph(G), reachable(b, G, R)), R, [[b, c]]).
case((graph(G), top_sort(G, S)), S, [[a, d, b, c, e]]).
case(top_sort([a-[b], b-[a]], S), S, []).
case((graph(G), transpose_ugraph(G, T)), T, [[a-[], b-[a], c-[b, d], d-[a], e-[]]]).
case((graph(G), del_vertices(G, [d, b], T)), T, [[a-[], c-[], e-[]]]).
case(del_edges([a-[b], b-[a]], [b-a], G), G, [[a-[b], b-[]]]).
case(add_edges([a-[]], [b-a], G), G, [[a-[], b-[a]]]).
case(add_vertices([b-[]], [a], G), G, [[a-[], b-[]]]).
case(ugraph_union([a-[b], b-[]], [a-[c], c-[]], G), G, [[a-[b, c], b-[], c-[]]]).
case(transitive_closure([a-[b], b-[a, c], c-[]], G), G, [[a-[a, b, c], b-[a, b, c], c-[]]]).
case((stamp_date_time(1000000000, D, 0), format_time(atom(A), '%A %B %F %I%p %D|%c', D)), A,
     ['Sunday September 2001-09-09 01AM 09/09/01|Sun Sep  9 01:46:40 2001']).
case((member(D, [date(2000, 2, 29), date(1900, 3, 1), date(2024, 1, 1)]), day_of_the_week(D, N)), N,
     [2, 4, 1]).
case(sformat(S, '~w!', [a]), S, ["a!"]).
case(swritef(S, '%w!', [a]), S, ["a!"]).
case(concat(X, b, ab), X, [a]).
case(write_to_chars(a+b, L), L, [`a+b`]).
case(read_from_chars(`f(a).`, T), T, [f(a)]).
case(merge([1, 3], [1, 2], L), L, [[1, 1, 2, 3]]).
case(sublist(integer, [1, a], L), L, [[1]]).
case('C'([a, b], H, T), H-T, [a-[b]]).
case(unknown(X, X), X, [trace]).
case(on_exception(B, raise_exception(a), true), B, [a]).
case((member(C, `a1_`), is_alpha(C)), C, [0'a]).
case((to_lower(0'A, L), to_upper(0'1, U), upper_lower(X, 0'b)), [L, U, X], [`a1B`]).
case(term_variables(f(X, Y, X), L, T), L-f(X, Y, T), [[A, B|C]-f(A, B, C)]).
case((numbervars(f(X, Y)), print(X-Y)), yes, output('A-B')).
case(format(user, '', []), yes, [yes]).

case(trim_stacks, yes, [yes]).
case((log(2, A), log10(100, B), log(1 + 0, C)), [A, B, C], [[0.6931471805599453, 2.0, 0.0]]).
case((sin(0, A), cos(0, B), tan(0, C)), [A, B, C], [[0.0, 1.0, 0.0]]).
case((asin(1, A), acos(1, B), atan(1, C), atan2(0, -1, D)), [A, B, C, D],
     [[1.5707963267948966, 0.0, 0.7853981633974483, 3.141592653589793]]).
case((floor(2.5, A), ceiling(2.1, B), round(-2.5, C), sign(-2, D)), [A, B, C, D], [[2, 3, -3, -1]]).
case(log(_, _), _, error(instantiation_error)).

% A program's own predicate wins over one of these names.
case((assertz(rooms:floor(attic, 3)), rooms:floor(Room, Level)), Room-Level, [attic-3]).

case((tmp_file_stream(text, File, S), format(S, 'compiled(yes).~n', []), close(S),
      compile(File), delete_file(File), compiled(X)), X, [yes]).
