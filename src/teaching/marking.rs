//! Loading a submission beside tests that it cannot change; `machine/marking.rs` has the design.

use super::testing::elements;
use crate::Frontend;
use crate::builtins::flags::set_iso;
use crate::engine::Engine;
use crate::library_calls::LibraryCall;
use crate::load::sources::read_granted;
use crate::messages::Result;
use crate::term::Set;
use crate::values::Term;
use std::path::Path;
use std::sync::Arc;

/// The module of the clauses that a file of tests has outside its units.
const TOP_MODULE: &str = "plunit";

impl Engine {
    fn read_files(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Vec<u32>> {
        self.close();
        paths.into_iter().map(|path| Ok(read_granted(&mut self.machine, path.as_ref())?)).collect()
    }

    /// Loads the tests, keeps their plan and seals them. Their syntax stays their own. Gives the
    /// library predicates with which they check the submission.
    fn load_tests(&mut self, files: &[u32]) -> Result<Vec<Term>> {
        let operators = self.machine.operators.clone();
        let quotes = [self.machine.flags.double_quotes, self.machine.flags.back_quotes];
        let query = self.query_library(LibraryCall::LoadMarkingTests, ["Files", "Module"])?;
        query.bind("Files", files).bind("Module", TOP_MODULE).succeeds()?;
        let names = ["Steps", "Libraries", "Checkers"];
        let answer = self.query_library(LibraryCall::MarkingPlan, names)?.first()?;
        self.close();
        let [steps, libraries, checkers] =
            names.map(|name| elements(answer.as_ref().and_then(|answer| answer.term(name))));
        self.services.marking_plan = Some(Arc::new(self.plan(steps)));

        let machine = &mut *self.machine;
        machine.operators = operators;
        [machine.flags.double_quotes, machine.flags.back_quotes] = quotes;
        let mut modules = Set::from_iter([machine.atoms.intern(TOP_MODULE)]);
        for library in libraries {
            modules.insert(machine.atoms.intern(&library.to::<String>()?));
        }
        machine.begin_marking(modules);
        Ok(checkers)
    }
}

impl Frontend<'_> {
    /// Loads a stranger's program, and the tests that [`Engine::run_tests`] is to mark it by.
    /// Nothing in the program changes a test or its verdict, and its own tests are not run.
    ///
    /// The engine must be new, and have no [grant](Engine::grant) of files. The tests are loaded
    /// first, so their directives and operators cannot depend on the program. Faults in the files
    /// go to the handler of [`Engine::on_diagnostic`], and loading goes on past them.
    ///
    /// ```
    /// use fourport::{Engine, testing::TestOutcome};
    ///
    /// let mut engine = Engine::new();
    /// let folder = std::path::Path::new("tests/course/exercises");
    /// engine.frontend().load_for_marking([folder.join("runs.pl")], [folder.join("runs_tests.plt")])?;
    /// assert_eq!(engine.run_tests()?.next().unwrap()?.outcome, TestOutcome::Passed);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn load_for_marking(
        &mut self,
        submission: impl IntoIterator<Item: AsRef<Path>>,
        tests: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<()> {
        // Once the submission's files are known, a `consult/1` of them in the tests does nothing.
        let submission = self.engine.read_files(submission)?;
        let tests = self.engine.read_files(tests)?;
        let checkers = self.engine.load_tests(&tests)?;
        let dialect = self.engine.machine.flags.dialect();
        for file in submission {
            self.engine
                .query_library(LibraryCall::LoadFile, ["File"])?
                .bind("File", file)
                .succeeds()?;
        }
        self.engine
            .query_library(LibraryCall::ReviewSubmission, ["Checkers"])?
            .bind("Checkers", checkers)
            .succeeds()?;
        self.engine.close();
        // Tests read text and divide as their author expects, whatever the submission has set.
        if self.engine.machine.flags.iso != dialect.iso {
            set_iso(&mut self.engine.machine, dialect.iso);
        }
        let flags = &mut self.engine.machine.flags;
        flags.double_quotes = dialect.double_quotes;
        flags.back_quotes = dialect.back_quotes;
        let top = self.engine.machine.atoms.intern(TOP_MODULE);
        self.engine.machine.join_submission(top);
        Ok(())
    }
}
