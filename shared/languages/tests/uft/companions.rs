use restring_languages::Script;

use crate::{load_files, proposal, steps};

pub const REPOSITORY: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<qtpRep:ObjectRepository xmlns:qtpRep="http://www.mercury.com/qtp/ObjectRepository">
<qtpRep:Objects>
 <qtpRep:Object Class="JavaWindow" Name="Main">
  <qtpRep:Properties>
   <qtpRep:Property Name="title"><qtpRep:Value RegularExpression="1"><![CDATA[.* - Shop]]></qtpRep:Value></qtpRep:Property>
   <qtpRep:Property Name="toolkit class"><qtpRep:Value RegularExpression="0">javax.swing.JFrame</qtpRep:Value></qtpRep:Property>
  </qtpRep:Properties>
  <qtpRep:ChildObjects>
   <qtpRep:Object Class="JavaButton" Name="btnGo">
    <qtpRep:Properties>
     <qtpRep:Property Name="label"><qtpRep:Value RegularExpression="0"><![CDATA[Go...]]></qtpRep:Value></qtpRep:Property>
     <qtpRep:Property Name="text"><qtpRep:Value RegularExpression="0"><![CDATA[Not used]]></qtpRep:Value></qtpRep:Property>
    </qtpRep:Properties>
    <qtpRep:BasicIdentification><qtpRep:PropertyRef>label</qtpRep:PropertyRef></qtpRep:BasicIdentification>
   </qtpRep:Object>
  </qtpRep:ChildObjects>
 </qtpRep:Object>
</qtpRep:Objects>
<qtpRep:CheckpointsAndOutputs>
 <qtpRep:Object Class="VerifyObj" Name="Ready">
  <qtpRep:Properties><qtpRep:Property Name="enabled"><qtpRep:Value>1</qtpRep:Value></qtpRep:Property></qtpRep:Properties>
 </qtpRep:Object>
</qtpRep:CheckpointsAndOutputs>
</qtpRep:ObjectRepository>
"#;

/// A text as people, Windows and spreadsheets save it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let encodings = |text: String| {
        let marked = format!("\u{feff}{text}");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.clone().into_bytes(), text.into_bytes()]
    };
    [text.to_owned(), text.replace('\n', "\r\n")].into_iter().flat_map(encodings).collect()
}

fn edited(script: &Script, changes: &[&str]) -> Vec<Vec<u8>> {
    let edited = script.edit(&proposal(script, changes)).unwrap();
    edited.files().iter().map(|file| file.bytes.clone()).collect()
}

