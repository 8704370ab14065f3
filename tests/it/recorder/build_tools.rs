//! What Maven and Gradle are told. Real builds would need the network, so scripts of their names stand in.

use libtest_mimic::Trial;

use super::{java, recorder};
use crate::support::{Run, Scratch, Tool};

pub fn trials() -> Vec<Trial> {
    if cfg!(unix) { trials![forked_test_jvms_are_recorded needs Jdk] } else { Vec::new() }
}

/// Each gives two forks the options as the real tool would, and runs a third JVM of its own without them.
const MAVEN: &str = r#"#!/bin/sh
options=${1#-Dmaven.surefire.debug=}; java=$3; shift 3
"$java" "$options" "$@" values & "$java" "$options" "$@" lambdas; wait; "$java" "$@" constructors
"#;
const GRADLE: &str = r#"#!/bin/sh
options=@$(sed -n "s/.*new File('\(.*\)')/\1/p" "$2"); java=$3; shift 3
"$java" "$options" "$@" values & "$java" "$options" "$@" lambdas; wait; "$java" "$@" constructors
"#;

fn forked_test_jvms_are_recorded() {
    for (name, script) in [("mvnw", MAVEN), ("gradlew", GRADLE)] {
        let scratch = Scratch::with(&[(name, script)]);
        Run::of(std::process::Command::new("chmod").arg("+x").arg(scratch.path(name)), "").exits(0);
        let command = [vec![scratch.path(name).into()], java(Tool::Jdk, "app.Tour")].concat();
        Run::of(&mut recorder(&scratch, "", &command), "").exits(0).prints("SMALL");
        let shown = scratch.rolecall(["trace", "show", "run.rct"]).exits(0).prints(".values()").prints(".lambdas()");
        assert!(!shown.stdout.contains("constructors") && shown.stderr.is_empty());
    }
}
