mod campaign;
mod check;
mod generate;
pub mod projects;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    [check::trials(), generate::trials(), projects::trials(), campaign::trials()].into_iter().flatten().collect()
}
