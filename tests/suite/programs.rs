//! The example programs give the answers that their comments show.

use fourport::Engine;

fn load(program: &str) -> Engine {
    let mut engine = Engine::new();
    engine.on_diagnostic(|diagnostic| panic!("{}", diagnostic.render(false)));
    engine.capture_output();
    engine.load_file(format!("programs/{program}.pl")).unwrap();
    engine
}

/// The first answers to a query, as the prompt would show them.
fn answers(engine: &mut Engine, query: &str, count: usize) -> Vec<String> {
    let shown = engine.query(query).unwrap().shown(10_000).take(count);
    shown.map(|answer| answer.unwrap().parts().join(", ")).collect()
}

/// Each query in a program's opening comment, with the lines below it.
fn samples(program: &str) -> Vec<(String, Vec<String>)> {
    let text = std::fs::read_to_string(format!("programs/{program}.pl")).unwrap();
    let samples = text.split("%   ?- ").skip(1).map(|sample| {
        let mut lines = sample.lines();
        let query = lines.next().unwrap().to_owned();
        (query, lines.map_while(|line| line.strip_prefix("%   ")).map(str::to_owned).collect())
    });
    samples.filter(|(_, lines): &(_, Vec<_>)| !lines.is_empty()).collect()
}

#[test]
fn sample_queries() {
    let queens = ["queens", "queens_coordinates", "queens_swap", "queens_constraints", "board"];
    for program in queens.into_iter().chain(["family", "puzzle", "grammar", "planner", "routes"]) {
        let mut engine = load(program);
        let samples = samples(program);
        assert!(!samples.is_empty(), "{program}");
        for (query, lines) in samples {
            // An answer that ends in " ." is one after which the user asked for no more.
            let stopped = lines.last().unwrap().ends_with(" .");
            let mut got = answers(&mut engine, &query, lines.len() + usize::from(!stopped));
            let printed = engine.take_output();
            if !printed.is_empty() {
                assert_eq!(printed, lines.join("\n") + "\n", "{query}");
                continue;
            }
            if got.is_empty() {
                got.push("false".into());
            }
            let expected = lines.iter().map(|line| line.trim_end_matches([' ', ';', '.']));
            assert_eq!(got, expected.collect::<Vec<_>>(), "{query}");
        }
    }
}

fn check(program: &str, goals: &[&str]) {
    let mut engine = load(program);
    for &goal in goals {
        assert!(engine.query(goal).unwrap().succeeds().unwrap(), "{goal}");
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn the_applications_print_what_they_expect() {
    for entry in std::fs::read_dir("benches/applications").unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let expected = text.lines().find_map(|line| line.strip_prefix("% expect: ")).unwrap();
        let mut engine = load(&format!("../{}", path.with_extension("").display()));
        assert!(engine.query("main").unwrap().succeeds().unwrap(), "{path:?}");
        assert_eq!(engine.take_output().trim_end(), expected, "{path:?}");
    }
}

#[test]
fn the_course_program_uses_its_own_predicates() {
    let goals = [
        "findall(Z, insert(a, [1,2,3], Z), [[a,1,2,3], [1,a,2,3], [1,2,a,3], [1,2,3,a]])",
        "findall(P, permutation([1,2,3], P), [[1,2,3], [2,1,3], [2,3,1], [1,3,2], [3,1,2], [3,2,1]])",
    ];
    check("queens", &goals);
}

#[test]
fn both_swapping_searches_agree() {
    let goals = [
        r"\+ pruned(2, _), \+ pruned(3, _), \+ exhaustive(2, _), \+ exhaustive(3, _)",
        "findall(A, (pruned(5, P), atom_chars(A, P)), All),
         All == [acebd, adbec, bdace, becad, cadbe, cebda, dbeca, daceb, ebdac, ecadb]",
        "forall(between(1, 7, N), (findall(P, pruned(N, P), L), findall(P, exhaustive(N, P), L)))",
        "letters(26, Letters), last(Letters, z)",
    ];
    check("queens_swap", &goals);
}

#[test]
fn the_board_is_the_same_in_every_form() {
    let goals = [
        "with_output_to(atom(Board), show_board([b,d,a,c])),
         with_output_to(atom(Board), show_board([3,1,4,2])),
         with_output_to(atom(Board), show_board([1:3, 2:1, 3:4, 4:2]))",
        "catch((show_board([1, 5]), fail), error(domain_error(square_on_the_board, 5), _), true)",
    ];
    check("board", &goals);
}

#[test]
fn the_expert_asks_and_explains() {
    let dialogues = [
        ("yes.\nwhy.\nyes.\n", "I am trying to show: puncture.\n"),
        ("no.\nperhaps.\nyes.\nno.\n", "Diagnosis: slack_gear_cable."),
        ("", "I cannot find the fault.\n"),
    ];
    for (replies, expected) in dialogues {
        let mut engine = load("expert");
        engine.set_input(replies.as_bytes());
        assert!(engine.query("diagnose").unwrap().succeeds().unwrap());
        let printed = engine.take_output();
        assert!(printed.contains(expected), "{printed}");
    }
}
