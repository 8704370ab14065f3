//! Libraries and modules as build files declare them, and as Maven and Gradle themselves tell them.

use super::checkouts::{LIBRARY_CLASSES, library, needs, pom};
use super::layouts::tree;
use super::{ask, at_home, run};
use crate::support::{Run, Scratch};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        follows_profiles_options_ranges_and_relocations,
        reads_plain_gradle_declarations,
        finds_gradle_projects_by_their_paths,
        asks_maven_about_a_reactor_that_was_never_built needs Maven & Jdk,
        asks_gradle_about_what_scripts_compute needs Gradle & Jdk,
        says_why_a_build_cannot_be_asked,
    ]
}

/// Puts `g:name:version`, with the class `lib.NAME`, into a Maven repository.
fn publish(scratch: &Scratch, repository: &str, name: &str, version: &str, class: &str, rest: &str) {
    let stem = format!("{repository}/g/{name}/{version}/{name}-{version}");
    scratch.write(&format!("{stem}.jar"), library(class));
    scratch.write(&format!("{stem}.pom"), model(name, rest).replacen(">1<", &format!(">{version}<"), 1));
}

fn model(artifact: &str, rest: &str) -> String {
    pom(artifact, &format!("<modelVersion>4.0.0</modelVersion>{rest}"))
}

fn version(version: &str) -> String {
    format!("<version>{version}</version>")
}

fn user_of(classes: &str) -> String {
    format!("class User {{ {} }}", classes.split(' ').map(|it| format!("lib.{it} a{it};")).collect::<String>())
}

const LOCAL: &str = "home/.m2/repository";

fn follows_profiles_options_ranges_and_relocations() {
    let profile =
        |when: &str, artifact, wanted| format!("<profile>{when}{}</profile>", needs(artifact, &version(wanted)));
    let profiles = [
        profile("<activation><activeByDefault>true</activeByDefault></activation>", "fallback", "1"),
        profile("<activation><jdk>[9,)</jdk></activation>", "ranged", "[1,2)"),
        profile("<activation><property><name>!skip</name></property></activation>", "old", "1"),
        profile("<id>chosen</id>", "set", "${set}"),
    ];
    let top = format!("<properties><set>1</set></properties><profiles>{}</profiles>", profiles.concat());
    let scratch = Scratch::with(&[
        ("work/.mvn/maven.config", "-Pchosen\n-Dset=2"),
        ("work/pom.xml", &pom("top", &top)),
        ("work/app/pom.xml", "<project><parent/><artifactId>app</artifactId></project>"),
        ("work/app/User.java", &user_of("Fallback Early Right Late Moved One Two")),
    ]);
    let ranged = [("ranged", "1.9", "Early"), ("ranged", "1.10", "Right"), ("ranged", "2.0", "Late")];
    let others = [("fallback", "1", "Fallback"), ("new", "1", "Moved"), ("set", "1", "One"), ("set", "2", "Two")];
    ranged
        .into_iter()
        .chain(others)
        .for_each(|(name, version, class)| publish(&scratch, LOCAL, name, version, class, ""));
    let moved =
        "<distributionManagement><relocation><artifactId>new</artifactId></relocation></distributionManagement>";
    scratch.write(&format!("{LOCAL}/g/old/1/old-1.pom"), pom("old", moved));
    assert_eq!(ask(&scratch, LIBRARY_CLASSES, &["work"]), ["lib.Moved", "lib.Right", "lib.Two"]);
}

fn reads_plain_gradle_declarations() {
    let script = "apply from: \"$rootDir/versions.gradle\"\ndependencies {\n  api group: 'g', name: 'a', version: one\n  \
        add('api', 'g:b:' + one)\n  \"e2eImplementation\"(\"g:c:1.+\")\n  api(libs.d)\n  api 'g:e:1-SNAPSHOT'\n}";
    let scratch = Scratch::with(&[
        ("work/build.gradle", script),
        ("work/versions.gradle", "ext.one = '1.0'"),
        ("work/gradle/libs.versions.toml", "[libraries]\nd = { module = 'g:d', version.strictly = '1.0' }"),
        ("work/User.java", &user_of("A B C D Stale Fresh")),
    ]);
    ["A", "B", "C", "D"].iter().for_each(|class| publish(&scratch, LOCAL, &class.to_lowercase(), "1.0", class, ""));
    for (checksum, class, days) in [("0", "Stale", 1), ("8", "Fresh", 3), ("f", "Stale", 2)] {
        let jar = format!("home/.gradle/caches/modules-2/files-2.1/g/e/1-SNAPSHOT/{checksum}/e-1-SNAPSHOT.jar");
        scratch.write(&jar, library(class));
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_hours(24 * days);
        std::fs::File::options().write(true).open(scratch.path(&jar)).unwrap().set_modified(time).unwrap();
    }
    assert_eq!(ask(&scratch, LIBRARY_CLASSES, &["work"]), ["lib.A", "lib.B", "lib.C", "lib.D", "lib.Fresh"]);
}

fn finds_gradle_projects_by_their_paths() {
    let files = [
        (
            "settings.gradle",
            "include 'x:api', 'y:api',\n 'one', 'two', 'my-core'\nproject(':my-core').projectDir = file('z')",
        ),
        ("build.gradle", "project(':one') { dependencies { api project(':y:api') } }"),
        ("two/build.gradle", "dependencies { api(projects.myCore) }"),
        ("one/One.java", "package a; class One extends Base {}"),
        ("two/Two.java", "package a; class Two extends Base {}"),
    ];
    let scratch = tree(&files, &["x/api/code:a.Base", "y/api/code:a.Base", "z/code:a.Base"]);
    assert_eq!(ask(&scratch, "Inherit(c, s)", &["."]), ["a.One,a.Base@y/api", "a.Two,a.Base@z"]);
}

