//! The `fourport` command: `fourport [--iso] FILE... [-g GOAL | --query QUERY]`.

use fourport::{Engine, ErrorKind, Grant, Result};

fn run() -> Result<bool> {
    let mut engine = Engine::new();
    for grant in [Grant::Files, Grant::Environment, Grant::StandardStreams] {
        engine.grant(grant);
    }
    let (mut arguments, mut succeeded) = (std::env::args().skip(1), true);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--iso" => engine.set_flag("iso", true)?,
            "-g" => succeeded = engine.query(arguments.next().unwrap_or_default())?.succeeds()?,
            "--query" => {
                succeeded = false;
                for answer in engine.query(arguments.next().unwrap_or_default())?.shown(1 << 20) {
                    println!("{}", answer?);
                    succeeded = true;
                }
            }
            file => engine.load_file(file)?,
        }
    }
    Ok(succeeded)
}

fn main() {
    std::process::exit(match run() {
        Ok(succeeded) => i32::from(!succeeded),
        Err(error) => match error.kind() {
            ErrorKind::Halt(status) => status,
            _ => {
                eprintln!("error: {error}");
                2
            }
        },
    })
}
