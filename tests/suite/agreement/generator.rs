//! Random programs and queries, from a grammar aimed at the compiler's special cases.
//!
//! Each seed keeps a random part of the grammar with random weights, so that some programs are
//! all guards and integers and others all lists and cuts. In a template, `$x` is a rule below or:
//!
//! | | |
//! |---|---|
//! | `$v`, `$n` | a variable that the clause has used, and a new one |
//! | `$p` | a call of an earlier predicate, and `$P` the same through `call/N` |
//! | `$s` | a call of the predicate itself |
//! | `$m` | a variable that stays the same through one template |

use super::term::Term;

/// The first template of each rule is always kept, and leads to an end.
const GRAMMAR: &[(char, &[&str])] = &[
    ('i', &["1", "0", "2", "3", "-1"]),
    ('k', &["$i", "$i", "a", "b", "c", "[]", "$w", "$N", "\"st\"", "\"tu\""]),
    ('w', &["4", "5", "6", "7", "8", "d", "k", "l", "m", "n", "o"]),
    (
        'N',
        &[
            "1.0",
            "0.0",
            "-0.0",
            "2.5",
            "1152921504606846975",
            "1152921504606846976",
            "-1152921504606846976",
            "9223372036854775808",
            "-36893488147419103232",
        ],
    ),
    ('t', &["$k", "$k", "$v", "$v", "$v", "$n", "_", "$c"]),
    (
        'c',
        &[
            "f($t)",
            "g($t, $t)",
            "f($t, $t)",
            "[$t|$t]",
            "[$t]",
            "[$t, $t|$v]",
            "$t - $t",
            "f(g($k, $t))",
            "h($t, $t, $t, $t, $t)",
            "$L",
        ],
    ),
    (
        'L',
        &[
            "[$k, $t, $k, $t]",
            "[$k, $k, $k]",
            "f(f(f(f(f(f(f($t)))))))",
            "w(1, 2, 3, 4, 5, 6, 7, 8, 9, $v, $t, $t, $k, $t)",
            "[1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2.5, $t]",
        ],
    ),
    // An argument of a head, of a call, and of a query.
    ('h', &["$n", "$n", "$n", "$v", "$k", "$k", "$c", "[$n|$n]", "f($k)", "_"]),
    ('a', &["$v", "$v", "$v", "$n", "$k", "$t"]),
    ('q', &["$i", "$n", "$n", "$v", "$k", "$k", "$c", "$L"]),
    ('o', &["$v", "$v", "$v", "$i", "$N"]),
    (
        'e',
        &[
            "$o",
            "$o",
            "$v + $i",
            "$v - $i",
            "($e) + ($e)",
            "($e) - ($e)",
            "($e) * ($e)",
            "($e) // ($e)",
            "($e) mod ($e)",
            "abs($e)",
        ],
    ),
    ('<', &["<", ">", "=<", ">=", "=:=", "=\\="]),
    (
        'y',
        &[
            "nonvar", "var", "var", "integer", "atom", "atomic", "number", "float", "compound",
            "callable", "string", "ground",
        ],
    ),
    (
        'T',
        &[
            "$y($v)",
            "$y($v)",
            "$v $< $i",
            "$v $< $v",
            "$o $< $o",
            "$e $< $e",
            "$v == $a",
            "$v \\== $a",
            "$a @< $a",
            "$v @>= $a",
            "$v \\= $t",
            "$v = $t",
            "\\+(($T))",
            "(integer($v), $v $< $i)",
        ],
    ),
    ('d', &["d($a, $a)", "d($k, $a)", "d($a, $k)", "d(f($k), $a)", "d($n, $n)"]),
    (
        'D',
        &[
            "assertz($d)",
            "asserta($d)",
            "retract($d)",
            "$d",
            "$d",
            "retractall($d)",
            "clause($d, true)",
            "assertz((d($h, $h) :- $T, !))",
            "asserta((d($h, $h) :- $D))",
            "retract(($d :- _))",
        ],
    ),
    (
        'C',
        &[
            "dif($v, $a)",
            "dif($t, $t)",
            "freeze($v, show($v))",
            "freeze($n, $g)",
            "freeze($v, ($T))",
            "freeze($v, ($v = $k ; $g))",
            "freeze($v, ($W))",
            "freeze($v, ($W)), ($v = $t -> $r ; $r)",
            "freeze($v, ($W)), $p",
            "put_attr($n, user, $k)",
            "put_attr($n, user, $k), $p",
            "(var($m) -> put_attr($m, user, $k) ; true), $m = $v, $r",
            "get_attr($v, user, $a)",
            "put_attr($m, user, $k), $g, (var($m) -> del_attr($m, user) ; true), $m = $t",
        ],
    ),
    // Woken goals that bind, cut and throw.
    (
        'W',
        &[
            "$v = $t",
            "($g ; $g), !",
            "!, $g",
            "member($v, [$k, $t]), !, $b",
            "throw(ball($t))",
            "$T, throw(ball($k))",
        ],
    ),
    (
        'E',
        &[
            "catch(($b), error($n, _), $g)",
            "catch(($b), ball($t), $g)",
            "catch($g, _, true)",
            "throw(ball($t))",
            "call_cleanup(once($g), show($w))",
            "call_cleanup(($b, true ; fail), show($w))",
        ],
    ),
    (
        'S',
        &[
            "b_setval(b, $t)",
            "b_getval(b, $a)",
            "nb_setval(n, $t)",
            "nb_getval(n, $n)",
            "duplicate_term(box(0), $m), $g, (setarg(1, $m, $t), $g ; true), show($m)",
            "duplicate_term(box(0), $m), ($g, nb_setarg(1, $m, $t), $g, fail ; show($m))",
            "$g, $m = box($i), show($m), nb_setarg(1, $m, $k)",
        ],
    ),
    // A goal that may change the term `S`, which is a `box/1`.
    (
        'A',
        &[
            "nb_setarg(1, S, $x)",
            "nb_setarg(1, S, $x)",
            "setarg(1, S, $x)",
            "member($m, [$x, $x]), nb_setarg(1, S, $m)",
            "freeze($m, fail), nb_setarg(1, S, $m)",
            "freeze($m, show($w)), nb_setarg(1, S, $m)",
            "($A ; $A)",
            "\\+(\\+(($A)))",
            "($A, fail ; S = box($x), !)",
            "$A, S = box($x)",
        ],
    ),
    // What a box holds, and a pattern for that.
    ('x', &["$i", "$i", "a", "f($i)", "[]", "[$i]"]),
    ('X', &["$x", "$n", "$n", "f($n)", "[$n|_]"]),
    // The head of a clause about a box after its name, and the body.
    (
        'H',
        &[
            "(S, _) :- $A, fail",
            "(S, _) :- $A, fail",
            "(S, $x) :- $A",
            "(S, $x) :- $A, !",
            "(S, _) :- S = box($X), $A, fail",
            "(box($X), $h)",
            "(box($X), $h) :- !",
            "(box($X), $h) :- $T",
            "(box($X), $h) :- $T, !",
            "(box($m), $m)",
            "(S, $x) :- S = box($X)",
            "(_, $n) :- $Y",
        ],
    ),
    // A box that is written in a body, where backtracking passes it again.
    (
        'Y',
        &[
            "member(_, [1, 2]), $m = box($i), show($m), nb_setarg(1, $m, $x)",
            "\\+((member(_, [1, 2]), $m = box($i), show($m), nb_setarg(1, $m, $x), fail))",
            "forall(member(_, [1, 2]), ($m = box($i), show($m), nb_setarg(1, $m, $x)))",
            "findall(a, (member(_, [1, 2]), $m = box($i), show($m), nb_setarg(1, $m, $x)), _)",
            "catch((member(_, [1, 2]), $m = box($i), show($m), nb_setarg(1, $m, $x)), _, true)",
            "member(_, [1, 2]), once(($m = box($i), show($m), nb_setarg(1, $m, $x)))",
            "member(_, [1, 2]), ($Y)",
        ],
    ),
    (
        'F',
        &[
            "arg($i, $v, $a)",
            "arg($a, $c, $a)",
            "arg($n, $v, $n)",
            "functor($v, $n, $n)",
            "functor($t, $a, $a)",
            "functor($n, f, 2)",
            "copy_term($t, $a)",
        ],
    ),
    (
        'M',
        &[
            "call(($b))",
            "once(($b))",
            "ignore($g)",
            "forall($g, $g)",
            "forall(($b), ($b))",
            "ignore(($b))",
            "findall($t, ($b), $n)",
            "$P",
        ],
    ),
    (
        'B',
        &[
            "($T -> $b ; $b)",
            "($T, $T -> $b ; $b)",
            "($b -> $b ; $b)",
            "($b ; $b)",
            "($b *-> $b ; $b)",
            "($b -> $b)",
            "($b *-> $b)",
            "\\+(($b))",
            "\\+(\\+($g))",
            "($T -> $b ; $T -> $b ; $b)",
            "($T -> $m = $t ; $m = $t), $g, show($m)",
            "($g, $m = $t ; $g), $g, show($m)",
            "($b ; true)",
        ],
    ),
    (
        'G',
        &[
            "$v = $t",
            "$n = $t",
            "$v = $v",
            "$v = g($v, $v)",
            "$c = $c",
            "$t = $v",
            "$n is $e",
            "$a is $e",
            "member($a, [$t, $t])",
            "between(1, 3, $n)",
            "show($v)",
            "show($t)",
            "true",
            "fail",
        ],
    ),
    (
        'g',
        &[
            "($G)", "($G)", "$p", "$p", "$p", "!", "($T)", "($B)", "($B)", "($M)", "($F)", "($E)",
            "($S)", "($C)", "($D)",
        ],
    ),
    ('b', &["$g", "$g", "$g, $g", "$g, $b"]),
    (
        'r',
        &[
            "$b",
            "true",
            "!",
            "$T",
            "$T, !",
            "$g, $v = $t, $v = $t, $r",
            "$T, !, $b",
            "$T, $b",
            "$T, $T, !, $b",
            "!, $b",
            "$v = $t, $r",
            "$b, !, $b",
            "$b, $b, show([$v, $v, $v])",
        ],
    ),
    // The body of a clause whose first argument is `[H|T]`, and whose `$s` passes `T`.
    (
        'R',
        &[
            "$s",
            "$g, $s",
            "$T, !, $s",
            "$T, $s",
            "$s, $g",
            "($T -> $s ; $g, $s)",
            "$n is $e, $s",
            "($s ; $g)",
        ],
    ),
    (
        'Q',
        &[
            "$p",
            "$p",
            "$p",
            "$p, $p",
            "$p, $g",
            "$g, $p",
            "freeze($n, show($w)), $p",
            "freeze($n, $g), $p",
            "freeze($n, ($W)), $p",
            "dif($n, $q), $p",
        ],
    ),
];

