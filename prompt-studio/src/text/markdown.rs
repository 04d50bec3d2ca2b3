//! The Markdown that models write, as a tree of harmless elements. HTML in it is text.

use std::collections::BTreeMap;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
use serde::Serialize;

/// Past any of these, the text is shown as it was written.
const MAX_BYTES: usize = 256 << 10;
const MAX_ELEMENTS: usize = 3000;
const MAX_DEPTH: usize = 48;

/// The parser cannot be told to leave HTML and entities alone, so it reads these in their place.
/// Unicode keeps both code points for a program's internal use.
const LESS_THAN: &str = "\u{FDD0}";
const AMPERSAND: &str = "\u{FDD1}";

#[derive(Serialize)]
#[serde(untagged)]
pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Serialize)]
pub struct Element {
    tag: &'static str,
    attributes: BTreeMap<&'static str, String>,
    children: Vec<Node>,
}

fn element(tag: &'static str, children: Vec<Node>) -> Node {
    Node::Element(Element { tag, attributes: BTreeMap::new(), children })
}

fn with(mut node: Node, name: &'static str, value: impl ToString) -> Node {
    if let Node::Element(element) = &mut node {
        element.attributes.insert(name, value.to_string());
    }
    node
}

fn text(masked: &str) -> Node {
    Node::Text(unmask(masked))
}

fn mask(text: &str) -> String {
    let mut masked = String::new();
    for (at, c) in text.char_indices() {
        let is_link = || {
            ["<http://", "<https://", "<mailto:"].iter().any(|start| text[at..].starts_with(start))
        };
        match c {
            '<' | '&' if masked.ends_with('\\') => masked.push(c),
            '<' if !is_link() => masked += LESS_THAN,
            '&' => masked += AMPERSAND,
            _ => masked.push(c),
        }
    }
    masked
}

fn unmask(masked: &str) -> String {
    masked.replace(LESS_THAN, "<").replace(AMPERSAND, "&")
}

pub fn parse(source: &str) -> Vec<Node> {
    let tree = if source.len() <= MAX_BYTES { tree(&mask(source)) } else { None };
    let tree = tree.filter(|nodes| count_elements(nodes) <= MAX_ELEMENTS);
    tree.unwrap_or_else(|| vec![element("pre", vec![Node::Text(source.to_owned())])])
}

fn count_elements(nodes: &[Node]) -> usize {
    let count = |node: &Node| match node {
        Node::Text(_) => 0,
        Node::Element(element) => 1 + count_elements(&element.children),
    };
    nodes.iter().map(count).sum()
}

