//! Java in each of its forms, and the files of its build.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use super::{accepts, inputs};
use crate::classfile::{ClassFile, Jdk};
use crate::fuzz::fuzz;
use crate::fuzz::seeds::{class_families, classes_of, samples, texts};
use crate::progress::Quiet;
use crate::{java, jvm};

const LOMBOK: &str = "import lombok.*; @Data @Builder(toBuilder = true) @AllArgsConstructor(staticName = \"of\") \
    @lombok.extern.java.Log class A<T> { @Singular java.util.List<T> items; @With @NonNull final String mName; \
    @Getter(lazy = true) @Setter(AccessLevel.NONE) boolean isOn; A<T> f() { return toBuilder().item(null).build(); } }";

fn extracts(path: &Path) -> bool {
    accepts(java::extract(&inputs(path), &Quiet::default()))
}

#[test]
fn java_sources() {
    fuzz("java_sources", "Mine.java", [samples(&[".java"]), texts(&[LOMBOK])].concat(), extracts);
}

#[test]
fn classes() {
    fuzz("classes", "family", class_families(), |path| {
        let folder = tempfile::tempdir().unwrap();
        for (number, class) in classes_of(&fs::read(path).unwrap()).into_iter().enumerate() {
            fs::write(folder.path().join(format!("{number}.class")), class).unwrap();
        }
        extracts(folder.path())
    });
}

/// Probes are added only with a JDK at hand; without one, the classes are still parsed.
#[test]
fn traced_classes() {
    let selection = jvm::Selection { class_path: true, ..Default::default() };
    let hierarchy = Jdk::find(None).unwrap().map(|jdk| jvm::Hierarchy::new(&jdk).unwrap());
    let mut rewriter = hierarchy.map(|hierarchy| jvm::Rewriter::new(hierarchy, selection).unwrap());
    fuzz("traced_classes", "family", class_families(), move |path| {
        let mut rewrite = |bytes: &[u8]| {
            let Ok(class) = ClassFile::parse(bytes) else { return false };
            rewriter.as_mut().is_none_or(|rewriter| {
                rewriter.next_point = 0;
                rewriter.rewrite(class, bytes).is_ok()
            })
        };
        classes_of(&fs::read(path).unwrap()).into_iter().filter(|bytes| rewrite(bytes)).count() > 0
    });
}

#[test]
fn archives() {
    let zip = |method, entries: &[(&str, &[u8])]| {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in entries {
            archive.start_file(*name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
            archive.write_all(bytes).unwrap();
        }
        archive.finish().unwrap().into_inner()
    };
    let (class, manifest) = (&class_families()[0][..], ("META-INF/MANIFEST.MF", &b"Multi-Release: true\n"[..]));
    let seeds = [zip::CompressionMethod::Stored, zip::CompressionMethod::Deflated].map(|method| {
        let library = zip(method, &[manifest, ("A.class", class), ("META-INF/versions/9/A.class", class)]);
        let application = zip(method, &[("BOOT-INF/classes/A.class", class), ("BOOT-INF/lib/a.jar", &library)]);
        [library, application, zip(method, &[("m/src/main/java/p/B.java", b"package p; class B {}")])]
    });
    fuzz("archives", "mine.jar", seeds.concat(), extracts);
}

fn extracts_its_folder(path: &Path) -> bool {
    fs::write(path.with_file_name("A.java"), "@lombok.Data class A { int mSize; }").unwrap();
    extracts(path.parent().unwrap())
}

#[test]
fn maven_files() {
    let pom = "<project><parent><groupId>g</groupId><artifactId>p</artifactId><version>1</version><relativePath>.\
        </relativePath></parent><artifactId>a</artifactId><properties><v>${project.version}</v><project.build.sourceEncoding>\
        UTF-8</project.build.sourceEncoding></properties><modules><module>.</module></modules><build><sourceDirectory>\
        ${basedir}</sourceDirectory></build><dependencyManagement><dependencies><dependency><groupId>g</groupId><artifactId>\
        b</artifactId><version>${v}</version><scope>import</scope><type>pom</type></dependency></dependencies>\
        </dependencyManagement><dependencies><dependency><groupId>g</groupId><artifactId>b</artifactId></dependency>\
        </dependencies></project>";
    fuzz("maven_files", "pom.xml", texts(&[pom]), extracts_its_folder);
}

#[test]
fn gradle_files() {
    let script = "def v = '1'\next { w = \"${v}\" } // c\ndependencies {\n implementation \"g:b:$v\"\n api project(':a')\n \
        api group: 'g', name: 'c', version: w\n api(libs.d)\n}\nsourceSets.main.java.srcDirs = ['.']\noptions.encoding = 'UTF-8'\n";
    fuzz("gradle_files", "build.gradle", texts(&[script]), extracts_its_folder);
}

#[test]
fn lombok_files() {
    let config = "config.stopBubbling = true\nlombok.accessors.prefix += m\nlombok.accessors.chain=true # c\nclear lombok.log.fieldName\n";
    fuzz("lombok_files", "lombok.config", texts(&[config]), extracts_its_folder);
}
