//! `shift/1`, and the primitives under `library/core/continuations.pl`.

use super::{Builtin, builtin};
use crate::term::Cell;

pub const BUILTINS: &[Builtin] = &[
    builtin(
        "shift(?Ball)",
        "Leaves the nearest reset/3 that takes Ball, and gives it the rest of its goal.",
        |machine, arguments| machine.shift(arguments[0]),
    ),
    builtin("$push_fence(+Height, -Fence)", "", |machine, arguments| {
        let fence = machine.push_own_fence(machine.expect_count(arguments[0])?)?;
        Ok(machine.unify(arguments[1], Cell::count(fence)))
    }),
    builtin("$open_fence(+Fence, -Remains)", "", |machine, arguments| {
        let remains = machine.open_fence(arguments[0]);
        Ok(!remains || machine.unify(arguments[1], Cell::TRUE))
    }),
    builtin("$close_fence(+Fence)", "", |machine, arguments| {
        machine.close_fence(arguments[0]);
        Ok(true)
    }),
    builtin("$resume_frame(+Site, +Slots)", "", |machine, arguments| {
        machine.resume_frame(arguments[0], arguments[1]).map(|()| true)
    }),
];
