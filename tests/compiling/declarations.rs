fourport::program! { facts banned(user: &str); }
fourport::program! { mod a; table banned(user: &str); }
fourport::program! { mod b; facts banned(&str); }
fourport::program! { mod c; facts closed(); }
fourport::program! { mod d; facts banned(user: &str); request banned(user: &str); }
fourport::program! { mod e; query allow(user: &str); }
fourport::program! { mod f; query allow(user: &str) -> Result<bool>; }
fourport::program! { mod g; query reload() -> bool; }
fourport::program! { mod h; include "faulty.pl"; include "singleton.pl"; }
fourport::program! { mod i; fn wide(a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8, i: u8) -> bool; }

fn main() {}
