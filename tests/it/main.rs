//! Tests that use the binary as a user would.

#[macro_use]
mod support;

mod answers;
mod behavior;
mod charts;
mod check;
mod commands;
mod compatibility;
mod confirm;
mod diff;
mod discover;
mod editor;
mod engine;
mod explain;
mod files;
mod flow;
mod frameworks;
mod java_inputs;
mod java_source;
mod layers;
mod limits;
mod manual;
mod mine;
mod patterns;
mod recorder;
mod refactor;
mod repl;
mod results;
mod syntax_errors;
mod temporal;
mod workbench;

fn main() -> std::process::ExitCode {
    let suites = [
        answers::trials(),
        behavior::trials(),
        charts::trials(),
        check::trials(),
        commands::trials(),
        compatibility::trials(),
        confirm::trials(),
        diff::trials(),
        discover::trials(),
        editor::trials(),
        engine::trials(),
        explain::trials(),
        files::trials(),
        flow::trials(),
        frameworks::trials(),
        java_inputs::trials(),
        java_source::trials(),
        layers::trials(),
        limits::trials(),
        manual::trials(),
        mine::trials(),
        patterns::trials(),
        recorder::trials(),
        refactor::trials(),
        repl::trials(),
        results::trials(),
        syntax_errors::trials(),
        temporal::trials(),
        workbench::trials(),
    ];
    let trials = suites.into_iter().flatten().collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
