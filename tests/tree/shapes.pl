% Small programs whose search trees show one thing each.

mark(ann, 82).
mark(bob, 35).

grade(Mark, Grade) :-
    Mark >= 70, !,
    Grade = merit.
grade(Mark, Grade) :-
    Mark >= 40, !,
    Grade = pass.
grade(_, fail).

sign(X, Sign) :- ( X < 0 -> Sign = minus ; Sign = plus ).

first(X) :- ( X = 1 ; X = 2 ), !.

markup('</script><b>').
markup('<!--<script>').
markup('a "b" &amp; \\n').

tree(Depth) :- Depth > 0, Less is Depth - 1, tree(Less).
tree(Depth) :- Depth > 0, Less is Depth - 1, tree(Less).

natural(0).
natural(s(N)) :- natural(N).

parent(tom, bob).
parent(ann, joe).
parent(sue, kim).
parent(tom, liz).

child(C) :- parent(tom, C), !.

twins(a, X, X).
twins(b, f(1), f(2)).
twins(c, f(3), f(3)).

larger(X, Y, Z) :- ( X >= Y -> Z = X ; Z = Y ).

late(X) :- m:(X = 1, true), X > 1.
