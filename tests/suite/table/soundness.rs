//! Combinations in which the soundness test found a fault.

use super::Refused;

accepted! { (syntax = "jinja")
    a_separator_outlives_a_loop_in_the_list: "{{ name.join(tags|select) }}." => "xAdayAdaz.", ".";
    a_list_outlives_a_loop_in_the_separator: "{{ tags.join(tags|map('upper')|join) }}." => "xXYZyXYZz.", ".";
    the_method_join_passes_absence_on: "{{ '-'.join(tags if done else none)|default('?') }}{{ (tags if done else none).join(name)|default('?') }}" => "x-y-zxAdayAdaz", "??";
}

pub const BLOCKS: &[Refused] = &[refused! { (syntax = "jinja") default "-"
    "a\n{{ ', '.join(tags if done else none) }}" => variable_type_mismatch, 2, "default";
    "a\n{{ ([count if done] if done else [max_turns])[0] }}" => variable_type_mismatch, 2, "default";
    "a\n{{ ((0, count if done) if done else (0, none))[1] }}" => variable_type_mismatch, 2, "default";
}];
