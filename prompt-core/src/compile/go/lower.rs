//! Lowering statements.

use std::mem;

use foldhash::HashMap;

use crate::base::diagnostic::{Problem, quoted};
use crate::base::names::did_you_mean;
use crate::base::source::Span;
use crate::compile::builder::{Binding, Builder, Operand, VariableId};
use crate::compile::ir;
use crate::runtime::Splice;
use crate::syntax::go::ast::{Arm, Definition, Expr, ExprKind, Name, Node, Pipeline, dot_before};
use crate::syntax::go::parse;

pub(super) struct Lowering<'a, 'b, 'p> {
    pub builder: &'b mut Builder<'a, 'p>,
    /// The dot and `$`; `None` in a template that was given no value.
    pub dot: Option<Binding>,
    pub dollar: Option<Binding>,
    /// Each `define` and `block` seen so far, and whether it has been used.
    definitions: Vec<(Definition<'a>, bool)>,
    by_name: HashMap<&'a str, usize>,
    partials: HashMap<u32, Definition<'a>>,

    any_assignment: bool,
    /// A tag could not be read and may have declared a variable.
    is_unsure_of_variables: bool,
}

impl<'a, 'p> AsMut<Builder<'a, 'p>> for Lowering<'a, '_, 'p> {
    fn as_mut(&mut self) -> &mut Builder<'a, 'p> {
        self.builder
    }
}

pub(crate) fn lower(builder: &mut Builder<'_, '_>) {
    let mut lowering = Lowering {
        builder,
        dot: Some(Binding::ROOT),
        dollar: Some(Binding::ROOT),
        definitions: Vec::new(),
        by_name: HashMap::default(),
        partials: HashMap::default(),

        any_assignment: false,
        is_unsure_of_variables: false,
    };
    let body = lowering.parse_file(0);
    lowering.builder.progress.expand(body.bytes, body.name.span);
    lowering.nodes(body.body);
    lowering.unused_definitions();
}

