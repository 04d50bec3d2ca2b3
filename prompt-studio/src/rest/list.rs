//! Filtering, sorting, grouping and paging the list of prompts.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Error, Result};
use crate::service::model::{Status, Summary, Time};

const DEFAULT_PAGE_SIZE: usize = 50;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ListQuery {
    /// Text in the name, in any letter case.
    #[serde(rename = "type")]
    name: Option<String>,
    /// Text in the template, in any letter case.
    prompt: Option<String>,
    /// The group; empty for prompts that have none.
    group: Option<String>,
    status: Option<Status>,
    /// Only overrides created after this time.
    created_after: Option<Time>,
    /// Only overrides created before this time.
    created_before: Option<Time>,
    /// Only overrides last changed after this time.
    updated_after: Option<Time>,
    /// Only overrides last changed before this time.
    updated_before: Option<Time>,
    /// `type` (the default), `group`, `status`, `prompt`, `created_at` or `updated_at`; after a `-`,
    /// descending.
    sort: Option<String>,
    /// `group`, `status`, `layer` or `syntax`: adds `groups`.
    group_by: Option<String>,
    /// From 1. Without it and `page_size`, all prompts are listed.
    page: Option<usize>,
    /// 50 by default.
    page_size: Option<usize>,
}

/// One page of prompts.
#[derive(Serialize, ToSchema)]
pub struct Listing {
    prompts: Vec<Summary>,
    /// How many match, on all pages.
    total: usize,
    /// Only with `group_by`.
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Vec<Group>>,
}

/// The matching prompts, on all pages, that share a value.
#[derive(Serialize, ToSchema)]
struct Group {
    value: Option<String>,
    /// Their names, sorted as asked.
    types: Vec<String>,
}

impl ListQuery {
    pub fn apply(&self, mut prompts: Vec<Summary>) -> Result<Listing> {
        prompts.retain(|summary| self.matches(summary));
        self.sort(&mut prompts)?;
        let groups = self.group_by.as_deref().map(|key| groups(&prompts, key)).transpose()?;
        let total = prompts.len();
        if self.page.is_some() || self.page_size.is_some() {
            let (page, size) =
                (self.page.unwrap_or(1), self.page_size.unwrap_or(DEFAULT_PAGE_SIZE));
            if page == 0 || size == 0 {
                return Err(Error::bad_request("`page` or `page_size` is 0; both start at 1"));
            }
            prompts =
                prompts.into_iter().skip((page - 1).saturating_mul(size)).take(size).collect();
        }
        Ok(Listing { prompts, total, groups })
    }

    fn matches(&self, summary: &Summary) -> bool {
        let holds = |text: &str, part: &Option<String>| {
            part.as_ref().is_none_or(|part| text.to_lowercase().contains(&part.to_lowercase()))
        };
        let within = |time: Option<Time>, after: Option<Time>, before: Option<Time>| {
            after.is_none_or(|after| time.is_some_and(|time| time > after))
                && before.is_none_or(|before| time.is_some_and(|time| time < before))
        };
        let group = summary.group.as_deref().unwrap_or_default();
        holds(&summary.name, &self.name)
            && holds(&summary.prompt, &self.prompt)
            && self.group.as_ref().is_none_or(|wanted| wanted == group)
            && self.status.is_none_or(|wanted| wanted == summary.status)
            && within(summary.created_at, self.created_after, self.created_before)
            && within(summary.updated_at, self.updated_after, self.updated_before)
    }

    /// Stable, so that ties stay in the order of their names and pages do not overlap.
    fn sort(&self, prompts: &mut [Summary]) -> Result<()> {
        let sort = self.sort.as_deref().unwrap_or("type");
        let descending = sort.strip_prefix('-');
        let compare: fn(&Summary, &Summary) -> Ordering = match descending.unwrap_or(sort) {
            "type" => |a, b| a.name.cmp(&b.name),
            "group" => |a, b| a.group.cmp(&b.group),
            "status" => |a, b| a.status.cmp(&b.status),
            "prompt" => |a, b| a.prompt.cmp(&b.prompt),
            "created_at" => |a, b| a.created_at.cmp(&b.created_at),
            "updated_at" => |a, b| a.updated_at.cmp(&b.updated_at),
            other => {
                let fix = "use `type`, `group`, `status`, `prompt`, `created_at` or `updated_at`";
                return Err(Error::bad_request(format!("cannot sort by `{other}`; {fix}")));
            }
        };
        prompts.sort_by(|a, b| if descending.is_some() { compare(b, a) } else { compare(a, b) });
        Ok(())
    }
}

fn groups(prompts: &[Summary], key: &str) -> Result<Vec<Group>> {
    let value: fn(&Summary) -> Option<&str> = match key {
        "group" => |summary| summary.group.as_deref(),
        "status" => |summary| Some(summary.status.as_str()),
        "layer" => |summary| Some(summary.layer),
        "syntax" => |summary| Some(summary.syntax),
        other => {
            let fix = "use `group`, `status`, `layer` or `syntax`";
            return Err(Error::bad_request(format!("cannot group by `{other}`; {fix}")));
        }
    };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for summary in prompts {
        groups.entry(value(summary)).or_default().push(summary.name.clone());
    }
    let groups = groups.into_iter();
    Ok(groups.map(|(value, types)| Group { value: value.map(str::to_owned), types }).collect())
}
