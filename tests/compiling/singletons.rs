#![deny(warnings)]

fn main() {
    fourport::prolog! { allow(User) :- admin(Usr). };
    fourport::prolog! { :- style_check(-singleton). allow(User). };
    fourport::prolog! { member(Answer, [1, 2]) };
    fourport::include_prolog!("singleton.pl");
}