impl<'a> Lowering<'a, '_, '_> {
    fn parse_file(&mut self, file: u32) -> Definition<'a> {
        let parsed =
            parse(self.builder.source(file), self.builder.sources.files[file as usize].label);
        self.builder.progress.absorb(parsed.problems);
        self.any_assignment |= parsed.assigns;
        for definition in parsed.definitions {
            let Name { text, span } = definition.name;
            match self.by_name.get(text).map(|&known| self.definitions[known].0.name.span.file) {
                Some(earlier) if earlier == file => {
                    let message = format!("`{}` is defined twice", quoted(text));
                    self.builder.error(span, message, "rename or remove one");
                }
                // The first definition wins, so a template can replace a `block` of its partial.
                Some(_) => {}
                None => {
                    self.by_name.insert(text, self.definitions.len());
                    self.definitions.push((definition, false));
                }
            }
        }
        parsed.file
    }

    fn nodes(&mut self, nodes: &[Node<'a>]) {
        for node in nodes {
            if self.builder.progress.is_stopped() {
                return;
            }
            // Each arm is one call, which keeps this recursive frame small.
            match *node {
                Node::Text { span, may_hold_opener } => self.text(span, may_hold_opener),
                Node::Raw(span) => self.builder.text(span),
                Node::Field(name) => self.print_field(name),
                Node::Action(pipeline) => self.action(pipeline),
                Node::Branch { arms, otherwise } => self.branch(arms, otherwise),
                Node::Range { arm, otherwise } => self.range(arm, otherwise),
                Node::Template { name, argument } => self.template(name, argument),
                Node::Break => self.builder.break_loop(),
                Node::Continue => self.builder.continue_loop(),
                Node::Role(role) => self.role(role),
                Node::Cache => self.builder.cache(),
                Node::Section(separator) => self.section(separator),
            }
        }
    }

    fn text(&mut self, span: Span, may_hold_opener: bool) {
        self.builder.prose(span);
        if may_hold_opener {
            self.builder.find_foreign_tags(span, self.dot.map(|dot| dot.step));
        }
    }

    fn print_field(&mut self, name: Name<'a>) {
        let (of, hint) =
            (self.context(self.dot, dot_before(name)), self.dollar.map(|root| root.step));
        let value = self.builder.field(of, name, hint);
        self.builder.print(value);
    }

    fn role(&mut self, role: &Expr<'a>) {
        let role = self.expr(role);
        self.builder.role(role);
    }

    fn section(&mut self, separator: Option<&Expr<'a>>) {
        let separator = separator.map(|separator| self.expr(separator));
        self.builder.section(separator);
    }

    /// The dot or `$`.
    pub(super) fn context(&mut self, binding: Option<Binding>, span: Span) -> Operand {
        match binding {
            Some(binding) => self.builder.read(binding, span),
            None => self.builder.refuse(Problem::mismatch(
                span,
                "this template is used without a value, so there is nothing to read here",
                "pass one where it is used: `template \"name\" .`",
            )),
        }
    }

    pub(super) fn variable(&mut self, name: Name<'a>) -> Option<VariableId> {
        let found = self.builder.scope.find(name.text);
        if found.is_none() && !self.is_unsure_of_variables {
            let shown = quoted(name.text);
            let help = did_you_mean(name.text, self.builder.scope.names()).unwrap_or_else(|| {
                if self.builder.is_field(&name.text[1..]) {
                    return format!("for the prompt's field, write `$.{}`", &shown[1..]);
                }
                format!(
                    "declare it first, `{shown} := …`; a variable lasts until its block's `end`"
                )
            });
            self.builder.error(name.span, format!("there is no variable `{shown}`"), help);
        }
        found
    }

    fn value(&mut self, pipeline: &Pipeline<'a>) -> Operand {
        self.is_unsure_of_variables |= matches!(pipeline.value.kind, ExprKind::Invalid)
            && self.builder.sources.text_of(pipeline.value.span).contains(":=");
        self.expr(&pipeline.value)
    }

    fn action(&mut self, pipeline: &Pipeline<'a>) {
        if let (ExprKind::Call(name, [value]), []) = (pipeline.value.kind, pipeline.variables)
            && let splice = Splice::named(name.text)
            && (splice.is_some() || name.text == "unreachable")
        {
            let value = self.expr(value);
            return match splice {
                Some(splice) => self.builder.splice(splice, value),
                None => self.builder.unreachable(&value),
            };
        }
        let value = self.value(pipeline);
        match pipeline.variables.first() {
            None => self.builder.print(value),
            Some(name) if pipeline.declares => {
                let binding = self.builder.hold(value);
                self.builder.declare(name.text, binding);
            }
            Some(&name) => self.assign(name, value),
        }
    }

    fn assign(&mut self, name: Name<'a>, value: Operand) {
        if let Some(variable) = self.variable(name) {
            let slot = self.builder.assign(variable, &value);
            self.builder.code.push(ir::Node::Set(slot, value.expr));
        }
    }

    /// The variables in scope that these arms or this `else` may assign.
    fn assigned(&mut self, arms: &[Arm<'a>], otherwise: &[Node<'a>]) -> Vec<VariableId> {
        if !self.any_assignment {
            return Vec::new();
        }
        let (mut variables, mut searched, span) = (Vec::new(), 0, arms[0].tag);
        let mut note = |pipeline: &Pipeline<'a>| {
            let names = pipeline.variables.iter().filter(|_| !pipeline.declares);
            variables.extend(names.filter_map(|name| self.builder.scope.find(name.text)));
        };
        let mut pending = vec![(arms, otherwise)];
        while let Some((arms, otherwise)) = pending.pop() {
            arms.iter().for_each(|arm| note(&arm.pipeline));
            for node in arms.iter().flat_map(|arm| arm.body).chain(otherwise) {
                searched += 1;
                match *node {
                    Node::Action(pipeline) => note(pipeline),
                    Node::Branch { arms, otherwise } => pending.push((arms, otherwise)),
                    Node::Range { arm, otherwise } => {
                        pending.push((std::slice::from_ref(arm), otherwise))
                    }
                    _ => {}
                }
            }
        }
        self.builder.progress.spend(searched / 8 + variables.len(), span);
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// The condition of an arm, and the dot for its body.
    fn condition(&mut self, arm: &Arm<'a>) -> (Operand, Option<Binding>) {
        let mut condition = self.value(&arm.pipeline);
        match arm.pipeline.variables.first() {
            None => {}
            Some(name) if arm.pipeline.declares => {
                let binding = self.builder.store(&mut condition);
                self.builder.declare(name.text, binding);
            }
            Some(&name) => {
                if let Some(variable) = self.variable(name) {
                    condition.store_in(self.builder.assign(variable, &condition));
                    let assigned = self.builder.read_variable(variable, condition.span);
                    condition = Operand { expr: condition.expr, ..assigned };
                }
            }
        }
        let dot = if arm.sets_dot { Some(self.builder.store(&mut condition)) } else { self.dot };
        (condition, dot)
    }

    fn branch(&mut self, arms: &[Arm<'a>], otherwise: &[Node<'a>]) {
        if !self.builder.progress.enter_block(arms[0].tag) {
            return;
        }
        let (scope, outer_dot) = (self.builder.scope.mark(), self.dot);
        let assigned = self.assigned(arms, otherwise);
        let mut branches = self.builder.begin_branches(assigned, arms[0].tag);
        let first_declared = self.builder.scope.count();
        for arm in arms {
            let (condition, dot) = self.condition(arm);
            let declared = self.declared_and_assigned(first_declared, arm);
            let outer = self.builder.open_arm(&mut branches, &condition);
            self.dot = dot;
            self.nodes(arm.body);
            self.dot = outer_dot;
            self.builder.close_arm(&mut branches, outer, condition);
            for (variable, binding) in declared {
                self.builder.scope.restore(variable, binding);
            }
        }
        let outer = self.builder.open_block();
        self.nodes(otherwise);
        self.builder.end_branches(branches, outer);
        self.builder.scope.end(scope);
        self.builder.progress.leave_block();
    }

    /// The variables from `first` on, which conditions declared, that this arm may assign. Later
    /// arms see them too, and must know nothing of them that holds only inside this one.
    fn declared_and_assigned(
        &mut self,
        first: VariableId,
        arm: &Arm<'a>,
    ) -> Vec<(VariableId, Binding)> {
        if self.builder.scope.count() == first {
            return Vec::new();
        }
        let assigned = self.assigned(std::slice::from_ref(arm), &[]);
        let declared = assigned.into_iter().filter(|&variable| variable >= first);
        declared.map(|variable| (variable, self.builder.scope.binding(variable))).collect()
    }

    fn range(&mut self, arm: &Arm<'a>, otherwise: &[Node<'a>]) {
        if !self.builder.progress.enter_block(arm.tag) {
            return;
        }
        let over = self.value(&arm.pipeline);
        let assigned = self.assigned(std::slice::from_ref(arm), otherwise);
        self.builder.widen(&assigned, arm.tag);

        let outer = self.builder.open_loop(&over);
        let key = if let [key, _] = arm.pipeline.variables { Some(key.text) } else { None };
        let (item, key) = self.builder.loop_bindings(&over, key);
        if let Some(key) = key {
            self.builder.assume_key(over.term, key.term);
        }
        for (&name, binding) in arm.pipeline.variables.iter().zip(key.into_iter().chain([item])) {
            // A copy, so that assigning to the variable leaves the dot alone.
            let value = self.builder.read(binding, name.span);
            if arm.pipeline.declares {
                let copy = if self.any_assignment { self.builder.hold(value) } else { binding };
                self.builder.declare(name.text, copy);
            } else {
                self.assign(name, value);
            }
        }
        let outer_dot = self.dot.replace(item);
        self.nodes(arm.body);
        self.dot = outer_dot;
        let body = self.builder.close_loop(outer, &over);
        self.builder.widen(&assigned, arm.tag);

        let outer = self.builder.open_block();
        self.nodes(otherwise);
        let otherwise = self.builder.close_block(outer);
        self.builder.widen(&assigned, arm.tag);
        self.builder.push_loop(over, (item, key), body, otherwise);
        self.builder.progress.leave_block();
    }

    fn template(&mut self, name: Name<'a>, argument: Option<&Expr<'a>>) {
        let scope = self.builder.scope.mark();
        let dot = argument.map(|argument| {
            let value = self.expr(argument);
            self.builder.hold(value)
        });
        if let Some(definition) = self.find_template(name) {
            self.inline(definition, dot, name.span);
        }
        self.builder.scope.end(scope);
    }

    fn find_template(&mut self, name: Name<'a>) -> Option<Definition<'a>> {
        if let Some(&known) = self.by_name.get(name.text) {
            self.definitions[known].1 = true;
            return Some(self.definitions[known].0);
        }
        let defined = self.definitions.iter().take(64).map(|(definition, _)| definition.name.text);
        let near = || did_you_mean(name.text, defined);
        let file = self.builder.load_partial(name.text, name.span, near)?;
        if !self.partials.contains_key(&file) {
            let partial = self.parse_file(file);
            self.partials.insert(file, partial);
        }
        self.partials.get(&file).copied()
    }

    fn inline(&mut self, definition: Definition<'a>, dot: Option<Binding>, span: Span) {
        let Definition { name, body, bytes } = definition;
        let Some(inlining) = self.builder.begin_inlining(name, bytes, span) else { return };
        self.builder.scope.hide_from(0);
        let outer = (mem::replace(&mut self.dot, dot), mem::replace(&mut self.dollar, dot));
        self.nodes(body);
        (self.dot, self.dollar) = outer;

        self.builder.end_inlining(inlining);
    }

    /// A definition that nothing uses has no type for its dot, but its other mistakes still count.
    fn unused_definitions(&mut self) {
        let mut next = 0;
        while let Some(&(definition, is_used)) = self.definitions.get(next) {
            if !is_used && definition.name.span.file == 0 {
                let discarded = self.builder.begin_discarded();
                let unknown = self.builder.invalid(definition.name.span);
                let dot = self.builder.hold(unknown);
                self.inline(definition, Some(dot), definition.name.span);
                self.builder.end_discarded(discarded);
            }
            next += 1;
        }
    }
}
