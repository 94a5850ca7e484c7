//! The predicates of the library that Rust calls. Most are private.
//!
//! Rust names them only through this table, and a test checks that the library defines each. So
//! renaming one in Prolog fails that test, and not a user's program.

macro_rules! library_calls {
    ($($call:ident $name:literal / $arity:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "some serve only editors"))]
        pub enum LibraryCall { $($call),* }

        impl LibraryCall {
            #[cfg(test)]
            pub const ALL: &[LibraryCall] = &[$(LibraryCall::$call),*];

            pub const fn name(self) -> &'static str {
                match self { $(LibraryCall::$call => $name),* }
            }

            pub const fn arity(self) -> usize {
                match self { $(LibraryCall::$call => $arity),* }
            }
        }
    };
}

library_calls! {
    // Running goals.
    Body "$body" / 3
    RunRules "$run_rules" / 2
    NoRule "$no_rule" / 2
    Wake "$wake" / 3
    Decide "$decide" / 2
    OpenFences "$open_fences" / 1
    CleanUpEach "clean_up_each" / 1
    WarnUnknown "$warn_unknown" / 1

    // What the compiler puts in the place of a call.
    PartialList "$partial_list" / 1
    OpenBag "$open_bag" / 0
    AddToBag "$add_to_bag" / 1
    CloseBag "$close_bag" / 2
    AggregateStart "aggregate_start" / 2
    AggregateOpen "aggregate_open" / 2
    AggregateAdd "aggregate_add" / 2
    AggregateClose "aggregate_close" / 2
    Capture "$capture" / 4

    // The cases that a built-in leaves to Prolog.
    LengthSlowly "length_slowly" / 2
    MemberchkSlowly "memberchk_slowly" / 2
    TextSplit "text_split" / 5
    ReadFirst "$read_first" / 2
    LambdaRenaming "lambda_renaming" / 3

    // Tracing, tabling and constraints.
    Trace "$trace" / 2
    TraceBody "$trace_body" / 3
    TableClauses "$table_clauses" / 2
    TableJoin "$table_join" / 4
    ResumePropagation "$fd_resume" / 1
    PostFrom "fd_post_from" / 2

    // An engine's own queries and predicates.
    LoadFile "$load_file" / 1
    Unload "$unload" / 1
    Shown "$shown" / 3
    FunctionalGoal "functional_goal" / 3
    CopyTerm "copy_term" / 3
    Host "$host" / 3
    HostRows "$host_rows" / 3

    // Checking, testing and marking.
    BeginChecking "begin_checking" / 0
    ListUndefined "list_undefined" / 0
    EndChecking "end_checking" / 0
    GoalArgument "goal_argument" / 4
    ProgramCall "program_call" / 3
    PublicPredicate "public_predicate" / 2
    DeclareQuery "declare_query" / 3
    ExpectDefined "expect_defined" / 1
    EarlyTest "early_test" / 4
    TestPlan "test_plan" / 1
    TakeStep "take_step" / 3
    StopStep "stop_step" / 3
    LoadMarkingTests "load_marking_tests" / 2
    MarkingPlan "marking_plan" / 3
    ReviewSubmission "review_submission" / 1
}
