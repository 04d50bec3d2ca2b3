//! The body and the partials that it uses, and the text of the program that is made of them.

use bumpalo::Bump;

use crate::base::source::{File, Span};
use crate::compile::ir::Piece;
use crate::compile::partials::{NoPartial, Partials};

pub(crate) struct Sources<'a, 'p> {
    /// The body, and then each partial.
    pub files: Vec<File<'a>>,
    /// Becomes the program's text.
    pub(super) pool: String,
    /// Where each partial starts in the pool.
    pub(super) partial_starts: Vec<u32>,
    partials: &'p mut dyn Partials,
    folders_above: usize,
}

impl<'a, 'p> Sources<'a, 'p> {
    pub fn new(body: File<'a>, partials: &'p mut dyn Partials) -> Self {
        let (pool, folders_above) = (body.text.to_owned(), partials.folders_above());
        Self { files: vec![body], pool, partial_starts: Vec::new(), partials, folders_above }
    }

    pub fn text_of(&self, span: Span) -> &'a str {
        self.files[span.file as usize].text.get(span.range()).unwrap_or("")
    }

    pub(super) fn piece_at(&self, span: Span) -> Piece {
        let partial = (span.file as usize).checked_sub(1);
        let base = partial.map_or(0, |partial| self.partial_starts[partial]);
        Piece { start: base + span.start, end: base + span.end }
    }

    /// Where a piece stands, unless it is no part of a file.
    pub(super) fn span_of(&self, piece: Piece) -> Option<Span> {
        let file = self.partial_starts.partition_point(|&start| start <= piece.start);
        let base = self.piece_at(Span::new(file as u32, 0, 0)).start;
        let (start, end) = ((piece.start - base) as usize, (piece.end - base) as usize);
        (end <= self.files[file].text.len()).then(|| Span::new(file as u32, start, end))
    }

    /// Adds text that is no part of the body to the pool.
    pub(super) fn pooled(&mut self, text: &str) -> Piece {
        let start = self.pool.len() as u32;
        self.pool.push_str(text);
        Piece { start, end: self.pool.len() as u32 }
    }

    /// The paths that `name` can mean in the file of `span`, in the order in which they are tried:
    /// from the template's folder, from that file's, and if wanted from each above the template's.
    pub(super) fn paths_for(
        &self,
        name: &str,
        span: Span,
        from_above: bool,
    ) -> impl Iterator<Item = String> + use<> {
        let beside = self.files[span.file as usize].name.rsplit_once('/');
        let near =
            [String::new()].into_iter().chain(beside.map(|(folder, _)| format!("{folder}/")));
        let above =
            (1..=if from_above { self.folders_above } else { 0 }).map(|up| "../".repeat(up));
        let name = name.to_owned();
        near.chain(above).map(move |folder| without_dots(&(folder + &name)))
    }

    pub(super) fn load(&mut self, name: &str, arena: &'a Bump) -> Result<u32, NoPartial> {
        if let Some(known) = self.files.iter().skip(1).position(|file| file.name == name) {
            return Ok(known as u32 + 1);
        }
        let text = arena.alloc_str(&self.partials.load(name)?);
        let label = arena.alloc_str(&without_dots(&format!("{}/{name}", self.partials.folder())));
        let start = self.pooled(text).start;
        self.partial_starts.push(start);
        self.files.push(File { name: arena.alloc_str(name), label, text });
        Ok(self.files.len() as u32 - 1)
    }
}

/// One spelling for each file, so that it is embedded once and recursion is seen.
fn without_dots(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match (part, parts.last()) {
            ("" | ".", _) => {}
            ("..", Some(&last)) if last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
