use fourport::include_prolog;

fn main() {
    include_prolog!("faulty.pl");
    include_prolog!("missing.pl");
    include_prolog!(faulty);
    include_prolog!("operators.pl");
    include_prolog!(#![op(700, xfx, costs)] "operators.pl");
}
