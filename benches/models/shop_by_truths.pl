% Fisher and Thompson's six jobs on six machines: every ordering that ends by 59, by labelling truths.
% expect: 14859
:- use_module(library(clpfd)).

jobs([[3-1,1-3,2-6,4-7,6-3,5-6], [2-8,3-5,5-10,6-10,1-10,4-4], [3-5,4-4,6-8,1-9,2-1,5-7],
      [2-5,1-5,3-5,4-3,5-8,6-9], [3-9,2-3,5-5,6-4,1-3,4-1], [2-3,4-3,6-9,1-10,5-4,3-1]]).

schedule(Deadline) :-
    jobs(Jobs), each_job(Jobs, Deadline, Tasks), apart(Tasks, Orders, []), label(Orders).

each_job([], _, []).
each_job([Job|Jobs], Deadline, Tasks) :- in_order(Job, 0, Deadline, Tasks, Rest), each_job(Jobs, Deadline, Rest).

in_order([], Free, Deadline, Tasks, Tasks) :- Free #=< Deadline.
in_order([Machine-Length|Steps], Free, Deadline, [task(Machine, Length, Start)|Tasks], Rest) :-
    [Start] ins 0..Deadline, Start #>= Free, in_order(Steps, Start + Length, Deadline, Tasks, Rest).

apart([], Orders, Orders).
apart([Task|Tasks], Orders, Rest) :- apart(Tasks, Task, Orders, More), apart(Tasks, More, Rest).

apart([], _, Orders, Orders).
apart([task(Machine, Length, Start)|Tasks], task(Other, OtherLength, OtherStart), Orders, Rest) :-
    (   Machine == Other
    ->  Orders = [Before|More],
        Before #<==> (Start + Length #=< OtherStart),
        After #<==> (OtherStart + OtherLength #=< Start), Before + After #= 1
    ;   Orders = More
    ),
    apart(Tasks, task(Other, OtherLength, OtherStart), More, Rest).

main :- findall(x, schedule(59), All), length(All, Count), write(Count), nl.
