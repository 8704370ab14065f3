mod generate;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    generate::trials()
}
