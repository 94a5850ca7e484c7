% Fisher and Thompson's six jobs on six machines: first schedules, with `#\/`, by labelling the starts.
% expect: 24
:- use_module(library(clpfd)).

jobs([[3-1,1-3,2-6,4-7,6-3,5-6], [2-8,3-5,5-10,6-10,1-10,4-4], [3-5,4-4,6-8,1-9,2-1,5-7],
      [2-5,1-5,3-5,4-3,5-8,6-9], [3-9,2-3,5-5,6-4,1-3,4-1], [2-3,4-3,6-9,1-10,5-4,3-1]]).

schedule(Deadline) :-
    jobs(Jobs), each_job(Jobs, Deadline, Tasks), apart(Tasks), starts(Tasks, Starts), label(Starts).

each_job([], _, []).
each_job([Job|Jobs], Deadline, Tasks) :- in_order(Job, 0, Deadline, Tasks, Rest), each_job(Jobs, Deadline, Rest).

in_order([], Free, Deadline, Tasks, Tasks) :- Free #=< Deadline.
in_order([Machine-Length|Steps], Free, Deadline, [task(Machine, Length, Start)|Tasks], Rest) :-
    [Start] ins 0..Deadline, Start #>= Free, in_order(Steps, Start + Length, Deadline, Tasks, Rest).

apart([]).
apart([Task|Tasks]) :- apart(Tasks, Task), apart(Tasks).

apart([], _).
apart([task(Machine, Length, Start)|Tasks], task(Other, OtherLength, OtherStart)) :-
    (   Machine == Other
    ->  Start + Length #=< OtherStart #\/ OtherStart + OtherLength #=< Start
    ;   true
    ),
    apart(Tasks, task(Other, OtherLength, OtherStart)).

starts([], []).
starts([task(_, _, Start)|Tasks], [Start|Starts]) :- starts(Tasks, Starts).

main :- findall(x, (between(1, 6, _), between(55, 58, D), \+ \+ schedule(D)), All), length(All, Count), write(Count), nl.
