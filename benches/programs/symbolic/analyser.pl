% An abstract interpreter that finds an interval for each variable of a small imperative program,
% iterating each loop to a fixed point: environments, if-then-else and small arithmetic.
% expect: [31,0,11,10,1,40]

% A state is `dead` or a list of Name-range(Low, High). Bounds saturate at the limit.
limit(40).

run(_, dead, dead) :- !.
run([], State, State).
run([Statement|Statements], State0, State) :-
    step(Statement, State0, State1),
    run(Statements, State1, State).

step(set(Name, Expression), State0, State) :-
    value(Expression, State0, Range),
    store(State0, Name, Range, State).
step(if(Test, Then, Else), State0, State) :-
    assume(Test, State0, Yes), run(Then, Yes, AfterThen),
    opposite(Test, Negated),
    assume(Negated, State0, No), run(Else, No, AfterElse),
    join(AfterThen, AfterElse, State).
step(while(Test, Body), State0, State) :-
    assume(Test, State0, Inside),
    run(Body, Inside, After),
    join(State0, After, Joined),
    (   Joined == State0 -> opposite(Test, Negated), assume(Negated, State0, State)
    ;   step(while(Test, Body), Joined, State)
    ).

opposite(X < Y, X >= Y).
opposite(X >= Y, X < Y).

assume(Name < Bound, State0, State) :-
    value(Bound, State0, range(_, Most)),
    fetch(State0, Name, range(Low, High)),
    ( Most =< High -> Top is Most - 1 ; Top = High ),
    narrow(Low, Top, Name, State0, State).
assume(Name >= Bound, State0, State) :-
    value(Bound, State0, range(Least, _)),
    fetch(State0, Name, range(Low, High)),
    ( Least > Low -> Bottom = Least ; Bottom = Low ),
    narrow(Bottom, High, Name, State0, State).

narrow(Low, High, _, _, dead) :- Low > High, !.
narrow(Low, High, Name, State0, State) :- store(State0, Name, range(Low, High), State).

value(N, _, range(N, N)) :- integer(N), !.
value(Name, State, Range) :- atom(Name), !, fetch(State, Name, Range).
value(X + Y, State, Range) :-
    value(X, State, range(A, B)), value(Y, State, range(C, D)),
    Low is A + C, High is B + D, clamp(Low, High, Range).
value(X - Y, State, Range) :-
    value(X, State, range(A, B)), value(Y, State, range(C, D)),
    Low is A - D, High is B - C, clamp(Low, High, Range).
value(X * Y, State, Range) :-
    value(X, State, range(A, B)), value(Y, State, range(C, D)),
    Low is min(min(A * C, A * D), min(B * C, B * D)),
    High is max(max(A * C, A * D), max(B * C, B * D)),
    clamp(Low, High, Range).

clamp(Low, High, range(L, H)) :-
    limit(Limit),
    L is max(-Limit, min(Low, Limit)),
    H is max(-Limit, min(High, Limit)).

fetch([Name-Range|_], Name, Range) :- !.
fetch([_|State], Name, Range) :- fetch(State, Name, Range).

store([Name-_|State], Name, Range, [Name-Range|State]) :- !.
store([Other|State0], Name, Range, [Other|State]) :- store(State0, Name, Range, State).

join(dead, State, State) :- !.
join(State, dead, State) :- !.
join([], [], []).
join([Name-range(A, B)|Xs], [Name-range(C, D)|Ys], [Name-range(Low, High)|Zs]) :-
    Low is min(A, C), High is max(B, D), join(Xs, Ys, Zs).

program([ while(i < 12,
                [ set(j, 0),
                  while(j < i,
                        [ set(k, j), set(sum, 0),
                          while(k < 9,
                                [ if(k >= 4, [set(sum, sum + 1)], [set(odd, 1 - odd)]),
                                  set(k, k + 1) ]),
                          if(sum < j, [set(best, j * 2 - i)], [set(odd, odd * odd)]),
                          set(j, j + 1) ]),
                  set(i, i + 1) ]) ]).

widths([], []).
widths([_-range(Low, High)|State], [Width|Widths]) :- Width is High - Low, widths(State, Widths).

round(Widths) :-
    program(Program),
    Zero = range(0, 0),
    run(Program, [best-Zero, i-Zero, j-Zero, k-Zero, odd-Zero, sum-Zero], State),
    widths(State, Widths),
    !.

main :- times(11), round(_), fail.
main :- round(Result), write(Result), nl.

times(_).
times(N) :- N > 1, M is N - 1, times(M).
