//! A stream's value so far. It grows in place, so a chunk costs only its own length.

use serde_json::{Map, Value};

use crate::coerce::{Coercer, Target};
use crate::limits::max_work;
use crate::read::{Kind, Node, Reader};
use crate::schema::{ANY, Id, Type, Types};

/// A longer key would make each chunk under it slow to place, so its value is not shown.
const MAX_KEY_BYTES: usize = 256;

#[derive(Debug, Default)]
pub struct Partial {
    pub value: Option<Value>,
    /// How many of the reader's tokens are in the value.
    used: usize,
    open: Vec<Container>,
}

#[derive(Debug)]
struct Container {
    /// The type, or `ANY` if several alternatives have this shape.
    id: Id,
    /// Where its next value goes: under this key of an object, or at this index of a list.
    key: Option<String>,
    index: usize,
    /// The type of that value.
    next: Id,
}

impl Partial {
    pub fn update(&mut self, reader: &Reader, types: &Types) {
        while self.used < reader.tokens.list.len() {
            self.add(reader.tokens.node(self.used), types);
            self.used += 1;
        }
        let may_be_text = |ty: &Type| ty.is_text() || matches!(ty, Type::Any);
        if let Some(text) = reader.unfinished_text()
            && types.may_be(self.next_type(types), may_be_text)
            && let Some(slot) = self.slot()
        {
            match slot {
                Value::String(shown) => shown.push_str(text.get(shown.len()..).unwrap_or_default()),
                slot => *slot = text.into(),
            }
        }
    }

    fn next_type(&self, types: &Types) -> Id {
        let Some(container) = self.open.last() else { return types.root };
        match &types[container.id] {
            Type::List { item, .. } => *item,
            Type::Tuple(items) => items.get(container.index).copied().unwrap_or(ANY),
            _ => container.next,
        }
    }

    fn add(&mut self, node: Node, types: &Types) {
        if node.is_key() {
            return self.set_key(node.text(), types);
        }
        let id = self.next_type(types);
        let value = match node.kind() {
            Kind::Close => {
                self.open.pop();
                None
            }
            Kind::Object => Some(Value::Object(Map::new())),
            Kind::List => Some(Value::Array(Vec::new())),
            _ => {
                let mut work_left = max_work(node.text());
                let coerced = Coercer::new(types, Target::Json, &mut work_left).run(node, id);
                serde_json::from_slice(&coerced.json).ok().filter(|_| coerced.problems.is_empty())
            }
        };
        if let Some(value) = value
            && let Some(slot) = self.slot()
        {
            *slot = value;
        }
        if node.is_container() {
            let has_shape = if node.kind() == Kind::List { Type::is_list } else { Type::is_object };
            let mut leaves = types.leaves(id).iter().filter(|&&leaf| has_shape(&types[leaf]));
            let id = leaves.next().filter(|_| leaves.next().is_none()).map_or(ANY, |&leaf| leaf);
            self.open.push(Container { id, key: None, index: 0, next: ANY });
        } else if let Some(container) = self.open.last_mut() {
            container.index += 1;
        }
    }

    fn set_key(&mut self, key: &str, types: &Types) {
        let Some(container) = self.open.last_mut() else { return };
        let entry = match &types[container.id] {
            Type::Object(object) => match object.find(key).map(|index| &object.fields[index]) {
                Some(field) => Some((field.name.as_str(), field.ty)),
                None => object.map_value().map(|value| (key, value)),
            },
            _ => Some((key, ANY)),
        };
        let entry = entry.filter(|(key, _)| key.len() <= MAX_KEY_BYTES);
        container.key = entry.map(|(key, _)| key.to_owned());
        container.next = entry.map_or(ANY, |(_, id)| id);
        // A key that is given again starts afresh.
        if let Some(key) = container.key.clone()
            && let Some(Value::Object(object)) = self.descend(self.open.len() - 1)
        {
            object.remove(&key);
        }
    }

    /// The place of the next value, which is made if need be. `None` under a key that is not shown.
    fn slot(&mut self) -> Option<&mut Value> {
        self.descend(self.open.len())
    }

    fn descend(&mut self, depth: usize) -> Option<&mut Value> {
        let mut slot = self.value.get_or_insert(Value::Null);
        for container in &self.open[..depth] {
            slot = match slot {
                Value::Object(object) => {
                    object.entry(container.key.as_ref()?).or_insert(Value::Null)
                }
                Value::Array(items) => {
                    items.resize(items.len().max(container.index + 1), Value::Null);
                    &mut items[container.index]
                }
                _ => return None,
            };
        }
        Some(slot)
    }
}
