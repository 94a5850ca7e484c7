% Every schedule of three jobs on three machines that ends in time, with reified orderings.
% expect: 700733
:- use_module(library(clpfd)).

jobs([[task(a, 3, _), task(b, 2, _), task(c, 2, _)],
      [task(a, 2, _), task(c, 1, _), task(b, 4, _)],
      [task(b, 4, _), task(c, 3, _), task(a, 1, _)]]).

schedule(Deadline) :-
    jobs(Jobs), each_job(Jobs, Deadline, Tasks), apart(Tasks), starts(Tasks, Starts), label(Starts).

each_job([], _, []).
each_job([Job|Jobs], Deadline, Tasks) :-
    in_order(Job, 0, Deadline), append(Job, Rest, Tasks), each_job(Jobs, Deadline, Rest).

in_order([], Free, Deadline) :- Free #=< Deadline.
in_order([task(_, Length, Start)|Tasks], Free, Deadline) :-
    [Start, End] ins 0..Deadline, Start #>= Free, End #= Start + Length,
    in_order(Tasks, End, Deadline).

apart([]).
apart([Task|Tasks]) :- apart(Tasks, Task), apart(Tasks).

apart([], _).
apart([task(Machine, Length, Start)|Tasks], task(Other, OtherLength, OtherStart)) :-
    (   Machine == Other
    ->  Before #<==> (Start + Length #=< OtherStart),
        After #<==> (OtherStart + OtherLength #=< Start),
        Before + After #= 1
    ;   true
    ),
    apart(Tasks, task(Other, OtherLength, OtherStart)).

starts([], []).
starts([task(_, _, Start)|Tasks], [Start|Starts]) :- starts(Tasks, Starts).

main :- findall(x, schedule(16), All), length(All, Count), write(Count), nl.
