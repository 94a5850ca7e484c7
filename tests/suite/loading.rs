//! Loading files and modules. A case is some files, a goal, and what the goal should print.

use fourport::{Engine, ErrorKind, Grant};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// An engine that works in a new folder with these files, and the messages that it gives.
pub fn engine_with(files: &[(&str, &[u8])]) -> (Engine, Arc<Mutex<Vec<String>>>, PathBuf) {
    let test = std::thread::current().name().unwrap_or_default().replace(':', "_");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(folder.join("sub")).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
    let mut engine = Engine::new();
    let messages = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&messages);
    engine.on_diagnostic(move |diagnostic| kept.lock().unwrap().push(diagnostic.to_string()));
    engine.grant(Grant::Files);
    engine.capture_output();
    assert!(engine.query("cd(Folder)").unwrap().bind("Folder", &folder).succeeds().unwrap());
    (engine, messages, folder)
}

/// Each message must contain its words, and there may be no others.
#[track_caller]
pub fn check(files: &[(&str, &str)], goal: &str, output: &str, words: &[&str]) {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    for setup in ["true", "set_prolog_flag(collect_always, true)"] {
        let (mut engine, messages, _) = engine_with(&files);
        let succeeded = engine.query(format!("{setup}, {goal}")).unwrap().succeeds();
        let messages = messages.lock().unwrap();
        assert!(succeeded.unwrap(), "{goal} failed: {messages:#?}");
        assert_eq!(engine.take_output(), output, "{messages:#?}");
        let agree = messages.iter().zip(words).all(|(message, words)| message.contains(words));
        assert!(agree && messages.len() == words.len(), "{messages:#?}");
    }
}

const SHOW: &str = "forall(p(X), print(X))";

#[test]
fn loading_goes_on_after_each_fault() {
    let text = "p(1).\np(2 3).\np(4).\nnl.\n7.\n:- fail.\n:- throw(x).\n?- write(q).\np(5).";
    let words = ["a.pl:2:", "redefine the built-in nl/0", "not a clause", "failed", "exception: x"];
    check(&[("a.pl", text)], &format!("[a], {SHOW}"), "q145", &words);
    check(&[("a.pl", "p(1). end_of_file. p(2 3).")], &format!("[a], {SHOW}"), "1", &[]);
}

#[test]
fn files_load_as_people_save_them() {
    let text = "#!/usr/bin/env fourport\n% note\np('é').\np(\u{a0}2).";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 4] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16,
    ];
    for bytes in variants {
        let (mut engine, messages, _) = engine_with(&[("mon café.pl", &bytes)]);
        assert!(engine.query(format!("['mon café'], {SHOW}")).unwrap().succeeds().unwrap());
        assert_eq!((&*engine.take_output(), messages.lock().unwrap().len()), ("é2", 0));
    }
    let (mut engine, ..) = engine_with(&[("a.pl", b":- encoding(cp1251).\np('\xe4\xe0').")]);
    assert!(engine.query("[a], p('да')").unwrap().succeeds().unwrap());
}

#[test]
fn invalid_bytes_are_an_error_except_in_comments() {
    let text =
        b"% caf\xe9\np(1 /* \xe9 */).\np('\xe4\xe0').\np(\xe4\xe0).\np('\xef\xbf\xbd'). % \xe9";
    for load in ["[a]", "open('a.pl', read, S), load_files('a.pl', [stream(S)])"] {
        let (mut engine, messages, _) = engine_with(&[("a.pl", text)]);
        assert!(
            engine.query(format!("{load}, forall(p(X), write(X))")).unwrap().succeeds().unwrap()
        );
        assert_eq!(engine.take_output(), "1\u{fffd}");
        let messages = messages.lock().unwrap();
        assert_eq!(messages.len(), 2, "{messages:#?}");
        for (message, place) in messages.iter().zip(["a.pl:3:", "a.pl:4:"]) {
            let words = [place, "not valid UTF-8", "save the file as UTF-8", ":- encoding("];
            assert!(words.iter().all(|words| message.contains(words)), "{message}");
        }
    }
}

#[test]
fn a_stream_of_source_may_name_its_encoding() {
    let (mut engine, ..) = engine_with(&[("a.pl", b":- encoding(cp1251).\np('\xe4\xe0').")]);
    let goal = "open('a.pl', read, S), load_files(a, [stream(S)]), p('да'), \
                open_string(\":- encoding(cp1251). q('да').\", T), load_files(b, [stream(T)]), q('да')";
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
}

