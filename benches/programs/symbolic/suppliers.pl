% Queries that join three tables of facts, by first and by later arguments, with a negation.
% expect: 134

supplier(s1, hull). supplier(s2, york). supplier(s3, ely). supplier(s4, hull).
supplier(s5, hull). supplier(s6, york). supplier(s7, hull). supplier(s8, york).
supplier(s9, bath). supplier(s10, hull). supplier(s11, ely). supplier(s12, hull).

part(p1, grey, 3). part(p2, blue, 30). part(p3, blue, 25). part(p4, grey, 40).
part(p5, red, 38). part(p6, red, 16). part(p7, grey, 24). part(p8, red, 23).
part(p9, blue, 18). part(p10, blue, 8). part(p11, grey, 36). part(p12, blue, 3).
part(p13, grey, 40). part(p14, blue, 7). part(p15, blue, 35). part(p16, grey, 22).
part(p17, grey, 19). part(p18, blue, 9). part(p19, blue, 27). part(p20, grey, 35).
part(p21, blue, 30). part(p22, red, 11). part(p23, grey, 25). part(p24, grey, 31).
part(p25, red, 9). part(p26, grey, 6). part(p27, blue, 1). part(p28, blue, 7).
part(p29, blue, 37). part(p30, grey, 35).

ships(s1, p15, 30). ships(s1, p16, 60). ships(s1, p23, 70). ships(s1, p25, 70).
ships(s1, p28, 70). ships(s10, p12, 40). ships(s10, p15, 80). ships(s10, p17, 50).
ships(s10, p18, 80). ships(s10, p21, 70). ships(s10, p22, 70). ships(s10, p24, 30).
ships(s10, p28, 50). ships(s11, p11, 50). ships(s11, p14, 80). ships(s11, p2, 50).
ships(s11, p26, 70). ships(s11, p30, 10). ships(s11, p6, 60). ships(s11, p9, 50).
ships(s12, p1, 80). ships(s12, p10, 50). ships(s12, p14, 30). ships(s12, p15, 80).
ships(s12, p18, 10). ships(s12, p19, 20). ships(s12, p2, 80). ships(s12, p22, 40).
ships(s12, p23, 50). ships(s12, p24, 10). ships(s12, p3, 30). ships(s2, p10, 70).
ships(s2, p16, 10). ships(s2, p20, 80). ships(s2, p21, 90). ships(s2, p26, 90).
ships(s3, p11, 50). ships(s3, p14, 40). ships(s3, p15, 80). ships(s3, p17, 10).
ships(s3, p2, 40). ships(s3, p20, 80). ships(s3, p21, 50). ships(s3, p24, 30).
ships(s3, p28, 50). ships(s3, p4, 50). ships(s3, p8, 80). ships(s4, p11, 80).
ships(s4, p24, 90). ships(s4, p27, 20). ships(s4, p30, 10). ships(s4, p4, 30).
ships(s4, p5, 50). ships(s4, p6, 50). ships(s5, p10, 90). ships(s5, p11, 60).
ships(s5, p12, 50). ships(s5, p15, 90). ships(s5, p17, 10). ships(s5, p2, 80).
ships(s5, p21, 60). ships(s5, p30, 60). ships(s5, p6, 30). ships(s6, p11, 10).
ships(s6, p12, 10). ships(s6, p16, 50). ships(s6, p23, 90). ships(s6, p24, 80).
ships(s6, p28, 20). ships(s6, p30, 90). ships(s6, p5, 40). ships(s6, p6, 10).
ships(s7, p10, 70). ships(s7, p12, 70). ships(s7, p19, 80). ships(s7, p2, 70).
ships(s7, p27, 80). ships(s7, p3, 70). ships(s7, p4, 40). ships(s8, p10, 50).
ships(s8, p11, 80). ships(s8, p12, 20). ships(s8, p13, 50). ships(s8, p16, 10).
ships(s8, p28, 70). ships(s8, p4, 50). ships(s8, p6, 80). ships(s8, p9, 50).
ships(s9, p12, 30). ships(s9, p20, 30). ships(s9, p21, 80). ships(s9, p23, 90).
ships(s9, p25, 80). ships(s9, p28, 60). ships(s9, p30, 90). ships(s9, p5, 30).
ships(s9, p6, 70). ships(s9, p9, 90).

rivals(A, B, Part) :- supplier(A, City), ships(A, Part, _), ships(B, Part, _), A \== B, supplier(B, City).
heavy_load(S, Part) :- part(Part, _, Weight), ships(S, Part, Count), Weight * Count > 1200.
no_heavy_red(S) :- supplier(S, _), \+ ( ships(S, Part, _), part(Part, red, Weight), Weight > 25 ).

answer(rivals(A, B, Part)) :- rivals(A, B, Part).
answer(heavy(S, Part)) :- heavy_load(S, Part).
answer(light(S)) :- no_heavy_red(S).

times(_).
times(N) :- N > 1, M is N - 1, times(M).

main :- times(3000), answer(_), fail.
main :- findall(A, answer(A), All), length(All, N), write(N), nl.
