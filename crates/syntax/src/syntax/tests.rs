//! Reading and writing, without the machine.

use super::*;
use crate::term::{Atom, Atoms, Cell, Entry, Heap, compare};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestCaseResult, TestRng, TestRunner};

struct Bench {
    heap: Heap,
    atoms: Atoms,
    operators: Operators,
    iso: bool,
}

impl Bench {
    fn new(iso: bool) -> Bench {
        let mut atoms = Atoms::default();
        atoms.set_iso_lists(iso);
        Bench { heap: Heap::default(), operators: Operators::new(&mut atoms, iso), atoms, iso }
    }

    fn reader(&mut self) -> Reader<'_> {
        let Bench { heap, atoms, operators, iso } = self;
        Reader { heap, atoms, operators, dialect: Dialect::new(*iso) }
    }

    fn read(&mut self, text: &str) -> Result<Read, Problem> {
        self.reader().read_text(text).map(Option::unwrap).map_err(|error| error.problem)
    }

    fn write(&self, term: Cell, options: &WriteOptions) -> String {
        let mut text = String::new();
        _ = write_term(&self.heap, &self.atoms, &self.operators, term, options, &mut text);
        text
    }
}

/// Each line is a text, `==>`, and what `writeq` makes of it or why it does not read.
fn check(iso: bool, options: WriteOptions, cases: &str) {
    for (text, expected) in cases.trim().lines().map(|line| line.split_once(" ==> ").unwrap()) {
        let mut bench = Bench::new(iso);
        let found = bench.read(text).map(|read| bench.write(read.term, &options));
        assert_eq!(found.unwrap_or_else(|problem| format!("{problem:?}")), expected, "{text}");
    }
}