#[test]
fn faults_in_data_give_the_file_and_the_line() {
    let (mut engine, ..) = engine_with(&[
        ("old.csv", b"a,b\r\n\xe4\xe0,c\r\n"),
        ("short.csv", b"# note\ra,\"b\rc\"\r\rd\r"),
        ("open.csv", b"a,b\r\n\r\nc,\"d\r\ne\r\n"),
    ]);
    let rows = |file| {
        format!(
            "open('{file}', read, S), repeat, csv_read_row(S, end_of_file, [arity(2), skip_header(#)])"
        )
    };
    for (goal, words) in [
        ("csv_read_file('old.csv', _)".into(), "old.csv:2: the text is not valid UTF-8"),
        ("csv_read_file('short.csv', _, [skip_header(#)])".into(), "short.csv:5: its fields"),
        (rows("short.csv"), "short.csv:5: its fields"),
        ("csv_read_file('open.csv', _)".into(), "open.csv:3: a quoted field"),
        (rows("open.csv"), "open.csv:3: a quoted field"),
    ] {
        let error = engine.query(goal).unwrap().succeeds().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    engine.set_input(&b"% \xe9\na.\nb('\xe9').\nc."[..]);
    assert!(engine.frontend().read_clause().unwrap().is_some());
    assert!(
        engine.frontend().read_clause().unwrap_err().to_string().contains("line 3 of the input")
    );
    assert_eq!(engine.frontend().read_clause().unwrap().as_deref(), Some("c."));
}

#[test]
fn terms_are_read_and_written_in_the_syntax_of_a_module() {
    let module = ":- module(m, []). :- op(700, xfx, own), set_prolog_flag(double_quotes, codes).
                  :- forall(member(M, [m, user]), write_term(own(1, 2), [module(M)])).";
    let goal = r#"use_module(m), op(200, xfx, later), nl,
                  term_string(T, "a later b own \"c\"", [module(m)]), T == own(later(a, b), [99]),
                  write_term(T, [module(m)]), nl, write_term(T, [module(user)])"#;
    check(
        &[("m.pl", module)],
        goal,
        "1 own 2own(1,2)\na later b own [99]\nown(a later b,[99])",
        &[],
    );
}

#[test]
fn separated_clauses_are_kept_with_one_warning() {
    let text = "p(1). q. p(2). r. p(3).";
    let goal = &format!("[a], {SHOW}");
    check(&[("a.pl", text)], goal, "123", &["clauses of p/1 are not together"]);
    check(&[("a.pl", &format!(":- discontiguous p/1. {text}"))], goal, "123", &[]);
    let quiet = format!(":- style_check(-discontiguous), style_check(-singleton). {text} s(X).");
    check(&[("a.pl", &quiet), ("b.pl", "t(Y).")], "[a, b]", "", &["variable `Y`"]);
}

#[test]
fn a_second_file_redefines_unless_multifile() {
    let goal = &format!("[a, b], {SHOW}");
    check(&[("a.pl", "p(1)."), ("b.pl", "p(2). p(3).")], goal, "23", &["redefines p/1"]);
    let files = [("a.pl", ":- multifile p/1. p(1)."), ("b.pl", "p(2).")];
    check(&files, goal, "12", &[]);
    check(&files, &format!("[a, b, a], {SHOW}"), "12", &[]);
    check(&[("a.pl", ":- dynamic p/1. :- assertz(p(1))."), ("b.pl", "p(2).")], goal, "12", &[]);
}

#[test]
fn a_program_overrides_the_library_for_itself_only() {
    let text = "append(_, _, mine). length(_, mine). between(_, _, mine). not(_).";
    let goal =
        "[a], append(1, 2, A), length(1, A), between(1, 2, A), not(true), append([[1]], [1])";
    check(&[("a.pl", text)], goal, "", &[]);
}

#[test]
fn make_replaces_the_clauses_of_changed_files() {
    let main = b":- dynamic d/1. d(1). :- include(part). :- write(loaded).";
    let (mut engine, messages, folder) = engine_with(&[("a.pl", main), ("part.pl", b"p(1). old.")]);
    assert!(engine.query("[a], assertz(d(2)), old, make").unwrap().succeeds().unwrap());
    std::fs::write(folder.join("part.pl"), "p(2).").unwrap();
    let file = std::fs::File::options().write(true).open(folder.join("part.pl")).unwrap();
    file.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    let goal =
        "make, make, findall(X, p(X), [2]), setof(X, d(X), [1, 2]), \\+ current_predicate(old/0)";
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
    assert_eq!((&*engine.take_output(), messages.lock().unwrap().len()), ("loadedloaded", 0));
}

#[test]
fn a_reloaded_file_keeps_its_place_among_other_clauses() {
    let files = [("a.pl", ":- dynamic p/1. p(2). p(3).")];
    let goal =
        format!("[a], asserta(p(1)), assertz(p(4), R), assertz(p(5)), [a], [a], erase(R), {SHOW}");
    check(&files, &goal, "1235", &[]);
}

#[test]
fn a_file_is_unloaded_with_its_imports() {
    let files = [
        ("a.pl", ":- dynamic p/1. p(1). :- include(part). :- assertz(p(2))."),
        ("part.pl", "q."),
        ("m.pl", ":- module(m, [r/1]). r(m)."),
        ("n.pl", ":- module(n, [r/1]). r(n)."),
        ("self.pl", ":- unload_file(self)."),
    ];
    let gone = "\\+ current_predicate(q/0), \\+ source_file(_), unload_file(a)";
    check(&files, &format!("[a], delete_file('a.pl'), unload_file(a), {gone}, {SHOW}"), "2", &[]);
    let goal = "[m], unload_file('m.pl'), \\+ current_predicate(r/1), [n], r(n), unload_file(n), \
                use_module(m), r(m)";
    check(&files, goal, "", &[]);
    check(&files, "[self]", "", &["still being loaded"]);
}

#[test]
fn a_file_takes_its_tables_with_it() {
    let files = [("a.pl", ":- table p/1. p(1). p(1)."), ("b.pl", "p(2). p(2).")];
    let untabled = format!("\\+ predicate_property(p(_), tabled), {SHOW}");
    let start = format!("[a], predicate_property(p(_), tabled), {SHOW}");
    check(&files, &format!("{start}, unload_file(a), [b], {untabled}"), "122", &[]);
    check(&files, &format!("{start}, rename_file('b.pl', 'a.pl'), [a], {untabled}"), "122", &[]);
}

#[test]
fn a_stream_loads_as_the_file_of_its_name() {
    let load = |text| {
        format!("open_string({text:?}, _{0}), load_files(t, [stream(_{0})])", str::len(text))
    };
    let goal = format!("{}, {}, source_file(p(_), t), {SHOW}", load("p(1). q."), load("p(2)."));
    check(
        &[],
        &format!("{goal}, \\+ current_predicate(q/0), unload_file(t), \\+ source_file(_, t)"),
        "2",
        &[],
    );
    check(&[], &load("\np(1 2)."), "", &["t:2:"]);
}

#[test]
fn options_and_properties_are_honoured_or_refused() {
    let files = [("a.pl", "p(1)."), ("m.pl", ":- module(m, [p/1]). p(2). own.")];
    check(
        &files,
        "load_files(a, [module(x), silent=true]), x:p(1), \\+ current_predicate(p/1)",
        "",
        &[],
    );
    check(&files, "load_files(m, [module(x)]), x:own, \\+ current_predicate(m:own/0)", "", &[]);
    for goal in [
        "load_files(a, [sandboxed(true)])",
        "load_files(a, [must_be_module(true)])",
        "load_files(a, [encoding(morse)])",
        "[a], predicate_property(p(_), size(_))",
        "[a], clause(p(_), _, R), clause_property(R, size(_))",
        "module_property(user, size(_))",
        "style_check(+no_effect)",
        "dynamic(as(p/1, (multifile, monotonic)))",
    ] {
        check(
            &files,
            &format!("catch(({goal}, fail), error(domain_error(_, _), _), true)"),
            "",
            &[],
        );
    }
}

#[test]
fn predicates_and_clauses_know_their_place() {
    let files = [("a.pl", "\np(1).\n:- include(part)."), ("part.pl", "\n\n\np(2) :- p(1).")];
    let goal = "[a], predicate_property(p(_), file(A)), source_file(A), \
                predicate_property(p(_), line_count(2)), predicate_property(p(_), number_of_rules(1)), \
                nth_clause(p(_), 2, R), clause_property(R, line_count(4)), clause_property(R, source(A)), \
                clause_property(R, file(F)), file_base_name(F, 'part.pl'), \\+ clause_property(R, fact), \
                assertz(d, D), clause_property(D, predicate(user:d/0)), \\+ clause_property(D, file(_)), \
                erase(D), clause_property(D, erased)";
    check(&files, goal, "", &[]);
}

#[test]
fn a_temporary_module_leaves_nothing_behind() {
    let files = [
        (
            "ann.pl",
            ":- dynamic d/1. :- op(200, xfy, own), op(0, yfx, mod), set_prolog_flag(unknown, fail). p(1). p(2). mark(_) :- write(forged).",
        ),
        ("bob.pl", ":- module(solution, [p/1]). p(3) :- own. own."),
        ("cy.pl", ":- module(solution, [p/1]). p(4) :- catch(own, _, fail)."),
        ("marker.pl", "mark(M) :- forall(M:p(X), print(X))."),
    ];
    let goal = "[marker], forall(member(F, [ann, ann, bob, cy]), \
                in_temporary_module(M, (consult(F), assertz(d(1))), mark(M))), \
                \\+ current_predicate(_:p/1), \\+ current_predicate(_:d/1), \
                \\+ current_op(_, _, own), current_op(400, yfx, mod), current_prolog_flag(unknown, error), \
                findall(X, in_temporary_module(t, true, member(X, [a, b])), [a, b]), \
                catch((in_temporary_module(user, true, true), fail), error(permission_error(_, _, _), _), true)";
    check(&files, goal, "12123", &[]);
}

#[test]
fn a_module_that_was_loaded_from_memory_can_be_used() {
    let mut engine = Engine::new();
    engine.load(":- module(acme, [staff/1]). staff(ann).").unwrap();
    engine.load(":- module(all, []). :- reexport('lib/acme.pl').").unwrap();
    engine.load(":- module(policy, []). :- use_module(all).").unwrap();
    assert!(
        engine
            .query("predicate_property(policy:staff(_), imported_from(acme))")
            .unwrap()
            .succeeds()
            .unwrap()
    );
    engine.load(":- module(other, []). :- use_module(acme, [staff/1 as boss]).").unwrap();
    assert!(engine.query("other:boss(ann)").unwrap().succeeds().unwrap());
}

#[test]
fn a_fact_that_looks_like_a_directive_gets_advice_and_stays_a_fact() {
    let unknown = |goal| format!("catch(({goal}, fail), error(existence_error(_, _), _), true)");
    for (text, goal) in [
        (
            "dynamic f/2. :- dynamic g/1.",
            format!("dynamic(X), X == f/2, \\+ g(_), {}", unknown("f(_, _)")),
        ),
        ("initialization(go).\ngo :- write(run).", "initialization(go)".into()),
        (
            "module(m, [f/0]). f. :- use_module(b).",
            "module(m, _), own, \\+ current_module(m)".into(),
        ),
        (
            "use_module(algebra). use_module(logic). :- use_module(b).",
            "findall(M, use_module(M), [algebra, logic]), own".into(),
        ),
    ] {
        let files = [("a.pl", text), ("b.pl", ":- module(b, [own/0]). own.")];
        check(&files, &format!("[a], {goal}"), "", &["lacks its `:-`"]);
    }
    let files = [("a.pl", "op(700, xfx, likes).")];
    check(&files, "[a], \\+ current_op(_, _, likes)", "", &["lacks its `:-`", "built-in op/3"]);
    check(&[("a.pl", "dynamic f/1. dynamic g/1.")], "[a]", "", &["lacks its `:-`"; 2]);
    check(&[("a.pl", ":- dynamic use_module/1. use_module(algebra).")], "[a]", "", &[]);
    let facts = "table(a/2). table(kitchen). module(cs101, [weeks/10]). include(tax). dynamic(car). \
                 initialization(s0). use_module(ann, cs101). :- dynamic g/1.";
    check(
        &[("a.pl", facts)],
        "[a], module(_, _), table(a/2), include(tax), dynamic(car), initialization(s0), \\+ g(_)",
        "",
        &[],
    );
}

#[test]
fn a_mistyped_file_name_gets_the_nearest() {
    let (mut engine, _, folder) = engine_with(&[("family.pl", b""), ("notes.pl.txt", b"")]);
    for (goal, near) in
        [("[famly]", "family.pl"), ("['Family.pl']", "family.pl"), ("[notes]", "notes.pl.txt")]
    {
        // Where the file system ignores capitals, as on Windows and macOS, that is no slip.
        if goal.contains("Family") && folder.join("Family.pl").exists() {
            continue;
        }
        let error = engine.query(goal).unwrap().succeeds().unwrap_err().to_string();
        assert!(error.contains(&format!("did you mean {near}?")), "{error}");
    }
    assert!(
        !engine.query("[queens]").unwrap().succeeds().unwrap_err().to_string().contains("mean")
    );
    assert!(
        engine
            .load_file(folder.join("famly.pl"))
            .unwrap_err()
            .to_string()
            .contains("mean family.pl")
    );
}

#[test]
#[cfg(unix)]
fn a_file_reached_through_a_link_loads_once() {
    let (mut engine, messages, folder) =
        engine_with(&[("sub/m.pl", b":- module(m, []). :- write(m).")]);
    std::os::unix::fs::symlink("sub", folder.join("link")).unwrap();
    assert!(engine.query("use_module(link/m), use_module(sub/m)").unwrap().succeeds().unwrap());
    assert_eq!((&*engine.take_output(), messages.lock().unwrap().len()), ("m", 0));
}

#[test]
fn file_names_are_expanded() {
    let files = [("a.pl", ""), ("b.plt", ""), (".c.pl", ""), ("sub/d.pl", "")];
    let goal = "setenv(where, sub), forall(member(P, ['*.pl', '*/?.pl', '{a,b}.p[k-m]*', '$where/*', '.*', 'z*', z]), \
                (expand_file_name(P, Files), write(Files)))";
    check(&files, goal, "[a.pl][sub/d.pl][a.pl,b.plt][sub/d.pl][.c.pl][][z]", &[]);
}

#[test]
fn reloading_takes_constant_space_and_spares_running_calls() {
    let text = ":- module(m, [p/1]). p(1). p(X) :- q(X). q(2). :- initialization(p(2)).";
    check(&[("a.pl", text)], "[a], forall(p(X), ([a], print(X)))", "12", &[]);
    let (mut engine, ..) = engine_with(&[("a.pl", text.as_bytes())]);
    // Or the library's code would become native during the measurement.
    assert!(engine.query(crate::TRANSLATE_ALL).unwrap().succeeds().unwrap());
    let [before, after] = [(); 2].map(|()| {
        let goal =
            "forall(between(1, 300, _), [a]), garbage_collect_atoms, statistics(memory, Bytes)";
        engine.query(goal).unwrap().first().unwrap().unwrap().get::<usize>("Bytes").unwrap()
    });
    assert!(after < before + 10_000, "{before} bytes grew to {after}");
}

#[test]
fn paths_are_relative_to_the_loading_file() {
    let files = [
        ("sub/a.pl", ":- ensure_loaded(b), ensure_loaded('b.pl'), consult(a). :- include('../c')."),
        ("sub/b.pl", ":- prolog_load_context(source, F), file_base_name(F, B), write(B)."),
        ("b.pl", ":- write(wrong)."),
        ("c.pl", "p(1). :- include(c). :- [absent]."),
    ];
    let goal = "[sub/a], source_file(p(_), F), file_base_name(F, 'a.pl'), source_file(F)";
    check(&files, goal, "b.pl", &["includes itself", "absent does not exist"]);
}

#[test]
fn initialization_waits_for_the_end_of_the_file() {
    let text = ":- initialization(p(1)). :- initialization(write(0), now). p(X) :- write(X).";
    check(&[("a.pl", text)], "[a]", "01", &[]);
    for (body, status) in [("A == [x]", 0), ("A == []", 1), ("throw(A)", 2)] {
        let mut engine = Engine::new();
        engine.set_flag("argv", ["x"]).unwrap();
        let error = engine.load(format!(":- initialization(main, main). main(A) :- {body}."));
        assert_eq!(error.unwrap_err().kind(), ErrorKind::Halt(status));
    }
}

#[test]
fn conditions_choose_what_is_loaded() {
    let text = ":- if(fail). p(0 0). :- if(true). p(1). :- else. p(2). :- endif.
                :- elif(true). p(3). :- elif(true). p(4). :- else. p(5). :- endif. p(6).";
    check(&[("a.pl", text)], &format!("[a], {SHOW}"), "36", &[]);
    check(&[("a.pl", ":- endif. :- if(true).")], "[a]", "", &["no `:- if`", "never closed"]);
}

#[test]
fn terms_and_goals_are_expanded() {
    let text = "term_expansion(twice(X), [p(X), p(X)]). goal_expansion(one(X), X = 1).
                twice(0). p(X) :- ( one(X) ; fail ). s --> [a].";
    let goal = format!("[a], {SHOW}, phrase(s, [a]), expand_term((t --> u), (t(A, B) :- u(A, B)))");
    check(&[("a.pl", text)], &goal, "001", &[]);
}

#[test]
fn matching_rules_do_not_bind_their_goal() {
    let text = "f(0, Y) => Y = zero. f(X, Y), X == a => Y = letter.";
    let goal = "[a], f(0, zero), f(a, letter), \\+ f(0, letter), \
                catch((f(_, _), fail), error(existence_error(matching_rule, _), _), true)";
    check(&[("a.pl", text)], goal, "", &[]);
}

#[test]
fn format_runs_a_goal_in_the_callers_module() {
    let text = ":- module(m, [show/0]). name_it :- write(own). user:name_it :- write(user).
                show :- format('~@ ', [name_it]), format('~@ ', name_it), ansi_format(bold, '~@', [name_it]).";
    check(&[("m.pl", text)], "[m], show, format(' ~w', key:value)", "own own own key:value", &[]);
}

#[test]
fn matching_rules_are_listed_as_written() {
    let text = "f([], Y) => Y = zero. f(X, Y), X = g(_), Y > 0 => a, b.";
    let listed = "f([], Y) =>\n    Y=zero.\nf(X, Y), X=g(_), Y>0 =>\n    a,\n    b.\n\n";
    check(&[("a.pl", text)], "[a], listing(f/2)", listed, &[]);
    check(
        &[("a.pl", ":- op(700, xfx, =>). rain => wet.")],
        "[a], =>(rain, X), print(X)",
        "wet",
        &[],
    );
    check(&[("a.pl", "f(1) => true. f(2).")], "[a]", "", &["not both"]);
}

#[test]
fn a_head_with_empty_brackets_is_a_plain_name() {
    check(
        &[("a.pl", "setup() :- write(a).")],
        "[a], setup, clause(setup, B), print(B)",
        "awrite(a)",
        &[],
    );
}

const SHAPES: &str = ":- module(shapes, [area/2, twice/1, word//0, op(700, xfx, ===>)]).
    :- op(700, xfx, <===), set_prolog_flag(double_quotes, codes).
    :- meta_predicate twice(0).
    area(X, Y) :- helper(X <=== Y). helper(X <=== X). twice(G) :- G, G. word --> \"a\".";

#[test]
fn modules_keep_what_they_do_not_export() {
    let user = ":- module(b, []). :- use_module(shapes). helper(a ===> b). :- twice(helper(_)).";
    let files = [("shapes.pl", SHAPES), ("b.pl", user)];
    let goal = "use_module(shapes), area(1, 1), phrase(word, `a`), shapes:helper(_), \
                \\+ catch(helper(_), _, fail), current_op(_, _, ===>), \\+ current_op(_, _, <===), \
                current_prolog_flag(double_quotes, string), current_module(shapes), \
                module_property(shapes, exports([area/2, twice/1, word/2]))";
    check(&files, goal, "", &[]);
    check(&files, "use_module(b), \\+ catch(area(_, _), _, fail)", "", &[]);
    check(&[("a.pl", ":- module(a, [p/1]). p.")], "[a]", "", &["p/1 is exported, but not"]);
}

#[test]
fn imports_can_be_chosen_renamed_and_passed_on() {
    let files = [
        ("shapes.pl", SHAPES),
        ("all.pl", ":- module(all, []). :- reexport(shapes, except([twice/1]))."),
        ("rival.pl", ":- module(rival, [area/2, other/0]). area(0, 0). other."),
    ];
    let only_area = "area(1, 1), \\+ catch(twice(true), _, fail)";
    check(&files, &format!("use_module(shapes, [area/2]), {only_area}"), "", &[]);
    check(&files, &format!("use_module(all), {only_area}"), "", &[]);
    check(&files, "use_module(shapes, [area/2 as size]), size(1, 1)", "", &[]);
    check(&files, "use_module(library(lists), [last/2 as end]), end([1], 1)", "", &[]);
    check(&files, "[all, shapes, rival], area(1, 1), other", "", &["already imported from"]);
}

#[test]
fn what_is_lacking_is_said_once() {
    let text = ":- use_module(library(lists)), use_module(library(dcg/basics)).
        :- use_module(library(clpb)). q(X) :- sat(X # ~X). :- q(_).
        :- use_module(library(http/http_server)). :- use_module(library(http/json)).
        p(1).";
    let words = ["clpb", "no HTTP"];
    check(&[("a.pl", text)], &format!("[a], {SHOW}"), "1", &words);
}

#[test]
fn clauses_can_be_typed() {
    let (mut engine, messages, _) = engine_with(&[]);
    engine.set_input("p(1).\np(2).\nend_of_file.\nq(3).".as_bytes());
    assert!(engine.query(format!("[user], [user], q(3), {SHOW}")).unwrap().succeeds().unwrap());
    assert_eq!(engine.take_output(), "12");
    engine.set_input("p(3).".as_bytes());
    assert!(engine.query("[user], findall(X, p(X), [3])").unwrap().succeeds().unwrap());
    let message = messages.lock().unwrap().concat();
    assert!(message.contains("typed before") && !message.contains("multifile"), "{message}");
}

#[test]
fn a_sandbox_loads_no_files() {
    let mut engine = Engine::new();
    for goal in ["['programs/queens']", "include('programs/queens.pl')", "use_module('Cargo.toml')"]
    {
        let error = engine.query(goal).unwrap().succeeds().unwrap_err();
        assert!(error.to_string().contains("no access to files"), "{error}");
    }
    engine.load(":- use_module(library(lists)). p(1).").unwrap();
    engine.load("p(2).").unwrap();
    assert!(engine.query("findall(X, p(X), [1, 2])").unwrap().succeeds().unwrap());
}

#[test]
fn a_limit_stops_a_long_load_and_leaves_the_engine_sound() {
    let mut engine = Engine::new();
    engine.set_inference_limit(Some(2000));
    let text = format!(":- module(m, []). :- op(200, xfx, own). {}", "p(1).\n".repeat(100_000));
    assert_eq!(engine.load(text).unwrap_err().kind(), ErrorKind::InferenceLimit);
    let goal = "prolog_load_context(module, user), \\+ prolog_load_context(stream, _), \\+ current_op(_, _, own), m:p(1)";
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
}

#[test]
fn listings_use_the_names_in_the_source() {
    let text = ":- dynamic d/1. len([], 0). len([_|Tail], N) :- len(Tail, M), N is M + 1.";
    let len = "len([], 0).\nlen([_|Tail], N) :-\n    len(Tail, M),\n    N is M+1.\n\n";
    let dynamic = ":- dynamic d/1.\n\nd(f(A, A, _)).\n\n";
    let files = [("a.pl", text)];
    check(&files, "[a], listing(len)", len, &[]);
    check(&files, "[a], set_prolog_flag(iso, true), listing(len/2)", len, &[]);
    check(&files, "[a], assertz(d(f(X, X, _))), listing", &format!("{dynamic}{len}"), &[]);
}

#[test]
fn help_finds_predicates_by_name_and_by_word() {
    let mut engine = Engine::new();
    engine.capture_output();
    for (goal, words, absent) in [
        ("help(append/3)", "append(?", "append(+"),
        ("apropos('PERMUT')", "random_permutation(", "append"),
        ("help(zzz)", "No built-in", "zzz("),
        ("help", "halt.", "~"),
    ] {
        assert!(engine.query(goal).unwrap().succeeds().unwrap());
        let output = engine.take_output();
        assert!(output.contains(words) && !output.contains(absent), "{output}");
    }
}

#[test]
fn flags_choose_the_depth_of_answers_and_the_folder_for_temporary_files() {
    let (mut engine, _, folder) = engine_with(&[]);
    let goal =
        "set_prolog_flag(answer_write_options, [quoted(true), max_depth(2)]), X = f(g(h(i)))";
    let shown = engine.query(goal).unwrap().shown(1000).first().unwrap().unwrap();
    assert_eq!(shown.parts(), ["X = f(g(...))"]);
    let goal =
        "set_prolog_flag(tmp_dir, sub), tmp_file(a, _File), file_directory_name(_File, Folder)";
    let answer = engine.query(goal).unwrap().first().unwrap().unwrap();
    assert!(answer.get::<PathBuf>("Folder").unwrap().ends_with(folder.join("sub")));
}

#[test]
#[cfg(all(unix, feature = "cli"))]
fn local_times_that_the_clocks_skip_or_repeat() {
    crate::command::check(include_str!("../command/clocks.txt"), Path::new("tests/command"));
}
