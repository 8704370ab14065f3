use super::{direct, outline, try_run};

#[test]
fn every_way_to_save_the_events_reads_alike() {
    let (mapping, events) = (
        direct(),
        "<create_component name='é &lt;&#65;'/>\n<!-- note -->\n<create_component\n name='b'></create_component>\n",
    );
    let rooted = |encoding: &str| {
        format!(
            "<?xml version='1.0' encoding='{encoding}'?>\n<!DOCTYPE r SYSTEM 'none.dtd'><r xmlns='u'><run>{events}</run></r>"
        )
    };
    let latin = |text: &str| text.chars().map(|character| character as u8).collect::<Vec<u8>>();
    let forms = [
        events.into(),
        rooted("UTF-8").into(),
        format!("\u{feff}{}", events.replace('\n', "\r\n")).into(),
        format!("\u{feff}{}", rooted("UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{feff}{events}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        latin(&rooted("ISO-8859-1")),
        latin(events),
    ];
    for (index, bytes) in forms.into_iter().enumerate() {
        assert_eq!(outline(&try_run(&mapping, bytes).unwrap().architecture), ["b", "é <A"], "form {index}");
    }
}

#[test]
fn a_declared_encoding_is_not_guessed() {
    let xml = b"<?xml version='1.0' encoding='windows-1251'?><create_component name='\xe9'/>";
    assert_eq!(outline(&try_run(&direct(), xml.to_vec()).unwrap().architecture), ["й"]);
}

#[test]
fn malformed_xml_gets_its_line_and_entities_stay_unexpanded() {
    let (mapping, good) = (direct(), "<create_component name='a'/>\r\n");
    let deep = "<a>".repeat(1000);
    for (bad, complaint) in [
        ("<init instance_id='10'>\n<call/>", "events:2: `<init>` is never closed"),
        ("<a>\n</b>", "events:3: `</b>` stands where `<a>` of line 2 must end"),
        ("<call method name='m'/>", "events:2: an attribute is not of the form"),
        ("<call a='1' a='2'/>", "events:2: an attribute is given twice"),
        ("<call a='1' .../>", "events:2: an attribute"),
        ("\n<call a='1/>\n<call/>", "events:3: "),
        ("\n\nstray", "events:4: there is text outside"),
        ("<!DOCTYPE r [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]>\n<r>&b;</r>", "events:3: `&b;` is not one of XML's five"),
        ("<!DOCTYPE r [<!ENTITY e SYSTEM 'other.xml'>]>\n<create_component name='&e;'/>", "events:3: `&e;` is not one"),
        (&deep, "events:2: elements nest deeper"),
    ] {
        let error = try_run(&mapping, format!("{good}{bad}")).err().unwrap_or_else(|| panic!("accepted: {bad}"));
        assert!(error.message().starts_with(complaint), "{bad}\n{error}");
    }
    for nothing in ["", " \n", "<events><other/></events>"] {
        assert_eq!(try_run(&mapping, nothing).err().unwrap().code(), "no-events");
    }
}
