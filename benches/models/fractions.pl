% A/BC + D/EF + G/HI = 1 with the digits 1 to 9, in its six orders; ten times.
% expect: 60
:- use_module(library(clpfd)).

puzzle(Digits) :-
    Digits = [A, B, C, D, E, F, G, H, I], Digits ins 1..9, all_different(Digits), [X, Y, Z] ins 11..99,
    X #= 10*B + C, Y #= 10*E + F, Z #= 10*H + I, A*Y*Z + D*X*Z + G*X*Y #= X*Y*Z,
    label(Digits).

main :- findall(x, (between(1, 10, _), puzzle(_)), All), length(All, Count), write(Count), nl.
