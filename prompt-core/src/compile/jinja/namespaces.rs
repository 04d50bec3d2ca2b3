//! `namespace(..)`: variables whose changes outlive a loop.
//!
//! Each attribute is a variable of its own, named with a leading dot so that no name in a template
//! can mean it. Only the template that made a namespace can set it, so every change is in sight of
//! the branches and loops around it.

use super::lowering::{Lowering, Namespace, Special};
use crate::base::diagnostic::{Problem, quoted};
use crate::base::names::did_you_mean;
use crate::base::source::{Name, Span};
use crate::compile::builder::{Operand, VariableId};
use crate::syntax::jinja::ast::{Argument, Body, Expr, ExprKind, Stmt};

/// How often a loop's body is lowered beforehand, to learn which types its attributes can have
/// when a turn begins. The second pass covers `ns.previous = ns.current`.
const PROBES: usize = 2;

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn declare_namespace(&mut self, name: &'a str, arguments: &'a [Argument<'a>]) {
        let mut attributes = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let value = self.with_temporaries(|this| this.expr(&argument.value));
            match argument.name {
                Some(name) => attributes.push((name.text, self.builder.hold(value))),
                None => {
                    let message = "`namespace` takes only named arguments";
                    self.builder.error(value.span, message, "write `name=value`");
                }
            }
        }
        let names =
            &*self.builder.arena.alloc_slice_fill_iter(attributes.iter().map(|pair| pair.0));
        let namespace = Namespace {
            first: self.builder.scope.count(),
            names,
            depth: self.builder.inlined.len(),
        };
        for (name, binding) in attributes {
            self.declare(self.builder.arena.alloc_str(&format!(".{name}")), binding);
        }
        self.has_namespace = true;
        self.declare_special(name, Special::Namespace(namespace));
    }

    fn find_attribute(&mut self, namespace: Namespace<'a>, name: Name<'a>) -> Option<VariableId> {
        self.builder.progress.spend(namespace.names.len() / 4, name.span);
        let found = namespace.names.iter().rposition(|known| *known == name.text);
        if found.is_none() {
            let shown = quoted(name.text);
            let help = did_you_mean(name.text, namespace.names.iter().copied().take(64))
                .unwrap_or_else(|| format!("give it a first value: `namespace({shown}=none)`"));
            self.builder.report(Problem::no_field("the namespace", name, help));
        }
        found.map(|at| namespace.first + at)
    }

    pub(super) fn read_attribute(
        &mut self,
        of: Namespace<'a>,
        name: Name<'a>,
        span: Span,
    ) -> Operand {
        match self.find_attribute(of, name) {
            Some(variable) => self.builder.read_variable(variable, span),
            None => self.builder.invalid(span),
        }
    }

    pub(super) fn set_attribute(&mut self, of: &Expr<'a>, name: Name<'a>, value: Operand) {
        let (message, help) = match self.special(of) {
            Some(Special::Namespace(namespace))
                if namespace.depth == self.builder.inlined.len() =>
            {
                if let Some(variable) = self.find_attribute(namespace, name) {
                    self.builder.mutate(variable, value);
                }
                return;
            }
            Some(Special::Unsettled) => return drop(self.expr(of)),
            Some(Special::Namespace(_)) => (
                "a macro, block or included file cannot set a namespace from outside it",
                "set it where the namespace was made, or make the namespace in here",
            ),
            _ => (
                "only the attributes of a namespace can be set",
                "make one first: `{% set ns = namespace(total=0) %}`",
            ),
        };
        self.builder.error(of.span, message, help);
    }

    /// The attributes that these statements may set. Namespaces have aliases, so all those with an
    /// attribute of the name count.
    pub(super) fn attributes_set_in(
        &mut self,
        mut bodies: Vec<Body<'a>>,
        span: Span,
    ) -> Vec<VariableId> {
        if !self.has_namespace {
            return Vec::new();
        }
        let (mut targets, mut variables) = (Vec::new(), Vec::new());
        while let Some(body) = bodies.pop() {
            bodies.extend(body.iter().flat_map(Stmt::bodies));
            body.iter().for_each(|statement| statement.add_targets(&mut targets));
            self.builder.progress.spend(body.len() / 4, span);
        }
        for target in targets {
            if let ExprKind::Field(_, name) = target
                && let all = self.builder.scope.all_named(&format!(".{}", name.text))
                && self.builder.progress.spend(4 + all.len(), span)
            {
                variables.extend(all);
            }
        }
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// Lowers a loop that sets the attributes `mutated`, with types that hold on every turn.
    pub(super) fn with_settled_types(
        &mut self,
        mutated: &[VariableId],
        span: Span,
        mut lower_loop: impl FnMut(&mut Self),
    ) {
        // An outer loop's probes already run this one several times.
        if mutated.is_empty() || self.is_probing {
            return lower_loop(self);
        }
        self.is_probing = true;
        for _ in 0..PROBES {
            let discarded = self.builder.begin_discarded();
            lower_loop(self);
            self.builder.end_discarded(discarded);
        }
        self.is_probing = false;
        let assumed = self.builder.declared_types(mutated);
        lower_loop(self);
        self.builder.require_types(mutated, &assumed, span);
    }
}
