% The postfix operators [] and {}, and lists written with dots.

:- op(100, yf, []), op(100, xf, {}).

canonical(Text) :- term_to_atom(Term, Text), write_term(Term, [quoted(true), ignore_ops(true)]).

case(canonical('row[1][2,3]'), yes, output('[]([2,3],[]([1],row))')).
case(canonical('-a[1]+b[]'), yes, output('+(-([]([1],a)),[](b))')).
case(canonical('[a[1],[],[2]]'), yes, output('[[]([1],a),[],[2]]')).
case((term_to_atom(T, 'f(x){y}'), T =.. L), L, [[{}, {y}, f(x)]]).
case(catch(term_to_atom(_, 'f(x){y}{z}'), error(syntax_error(_), _), fail), yes, []).
case(writeq(f(row[1][2], (a+b)[1], x = [], a {b}, [](a, b))), yes, output('f(row[1][2],(a+b)[1],x=([]),a {b},[](a,b))')).
case(write_term(['A', [b]|c], [dotlists(true), quoted]), yes, output('.(\'A\',.(.(b,[]),c))')).
case(term_string(T, ".(a,.(b,[]))-[c]", [dotlists(true)]), T, [[a, b]-[c]]).
