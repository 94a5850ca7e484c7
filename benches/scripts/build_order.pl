% Orders tasks by their dependencies, with lists as sets and lambdas that use a table of depths.
% expect: 78416
main :- run(12).

run(Projects) :-
    numlist(1, Projects, Seeds),
    maplist(project, Seeds, Scores),
    sum_list(Scores, Total),
    writeln(Total).

project(Seed, Score) :-
    numlist(1, 250, Numbers),
    maplist([N, task(N)-Needs]>>needs(Seed, N, Needs), Numbers, Tasks),
    stages(Tasks, [], Stages),
    findall(Task-Depth, ( nth1(Depth, Stages, Stage), member(Task, Stage) ), Pairs),
    list_to_assoc(Pairs, Depths),
    maplist([_-Needed, Span]>>( maplist([T, D]>>get_assoc(T, Depths, D), Needed, Ds), max_list([0|Ds], Span) ), Tasks, Spans),
    foldl(reach(Tasks), [task(250), task(249), task(248)], [], Reached),
    length(Reached, Count), sum_list(Spans, Sum),
    Score is Count + Sum.

needs(Seed, N, Needs) :-
    findall(task(M), ( between(1, 3, K), M is N - 1 - (N * K * 7 + Seed * K) mod 23, M >= 1 ), All),
    sort(All, Needs).

stages([], _, []) :- !.
stages(Tasks, Done, [Stage|Stages]) :-
    partition([_-Needs]>>subset(Needs, Done), Tasks, Ready, Waiting),
    pairs_keys(Ready, Stage),
    union(Done, Stage, More),
    stages(Waiting, More, Stages).

reach(Tasks, Task, Seen0, Seen) :-
    (   memberchk(Task, Seen0) -> Seen = Seen0
    ;   memberchk(Task-Needs, Tasks), foldl(reach(Tasks), Needs, [Task|Seen0], Seen)
    ).
