//! Fourport: a small, fast Prolog.

#![allow(dead_code, unused_imports)]

mod builtins;
mod compile;
mod database;
mod host;
mod library;
mod machine;
mod syntax;
mod term;

#[doc(hidden)]
pub fn scaffold(files: &[String], goal: &str) -> i32 {
    let mut machine = machine::Machine::new(host::Host::system(), builtins::catalogue());
    let texts = files.iter().map(|file| std::fs::read_to_string(file).unwrap());
    for text in texts.chain([format!(":- ({goal}) -> halt ; halt(1).")]) {
        let text = machine.heap.string(&text);
        let load = machine.structure("$load_text", &[text, text]);
        let load = machine.heap.compound(term::Atom::COLON, &[term::Atom::SYSTEM.into(), load]);
        machine.start(load, term::Cell::NIL);
        let stop = machine.run();
        let _ = machine.host.streams.flush_all();
        match stop {
            machine::Stop::Halt(status) => return status,
            machine::Stop::Uncaught(ball) => {
                let (mut text, options) = (String::new(), syntax::WriteOptions::default());
                let _ = syntax::write_term(
                    &machine.heap,
                    &machine.atoms,
                    &machine.operators,
                    ball,
                    &options,
                    &mut text,
                );
                eprintln!("uncaught {text}");
                return 2;
            }
            _ => machine.finish(),
        }
    }
    1
}