fn tree(source: &str) -> Option<Vec<Node>> {
    let parser = Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    // Each open tag, with the nodes that came before it.
    let (mut open, mut nodes) = (Vec::<(Tag<'_>, Vec<Node>)>::new(), Vec::new());
    let mut read = 0;
    for (event, range) in TextMergeWithOffset::new(parser.into_offset_iter()) {
        let is_literal = || {
            open.iter().any(|(tag, _)| {
                matches!(tag, Tag::CodeBlock(_) | Tag::Link { .. } | Tag::Image { .. })
            })
        };
        // The parser drops link definitions and surplus cells, which would hide a model's words.
        let skipped = match event {
            Event::Start(_) | Event::Rule if open.is_empty() => source.get(read..range.start),
            Event::End(TagEnd::TableRow) => source.get(read..range.end),
            _ => None,
        };
        nodes.extend(leftover(if open.is_empty() { "p" } else { "td" }, skipped));
        if !matches!(event, Event::Start(_)) {
            read = read.max(range.end);
        }
        match event {
            Event::Start(_) if open.len() == MAX_DEPTH => return None,
            Event::Start(tag) => open.push((tag, std::mem::take(&mut nodes))),
            Event::End(_) => {
                let (tag, before) = open.pop()?;
                let children = std::mem::replace(&mut nodes, before);
                let alignment = open.iter().find_map(|(tag, _)| match tag {
                    Tag::Table(columns) => columns.get(nodes.len()).copied(),
                    _ => None,
                });
                let is_in_head = matches!(open.last(), Some((Tag::TableHead, _)));
                let node = close(tag, children, is_in_head, alignment);
                nodes.push(node.unwrap_or_else(|| text(&source[range])));
            }
            Event::Text(words) if !is_literal() => nodes.extend(with_bare_links(&unmask(&words))),
            Event::Text(words) => nodes.push(text(&words)),
            Event::Code(code) => nodes.push(element("code", vec![text(&code)])),
            Event::SoftBreak | Event::HardBreak => nodes.push(text("\n")),
            Event::Rule => nodes.push(element("hr", Vec::new())),
            _ => nodes.push(text(&source[range])),
        }
    }
    nodes.extend(leftover("p", source.get(read..)));
    Some(nodes)
}

fn leftover(tag: &'static str, skipped: Option<&str>) -> Option<Node> {
    let words = skipped?.trim_matches(|c: char| c == '|' || c.is_whitespace());
    (!words.is_empty()).then(|| element(tag, with_bare_links(&unmask(words))))
}

/// `None` for what is to be shown as it was written.
fn close(
    tag: Tag<'_>,
    mut children: Vec<Node>,
    is_in_head: bool,
    alignment: Option<Alignment>,
) -> Option<Node> {
    Some(match tag {
        Tag::Paragraph => element("p", children),
        // The page's own headings take the first two levels.
        Tag::Heading { level, .. } => {
            element(["h3", "h4", "h5", "h6"][(level as usize - 1).min(3)], children)
        }
        Tag::BlockQuote(_) => element("blockquote", children),
        Tag::CodeBlock(_) => {
            if let Some(Node::Text(code)) = children.last_mut() {
                code.truncate(code.strip_suffix('\n').unwrap_or(code).len());
            }
            element("pre", vec![element("code", children)])
        }
        Tag::List(None) => element("ul", children),
        Tag::List(Some(start)) => with(element("ol", children), "start", start),
        Tag::Item => element("li", children),
        Tag::Table(_) => element("table", children),
        Tag::TableHead | Tag::TableRow => element("tr", children),
        Tag::TableCell => {
            let class = match alignment {
                Some(Alignment::Center) => "center",
                Some(Alignment::Right) => "right",
                _ => "left",
            };
            with(element(if is_in_head { "th" } else { "td" }, children), "class", class)
        }
        Tag::Emphasis => element("em", children),
        Tag::Strong => element("strong", children),
        Tag::Strikethrough => element("s", children),
        Tag::Link { dest_url, .. } => link(&unmask(&dest_url), "", children)?,
        // Fetching an image would tell its host what the model put in the address.
        Tag::Image { dest_url, .. } => link(&unmask(&dest_url), "Image: ", children)?,
        _ => return None,
    })
}

/// A link, if following it only opens a page or a mail program.
fn link(address: &str, lead: &str, label: Vec<Node>) -> Option<Node> {
    let url = url::Url::parse(address)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))?;
    let label = if label.is_empty() { vec![text(url.as_str())] } else { label };
    let label = label.into_iter().flat_map(|node| match node {
        Node::Element(inner) if inner.tag == "a" => inner.children,
        node => vec![node],
    });
    let attributes = [
        ("href", url.as_str()),
        ("title", url.as_str()),
        ("target", "_blank"),
        ("rel", "noopener noreferrer"),
    ];
    let anchor = element("a", [text(lead)].into_iter().chain(label).collect());
    Some(attributes.into_iter().fold(anchor, |anchor, (name, value)| with(anchor, name, value)))
}

fn with_bare_links(words: &str) -> Vec<Node> {
    let mut finder = LinkFinder::new();
    let nodes = finder.kinds(&[LinkKind::Url]).spans(words).map(|span| {
        let found = span.kind().and_then(|_| link(span.as_str(), "", vec![text(span.as_str())]));
        found.unwrap_or_else(|| text(span.as_str()))
    });
    nodes.collect()
}
