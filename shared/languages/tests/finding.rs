//! Which files of a folder are scripts.

use std::fs;

use restring_languages::{LoadOptions, find_scripts};

#[test]
fn companions_and_helpers_are_no_scripts() {
    let scripts = [
        ("Login/Action1/Script.mts", "ExecuteFile \"..\\..\\lib\\start.vbs\"\nWindow(\"W\").Close"),
        ("broken.QTP", "Window(\"W"),
        ("features/open.feature", "Feature: Open"),
        ("loop/a.qtp", "ExecuteFile \"b.qtp\""),
        ("loop/b.qtp", "ExecuteFile \"a.qtp\""),
        ("ui/flat.py", "from dogtail.tree import root\nimport names\nroot.child(names.SAVE).click()"),
        ("ui/test_close.py", "from test_save import test_save\ndef test_close(app):\n    test_save(app)"),
        ("ui/test_save.py", "def test_save(app):\n    app.button('Save').click()"),
    ];
    let others = [
        (".hidden/old.qtp", "Window(\"W\").Close"),
        ("README.md", ""),
        ("application.py", "print('no test')"),
        ("features/environment.py", "import dogtail.tree\nprint()"),
        ("features/steps/common.py", "import dogtail.tree\nprint()"),
        ("lib/common.qfl", ""),
        ("lib/start.vbs", "Window(\"W\").Key \"F5\""),
        ("lib/unused.vbs", "Const A = 1\nSub B\nEnd Sub"),
        ("ui/conftest.py", "import dogtail.tree\nprint()"),
        ("ui/names.py", "SAVE = str('Save')"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in scripts.iter().chain(&others) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let found = find_scripts(folder.path(), &LoadOptions::default()).unwrap();
    assert_eq!(found, scripts.map(|(name, _)| folder.path().join(name)));
}
