use fourport::prolog;

#[derive(serde::Serialize, serde::Deserialize)]
enum Expr {
    Zero,
    Add(Box<Expr>, Box<Expr>),
    If { cond: Box<Expr>, then: Box<Expr> },
}

fn main() {
    prolog! { a(Expr::Zeor). };
    prolog! { a(Expr::Add(_)). };
    prolog! { a(Expr::If { cnod: _, .. }). };
    prolog! { a(Expr::If { cond: _ }). };
    prolog! { a(Expr::If { cond, .. }). };
    prolog! { a(%{missing}). };
}
