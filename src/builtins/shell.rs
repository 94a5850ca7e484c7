//! The primitives under `shell/2`. It waits in Prolog, so that the limits hold meanwhile.

use super::io::{explained, stream_fault};
use super::text::text_of;
use super::{Builtin, builtin};
use crate::host::StreamId;
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Fault};

pub const BUILTINS: &[Builtin] = &[
    builtin("$start_job(+Command)", "", start_job),
    builtin("$job_status(-Status)", "", job_status),
    builtin("$end_job", "", |machine, _| {
        machine.host.job = None;
        Ok(true)
    }),
];

fn start_job(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let line = text_of(machine, arguments[0])?;
    let refusal = Fault::Permission("run", "shell_command", arguments[0]);
    if machine.marking.is_some() {
        let reason = "A program that is being marked may not run other programs";
        return Fault::Explained(refusal.into(), reason.into()).raise();
    }
    let flushed = machine.host.streams.flush_all();
    flushed.map_err(|error| stream_fault(machine, "write", StreamId::OUTPUT, error))?;
    machine.host.start_job(&line).map_err(|error| explained(refusal, &error))?;
    Ok(true)
}

/// Fails while the command runs.
fn job_status(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let status = machine.host.job_status();
    let status = status.map_err(|error| explained(Fault::Resource("processes"), &error))?;
    let Some(status) = status else { return Ok(false) };
    // As a shell reports a command that a signal has ended.
    #[cfg(unix)]
    let code = std::os::unix::process::ExitStatusExt::signal(&status).map(|signal| 128 + signal);
    #[cfg(not(unix))]
    let code = None;
    Ok(machine.unify(arguments[0], Cell::small(code.or(status.code()).unwrap_or(1).into())))
}
