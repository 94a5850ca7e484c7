//! Loading the files of the command line, and telling them from the arguments of a script.
//!
//! The loader leaves word in the flag `toplevel_goal`: the goal of `initialization(Goal, main)`,
//! or `prolog` after `initialization(main)`.

use crate::arguments::Options;
use crate::screen;
use fourport::{Engine, ErrorKind, Result};
use std::path::{Path, PathBuf};

const HAS_MAIN: &str = "current_prolog_flag(toplevel_goal, G), G \\== default, G \\== prolog";
const RAN_MAIN: &str = "current_prolog_flag(toplevel_goal, prolog)";
pub const RUN_MAIN: &str = "current_prolog_flag(toplevel_goal, G), G";

pub struct Loader<'session> {
    pub engine: &'session mut Engine,
    /// Set if a file has errors.
    pub flawed: &'session mut bool,
}

impl Loader<'_> {
    /// Loads the files, and tells whether they are a script whose main goal is to run. If so,
    /// the operands from the first that is not named like Prolog source are its arguments.
    pub fn load_all(&mut self, options: &Options) -> Result<bool> {
        let (operands, may_be_script) = (&options.operands, !options.has_task());
        let is_argument = |word: &PathBuf| word.extension().is_none_or(|ending| ending != "pl");
        let first_argument = operands.iter().skip(1).position(is_argument);
        let first_argument = first_argument.filter(|_| may_be_script && !options.script);
        let (files, rest) = operands.split_at(first_argument.map_or(operands.len(), |at| at + 1));
        let words = rest.iter().map(|word| word.to_string_lossy().into_owned());
        let arguments: Vec<String> = words.chain(options.argv.clone()).collect();
        // `initialization(main)` runs as its file loads, before we can know that it is a script.
        let may_be_files = rest.iter().all(|word| is_source(word));

        self.engine.set_flag("argv", if may_be_files { &options.argv } else { &arguments })?;
        self.engine.set_flag("toplevel_goal", "default")?;
        files.iter().try_for_each(|file| self.load(file))?;
        if may_be_script && self.engine.query(HAS_MAIN)?.succeeds()? {
            return self.engine.set_flag("argv", arguments).map(|()| true);
        } else if rest.is_empty() || !may_be_files && self.engine.query(RAN_MAIN)?.succeeds()? {
            return Ok(false);
        }
        self.engine.set_flag("argv", &options.argv)?;
        rest.iter().try_for_each(|file| self.load(file))?;
        self.engine.query(HAS_MAIN)?.succeeds()
    }

    fn load(&mut self, file: &Path) -> Result<()> {
        let errors = screen::errors_shown();
        let outcome = self.engine.load_file(file);
        // Counting catches the errors before a directive that halts, too.
        *self.flawed |= screen::errors_shown() > errors;
        outcome.or_else(|error| if error.kind() == ErrorKind::Load { Ok(()) } else { Err(error) })
    }
}

fn is_source(word: &Path) -> bool {
    let endings = ["pl", "plt", "pro", "prolog", "P"];
    word.extension().is_some_and(|ending| endings.iter().any(|known| ending == *known))
        || word.with_added_extension("pl").is_file()
}
