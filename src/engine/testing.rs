//! Running a program's unit tests, with their results as data.
