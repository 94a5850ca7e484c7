fn main() {
    let mut files: Vec<String> = std::env::args().skip(1).collect();
    let goal = files.split_off(files.iter().position(|word| word == "-g").unwrap());
    if files[..].first().is_some_and(|word| word == "--iso") {
        std::fs::write("iso.pl", ":- set_prolog_flag(iso, true).").unwrap();
        files[0] = "iso.pl".into();
    }
    std::process::exit(fourport::scaffold(&files, &goal[1]));
}
