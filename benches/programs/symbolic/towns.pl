% A join over two tables of forty facts: the pairs of towns that are about equally crowded.
% expect: 19

people(ashford, 4485). people(ashton, 6174). people(ashby, 8984). people(ashwick, 775).
people(ashmere, 7928). people(birchford, 4380). people(birchton, 1149). people(birchby, 2869).
people(birchwick, 2154). people(birchmere, 6391). people(elmford, 7985). people(elmton, 4339).
people(elmby, 6538). people(elmwick, 1970). people(elmmere, 4385). people(firford, 514).
people(firton, 3850). people(firby, 6987). people(firwick, 4879). people(firmere, 3283).
people(oakford, 6680). people(oakton, 2914). people(oakby, 1478). people(oakwick, 2573).
people(oakmere, 7588). people(pineford, 2375). people(pineton, 2466). people(pineby, 329).
people(pinewick, 387). people(pinemere, 3731). people(yewford, 3830). people(yewton, 3017).
people(yewby, 3027). people(yewwick, 5039). people(yewmere, 5438). people(hollyford, 3558).
people(hollyton, 3655). people(hollyby, 3276). people(hollywick, 3525). people(hollymere, 6578).

acres(ashford, 325). acres(ashton, 42). acres(ashby, 389). acres(ashwick, 444).
acres(ashmere, 189). acres(birchford, 169). acres(birchton, 290). acres(birchby, 86).
acres(birchwick, 359). acres(birchmere, 328). acres(elmford, 857). acres(elmton, 637).
acres(elmby, 620). acres(elmwick, 23). acres(elmmere, 630). acres(firford, 714).
acres(firton, 744). acres(firby, 366). acres(firwick, 87). acres(firmere, 337).
acres(oakford, 383). acres(oakton, 858). acres(oakby, 333). acres(oakwick, 512).
acres(oakmere, 733). acres(pineford, 343). acres(pineton, 209). acres(pineby, 512).
acres(pinewick, 503). acres(pinemere, 741). acres(yewford, 200). acres(yewton, 78).
acres(yewby, 282). acres(yewwick, 43). acres(yewmere, 787). acres(hollyford, 386).
acres(hollyton, 885). acres(hollyby, 433). acres(hollywick, 38). acres(hollymere, 582).

crowding(Town, C) :- people(Town, P), acres(Town, A), C is P * 100 // A.

alike(A, B) :- crowding(A, X), crowding(B, Y), X > Y, 20 * X < 21 * Y.

times(_).
times(N) :- N > 1, M is N - 1, times(M).

main :- times(600), alike(_, _), fail.
main :- findall(A-B, alike(A, B), Pairs), length(Pairs, N), write(N), nl.