#[test]
fn default_dialect() {
    let cases = r#"
        [- 1, -(1), -1, - -1, 1 - -1, -(-(a)), -(-), +1] ==> [- 1,- 1,-1,- -1,1- -1,- -a,- (-),+1]
        1 - (2 - 3) - 4 * (5 + 6) ==> 1-(2-3)-4*(5+6)
        f(a :- b, (c, d), [e :- f | g], h | i) ==> f((a:-b),(c,d),[(e:-f)|g],(h|i))
        (a, b) mod c + 1 mod (2 + 3) ==> (a,b)mod c+1 mod (2+3)
        :- dynamic a/1, b/2 ==> :-dynamic a/1,b/2
        [- = -, * = *, \+ mod, - mod 2, [-], {-}] ==> [(-)=(-),(*)=(*),\+ (mod),(-)mod 2,[-],{-}]
        \+ (a, b), \+ [a] ==> \+ (a,b),\+[a]
        [not a, not (a, b), not - 1, not, not not a] ==> [not(a),not((a,b)),not-1,not,not(not(a))]
        [foo(), '[]'(a), {}(a), '[|]'(a, []), 'a b'(c)] ==> [foo(),'[]'(a),{a},[a],'a b'(c)]
        [1_000, 1 000 000, 0xff, 0b11, 36'z, 0'a, 0' , 0''', 0'\s] ==> [1000,1000000,255,3,35,97,32,39,32]
        [1e10, 1.5E-7, 1.0e15, 0.0001, -0.0] ==> [10000000000.0,1.5e-7,1.0e+15,0.0001,-0.0]
        [1.0Inf, -1.0Inf, 1.5NaN] ==> [1.0Inf,-1.0Inf,1.5NaN]
        [-9223372036854775808, 0x10000000000000000] ==> [-9223372036854775808,18446744073709551616]
        ['it''s', "a\"b\n", `ab`, '\e\x41\\101\\u00e9'] ==> ['it\'s',"a\"b\n",[97,98],'\x1B\AAé']
        [été, 'Été', 日本, हिन्दी, →, '', '.', ',', '|'] ==> [été,'Été',日本,हिन्दी,→,'','.',',','|']
        ['$VAR'(1), '$VAR'(27), '$VAR'(x)] ==> [B,B1,'$VAR'(x)]
        a = b = c ==> PriorityClash
        a = \+ b ==> PriorityClash
        [a | b | c] ==> ListTail
        [1 2] ==> OperatorExpected
        f(a] ==> Unbalanced
        [a,] ==> TermExpected
        '\z' ==> Escape
        1.0e999 ==> Number"#;
    check(false, WriteOptions::quoted(false), cases);
}

#[test]
fn dicts() {
    let cases = r#"
        t{b:1, a:"s", 2:x, -1:y, 'C d':[], []:e} ==> t{-1:y,2:x,[]:e,'C d':[],a:"s",b:1}
        t{a:b:-c, d:e|f, g: -1, + : -, h:{i}} ==> t{+ : -,a: (b:-c),d: (e|f),g: -1,h:{i}}
        ['a b'{}, '-'{a:1}, table{a:1}, - t{}, 1-t{}] ==> ['a b'{},'-'{a:1},table{a:1},-t{},1-t{}]
        [-{a}, \+{m:g}, dynamic{a}, a is{b}] ==> [- {a},\+ {m:g},(dynamic {a}),a is {b}]
        t{a:1}.put(b, 2).b ==> t{a:1}.put(b,2).b
        - t{} .table - 1 ==> -t{}.(table)-1
        ['.'(a, b), t{}.1, '.'(t{}, -1)] ==> [a.b,'.'(t{},1),'.'(t{},-1)]
        t{a:1, a:2} ==> DuplicateKey
        t{"a":1} ==> KeyExpected
        t{1.5:1} ==> KeyExpected
        t{a:1,} ==> KeyExpected
        t{a=1} ==> ColonExpected
        t{a:1 ==> EndOfFile
        t {a:1} ==> OperatorExpected
        []{a:1} ==> OperatorExpected"#;
    check(false, WriteOptions::quoted(false), cases);
    check(true, WriteOptions::quoted(true), "t{a:1} ==> OperatorExpected");
}

#[test]
fn iso_dialect() {
    let cases = r#"
        [- 7, -(7), -(-(7)), -(7^x), - x] ==> [-7,- (7),- - (7),- (7^x),-x]
        ["ab", 'it\'s', '\x1b\', 2.0e22] ==> [[97,98],'it''s','\33\',2.0e22]
        f(+, (+) = (+), [+ | +]) ==> f(+,(+)=(+),[+|+])
        x = + ==> BareOperator
        f(x :- y) ==> PriorityClash
        x | y ==> OperatorExpected
        f() ==> TermExpected
        not x ==> OperatorExpected
        2e3 ==> OperatorExpected
        1_000 ==> OperatorExpected
        '\s' ==> Escape"#;
    check(true, WriteOptions::quoted(true), cases);
}

#[test]
fn options() {
    check(false, WriteOptions::spaced(false), "f([1,2|c],(a:-b,c)) ==> f([1, 2|c], (a:-b, c))");
    let shallow = "[[1,2,3],[4,5,6],[7]] ==> [[1|...],[...|...]|...]\nf(g(h(i))) ==> f(g(h(...)))";
    check(false, WriteOptions { max_depth: 3, ..Default::default() }, shallow);
    let canonical = WriteOptions { ignore_ops: true, ..WriteOptions::quoted(true) };
    check(true, canonical, "[1+2,{x}] ==> '.'(+(1,2),'.'({}(x),[]))");
    check(false, WriteOptions { max_bytes: 4, ..Default::default() }, "f(aéb) ==> f(a");
}

#[test]
fn cycles_have_finite_text() {
    let mut bench = Bench::new(false);
    let Read { term, variables, .. } = bench.read("[a|X]").unwrap();
    bench.heap.set(variables[0].cell.address(), term);
    assert_eq!(bench.write(term, &WriteOptions::default()), "@(S_1,[S_1=[a|S_1]])");
    let named = WriteOptions { names: Some(&|_| Some("X".into())), ..Default::default() };
    assert_eq!(bench.write(term, &named), "[a|X]");
}

#[test]
fn spans_and_variables() {
    let text = "#!/bin/fourport\rp(X, [a,\u{a0}Y|X]) :- % why\r(q(_), r).";
    let read = Bench::new(false).read(text).unwrap();
    let spans: Vec<&str> = read.spans.iter().map(|(_, span)| span.of(text)).collect();
    let list = "[a,\u{a0}Y|X]";
    let head = "p(X, [a,\u{a0}Y|X])";
    assert_eq!(spans, ["a", "Y", "X", "X", list, "_", "q(_)", "r", head, "(q(_), r)"]);
    let counts: Vec<_> =
        read.variables.iter().map(|it| (it.name.of(text), it.occurrences)).collect();
    assert_eq!(counts, [("X", 2), ("Y", 1)]);
}

#[test]
fn a_clause_ends_at_its_own_full_stop() {
    let text = "a('a long text. \nover two lines.\n', /* .\n*/ 0'., 0'', 1.5, =.. ) % .\n. b.\n";
    for piece in 1..text.len() {
        let mut scanner = ClauseScanner::default();
        let mut lengths = (piece..text.len()).step_by(piece).chain([text.len()]);
        let scan =
            |length| scanner.scan(&text[..length], Dialect::default()).filter(|&end| end < length);
        assert_eq!(lengths.find_map(scan), text.rfind(" b."), "in pieces of {piece}");
    }
}

#[test]
fn deep_terms_need_no_native_stack() {
    let run = || {
        for (before, after) in [("f(", ")"), ("[", "]"), ("a,", ""), ("", "-a"), ("\\+ ", "")] {
            let text = format!("{}\\[]{}", before.repeat(1_000_000), after.repeat(1_000_000));
            let mut bench = Bench::new(false);
            let term = bench.read(&text).unwrap().term;
            assert!(bench.write(term, &WriteOptions::quoted(false)) == text, "{before}{after}");
            let Bench { heap, atoms, .. } = &mut bench;
            assert!(translate_grammar_body(heap, atoms, term, Cell::NIL, Cell::NIL).is_ok());
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

/// Tries the property on the same random values in every run.
fn for_all<Values: Strategy>(
    cases: u32,
    values: Values,
    property: impl Fn(Values::Value) -> TestCaseResult,
) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let random = TestRng::deterministic_rng(config.rng_algorithm);
    TestRunner::new_with_rng(config, random).run(&values, property).unwrap();
}

const OPERATOR_NAMES: &[&str] = &["-", "+", "*", "e", "x1", "not", "a b", "", ".", "!", "\\", "é"];
const OTHER_NAMES: &[&str] = &[",", "|", "[]", "{}", ";", ":-", "=", "a", "A", "'", "/*", "\n"];

/// Builds a term from a recipe in postfix order.
fn build(bench: &mut Bench, recipe: &[(u8, usize)]) -> Cell {
    let mut terms = Vec::new();
    for &(kind, choice) in recipe {
        let name = OPERATOR_NAMES.iter().chain(OTHER_NAMES).nth(choice).unwrap();
        let name = bench.atoms.intern(name);
        let heap = &mut bench.heap;
        let term = match kind {
            0 => Cell::small(choice as i64 / 4 - 2),
            1 => heap.float((choice as f64 - 9.0) * 10f64.powi(choice as i32 * 2 - 20)),
            2 if !bench.iso => heap.string(bench.atoms.text(name)),
            2 | 3 => name.into(),
            9 if !bench.iso => {
                let entry = terms.pop().map(|value| Entry { key: name.into(), value });
                let tag = bench.atoms.intern(OPERATOR_NAMES[choice % OPERATOR_NAMES.len()]);
                heap.ordered_dict(tag.into(), entry.as_slice()).term
            }
            _ => {
                let arguments = terms.split_off(terms.len().saturating_sub(kind as usize % 2 + 1));
                heap.goal(name, &arguments)
            }
        };
        terms.push(term);
    }
    bench.heap.goal(Atom::COMMA, &terms)
}

#[test]
fn what_is_written_reads_back_under_any_operators() {
    let priorities = prop::sample::select(&[0_u16, 1, 200, 200, 200, 500, 999, 1000, 1200][..]);
    let table = prop::collection::vec((0..OPERATOR_NAMES.len(), priorities, 0..7_usize), 0..24);
    let recipe = prop::collection::vec((0..10_u8, 0..24_usize), 1..14);
    let property = |(iso, table, recipe): (bool, Vec<(usize, u16, usize)>, Vec<_>)| {
        let mut bench = Bench::new(iso);
        for (name, priority, specifier) in table {
            let name = bench.atoms.intern(OPERATOR_NAMES[name]);
            let specifier = Specifier::ALL[specifier];
            if !(iso && bench.operators.has_rival(name, specifier)) {
                bench.operators.define(&mut bench.atoms, name, priority, specifier);
            }
        }
        let term = build(&mut bench, &recipe);
        let text = bench.write(term, &WriteOptions::quoted(iso));
        let dialect = Dialect { any_dots: true, ..Dialect::new(iso) };
        let back = Reader { dialect, ..bench.reader() }.read_text(&text);
        let back = back.map(|read| read.unwrap().term).map_err(|error| error.problem);
        let order = back.map(|back| compare(&bench.heap, &bench.atoms, iso, term, back));
        prop_assert_eq!(order, Ok(std::cmp::Ordering::Equal), "{}", text);
        Ok(())
    };
    for_all(10_000, (any::<bool>(), table, recipe), property);
}

/// Reads a whole text, as a loader does: the clauses that it keeps, and what it has to say.
fn load(text: &str, iso: bool) -> (Vec<&str>, Vec<Diagnostic>) {
    let mut bench = Bench::new(iso);
    let mut position = 0;
    let mut kept = vec![];
    let mut said = vec![];
    loop {
        match bench.reader().read(text, &mut position) {
            Ok(None) => return (kept, said),
            Ok(Some(read)) => {
                said.extend(review(&bench.heap, &bench.atoms, &read, text));
                kept.push(read.span.of(text));
            }
            Err(error) => said.push(error.diagnostic(text)),
        }
    }
}

/// A slip, with `«` and `»` around the place to be marked, and words that the message must have.
const SLIPS: &[(&str, &str)] = &[
    ("p(a)«»", "missing full stop"),
    ("p :-\n    q«» % why", "missing full stop"),
    ("p :- q«,»\nr :- s.", "missing full stop"),
    ("p :-\n    q«»\n    r.", "expected `,`"),
    ("p :-\n    q«»\n    r.", "missing full stop or comma"),
    ("p(X)«»\n    q(X), r(X).", "`:-` after a rule's head"),
    ("p(a,\n  b«»\n  c).", "expected `,` or an operator"),
    ("p(a)«.»q(b).", "needs a space"),
    ("a(X):-b(X)«.»c(Y).", "needs a space"),
    ("p :- consult(file«.»pl).", "'file.pl'"),
    ("p(_{a:1, «a»:2}).", "twice"),
    ("p(_{a«:-»1}).", "space after the colon"),
    ("p --> q{r«}».", "in a grammar rule"),
    ("p :- q«,» .", "nothing follows"),
    ("p« »(a).", "must touch"),
    ("«Foo»(a).", "is a variable"),
    ("p([a, b«)».", "add the missing `]`"),
    ("p(q(a)«.»", "add the missing `)`"),
    ("p(q(a)«»", "`(` is not closed"),
    ("p(a)«)».", "closes nothing"),
    ("p([a|b«,» c]).", "one tail"),
    ("p :- write(«'»hello).", "not closed"),
    ("p :- write(«\"»hello),\n    nl.", "not closed"),
    ("p :- write(«'»hello).\nq('a').", "not closed"),
    ("p :- write('don«'»t').", "double it"),
    ("p(«‘»a’).", "curly quotes"),
    ("p('c:«\\d»ata').", "backslash"),
    ("p(X) :- X «<=» 1.", "`=<`"),
    ("p(X) :- X «!=» 1.", "`\\=`"),
    ("p(X) :- X «=>» 1.", "`>=`"),
    ("p(X) :- (X «=>» 1 -> a ; b).", "`>=`"),
    ("p(X) :- X«=-»1.", "`= -`"),
    ("p(X) :- 1 < X «<» 5.", "two goals"),
    ("p :- a «&&» b.", "written `,`"),
    ("p :- a «||» b.", "written `;`"),
    ("p(X) «:» q(X).", "Head :- Body"),
    ("p(X) «:» X > 1, q.", "Head :- Body"),
    ("p(X) «;-» q(X).", "Head :- Body"),
    ("p «: -» q.", "Head :- Body"),
    ("p «<-» q.", "Head :- Body"),
    ("«p(a), p(b)».", "not a clause"),
    ("«//» it's a comment. Really", "with `%`"),
    ("«#» a comment", "with `%`"),
    ("p :- a, «//» first. Then\n    b.", "with `%`"),
    ("p(new«» york).", "'new york'"),
    ("p(«1st»).", "digit"),
    ("p(«List», LIST, LIST, _Rest).", "did you mean `LIST`"),
    ("p :- (q(«X») ; r(X, X)).", "in a branch"),
    ("p(«_X», _X).", "more than once"),
];

#[test]
fn each_slip_is_explained_once_and_the_next_clause_loads() {
    for (slip, words) in SLIPS {
        let text = slip.replace(['«', '»'], "") + "\nnext(clause).\n";
        let span = Span::new(slip.find('«').unwrap(), slip.find('»').unwrap() - '«'.len_utf8());
        let (kept, said) = load(&text, false);
        let shown: Vec<String> = said.iter().map(|said| said.render(&text, false)).collect();
        assert!(shown.len() == 1 && shown[0].contains(words), "{slip}\n{}", shown.join("\n"));
        assert_eq!((said[0].span, kept.last()), (Some(span), Some(&"next(clause)")), "{slip}");
    }
    assert_eq!(
        load("m:p(a). m:p(X) :- X. p :- (q(X) ; r(X)), s(X). a - b. p(_A, __b, _c, _c).", false).1,
        []
    );
}

#[test]
fn a_missing_full_stop_is_called_that_however_the_next_line_is_indented() {
    let pairs = [
        ("p(a)", "p(b)."),
        ("p(a)", "q(X) :- r(X)."),
        ("p", "'Q' --> r."),
        ("p :-\n    q", "r(f(X), [a, b]) :-\n    s(X)."),
        ("p :-\n    q,", "r :- s."),
        ("p :- q", ":- r."),
        (":- dynamic(p/1)", "q :- p(_)."),
    ];
    for (first, second) in pairs {
        for indentation in ["", " ", "    ", "\t", "\n        "] {
            let text = format!("{first}\n{indentation}{second}\n");
            let (kept, said) = load(&text, false);
            let messages: Vec<&str> = said.iter().map(|said| &*said.message).collect();
            assert_eq!(messages, ["syntax error: missing full stop"], "{text}");
            assert_eq!(kept, [second.trim_end_matches('.')], "{text}");
        }
    }
}

#[test]
fn a_diagnostic_names_file_line_and_column() {
    let render = |text: &str| {
        let said = load(text, false).1.remove(0);
        Diagnostic { file: Some("a.pl".into()), ..said }.render(text, false)
    };
    let expected = "\
error: syntax error: this comment is never closed
 --> a.pl:2:4
  |
2 | é. /* b.
  |    ^^ it starts here
  |
  = help: end it with `*/`";
    assert_eq!(render("a.\né. /* b.\nc."), expected);
    let long = render(&format!("\n{}b c.{}", "é, ".repeat(100_000), " d.".repeat(100_000)));
    assert!(long.contains("a.pl:2:300002") && long.len() < 1000, "{long}");
}

#[test]
fn any_text_is_read_to_its_end_and_explained() {
    let pieces =
        "a X 0 1 0' ' \" ` \\ ( ) [ ] { } , | . :- - = ! // # /* */ % é ’ → not e \t \n \r \0";
    let pieces: Vec<&str> = pieces.split(' ').chain([" ", ". ", "\u{a0}", "\u{301}"]).collect();
    let text = prop::collection::vec(prop::sample::select(pieces), 0..12);
    for_all(10_000, (text, any::<bool>(), 0..30_usize, 0..30_usize), |(text, iso, start, end)| {
        let text = text.concat();
        let anywhere = Diagnostic::error("anywhere").at(Span::new(start, end), "");
        for said in load(&text, iso).1.iter().chain([&anywhere]) {
            prop_assert!(said.render(&text, false).contains(" |"));
        }
        Ok(())
    });
}

#[test]
fn a_laid_out_clause_is_laid_out_the_same_again() {
    let text = r#"p(A, _, "s", [1, 2|B]) :-
    (   c
    ->  d,
        A= -1
    ;   (   e
        ;   \+ f
        ),
        g
    ),
    \+ ( a,
         b
       ),
    findall(C,
            ( m(C),
              n(C)
            ),
            B),
    wide(a_rather_long_first_argument,
         [ an_element_that_takes_up_half_a_line,
           and_another_element_that_fills_the_rest
         ]),
    A= # .
"#;
    let mut bench = Bench::new(false);
    let mut found = String::new();
    let term = bench.read(text).unwrap().term;
    let Bench { heap, atoms, operators, .. } = &bench;
    write_clause(heap, atoms, operators, term, &WriteOptions::spaced(false), &mut found).unwrap();
    assert_eq!(found, text);
}
