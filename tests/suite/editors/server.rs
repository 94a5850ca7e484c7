//! `--lsp`. A place is given as a piece of the text with `§` at the cursor, and is turned into a
//! line and a column here, by counting characters.

use super::client::Client;
use super::{QUEENS, folder};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;

struct Editor {
    client: Client,
    folder: PathBuf,
    /// Every file's text, with the changes that are not saved.
    texts: BTreeMap<String, String>,
    /// The width of a character in columns.
    width: fn(char) -> usize,
    /// Numbers both requests and versions.
    count: i64,
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list"))
}

fn string(text: &Value) -> &str {
    text.as_str().unwrap_or_else(|| panic!("{text} is no string"))
}

impl Editor {
    fn new(name: &str, files: &[(&str, &str)]) -> Editor {
        Editor::with(name, files, &["--time-limit=60", "--memory=64M"], "utf-16")
    }

    fn with(name: &str, files: &[(&str, &str)], options: &[&str], encoding: &str) -> Editor {
        let mut editor = Editor {
            client: Client::start(&[&["--lsp"], options].concat()),
            folder: folder(name, files),
            texts: files.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
            width: if encoding == "utf-8" { char::len_utf8 } else { char::len_utf16 },
            count: 0,
        };
        let capabilities = json!({ "general": { "positionEncodings": [encoding] } });
        let root = editor.uri("");
        let server =
            editor.ask("initialize", json!({ "rootUri": root, "capabilities": capabilities }));
        assert_eq!(server["capabilities"]["positionEncoding"], encoding);
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") {
            return name.into();
        }
        let path = self.folder.join(name).to_str().unwrap().replace('\\', "/");
        let escaped = path.trim_start_matches('/').bytes().map(|byte| match byte {
            _ if byte.is_ascii_alphanumeric() || b"/._-~".contains(&byte) => {
                char::from(byte).into()
            }
            _ => format!("%{byte:02X}"),
        });
        format!("file:///{}", escaped.collect::<String>())
    }

    fn name(&self, uri: &str) -> String {
        self.texts.keys().find(|name| self.uri(name) == uri).expect(uri).clone()
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.client.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.client.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        self.client.receive(|message| message["id"] == id)
    }

    #[track_caller]
    fn ask(&mut self, method: &str, params: Value) -> Value {
        let response = self.request(method, params);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    fn position(&self, name: &str, marked: &str) -> Value {
        let text = &self.texts[name];
        let offset = text.find(&marked.replace('§', "")).expect(marked) + marked.find('§').unwrap();
        let column: usize =
            text[..offset].rsplit('\n').next().unwrap().chars().map(self.width).sum();
        json!({ "line": text[..offset].matches('\n').count(), "character": column })
    }

    fn at(&self, name: &str, marked: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) }, "position": self.position(name, marked) })
    }

    fn span(&self, name: &str, range: &Value) -> std::ops::Range<usize> {
        let text = &self.texts[name];
        let [start, end] = ["start", "end"].map(|key| {
            let [line, column] =
                ["line", "character"].map(|it| range[key][it].as_u64().unwrap() as usize);
            let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
            let width = |end: usize| text[start..end].chars().map(self.width).sum::<usize>();
            (start..=text.len())
                .find(|&end| text.is_char_boundary(end) && width(end) == column)
                .unwrap()
        });
        start..end
    }

    /// `line:text` of a range, with lines from 1.
    fn excerpt(&self, name: &str, range: &Value) -> String {
        let line = range["start"]["line"].as_u64().unwrap() + 1;
        format!("{line}:{}", &self.texts[name][self.span(name, range)])
    }

    /// Waits for the diagnostics of a file, and gives each as `code line:text`.
    fn published(&mut self, name: &str, version: Option<i64>) -> Vec<String> {
        let uri = self.uri(name);
        let is_it =
            |it: &Value| it["params"]["uri"] == uri && it["params"]["version"] == json!(version);
        let note = self.client.receive(is_it);
        let line =
            |it: &Value| format!("{} {}", string(&it["code"]), self.excerpt(name, &it["range"]));
        items(&note["params"]["diagnostics"]).iter().map(line).collect()
    }

    fn open(&mut self, name: &str) -> Vec<String> {
        self.count += 1;
        let text = &self.texts[name];
        let document = json!({ "uri": self.uri(name), "languageId": "prolog", "version": self.count, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        self.published(name, Some(self.count))
    }

    fn type_in(&mut self, name: &str, text: &str) -> Vec<String> {
        self.count += 1;
        self.texts.insert(name.into(), text.into());
        let document = json!({ "uri": self.uri(name), "version": self.count });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.tell("textDocument/didChange", change);
        self.published(name, Some(self.count))
    }

    /// The texts that an edit changes, as they would be after it.
    fn edited(&self, edit: &Value) -> BTreeMap<String, String> {
        let changes = edit["changes"].as_object().unwrap().iter().map(|(uri, edits)| {
            let name = self.name(uri);
            let mut edits: Vec<_> =
                items(edits).iter().map(|it| (self.span(&name, &it["range"]), it)).collect();
            edits.sort_by_key(|(span, _)| span.start);
            let mut text = self.texts[&name].clone();
            for (span, edit) in edits.into_iter().rev() {
                text.replace_range(span, string(&edit["newText"]));
            }
            (name, text)
        });
        changes.collect()
    }

    /// The text after each quick fix at a place.
    fn fixed(&mut self, name: &str, marked: &str) -> Vec<String> {
        let mut request = self.at(name, marked);
        request["range"] = json!({ "start": request["position"], "end": request["position"] });
        request["context"] = json!({ "diagnostics": [] });
        let actions = self.ask("textDocument/codeAction", request);
        items(&actions).iter().map(|it| self.edited(&it["edit"])[name].clone()).collect()
    }

    /// The answer to `definition` or `references`, as `file:line:text`.
    fn places(&mut self, method: &str, name: &str, marked: &str) -> Vec<String> {
        let mut request = self.at(name, marked);
        request["context"] = json!({ "includeDeclaration": true });
        let found = self.ask(&format!("textDocument/{method}"), request);
        let place = |it: &Value| {
            let name = self.name(string(&it["uri"]));
            format!("{name}:{}", self.excerpt(&name, &it["range"]))
        };
        items(&found).iter().map(place).collect()
    }

    fn hover(&mut self, name: &str, marked: &str) -> Option<String> {
        let hover = self.ask("textDocument/hover", self.at(name, marked));
        assert!(hover.is_null() || hover["contents"]["kind"] == "plaintext");
        hover["contents"]["value"].as_str().map(String::from)
    }

    fn completions(&mut self, name: &str, marked: &str) -> Vec<String> {
        let list = self.ask("textDocument/completion", self.at(name, marked));
        list["items"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| string(&it["label"]).into())
            .collect()
    }

    fn rename(
        &mut self,
        name: &str,
        marked: &str,
        new: &str,
    ) -> Result<BTreeMap<String, String>, String> {
        let mut request = self.at(name, marked);
        request["newName"] = json!(new);
        let response = self.request("textDocument/rename", request);
        let refusal = || string(&response["error"]["message"]).to_owned();
        response.get("result").map(|edit| self.edited(edit)).ok_or_else(refusal)
    }

    fn outline(&mut self, name: &str) -> Vec<String> {
        let symbols = self.ask(
            "textDocument/documentSymbol",
            json!({ "textDocument": { "uri": self.uri(name) } }),
        );
        items(&symbols).iter().map(|it| string(&it["name"]).into()).collect()
    }
}

const NONE: [&str; 0] = [];

#[test]
fn a_misspelt_name_is_reported_and_mended() {
    let mut editor = Editor::new("misspelt", &[("queens.pl", QUEENS)]);
    assert_eq!(editor.open("queens.pl"), NONE);
    let slip = QUEENS.replace("noattack(Queen", "noatack(Queen");
    assert_eq!(editor.type_in("queens.pl", &slip), ["undefined_call 33:noatack"]);
    assert_eq!(editor.fixed("queens.pl", "noa§tack("), [QUEENS]);
    assert_eq!(editor.fixed("queens.pl", "§safe([])"), NONE);
    assert_eq!(editor.type_in("queens.pl", QUEENS), NONE);

    let quoted = "'hot drink'(tea).\np(X) :- 'hot drnik'(X).\n";
    editor.type_in("queens.pl", quoted);
    assert_eq!(editor.fixed("queens.pl", "dr§nik"), [quoted.replace("drnik", "drink")]);
}

#[test]
fn a_missing_full_stop_is_put_in() {
    let mut editor = Editor::new("stop", &[("a.pl", "")]);
    editor.open("a.pl");
    for (broken, mended) in [
        ("p(a) % one\np(b).\n", "p(a). % one\np(b).\n"),
        ("p(a) :- true,\np(b) :- true.\n", "p(a) :- true.\np(b) :- true.\n"),
        ("p(X) :- X = +++", "p(X) :- X = +++ ."),
    ] {
        assert_eq!(editor.type_in("a.pl", broken).len(), 1, "{broken}");
        assert_eq!(editor.fixed("a.pl", "§p("), [mended]);
        assert_eq!(editor.type_in("a.pl", mended), NONE);
    }
}

#[test]
fn a_missing_import_is_added() {
    let shapes = ":- module(shapes, [area/2]).\narea(S, A) :- A is S * S.\nhidden(1).\n";
    let files = [("src/a.pl", ""), ("lib/shapes.pl", shapes), ("src/My facts.pl", "town(oslo).\n")];
    let mut editor = Editor::new("import", &files);
    editor.open("src/a.pl");
    for (header, rule, directive) in [
        ("", "p(X) :- X #= 1.", ":- use_module(library(clpfd)).\n"),
        ("", "p(X) :- all_distinct(X).", ":- use_module(library(clpfd)).\n"),
        (":- module(a, []).\n", "p(X) :- area(2, X).", ":- use_module('../lib/shapes').\n"),
        ("#!/usr/bin/env fourport\n", "p(X) :- town(X).", ":- ensure_loaded('My facts').\n"),
    ] {
        assert_eq!(editor.type_in("src/a.pl", &format!("{header}{rule}")).len(), 1, "{rule}");
        let mended = format!("{header}{directive}{rule}");
        assert_eq!(editor.fixed("src/a.pl", "§p(X)"), [&*mended]);
        assert_eq!(editor.type_in("src/a.pl", &mended), NONE);
    }
    editor.type_in("src/a.pl", "p(X) :- hidden(X).");
    assert_eq!(editor.fixed("src/a.pl", "§hidden"), NONE);
}

#[test]
fn positions_hold_in_any_script_and_with_any_line_end() {
    let text = ":- module(m, []).\r\n:- encoding(iso_latin_1).\r\n\
                blåbær('🫐', Å) :- Å = \"😀\", blåbæt(Å, _).\r\n\
                p(X) :- X = '😀', blåbær(_, X), label(X).\r\n";
    for encoding in ["utf-16", "utf-8"] {
        let mut editor = Editor::with(encoding, &[("æ.pl", text)], &["--time-limit=60"], encoding);
        assert_eq!(editor.open("æ.pl"), ["undefined_call 3:blåbæt", "undefined_call 4:label"]);
        assert_eq!(editor.fixed("æ.pl", "blåbæ§t"), [text.replace("blåbæt", "blåbær")]);
        let import = "1).\r\n:- use_module(library(clpfd)).\r\n";
        assert_eq!(editor.fixed("æ.pl", "§label"), [text.replace("1).\r\n", import)]);
        assert_eq!(editor.places("definition", "æ.pl", "blåbær§(_"), ["æ.pl:3:blåbær"]);
        assert_eq!(editor.rename("æ.pl", "(§Å, _", "Ø").unwrap()["æ.pl"], text.replace('Å', "Ø"));
    }
}

#[test]
fn diagnostics_follow_the_files_that_are_loaded_saved_or_not() {
    let main = ":- consult(facts).\n:- ensure_loaded(new).\nhelper.\ngo :- town(_), fresh.\n";
    let facts = "\u{feff}% 😀\r\ntown(oslo) :- helper.\r\nroad('ø', Lost).\r\n";
    let mut editor = Editor::new("loads", &[("main.pl", main), ("facts.pl", facts)]);
    assert_eq!(editor.open("main.pl"), ["other 2::- ensure_loaded(new)"]);
    let main_version = Some(editor.count);
    assert_eq!(editor.published("facts.pl", None), ["singletons 3:Lost"]);

    // This file is only in the editor.
    editor.texts.insert("new.pl".into(), "fresh.".into());
    assert_eq!(editor.open("new.pl"), NONE);
    assert_eq!(editor.published("main.pl", main_version), NONE);

    // It calls a predicate of the file that loads it.
    assert_eq!(editor.open("facts.pl"), ["singletons 3:Lost"]);
    assert_eq!(editor.type_in("facts.pl", "city(oslo) :- helper."), NONE);
    assert_eq!(editor.published("main.pl", main_version), ["undefined_call 4:town"]);

    editor.texts.insert("facts.pl".into(), facts.into());
    for name in ["facts.pl", "main.pl"] {
        editor
            .tell("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri(name) } }));
        let left = editor.published("facts.pl", None);
        assert_eq!(left.len(), usize::from(name == "facts.pl"), "{left:?}");
    }
}

#[test]
fn files_may_load_each_other_and_tests_see_their_program() {
    let tests = ":- begin_tests(a).\ntest(one) :- a, missing.\n:- end_tests(a).\n";
    let files = [("a.pl", ":- [b].\na :- b.\n"), ("b.pl", ":- [a].\nb :- a.\n"), ("a.plt", tests)];
    let mut editor = Editor::new("cycle", &files);
    assert_eq!(editor.open("a.pl"), NONE);
    assert_eq!(editor.open("b.pl"), NONE);
    assert_eq!(editor.places("definition", "b.pl", "b :- §a"), ["a.pl:2:a"]);
    assert_eq!(editor.open("a.plt"), ["undefined_call 2:missing"]);
    editor.texts.insert("untitled:Untitled-1".into(), "p :- q.".into());
    assert_eq!(editor.open("untitled:Untitled-1"), ["undefined_call 1:q"]);
}

#[test]
fn opening_a_file_runs_nothing_that_can_do_harm() {
    let mut editor = Editor::new("hostile", &[("a.pl", ""), ("keep.txt", "secret")]);
    let made = editor.folder.join("made.txt").to_str().unwrap().replace('\\', "/");
    let kept = made.replace("made.txt", "keep.txt");
    editor.open("a.pl");
    let harms = [
        format!("open('{made}', write, S), close(S)"),
        format!("delete_file('{kept}')"),
        format!("shell('echo > \"{made}\"')"),
        format!("read_file_to_string('{kept}', S, []), S == \"secret\""),
        "getenv('PATH', _)".into(),
    ];
    // The last clause is there only if the harm was done.
    for harm in harms {
        let text = format!(
            ":- {harm}.\n:- initialization(({harm})).\n\
             term_expansion(a, b) :- catch(({harm}), _, fail).\na.\n\
             :- if(catch(({harm}), _, fail)).\nb.\n:- endif.\np :- b.\n"
        );
        assert!(editor.type_in("a.pl", &text).contains(&"undefined_call 8:b".into()), "{harm}");
    }
    assert_eq!(std::fs::read_dir(&editor.folder).unwrap().count(), 2);

    // A hook does run, and what it writes or reads does not touch the protocol's streams.
    let chatty =
        "term_expansion(a, b) :- writeln(hello), writeln(user_error, hello), read(_).\na.\np :- b.";
    assert_eq!(editor.type_in("a.pl", chatty), NONE);
    assert_eq!(
        editor.type_in("a.pl", ":- halt.\n:- repeat, fail.\np :- q."),
        ["undefined_call 3:q"]
    );
    assert_eq!(editor.type_in("a.pl", "term_expansion(a, b) :- halt.\na."), ["stopped 1:"]);
    let greedy = "term_expansion(a, L) :- length(L, 100000000).\na.";
    assert_eq!(editor.type_in("a.pl", greedy), ["other 2:a"]);
    if cfg!(unix) {
        assert_eq!(editor.type_in("a.pl", ":- include('/dev/stdin').").len(), 1);
    }
    assert_eq!(editor.type_in("a.pl", "p."), NONE);
}

#[test]
fn a_hook_that_never_ends_is_stopped_and_the_file_can_still_be_read() {
    let text = "term_expansion(a, b) :- repeat, fail.\na.\np :- a.\n";
    let mut editor = Editor::with("endless", &[("a.pl", text)], &["--time-limit=2"], "utf-16");
    assert_eq!(editor.open("a.pl"), ["stopped 1:"]);
    assert_eq!(editor.type_in("a.pl", &format!("{text}q.\n")), ["stopped 1:"]);
    assert_eq!(editor.outline("a.pl"), ["term_expansion/2", "a/0", "p/0", "q/0"]);
    assert_eq!(editor.places("definition", "a.pl", ":- §a."), ["a.pl:2:a"]);
    assert!(
        editor.rename("a.pl", "§q.", "r").unwrap_err().starts_with("not every use can be found")
    );
    editor.type_in("a.pl", "p.");
    let version = Some(editor.count);
    editor.tell("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri("a.pl") } }));
    assert_eq!(editor.published("a.pl", version), NONE);
}

#[test]
fn hover_gives_the_help_or_the_comment_above() {
    let text = "/** Two\n * lines. */\np(X) :- retract(X), q. % not of q\nq :- insert(_, _, _), X = p(X).\n";
    let text = format!("{text}{QUEENS}");
    let mut editor = Editor::new("hover", &[("a.pl", &text)]);
    editor.open("a.pl");
    assert!(editor.hover("a.pl", "ret§ract").unwrap().starts_with("retract(+Clause)\n\n"));
    assert_eq!(editor.hover("a.pl", "§p(X) :-").unwrap(), "p/1 (a.pl:3)\n\nTwo\nlines.");
    assert_eq!(editor.hover("a.pl", ", §q.").unwrap(), "q/0 (a.pl:4)");
    let comment =
        "insert/3 (a.pl:18)\n\ninsert(X, List, Longer): Longer is List with X at some place.";
    assert_eq!(editor.hover("a.pl", "§insert(_").unwrap(), comment);
    // The program's own definition wins over the library's.
    assert!(editor.hover("a.pl", "§permutation(T,L)").unwrap().starts_with("permutation/2 (a.pl:"));
    assert_eq!(editor.hover("a.pl", "= §p(X)"), None);
}

#[test]
fn an_unfinished_clause_is_completed_and_navigated() {
    let text = ":- use_module(m).\nnumber_of(_, 1).\n% numb\nhalf(Number, Next) :- number_of(Number, N), numb";
    let module = ":- module(m, [numbered/1]).\nnumbered(1).\nnumbing(2).\n";
    let mut editor = Editor::new("complete", &[("a.pl", text), ("m.pl", module)]);
    assert_eq!(editor.open("a.pl"), ["syntax 4:"]);
    let offered = editor.completions("a.pl", "N), numb§");
    assert_eq!(offered[..2], ["number_of/2", "numbered/1"]);
    assert!(offered.contains(&"number_codes/2".into()) && !offered.contains(&"numbing/1".into()));
    assert!(offered.iter().all(|label| label.starts_with("numb")));
    assert_eq!(editor.completions("a.pl", ", N§)"), ["Number", "Next"]);
    assert_eq!(editor.completions("a.pl", "% numb§"), NONE);
    assert_eq!(editor.completions("a.pl", "% §numb"), NONE);
    assert_eq!(editor.outline("a.pl"), ["number_of/2", "half/2"]);
    assert_eq!(editor.places("definition", "a.pl", ":- §number_of"), ["a.pl:2:number_of"]);
    assert_eq!(editor.places("references", "a.pl", "§Number, N)"), ["a.pl:4:Number"; 2]);
    let refusal = "mend the syntax error in the clause at a.pl:4 first";
    assert_eq!(editor.rename("a.pl", "§number_of(_", "n").unwrap_err(), refusal);
}

/// Each `old` is the predicate old/2 of the module `lib`, and each `OLD` is something else.
const USES: [(&str, &str); 4] = [
    (
        "lib.pl",
        ":- module(lib, [old/2, op(700, xfx, ~>)]).\n:- dynamic old/2, OLD/1.\n\
         :- discontiguous([old//0]).\nold(a, b).\nold --> [].\nOLD(1).\n'old'(X, Y) :- X ~> Y.\n_ ~> _.\n",
    ),
    (
        "sub/user.pl",
        ":- use_module('../lib', [old/2, op(700, xfx, ~>)]).\n\
         a(L) :- maplist(old(1), L), foldl([X, Y, _]>>old(X, Y), L, 0, _), phrase((old, [x]), L).\n\
         b(X) :- \\+ (old(X, _) ; lib:old(_, X)), assertz((old(X, X) :- old(X, 1))), X = (a ~> b).\n\
         c --> old, { retractall(old(_, _)) }, call(old).\n\
         twice(G) :- call(G, 1, 2).\n\
         d(L) :- twice(old), setof(X, Y^old(X, Y), L), write(\"OLD\"). % OLD\n\
         e(G) :- G = OLD(1, 2).\n",
    ),
    (
        "lib.plt",
        ":- begin_tests(t).\ntest(a, [setup(old(_, _))]) :- old(a, b).\n:- end_tests(t).\n",
    ),
    ("rival.pl", ":- use_module(lib, except([old/2])).\nOLD(1, 2).\nf :- OLD(_, _).\n"),
];

#[test]
fn a_predicate_is_renamed_wherever_it_is_meant_even_in_closed_files() {
    let texts = USES.map(|(name, text)| (name, text.replace("OLD", "old")));
    let files: Vec<_> = texts.iter().map(|(name, text)| (*name, &**text)).collect();
    let mut editor = Editor::new("rename", &files);
    assert_eq!(editor.open("lib.pl"), NONE);
    let renamed =
        |text: &str| text.replace("'old'", "new").replace("old", "new").replace("fnewl", "foldl");
    let expected = USES.map(|(name, text)| (name.to_owned(), renamed(text).replace("OLD", "old")));
    assert_eq!(editor.rename("lib.pl", "§old(a, b)", "new").unwrap(), expected.into());
    let warning = editor.client.receive(|it| it["method"] == "window/showMessage");
    assert!(
        string(&warning["params"]["message"]).contains("where it is data, at user.pl:7."),
        "{warning}"
    );
    assert_eq!(editor.places("references", "lib.pl", "§old(1)"), ["lib.pl:2:old", "lib.pl:6:old"]);
    assert_eq!(editor.places("definition", "sub/user.pl", "twice(§old)"), ["lib.pl:4:old"]);
    assert_eq!(editor.places("definition", "rival.pl", ":- §old("), ["rival.pl:2:old"]);

    // A file that changes on disk is read again.
    let text = ":- use_module(lib).\n\nf :- old(_, _).\n";
    std::fs::write(editor.folder.join("rival.pl"), text).unwrap();
    editor.texts.insert("rival.pl".into(), text.into());
    assert_eq!(editor.rename("lib.pl", "§old(a, b)", "new").unwrap()["rival.pl"], renamed(text));
}

#[test]
fn the_files_that_a_closed_file_joins_are_one_program() {
    let files = [
        ("main.pl", ":- [facts, rules].\ngo :- town(_), big(_).\nhelper.\n"),
        ("facts.pl", "town(oslo).\ncity(bergen).\nlast(_, _).\n"),
        ("rules.pl", "big(X) :- town(X), helper, last(X, X).\n"),
        // These give the same rules other facts.
        ("trial.pl", ":- [rules].\ntown(nowhere).\n"),
        ("apart.pl", "town(rome).\n"),
    ];
    let mut editor = Editor::new("joined", &files);
    editor.open("rules.pl");
    let renamed = files[..4].iter().map(|it| (it.0.into(), it.1.replace("town", "place")));
    let renamed = BTreeMap::from_iter(renamed);
    assert_eq!(editor.rename("rules.pl", "§town", "place").unwrap(), renamed);
    assert_eq!(editor.rename("facts.pl", "§town", "place").unwrap(), renamed);
    let uses = ["facts.pl:1:town", "main.pl:2:town", "rules.pl:1:town", "trial.pl:2:town"];
    assert_eq!(editor.places("references", "rules.pl", "§town"), uses);
    assert_eq!(editor.places("definition", "rules.pl", "§town"), [uses[0], uses[3]]);
    assert_eq!(editor.places("definition", "rules.pl", "§helper"), ["main.pl:3:helper"]);
    assert_eq!(editor.places("definition", "rules.pl", "§last"), ["facts.pl:3:last"]);
    let refusal = "there is already a city/1 at facts.pl:2";
    assert_eq!(editor.rename("rules.pl", "§town", "city").unwrap_err(), refusal);
    // Neither of the files that load this one is offered.
    let loading = ["apart", "facts"].map(|it| format!(":- ensure_loaded({it}).\n{}", files[2].1));
    assert_eq!(editor.fixed("rules.pl", "§town"), loading);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let text = ":- op(700, xfx, likes).\na likes b.\np(X, Y) :- q(X, Y), length(X, Y).\nq(X, X).\n";
    let mut editor = Editor::new("refused", &[("a.pl", text)]);
    editor.open("a.pl");
    for (place, new, refusal) in [
        ("p(§X", "Y", "this clause already has a variable Y"),
        ("p(§X", "x", "`x` is no name for a variable"),
        ("p(§X", "(Z)", "`(Z)` is no name for a variable"),
        ("p(§X", "_", "each `_` would be a variable of its own"),
        ("§p(X", "q", "there is already a q/2 at a.pl:3"),
        ("§p(X", "Q", "`Q` is no name for a predicate"),
        ("§p(X", "a, halt", "`a, halt` is no name for a predicate"),
        ("§p(X", "atom_length", "atom_length/2 is built in"),
        ("§p(X", "dynamic", "dynamic/2 is built in"),
        ("§p(X", "mod", "`mod` is an operator"),
        ("§length", "size", "length/2 is built in"),
        ("a §likes", "loves", "it is written as an operator at a.pl:2"),
        ("§a likes", "c", "there is no variable or predicate here"),
    ] {
        let found = editor.rename("a.pl", place, new).unwrap_err();
        assert!(found.contains(refusal), "{new}: {found}");
    }
    assert_eq!(
        editor.rename("a.pl", "q(X, §X", "Z").unwrap()["a.pl"],
        text.replace("X, X", "Z, Z")
    );
    assert_eq!(
        editor.rename("a.pl", "§p(X", "'P q'").unwrap()["a.pl"],
        text.replace("p(X", "'P q'(X")
    );
}

#[test]
fn the_outline_and_what_can_be_run() {
    let tests =
        "% ?- a,\n%   b.\nab --> [].\n:- begin_tests(u).\ntest('t 1') :- true.\n:- end_tests(u).\n";
    let mut editor = Editor::new("outline", &[("a.pl", &format!("{QUEENS}{tests}"))]);
    editor.open("a.pl");
    let outline =
        ["insert/3", "permutation/2", "solution/1", "safe/1", "noattack/3", "ab//0", "test('t 1')"];
    assert_eq!(editor.outline("a.pl"), outline);
    let found =
        editor.ask("fourport/runnables", json!({ "textDocument": { "uri": editor.uri("a.pl") } }));
    assert_eq!(editor.excerpt("a.pl", &found[0]["range"]), "4:%   ?- solution(P).");
    assert_eq!(found[0]["query"], "solution(P).");
    assert_eq!(found[3]["query"], "a,\nb.");
    assert_eq!([&found[4]["kind"], &found[4]["unit"], &found[4]["name"]], ["test", "u", "t 1"]);
    assert_eq!(items(&found).len(), 5);
}

#[test]
fn a_sample_query_ends_where_prolog_or_its_line_ends_it() {
    let mut editor = Editor::new("samples", &[("a.pl", "")]);
    editor.open("a.pl");
    for (text, query, place) in [
        ("% ?- p(X). % one\n% More words.\n", "p(X).", "1:% ?- p(X)."),
        ("% ?- p('%. '). It is so.\n", "p('%. ').", "1:% ?- p('%. ')."),
        ("% ?- p(X)\n% This finds X.\n", "p(X)", "1:% ?- p(X)"),
        ("% ?- p(X) % one.\n% X = 1.\n", "p(X)", "1:% ?- p(X)"),
        ("p.\r\n  % ?- p.\r\n", "p.", "2:% ?- p."),
        ("%% ?- p,\r\n%%   q. % r\r\n", "p,\nq.", "1:%% ?- p,\r\n%%   q."),
        ("% ?- p, % so.\n%  q.\n", "p, % so.\nq.", "1:% ?- p, % so.\n%  q."),
        (
            "% ?- p(a\n% ), X is\n% 1\n% ; q.",
            "p(a\n), X is\n1\n; q.",
            "1:% ?- p(a\n% ), X is\n% 1\n% ; q.",
        ),
        ("% ?-\n% ?- p.\n", "p.", "2:% ?- p."),
    ] {
        editor.type_in("a.pl", text);
        let document = json!({ "textDocument": { "uri": editor.uri("a.pl") } });
        let found = editor.ask("fourport/runnables", document);
        assert_eq!(Vec::from_iter(items(&found).iter().map(|it| &it["query"])), [query]);
        assert_eq!(editor.excerpt("a.pl", &found[0]["range"]), place);
    }
}

#[test]
fn every_beginning_of_a_text_and_a_deep_term_are_survived() {
    let text = "p('ø', [X|_]) :- X = _{a: \"b\"}, /* c */ 0'a, {q}.\n";
    let mut editor = Editor::new("beginnings", &[("a.pl", "")]);
    editor.open("a.pl");
    for (end, _) in text.char_indices().skip(1).step_by(3) {
        editor.type_in("a.pl", &text[..end]);
        assert_eq!(editor.outline("a.pl").len(), 1, "{}", &text[..end]);
        editor.completions("a.pl", &format!("{}§", &text[..end]));
    }
    editor.type_in("a.pl", &format!("p({}a{}).", "(f(".repeat(30_000), ")+1)".repeat(30_000)));
    assert_eq!(editor.outline("a.pl"), ["p/1"]);
}

#[test]
fn strict_iso_is_checked_if_asked_for() {
    let files = [("a.pl", ":- dynamic p/1.\n")];
    assert_eq!(Editor::new("extended", &files).open("a.pl"), NONE);
    let mut editor = Editor::with("iso", &files, &["--time-limit=60", "--iso"], "utf-16");
    assert_eq!(editor.open("a.pl"), ["syntax 1:"]);
}

#[test]
fn a_huge_file_is_not_read() {
    let mut editor = Editor::new("huge", &[("a.pl", ":- [huge].\n")]);
    let huge = std::fs::File::create(editor.folder.join("huge.pl")).unwrap();
    huge.set_len((64 << 20) + 1).unwrap();
    assert_eq!(editor.open("a.pl"), ["other 1::- [huge]"]);
}

#[test]
#[cfg(unix)]
fn input_that_is_no_protocol_is_named() {
    let transcripts = "$ echo junk | fourport --lsp\nerror: malformed header: \"junk\\n\"\n[2]\n\
                       $ echo junk | fourport --dap\nerror: a message has no header\n[2]";
    crate::command::check(transcripts, std::path::Path::new("."));
}

#[test]
fn bad_requests_get_errors_and_the_session_ends_in_order() {
    let mut editor = Editor::new("protocol", &[("a.pl", "p.")]);
    assert_eq!(editor.request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    let mut far = editor.at("a.pl", "§p");
    far["position"] = json!({ "line": 9, "character": 99 });
    assert_eq!(editor.ask("textDocument/hover", far.clone()), Value::Null);
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.request("textDocument/hover", far)["error"]["code"], -32600);
    editor.tell("exit", Value::Null);
    assert_eq!(editor.client.child.wait().unwrap().code(), Some(0));

    let mut editor = Editor::new("protocol", &[]);
    drop(editor.client.child.stdin.take());
    assert_eq!(editor.client.child.wait().unwrap().code(), Some(1));
}
