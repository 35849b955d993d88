//! What a Python file imports.

use std::path::{Path, PathBuf};

use tree_sitter::Node;

use super::{Code, descendants};
use crate::SourceFile;

/// The modules and packages that it imports from one of these folders, or by a relative import.
pub(crate) fn imported_files(file: &SourceFile, code: &Code, path: &Path, folders: &[&Path]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for import in descendants(code.root()).filter(is_import) {
        let module = module_of(file, import);
        let absolute = module.trim_start_matches('.');
        let package = (absolute != module).then(|| path.ancestors().nth(module.len() - absolute.len())).flatten();
        let mut cursor = import.walk();
        let names = import.children_by_field_name("name", &mut cursor);
        let names = names.map(|name| &file.text[name.child_by_field_name("name").unwrap_or(name).byte_range()]);
        for name in names.chain([""]) {
            let parts = absolute.split('.').chain(name.split('.')).filter(|part| !part.is_empty());
            let mut found = package.iter().chain(folders.iter().filter(|_| package.is_none())).map(|folder| {
                let stems = parts.clone().scan(folder.to_path_buf(), |stem, part| {
                    stem.push(part);
                    Some([stem.with_extension("py"), stem.join("__init__.py")])
                });
                stems.flatten().filter(|path| path.is_file()).collect::<Vec<_>>()
            });
            files.extend(found.find(|found| !found.is_empty()).unwrap_or_default());
        }
    }
    files
}

/// Whether its top level has `from module import name`, or for an empty module `import name`.
pub(crate) fn imports(file: &SourceFile, code: &Code, module: &str, name: &str) -> bool {
    // A package's star brings none of its modules.
    let is_module = module.contains('.');
    let brings_name = |import: Node<'_>| {
        let mut cursor = import.walk();
        let mut names = import.children_by_field_name("name", &mut cursor);
        names.any(|own| &file.text[own.byte_range()] == name)
            || (is_module && file.text[import.byte_range()].ends_with('*'))
    };
    let mut cursor = code.root().walk();
    let statements = code.root().children(&mut cursor).filter(is_import);
    statements.filter(|&import| module_of(file, import) == module).any(brings_name)
}

fn is_import(node: &Node<'_>) -> bool {
    matches!(node.kind(), "import_statement" | "import_from_statement")
}

fn module_of<'a>(file: &'a SourceFile, import: Node<'_>) -> &'a str {
    import.child_by_field_name("module_name").map_or("", |module| &file.text[module.byte_range()])
}
