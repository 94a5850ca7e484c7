//! Memory: the collector, the accounts of what is in use, and the policy of when to collect.

mod accounts;
mod collector;
mod policy;
mod verify;

use accounts::Reprieve;
pub(super) use policy::Schedule;
