% League tables from a season's results: counters kept as facts, grouping, and sorts of all kinds.
% expect: 16-69992
:- dynamic game/5, points/2.

main :- run(40).

run(Seasons) :-
    aggregate_all(bag(Winner-Score), ( between(1, Seasons, Season), season(Season, Winner, Score) ), Results),
    pairs_keys_values(Results, Winners, Scores),
    list_to_set(Winners, Champions), length(Champions, Count),
    sum_list(Scores, Total),
    writeln(Count-Total).

season(Season, Winner, Score) :-
    retractall(game(_, _, _, _, _)), retractall(points(_, _)),
    findall(Team, ( between(1, 40, N), atom_concat(team_, N, Team) ), Teams),
    forall(( nth1(I, Teams, Home), nth1(J, Teams, Away), I \== J ),
           ( For is (I * J + Season * I) mod 5, Against is (I + J * J + Season) mod 4, Day is (I + J) mod 39,
             assertz(game(Day, Home, Away, For, Against)) )),
    forall(game(_, Home, Away, For, Against), ( award(Home, For, Against), award(Away, Against, For) )),
    findall(row(Team, Points, Goals), ( points(Team, Points), aggregate_all(sum(G), scored(Team, G), Goals) ), Rows),
    predsort(by_rank, Rows, [row(Winner, Top, _)|_]),
    findall(Day-Best, ( setof(Margin-Home, Away^For^Against^( game(Day, Home, Away, For, Against), Margin is For - Against ), Margins),
                        last(Margins, Best) ), Days),
    sort(2, @>=, Days, [BestDay-_|_]),
    findall(Goals-(Home-Away), ( game(_, Home, Away, For, Against), Goals is For + Against ), Games),
    predsort(by_key, Games, Thrillers), length(Thrillers, Played),
    max_member(Most-_, Games),
    Score is Top + BestDay + Played + Most.

award(Team, For, Against) :-
    compare(Order, For, Against),
    memberchk(Order-Gain, [(>)-3, (=)-1, (<)-0]),
    ( retract(points(Team, Old)) -> true ; Old = 0 ),
    New is Old + Gain,
    assertz(points(Team, New)).

scored(Team, Goals) :- game(_, Team, _, Goals, _).
scored(Team, Goals) :- game(_, _, Team, _, Goals).

by_rank(Order, row(A, PointsA, GoalsA), row(B, PointsB, GoalsB)) :-
    compare(Order, rank(PointsB, GoalsB, A), rank(PointsA, GoalsA, B)).

by_key(Order, KeyA-A, KeyB-B) :- ( KeyA =:= KeyB -> compare(Order, A, B) ; compare(Order, KeyB, KeyA) ).
