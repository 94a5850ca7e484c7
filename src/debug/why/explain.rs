//! Asking why a query holds or fails.

use super::Explanation;
use super::recorder::{Purpose, Recorder};
use crate::debug::traced::kept_goals;
use crate::engine::Query;
use crate::messages::Result;

impl<Row> Query<'_, Row> {
    /// Looks for an answer, once, and tells why there is one or none. It runs as a trace does, so
    /// it is much slower than [`Query::succeeds`].
    ///
    /// ```
    /// use fourport::why::Cause;
    ///
    /// let mut engine = fourport::Engine::new();
    /// engine.load("may(User) :- staff(User), \\+ banned(User).  staff(eve).  banned(eve).")?;
    /// let why = engine.query("may(User)")?.bind("User", "eve").explain()?;
    /// assert!(!why.holds);
    /// let Cause::Goal { failure, .. } = &why.failure.as_ref().unwrap().reasons[0].cause else { panic!() };
    /// assert_eq!(failure.refutation[0].goal, "banned(eve)".parse()?);
    /// assert!(serde_json::to_string(&why).unwrap().starts_with(r#"{"holds":false,"#));
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn explain(mut self) -> Result<Explanation> {
        self.run.expect_new("`explain`");
        self.run.is_test = true;
        let outer = self.run.engine.start_observing(Box::new(Recorder::new(Purpose::Data)));
        self.run.engine.machine.tracing.reports_all_misses = true;
        let outcome = self.run.step();
        self.run.engine.machine.tracing.reports_all_misses = false;
        let recorder: Recorder = self.run.engine.stop_observing(outer);
        Ok(match outcome? {
            true => recorder.into_proof(kept_goals(&mut self.run.engine.machine)),
            false => recorder.into_failure(),
        })
    }
}
