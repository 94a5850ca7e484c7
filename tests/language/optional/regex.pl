% Regular expressions.

groups(Regex, Text, Options, Pairs) :- re_matchsub(Regex, Text, Match, Options), dict_pairs(Match, _, Pairs).

% What the pattern finds in each text, or `no`.
found(Regex, Texts, Options, Parts) :- maplist(found_in(Regex, Options), Texts, Parts).

found_in(Regex, Options, Text, Part) :-
    ( groups(Regex, Text, [capture_type(atom)|Options], [0-Whole|_]) -> Part = Whole ; Part = no ).

whole(Match, [Part|Parts], Parts) :- dict_pairs(Match, _, [0-Part]).

case((re_match("^a.c$"/i, 'ABC'), \+ re_match(`b`, "ac")), yes, [yes]).
case(groups("(?<y_I>\\d+)-(?<m>\\d+)(x)?(z)?(w)?", "on 2020-05z", [], L),
     L, [[0-"2020-05z", 3-"", 4-"z", m-"05", y-2020]]).
case(groups("(?<a_A>.)(?<b_R>.)(?<c_T>.*)", "éèf(1)", [], L), L, [[0-"éèf(1)", a-é, b-(1-1), c-f(1)]]).
case((member(F, [a, r, t]), groups("\\d+"/F, "é12", [], L)), L, [[0-'12'], [0-(1-2)], [0-12]]).
case(groups("(a)(?<n>b)", ab, [auto_capture(false)], L), L, [[0-"ab", n-"b"]]).
case((re_compile("a+", R, [caseless(true)]), groups(R, "xAA", [], L), blob(R, Type)),
     L-Type, [[0-"AA"]-regex]).
case(groups("(?<a_X>.)", a, [], _), yes, error(existence_error(re_type_flag, 'X'))).
case(re_match("a"/z, a), yes, error(existence_error(re_flag, z))).
case(re_match("(", a), yes, error(syntax_error('missing closing parenthesis'))).
case(re_match(a, 1), yes, error(type_error(text, 1))).
case(re_match(a, a, [start(5)]), yes, error(domain_error(offset, 5))).

% Where the syntax of other engines differs.
case(found("\\w+\\b", ['aé', 'é'], [], L), L, [[a, no]]).
case(found("\\w+", ['aé'], [ucp(true)], L), L, [[aé]]).
case(found("a$", ['a\n', 'a\n\n'], [], L), L, [[a, no]]).
case(found("\\n^"/m, ['a\nb', 'a\n'], [], L), L, [['\n', no]]).
case(found("a{,2}|\\<\\h", [aa, 'a{,2}', '< '], [], L), L, [[no, 'a{,2}', '< ']]).
case(found("[[a&&b~~]+[]\\d-]", ['[&~]', 'a-', ab], [], L), L, [['[&~]', 'a-', no]]).
case(found("[^[:alpha:]\\s]+", ['ab 1é'], [], L), L, [['1é']]).
case(found("\\Qa.\\E\\x41\\101\\cJ", ['a.AA\n', 'abAA\n'], [], L), L, [['a.AA\n', no]]).
case(found("a [ ] b # c"/x, ['a b', ab], [], L), L, [['a b', no]]).
case(found("(a(?i)b)c", [aBc, aBC], [], L), L, [[aBc, no]]).
case(found("(?<q>['\"]).*?\\k<q>(.)\\2", ['"a\'b"cc'], [], L), L, [['"a\'b"cc']]).
case(found("(?<=a)b++(?!c)", [abb, abbc], [], L), L, [[bb, no]]).
case(found(b, [ab, aab], [anchored(true), start(1)], L), L, [[b, no]]).
case(found("^a|b$", [ab], [bol(false), eol(false)], L), L, [[no]]).
case(groups("-(\\S?)*", "-ab", [], L), L, [[0-"-ab", 1-""]]).
case(found("(|a)*", [aa], [], L), L, [['']]).
case(found("a*", [baa], [empty(false)], L), L, [[aa]]).
case(found("a+", [aa], [greedy(false)], L), L, [[a]]).

case(re_foldl(whole, "a."/a, "abacad", L, [], []), L, [[ab, ac, ad]]).
case(re_split("a+", "baacaa", L), L, [["b", "aa", "c", "aa", ""]]).
case(re_split("\\d+"/n, "a1b", L), L, [[a, 1, b]]).
case((member(F, ['', g, ga]), re_replace("a+"/F, "[$0]", "caata", S)),
     S, ["c[aa]ta", "c[aa]t[a]", 'c[aa]t[a]']).
case(re_replace("(?<n_I>\\d+)(.)", "${n}0 \\2 $$2 $", "a007x", S), S, ["a70 x $2 $"]).
case(re_replace("(a)|(b)", "[$1]", b, S), S, ["[]"]).