#[test]
fn a_script_is_written_back_as_it_came() {
    let text = "' Zoë\nWindow(\"Straße\").Close\n";
    for (old, new) in
        as_saved(text).iter().zip(as_saved(&(text.replace("Straße", "道") + "Window(\"道\").Key \"a\"\n")))
    {
        let script = load_files(&[("Script.MTS", old)]).unwrap();
        assert_eq!(edited(&script, &[r#"Window("道").Close"#, r#"+Window("道").Key "a""#]), [new]);
    }
}

#[test]
fn another_encoding_is_refused_on_its_line() {
    let error = load_files(&[("a.qtp", b"\nWindow(\"Stra\xdfe\").Close")]).unwrap_err();
    assert_eq!((error.line(), error.message().contains("UTF-8")), (Some(2), true));
}

#[test]
fn logical_names_are_read_and_repaired_in_the_repository() {
    let text = b"With JavaWindow(\"Main\").JavaButton(\"BTNGO\")\n.Check CheckPoint(\"Ready\")\n.Click\nEnd With";
    for (old, new) in as_saved(REPOSITORY).iter().zip(as_saved(&REPOSITORY.replace("Go...", "<Run> & more"))) {
        let script = load_files(&[("a.mts", text), ("ObjectRepository.xml", old)]).unwrap();
        let check = r#"Window("name:=.* - Shop").Button("Go...").CheckProperty "enabled", True"#;
        assert_eq!(steps(&script)[0], check);
        assert_eq!(edited(&script, &[&check.replace("Go...", "<Run> & more")]), [text.to_vec(), new]);
    }
}

#[test]
fn a_logical_name_is_described_once_its_parent_is_another() {
    let script =
        load_files(&[("a.mts", br#"JavaWindow("Main").JavaButton("btnGo").Click"#), ("a.xml", REPOSITORY.as_bytes())]);
    assert_eq!(
        edited(&script.unwrap(), &[r#"Window("name:=.* - Shop").Dialog("More").Button("Go...").Click"#])[0],
        br#"JavaWindow("Main").JavaDialog("title:=More").JavaButton("label:=Go\.\.\.").Click"#
    );
}

#[test]
fn a_data_table_runs_the_script_once_a_row_and_is_repaired_in_its_cell() {
    let text = br#"Window("W").Field(DataTable("field", dtGlobalSheet)).Set DataTable.Value("Text")"#;
    let tables = [
        "Field,Text\nName,\"a,b;c\"\nTown,\n",
        "\nFIELD ;Text;\n;;\nName;\"a,b;c\";\n\nTown\n;;",
        "sep=|\nField|Text\nName|a,b;c\nTown|",
        "Field\tText\nName\ta,b;c\nTown\t\n",
    ];
    for table in tables {
        for (old, new) in as_saved(table).iter().zip(as_saved(&table.replace("Town", "\"City, \"\"big\"\"\""))) {
            let script = load_files(&[("a.mts", text), ("a.csv", old)]).unwrap();
            assert_eq!(
                steps(&script),
                [r#"Window("W").Field("Name").Set "a,b;c""#, r#"Window("W").Field("Town").Set """#]
            );
            assert_eq!(edited(&script, &["=", r#"Window("W").Field("City, ""big""").Set """#]), [text.to_vec(), new]);
        }
    }
}

#[test]
fn a_table_that_would_be_misread_is_refused_on_its_line() {
    for table in ["\nA,a\n1,2", "A\n1,2", "A\n\"1\n2"] {
        let script = load_files(&[("a.mts", br#"Window(DataTable("A")).Close"#), ("a.csv", table.as_bytes())]);
        assert!(script.unwrap_err().message().starts_with("a.csv:2: "), "{table}");
    }
}

#[test]
fn libraries_and_tables_are_found_by_their_windows_paths() {
    let script = load_files(&[
        (
            "tests/a.mts",
            br#"LoadFunctionLibrary "C:\Suite\LIB\common.qfl"
DataTable.Import Environment("TestDir") & "\rows.xlsx"
For row = 1 To DataTable.GetSheet("Global").GetRowCount
  DataTable.SetCurrentRow row
  Press DataTable("Key")
Next"#,
        ),
        ("lib/Common.qfl", b"Sub Press(key)\n  Window(\"W\").Key key\nEnd Sub"),
        ("tests/rows.csv", b"Key\na\nb"),
    ])
    .unwrap();
    assert_eq!(steps(&script), [r#"Window("W").Key "a""#, r#"Window("W").Key "b""#]);
    assert_eq!(script.files()[1].name, "../lib/Common.qfl");
    assert_eq!(edited(&script, &[r#"Window("X").Key "a""#])[1], b"Sub Press(key)\n  Window(\"X\").Key key\nEnd Sub");
}

#[test]
fn a_tests_first_action_runs_the_others() {
    let script = load_files(&[
        ("Login/Action0/Script.mts", b"RunAction \"Sign in\", oneIteration\nWindow(\"W\").Close"),
        ("Login/Action1/Script.mts", b"JavaWindow(\"Main\").Key DataTable(\"Key\")\nExitAction\nNever"),
        ("Login/Action1/ObjectRepository.xml", REPOSITORY.as_bytes()),
        ("Login/Default.csv", b"Key\na"),
    ]);
    assert_eq!(steps(&script.unwrap()), [r#"Window("name:=.* - Shop").Key "a""#, r#"Window("W").Close"#]);
}
