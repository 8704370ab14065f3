mod campaign;
mod check;
mod generate;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    [check::trials(), generate::trials(), campaign::trials()].into_iter().flatten().collect()
}
