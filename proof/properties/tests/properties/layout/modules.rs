//! Reads a crate's modules from their tokens, so that paths inside macro calls count too.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

pub type Path = Vec<String>;
/// By their path from `crate`.
pub type Modules = BTreeMap<Path, Module>;
/// The text of a file, by its path from `src`.
pub type Read<'r> = &'r dyn Fn(&str) -> Option<String>;

const ITEM_KEYWORDS: [&str; 8] =
    ["const", "enum", "fn", "macro_rules", "static", "struct", "trait", "type"];

#[derive(Default)]
pub struct Module {
    pub file: String,
    pub defined: BTreeSet<String>,
    /// What each name of a `use` stands for.
    pub aliases: BTreeMap<String, Path>,
    pub globs: Vec<Path>,
    /// The paths in its code and in its private `use`s.
    pub mentioned: BTreeSet<Path>,
}

pub fn read_crate(root: &str, read: Read<'_>) -> Modules {
    let mut reader = Reader { modules: Modules::new(), read };
    reader.file(&Path::new(), root);
    reader.modules
}

struct Reader<'r> {
    modules: Modules,
    read: Read<'r>,
}

fn word(token: Option<&TokenTree>) -> String {
    match token {
        None | Some(TokenTree::Group(_)) => String::new(),
        Some(token) => token.to_string(),
    }
}

impl Reader<'_> {
    fn file(&mut self, path: &Path, file: &str) {
        let text = (self.read)(file).unwrap_or_else(|| panic!("cannot read {file}"));
        self.module(path, file, text.parse().unwrap_or_else(|cause| panic!("{file}: {cause}")));
    }

    fn module(&mut self, path: &Path, file: &str, tokens: TokenStream) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        self.scan(path, &mut module, tokens, true);
        self.modules.insert(path.clone(), module);
    }

    fn child(
        &mut self,
        parent: &Path,
        file: &str,
        name: &str,
        body: Option<&Group>,
        attributes: &str,
    ) {
        let path = [&parent[..], &[name.to_owned()]].concat();
        if attributes.contains("cfg(test)") || attributes.contains("cfg(all(test") {
            return;
        } else if let Some(body) = body {
            return self.module(&path, file, body.stream());
        }
        let named = attributes.split_once("path=\"").and_then(|(_, rest)| rest.split('"').next());
        let folder = file.rfind('/').map_or("", |at| &file[..=at]);
        let is_index = ["mod.rs", "lib.rs", "main.rs"].contains(&&file[folder.len()..]);
        let base = if is_index { folder.to_owned() } else { file.replace(".rs", "/") };
        let usual = [format!("{base}{name}.rs"), format!("{base}{name}/mod.rs")];
        let mut files = named.map(|named| format!("{folder}{named}")).into_iter().chain(usual);
        let found = files.find(|file| (self.read)(file).is_some());
        self.file(&path, &found.unwrap_or_else(|| panic!("{file}: no file for `mod {name}`")));
    }

    /// `is_top` if items here belong to the module itself, and not to an `impl` or a function.
    fn scan(&mut self, path: &Path, module: &mut Module, tokens: TokenStream, is_top: bool) {
        let tokens = Vec::from_iter(tokens);
        let at = |index: usize| word(tokens.get(index));
        let (mut index, mut attributes) = (0, String::new());
        while index < tokens.len() {
            let before = |steps| at(index.wrapping_sub(steps));
            match &tokens[index] {
                TokenTree::Group(group) => {
                    if before(1) == "#" && !group.stream().to_string().starts_with("doc") {
                        attributes += &group.to_string().replace(' ', "");
                    } else if group.delimiter() == Delimiter::Brace {
                        attributes.clear();
                    }
                    self.scan(path, module, group.stream(), is_top && before(1) == "!");
                }
                TokenTree::Ident(ident) if ident == "mod" && is_top => {
                    let body = match tokens.get(index + 2) {
                        Some(TokenTree::Group(body)) => Some(body),
                        _ => None,
                    };
                    let attributes = std::mem::take(&mut attributes);
                    self.child(path, &module.file, &at(index + 1), body, &attributes);
                    index += 2;
                }
                TokenTree::Ident(ident) if ident == "use" && at(index + 1) != "<" => {
                    let end =
                        (index..tokens.len()).find(|&end| at(end) == ";").unwrap_or(tokens.len());
                    let is_public = before(1) == "pub" || before(2) == "pub";
                    module.add_use(&[], &tokens[index + 1..end], is_public);
                    (index, attributes) = (end, String::new());
                }
                // After a single dot it is a field or a method.
                TokenTree::Ident(_) if before(1) == "." && before(2) != "." => {}
                TokenTree::Ident(ident) if ITEM_KEYWORDS.iter().any(|keyword| ident == keyword) => {
                }
                TokenTree::Ident(ident) => {
                    let keyword = if before(1) == "!" { before(2) } else { before(1) };
                    let has_colon = at(index + 1) == ":" && at(index + 2) != ":";
                    // `NAME:` is how this project's macros declare constants.
                    if is_top
                        && (ITEM_KEYWORDS.contains(&&*keyword) && before(2) != "'" || has_colon)
                    {
                        module.defined.insert(ident.to_string());
                    } else if !has_colon {
                        let mut mention = vec![ident.to_string()];
                        while at(index + 1) == ":" && at(index + 2) == ":" {
                            index += 3;
                            mention.push(at(index));
                        }
                        // A lone lower-case name is taken for a variable unless it is called.
                        let is_called = matches!(tokens.get(index + 1), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis);
                        if mention.len() > 1
                            || is_called
                            || at(index + 1) == "!"
                            || mention[0].starts_with(char::is_uppercase)
                        {
                            module.mentioned.insert(mention);
                        }
                    }
                }
                token if token.to_string() == ";" => attributes.clear(),
                _ => {}
            }
            index += 1;
        }
    }
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tokens: &[TokenTree], is_public: bool) {
        let (mut path, mut alias) = (prefix.to_vec(), None);
        let mut tokens = tokens.iter();
        while let Some(token) = tokens.next() {
            match (token, &*word(Some(token))) {
                (TokenTree::Group(group), _) => {
                    let inner = Vec::from_iter(group.stream());
                    let trees = inner.split(|token| word(Some(token)) == ",");
                    return trees
                        .filter(|tree| !tree.is_empty())
                        .for_each(|tree| self.add_use(&path, tree, is_public));
                }
                (_, "*") => return self.globs.push(path),
                (_, "as") => alias = Some(word(tokens.next())),
                (_, "self") if !path.is_empty() => {}
                (_, ":") => {}
                (_, name) => path.push(name.to_owned()),
            }
        }
        self.aliases.extend(alias.or(path.last().cloned()).map(|name| (name, path.clone())));
        if !is_public {
            self.mentioned.insert(path);
        }
    }
}
