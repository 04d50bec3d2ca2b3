//! Follows each path of a crate, through re-exports, to the file that defines its item.

use std::collections::BTreeMap;

use super::modules::{Modules, Path, Read, read_crate};

/// For each file, the other files that it uses, and one item that it takes from each.
pub type Graph = BTreeMap<String, BTreeMap<String, String>>;

pub fn graph(root: &str, read: Read<'_>) -> Graph {
    let (modules, mut graph) = (read_crate(root, read), Graph::new());
    for (path, module) in &modules {
        let imports = graph.entry(module.file.clone()).or_default();
        for mention in &module.mentioned {
            let mut resolver =
                Resolver { modules: &modules, pending: Vec::new(), follows_globs: true };
            if let Some(Target::Item { file, name }) = resolver.path(path, mention)
                && file != module.file
            {
                imports.entry(file).or_insert(name);
            }
        }
    }
    graph
}

enum Target {
    Module(Path),
    Item { file: String, name: String },
}

struct Resolver<'m> {
    modules: &'m Modules,
    /// The look-ups under way, which globs and `use name;` could otherwise repeat for ever.
    pending: Vec<(Path, String)>,
    follows_globs: bool,
}

impl Resolver<'_> {
    /// `None` for what is local to a function, or in another crate.
    fn path(&mut self, from: &Path, segments: &[String]) -> Option<Target> {
        let mut module = from.clone();
        for (index, segment) in segments.iter().enumerate() {
            match &**segment {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                name => match self.name(&module, name, index + 1 == segments.len())? {
                    Target::Module(inner) => module = inner,
                    item => return Some(item),
                },
            }
        }
        Some(Target::Module(module))
    }

    /// A module and a function may share a name. At the end of a path, the function is meant.
    fn name(&mut self, path: &Path, name: &str, is_last: bool) -> Option<Target> {
        let child = [&path[..], &[name.to_owned()]].concat();
        let child = self.modules.contains_key(&child).then_some(Target::Module(child));
        let look_up = (path.clone(), name.to_owned());
        if child.is_some() && !is_last || self.pending.contains(&look_up) {
            return child;
        }
        let module = self.modules.get(path)?;
        self.pending.push(look_up);
        let found = match module.aliases.get(name) {
            Some(target) if target.len() > 1 || !module.defined.contains(name) => {
                self.path(path, target)
            }
            _ if module.defined.contains(name)
                && (is_last || !name.starts_with(char::is_lowercase)) =>
            {
                Some(Target::Item { file: module.file.clone(), name: name.to_owned() })
            }
            _ if !self.follows_globs => None,
            _ => module.globs.iter().find_map(|glob| {
                // Finding each glob's own module through the others would take factorial time.
                let mut plain = Resolver { pending: Vec::new(), follows_globs: false, ..*self };
                let Target::Module(inner) = plain.path(path, glob)? else { return None };
                self.name(&inner, name, is_last)
            }),
        };
        self.pending.pop();
        found.or(child)
    }
}