/// A program that defines `p0`, `p1` and so on, and the goals to run on it in order.
#[derive(Clone)]
pub struct Case {
    pub clauses: Vec<Term>,
    pub queries: Vec<Term>,
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e3779b97f4a7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d049bb133111eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }
}

struct Generator {
    random: Random,
    grammar: Vec<(char, Vec<&'static str>)>,
    arities: Vec<usize>,
    /// The predicate being defined, or the number of predicates in a query.
    current: usize,
    variables: Vec<String>,
}

pub fn generate(seed: u64) -> Case {
    let mut generator = Generator::new(seed);
    let mut clauses = Vec::new();
    for _ in 0..1 + generator.below(4) {
        clauses.extend(generator.predicate());
    }
    let facts = [0, 2, 12][generator.below(3)];
    let mut queries: Vec<Term> = (0..facts).map(|_| generator.term("assertz(d($h, $h))")).collect();
    queries.extend((0..10).map(|_| generator.term("$Q")));
    Case { clauses, queries }
}

/// A predicate whose earlier clauses change the term by which its later ones are chosen.
pub fn generate_assignments(seed: u64) -> Case {
    let mut generator = Generator::new(seed);
    let count = [2, 3, 4, 6, 8][generator.below(5)];
    let clauses = (0..count).map(|_| generator.term("p0$H")).collect();
    let queries = (0..6).map(|_| generator.term("p0(box($x), $n)")).collect();
    Case { clauses, queries }
}

impl Generator {
    fn new(seed: u64) -> Generator {
        let mut random = Random(seed);
        let mut grammar = Vec::new();
        for &(name, templates) in GRAMMAR {
            let mut kept = vec![templates[0]];
            for template in templates {
                kept.extend(vec![template; [0, 0, 1, 1, 3][random.below(5)]]);
            }
            grammar.push((name, kept));
        }
        Generator { random, grammar, arities: vec![], current: 0, variables: vec![] }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    fn predicate(&mut self) -> Vec<Term> {
        let arity = [1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 5, 9, 40][self.below(16)];
        let count = [1, 2, 2, 3, 3, 4, 5, 12][self.below(8)];
        let recursive = self.below(4) == 0;
        let name = format!("p{}", self.current);
        self.arities.push(arity);
        let mut clauses = Vec::new();
        for _ in 0..count {
            // A wide head of constants would never match.
            let rest: String =
                (1..arity).map(|_| if self.below(arity) < 4 { ", $h" } else { ", $n" }).collect();
            let template = match self.below(5) {
                0..=2 if recursive => format!("{name}([$h|T]{rest}) :- $R"),
                0 => format!("{name}($h{rest})"),
                _ => format!("{name}($h{rest}) :- $r"),
            };
            clauses.push(self.term(&template));
        }
        self.current += 1;
        clauses
    }

    fn term(&mut self, template: &str) -> Term {
        self.variables.clear();
        Term::read(&self.expand(template, 0))
    }

    fn variable(&mut self, new: bool) -> String {
        if new || self.variables.is_empty() {
            self.variables.push(format!("V{}", self.variables.len()));
            return self.variables[self.variables.len() - 1].clone();
        }
        let index = self.below(self.variables.len());
        self.variables[index].clone()
    }

    fn expand(&mut self, template: &str, depth: usize) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_string();
        let own = format!("M{}", self.below(1000));
        for piece in pieces {
            text += &match piece.chars().next().unwrap() {
                name @ ('v' | 'n') => self.variable(name == 'n'),
                'm' => own.clone(),
                'p' | 'P' if self.current == 0 => self.expand("member($a, [$k, $t])", depth + 1),
                name @ ('p' | 'P') => {
                    let callee = self.below(self.current).max(self.below(self.current));
                    let arity = self.arities[callee];
                    let in_query = self.current == self.arities.len();
                    let argument = |_| {
                        if self.below(arity) > 3 {
                            "$n"
                        } else if in_query {
                            "$q"
                        } else {
                            "$a"
                        }
                    };
                    let arguments: Vec<&str> = (0..arity).map(argument).collect();
                    let call = match name {
                        'P' if arity < 8 => format!("call(p{callee}, {})", arguments.join(", ")),
                        _ => format!("p{callee}({})", arguments.join(", ")),
                    };
                    self.expand(&call, depth + 1)
                }
                's' => {
                    let rest = ", $a".repeat(self.arities[self.current] - 1);
                    self.expand(&format!("p{}(T{rest})", self.current), depth + 1)
                }
                name => {
                    let rule = self.grammar.iter().position(|rule| rule.0 == name).unwrap();
                    let ends = "gbtceAY".contains(name) && depth > 4 + self.below(10);
                    let choice = if ends { 0 } else { self.below(self.grammar[rule].1.len()) };
                    let template = self.grammar[rule].1[choice];
                    let expanded = self.expand(template, depth + 1);
                    if name == 'c' { format!("({expanded})") } else { expanded }
                }
            };
            text += &piece[1..];
        }
        text
    }
}