/// With a cache of its own, as answers are found by the content of build files.
fn apart(scratch: &Scratch, args: &[&str]) -> Run {
    let mut command = at_home(scratch);
    command.env("ROLECALL_CACHE", scratch.path("cache")).env("GRADLE_USER_HOME", scratch.path("gradle"));
    Run::of(command.args(args), "")
}

fn answers(scratch: &Scratch, goal: &str, path: &str) -> String {
    apart(scratch, &["query", goal, path, "--format=csv"]).exits(0).stdout.lines().skip(1).collect::<Vec<_>>().join(" ")
}

fn asks_maven_about_a_reactor_that_was_never_built() {
    let child = |name, rest: &str| {
        model(
            name,
            &format!("<parent><groupId>g</groupId><artifactId>top</artifactId><version>1</version></parent>{rest}"),
        )
    };
    let scratch = Scratch::with(&[
        (
            "work/pom.xml",
            &model("top", "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>"),
        ),
        ("work/core/pom.xml", &child("core", &needs("direct", &version("[1,2)")))),
        ("work/core/src/main/java/Core.java", "class Core {}"),
        ("work/app/pom.xml", &child("app", &needs("core", &version("1")))),
        ("work/app/src/main/java/User.java", &user_of("Direct Passed")),
        (
            "remote/g/direct/maven-metadata.xml",
            "<metadata><versioning><versions><version>1.5</version></versions></versioning></metadata>",
        ),
    ]);
    publish(&scratch, "remote", "direct", "1.5", "Direct", &needs("passed", &version("1")));
    publish(&scratch, "remote", "passed", "1", "Passed", "");
    let [local, remote] = ["local", "remote"].map(|folder| scratch.path(folder).display().to_string());
    let mirror =
        format!("<mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>file://{remote}</url></mirror></mirrors>");
    scratch.write("settings.xml", format!("<settings><localRepository>{local}</localRepository>{mirror}</settings>"));
    let settings = scratch.path("settings.xml").display().to_string();
    let resolve = || apart(&scratch, &["resolve", "work/app/src", "--format=csv", "--", "--settings", &settings]);

    apart(&scratch, &["doctor", "work"]).exits(0).prints("rolecall resolve");
    resolve().exits(0).prints("app,Maven,1,2,0");
    assert_eq!(answers(&scratch, LIBRARY_CLASSES, "work"), "lib.Direct lib.Passed");
    assert!(!scratch.path("work/app/target").exists());
    scratch.copy(&scratch.path("work"), "copy");
    assert_eq!(answers(&scratch, LIBRARY_CLASSES, "copy/app"), "lib.Direct lib.Passed");

    scratch.write("work/core/pom.xml", child("core", &needs("absent", &version("1"))));
    assert_eq!(answers(&scratch, LIBRARY_CLASSES, "work"), "");
    resolve().exits(2).complains("g:absent:1: Could not find artifact");
    scratch.write("work/core/pom.xml", "<project>");
    resolve().exits(2).complains("Maven could not describe the build").complains("Non-readable POM");
}

fn asks_gradle_about_what_scripts_compute() {
    let script = "subprojects {\n apply plugin: 'java-library'\n repositories { maven { url = rootProject.file('../remote') } }\n\
        sourceSets.test.java.srcDir('skcehc'.reverse())\n}\n\
        project(':two') { dependencies { ['direct', 'absent'].each { add('api', \"g:$it:1\") } } }\n\
        project(':app') { dependencies.add('api', project(':' + 'owt'.reverse())) }";
    let files = [
        ("work/settings.gradle", "['one', 'two', 'app'].each { include it }"),
        ("work/build.gradle", script),
        ("work/app/src/main/java/App.java", "package a; class App extends Base { lib.Direct a; lib.Passed b; }"),
    ];
    let scratch =
        tree(&files, &["work/one/src/main/java:a.Base", "work/two/src/main/java:a.Base", "work/app/checks:a.Probe"]);
    publish(&scratch, "remote", "direct", "1", "Direct", &needs("passed", &version("1")));
    publish(&scratch, "remote", "passed", "1", "Passed", "");
    apart(&scratch, &["resolve", "work", "--format=csv"]).exits(2).prints("app,Gradle,2,2,1").complains("g:absent:1");
    assert_eq!(answers(&scratch, LIBRARY_CLASSES, "work"), "lib.Direct lib.Passed");
    assert_eq!(answers(&scratch, "Inherit(c, s)", "work"), "a.App,a.Base@two");
    assert_eq!(answers(&scratch, "InModule(c, m, \"test\")", "work"), "a.Probe,app");
    assert!(!scratch.path("work/.gradle").exists() && !scratch.path("work/build").exists());
}

fn says_why_a_build_cannot_be_asked() {
    let wrapper = "touch ran; echo cannot download; exit 1";
    let scratch = tree(&[("all/app/build.gradle", ""), ("all/app/gradlew", wrapper)], &["all/app:a.A", "plain:a.B"]);
    run(&scratch, &["resolve", "plain"]).exits(2).complains("found no Maven or Gradle build for plain");
    run(&scratch, &["resolve", "all", "--tool=maven"]).exits(2).complains("found no Maven build");
    run(&scratch, &["doctor", "all"]).exits(0);
    assert!(!scratch.path("all/app/ran").exists());
    if cfg!(unix) {
        run(&scratch, &["resolve", "all"]).exits(2).complains("cannot download").complains("--no-wrapper");
    }
}
