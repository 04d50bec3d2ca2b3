//! Combinations in which the soundness test found a fault.

use super::Refused;

accepted! { (syntax = "jinja")
    a_separator_outlives_a_loop_in_the_list: "{{ name.join(tags|select) }}." => "xAdayAdaz.", ".";
    a_list_outlives_a_loop_in_the_separator: "{{ tags.join(tags|map('upper')|join) }}." => "xXYZyXYZz.", ".";
    a_tuple_and_a_list_without_untrusted_text_are_json: "{{ ((tags, 1) + [[count]])|tojson }}" => "[[\"x\", \"y\", \"z\"], 1, [3]]", "[[], 1, [0]]";
    a_macro_ends_with_its_filter_or_set_block: "{% macro m() %}a{% endmacro %}{% filter upper %}{% macro m() %}b{% endmacro %}{{ m() }}{% endfilter %}{% set s %}{% macro m() %}c{% endmacro %}{{ m() }}{% endset %}{{ s }}{{ m() }}" => "Bca", "Bca";
    each_arm_has_its_own_definitions: "{% set ns = namespace(a=1) %}{% macro m() %}a{% endmacro %}{% if done %}{{ ns.a }}{% set ns = namespace(a=2) %}{% macro m() %}b{% endmacro %}{{ ns.a }}{{ m() }}{% else %}{{ ns.a }}{{ m() }}{% endif %}{% set ns = 7 %}{{ ns }}{{ m() }}" => "12b7a", "1a7a";
    a_definition_in_a_loop_leaves_the_outer_one: "{% set ns = namespace(a=1) %}{% for t in tags %}{% if done %}{% set ns = namespace(a=2) %}{% endif %}{% endfor %}{{ ns.a }}" => "1", "1";
    the_method_join_passes_absence_on: "{{ '-'.join(tags if done else none)|default('?') }}{{ (tags if done else none).join(name)|default('?') }}" => "x-y-zxAdayAdaz", "??";
}

accepted! { (syntax = "angle")
    an_assignment_in_one_arm_is_unknown_to_the_next: "<<if $v := .Nick>><<$v = \"x\">><<or $v \"\">><<else if $w := .Count>><<$v = \"y\">><<$w>><<else>><<or $v \"none\">> <<$w>><<end>>" => "x", "none 0";
}

pub const BLOCKS: &[Refused] = &[
    refused! { (syntax = "jinja") default "-"
        "a\n{{ ', '.join(tags if done else none) }}" => variable_type_mismatch, 2, "default";
        "a\n{{ ([count if done] if done else [max_turns])[0] }}" => variable_type_mismatch, 2, "default";
        "a\n{{ ((0, count if done) if done else (0, none))[1] }}" => variable_type_mismatch, 2, "default";
        "{% if done %}{% set ns = namespace(a=2) %}{% endif %}\n{{ ns.a or 0 }}" => variable_type_mismatch, 2, "outside the `if`";
        "{% set ns = namespace(a=1) %}{% if done %}{% if nick %}{% set ns = namespace(a=2) %}{% endif %}{% endif %}\n{% set ns.a = 3 %}" => variable_type_mismatch, 2, "outside the `if`";
        "{% set ns = namespace(a=1) %}{% if done %}{% set ns = 3 %}{% endif %}\n{{ ns is defined }}" => variable_type_mismatch, 2, "outside the `if`";
        "{% for t in tags %}{% else %}{% set ns = namespace(a=2) %}{% endfor %}\n{{ ns.a or 0 }}" => variable_type_mismatch, 2, "outside the `if`";
        "{% set text %}{% set ns = namespace(a=2) %}{% endset %}\n{{ ns.a or 0 }}" => variable_type_mismatch, 2, "outside the `if`";
        "{% for t in tags %}{% if done %}{% set outer = loop %}{% endif %}\n{{ outer.index or 0 }}{% endfor %}" => variable_type_mismatch, 2, "outside the `if`";
        "a\n{{ ((tags, 1) + [[page]])|tojson }}" => variable_type_mismatch, 2, "";
        "a\n{{ ((tags, 1)[:] if done else [[page]])|tojson }}" => variable_type_mismatch, 2, "";
        "{% set ns = namespace(a=(tags, 1)[:]) %}{% for t in tags %}\n{{ ns.a|tojson }}{% set ns.a = [[page]] %}{% endfor %}" => variable_type_mismatch, 2, "";
    },
    refused! { (syntax = "angle") default "-"
        "<<with $v := .Nick>><<if false>><<$v = \"\">><<end>><<else>>\n<<$v>><<end>>" => variable_type_mismatch, 2, "or";
        "<<if $v := .Nick>><<if .Done>><<$v := 1>><<$v = 2>><<end>><<else if .Done>>\n<<$v>><<end>>" => variable_type_mismatch, 2, "or";
        "<<if .Done>><<else if $v := .Nick>><<if false>><<$v = \"\">><<end>><<else>>\n<<$v>><<end>>" => variable_type_mismatch, 2, "or";
    },
];
