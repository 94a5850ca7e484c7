//! Running a command of the system's shell.

use super::Host;
use std::io::{self, ErrorKind};
use std::process::{Child, Command, ExitStatus, Stdio};

/// A command that has been started. Dropping it ends the shell, if that is still running.
pub struct Job(Child);

impl Drop for Job {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[cfg(windows)]
fn shell_command(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    // cmd has its own rules for quotes, so the line must reach it as it is.
    command.args(["/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}

#[cfg(not(windows))]
fn shell_command(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

impl Host {
    /// Starts a command in this host's directory, with the variables and streams that it has.
    pub fn start_job(&mut self, line: &str) -> io::Result<()> {
        if !self.shell {
            let reason = "This engine may not run other programs";
            return Err(io::Error::new(ErrorKind::PermissionDenied, reason));
        }
        let mut command = shell_command(line);
        if !self.environment {
            command.env_clear();
        }
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if let Some(directory) = &self.directory {
            command.current_dir(directory.path());
        }
        if !self.has_standard_streams {
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        }
        self.job = Some(Job(command.spawn()?));
        Ok(())
    }

    /// How the command ended, or `None` while it runs.
    pub fn job_status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.job.as_mut().ok_or(ErrorKind::NotFound)?.0.try_wait()
    }
}
