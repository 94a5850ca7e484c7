% Every timetable of nine tasks on one machine, each between its release and its deadline.
% expect: 290293
:- use_module(library(clpfd)).

tasks([task(0, 3, 24), task(2, 2, 20), task(0, 4, 27), task(5, 1, 15), task(3, 3, 20),
       task(8, 2, 26), task(0, 2, 12), task(6, 3, 23), task(1, 4, 22)]).

timetable(Starts) :- tasks(Tasks), windows(Tasks, Spans, Starts), apart(Spans), label(Starts).

windows([], [], []).
windows([task(Release, Length, Deadline)|Tasks], [Start-Length|Spans], [Start|Starts]) :-
    [Start, End] ins Release..Deadline, End #= Start + Length, windows(Tasks, Spans, Starts).

apart([]).
apart([Span|Spans]) :- apart(Spans, Span), apart(Spans).

apart([], _).
apart([Start-Length|Spans], Other-OtherLength) :-
    Start + Length #=< Other #\/ Other + OtherLength #=< Start,
    apart(Spans, Other-OtherLength).

main :- findall(x, timetable(_), All), length(All, Count), write(Count), nl.
