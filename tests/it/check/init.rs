use super::{check, classes};
use crate::support::{Scratch, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![the_proposal_passes_and_then_guards, tangles_are_frozen_and_make_one_layer, any_folder_gets_a_configuration]
}

fn the_proposal_passes_and_then_guards() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("examples/shop/src"), "src");
    scratch.rolecall(["init"]).exits(0);
    scratch.rolecall(["check", "--strict"]).exits(0).prints("ok    chart:").prints("ok    layers");
    scratch.rolecall(["init"]).exits(2).complains("it exists");
    scratch.write("src/shop/catalog/Leak.java", "package shop.catalog; class Leak { shop.Main main; }");
    check(&scratch).exits(1).prints("the layer catalog may not use shop").prints("FAIL  cycles");
}

fn tangles_are_frozen_and_make_one_layer() {
    let code = [
        "org.x.web: class Page { org.x.cart.Cart c; void f() { System.out.flush(); } }",
        "org.x.cart: class Cart { org.x.pay.Bill b; }",
        "org.x.pay: class Bill { org.x.cart.Cart c; org.x.util.text.Money m; }",
        "org.x.util.text: class Money {}",
        "org.x.util.text: class Draft { void f( }",
    ];
    let scratch = classes("", &code);
    std::fs::remove_file(scratch.path("rolecall.toml")).unwrap();
    scratch.rolecall(["init"]).exits(0).complains("wrote 2 entries");
    let text = scratch.read("rolecall.toml");
    let names: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("name = ")).collect();
    assert_eq!(names, [r#""web""#, r#""cart-pay""#, r#""text""#]);
    assert!(text.contains("# standard-streams = ") && text.contains("\nempty-catch = "), "{text}");
    check(&scratch).exits(0).prints("2 frozen");
}

fn any_folder_gets_a_configuration() {
    for file in [("README", ""), ("A.java", "class A {}"), ("src/test/java/a/ATest.java", "package a; class ATest {}")]
    {
        let scratch = Scratch::with(&[file]);
        scratch.rolecall(["init"]).exits(0);
        scratch.write("B.java", "class B {}");
        check(&scratch).exits(0).prints("ok    cycles");
    }
}
