//! Bodies with exactly one mistake each.

use super::Refused;

pub const BLOCKS: &[Refused] = &[
    refused! { (syntax = "angle") default "-"
        "" => empty_template, 1, "";
        " \n\t\n" => empty_template, 1, "";

        "a\n<<.Name" => syntax_error, 2, ">>";
        "a\n<<.Name\nmore text, and <<.Count>>" => syntax_error, 2, ">>";
        "a\n<</* open" => syntax_error, 2, "*/>>";
        "a\n<<print \"open>>\nb" => syntax_error, 2, "quote";
        "a\n<<len (print .Name>>" => syntax_error, 2, ")";
        "a\n<<if .Done>>\nb" => syntax_error, 2, "<<end>>";
        "a\n<<raw>>\nb" => syntax_error, 2, "<<endraw>>";
        "a\n<<end>>" => syntax_error, 2, "remove";
        "a\n<<else>>" => syntax_error, 2, "`if`";
        "a\n<<endraw>>" => syntax_error, 2, "remove";
        "a\n<<break>>" => syntax_error, 2, "range";
        "<<range .Tags>><<else>>\n<<continue>><<end>>" => syntax_error, 2, "range";
        "<<if .Done>><<else>>\n<<else>><<end>>" => syntax_error, 2, "one plain `else`";
        "<<if .Done>>\n<<elif .Name>><<end>>" => syntax_error, 2, "else if";
        "a\n<<if>><<end>>" => syntax_error, 2, ".Field";
        "a\n<<if .Count > 1>><<end>>" => syntax_error, 2, "`gt`";
        "a\n<<if .Done && .Name>><<end>>" => syntax_error, 2, "and a b";
        "a\n<<.Count + 1>>" => syntax_error, 2, "add a b";
        "a\n<<.Tags[0]>>" => syntax_error, 2, "index";
        "a\n<<len(.Tags)>>" => syntax_error, 2, "len .List";
        "a\n<<.Name .Note>>" => syntax_error, 2, "function first";
        "a\n<<.Name | >>" => syntax_error, 2, "";
        "a\n<<print “x” .Name>>" => syntax_error, 2, "straight quotes";
        "a\n<<print 'ab'>>" => syntax_error, 2, "double quotes";
        "a\n<<print \"\\q\">>" => syntax_error, 2, "backslash";
        "a\n<<print 99999999999999999999>>" => syntax_error, 2, "64 bits";
        "a\n<<uper .Name>>" => syntax_error, 2, "`upper`";
        "a\n<<toPrettyJson .Tags>>" => syntax_error, 2, "`prettyJson`";
        "a\n<<call .Name>>" => syntax_error, 2, "in Rust";
        "a\n<<printf .Name 1>>" => syntax_error, 2, "in quotes";
        "a\n<<printf \"%z\" 1>>" => syntax_error, 2, "%d";
        "<<$item := 1>>\n<<$itme>>" => syntax_error, 2, "`$item`";
        "<<if .Done>><<$x := 1>><<end>>\n<<$x>>" => syntax_error, 2, ":=";
        "<<$item := 1>><<print (\n$itme)>>" => syntax_error, 2, "`$item`";
        "a\n<<$x = 1>>" => syntax_error, 2, ":=";
        "<<$x := 1>><<define \"t\">>\n<<$x>><<end>><<template \"t\">>" => syntax_error, 2, ":=";
        "<<define \"t\">>\n<<template \"t\">><<end>><<template \"t\">>" => syntax_error, 2, "flatten";
        "<<define \"t\">>a<<end>>\n<<define \"t\">>b<<end>>c" => syntax_error, 2, "rename";
        "<<if .Done>>\n<<define \"t\">><<end>><<end>>" => syntax_error, 2, "top level";
        "<<define \"rules\">>a<<end>>\n<<template \"rulse\">>" => syntax_error, 2, "`rules`";
        "a\n<<template \"/abs.tmpl\">>" => syntax_error, 2, "folder";
        "a\n{{.Name}}" => syntax_error, 2, "<<.Name>>";
        "<<.Name>>\n{{.Name}}" => syntax_error, 2, "<<.Name>>";
        "a\n<<Name>>" => syntax_error, 2, "<<.Name>>";
        "a\n{{ max_turns }}" => syntax_error, 2, "<<.MaxTurns>>";

        "a\n<<.Nmae>>" => unauthorized_variable, 2, "`Name`";
        "a\r\n\r\n<<$.Secret>>" => unauthorized_variable, 3, "Name";
        "<<if false>>\n<<.Cuont>><<end>>" => unauthorized_variable, 2, "`Count`";
        "<<range .Tasks>>\n<<.Titel>><<end>>" => unauthorized_variable, 2, "`Title`";
        "<<range .Tasks>>\n<<.Count>><<end>>" => unauthorized_variable, 2, "$.Count";
        "<<with $u := .User>>\n<<$u.Taem>><<end>>" => unauthorized_variable, 2, "`Team`";
        "<<define \"t\">>\n<<.Titel>><<end>>\n<<range .Tasks>><<template \"t\" .>><<end>>" => unauthorized_variable, 2, "`Title`";
        "a\n<<.Nmae | upper | len | add 1>>" => unauthorized_variable, 2, "`Name`";
        "a\n<<.Tasks.Title>>" => unauthorized_variable, 2, "range";
        "a\n<<.Name.Length>>" => unauthorized_variable, 2, "itself";

        "a\n<<.Nick>>" => variable_type_mismatch, 2, "default";
        "a\n<<.User.Name>>" => variable_type_mismatch, 2, "guard";
        "a\n<<upper .Nick>>" => variable_type_mismatch, 2, "guard";
        "a\n<<eq .Nick \"ace\">>" => variable_type_mismatch, 2, "guard";
        "a\n<<add .MaxTurns 1>>" => variable_type_mismatch, 2, "default 0";
        "<<if .Nick>><<else>>\n<<.Nick>><<end>>" => variable_type_mismatch, 2, "guard";
        "<<if .Nick>><<end>>\n<<.Nick>>" => variable_type_mismatch, 2, "guard";
        "<<range .Tasks>><<if false>><<if not .Owner>><<range 1>><<break>><<end>><<end>>\n<<.Owner>><<end>><<end>>" => variable_type_mismatch, 2, "guard";
        "<<if or .Nick .Done>>\n<<.Nick>><<end>>" => variable_type_mismatch, 2, "guard";
        "<<if .User>>\n<<.User.Team>><<end>>" => variable_type_mismatch, 2, "guard";
        "<<$n := .Nick>><<if $n>><<$n = .User.Team>>\n<<$n>><<end>>" => variable_type_mismatch, 2, "guard";
        "<<$n := .Nick>><<if $n>><<range .Tasks>>\n<<$n>><<$n = .Owner>><<end>><<end>>" => variable_type_mismatch, 2, "guard";
        "<<if .Tags>>\n<<index .Tags 1>><<end>>" => variable_type_mismatch, 2, "default";
        "a\n<<first .Tags>>" => variable_type_mismatch, 2, "default";
        "a\n<<.Env.a>>" => variable_type_mismatch, 2, "default";
        "a\n<<.Extra.s>>" => variable_type_mismatch, 2, "default";
        "a\n<<div 1 .Count>>" => variable_type_mismatch, 2, "default";
        "a\n<<.Tags>>" => variable_type_mismatch, 2, "join";
        "a\n<<.Env>>" => variable_type_mismatch, 2, "json";
        "a\n<<.>>" => variable_type_mismatch, 2, "json";
        "a\n<<join \",\" .Tasks>>" => variable_type_mismatch, 2, "range";
        "a\n<<range .Name>><<end>>" => variable_type_mismatch, 2, "split";
        "a\n<<range .Done>><<end>>" => variable_type_mismatch, 2, "`if`";
        "a\n<<eq .Count \"3\">>" => variable_type_mismatch, 2, "like with like";
        "a\n<<eq .Status \"Dnoe\">>" => variable_type_mismatch, 2, "Done";
        "a\n<<upper .Count>>" => variable_type_mismatch, 2, "print";
        "a\n<<with index .Tags .Name>><<end>>" => variable_type_mismatch, 2, "integer";
        "a\n<<printf \"%d\" .Name>>" => variable_type_mismatch, 2, "%s";
        "a\n<<printf \"%f\" .Count>>" => variable_type_mismatch, 2, "%d";
        "a\n<<printf \"%s %s\" .Name>>" => variable_type_mismatch, 2, "each verb";
        "<<$x := 1>>\n<<$x = \"s\">>" => variable_type_mismatch, 2, "";
        "<<$x := \"\">>\n<<$x = .Nick>>" => variable_type_mismatch, 2, "default";
        "a\n<<role \"robot\">>b" => variable_type_mismatch, 2, "assistant";
        "a\n<<role .Name>>b" => variable_type_mismatch, 2, "`Role`";
        "a\n<<upper .Page>>" => variable_type_mismatch, 2, "";
        "a\n<<json .Page>>" => variable_type_mismatch, 2, "";
        "a\n<<json .>>" => variable_type_mismatch, 2, "";
        "a\n<<slice .Page 1>>" => variable_type_mismatch, 2, "";
        "a\n<<eq .Page \"a\">>" => variable_type_mismatch, 2, "";
        "<<$x := \"\">>\n<<$x = .Page>><<$x>>" => variable_type_mismatch, 2, "";
    },
    refused! { (syntax = "go") default "-"
        "a\n{{.Name" => syntax_error, 2, "}}";
        "a\n{{}}" => syntax_error, 2, ".Field";
        "a\n{{Name}}" => syntax_error, 2, ".Name";
        "a\n{{nil}}" => syntax_error, 2, "eq .Field nil";
        "{{if .Done}}\n{{endif}}" => syntax_error, 2, "end";
        "a\n<<.Name>>" => syntax_error, 2, "{{.Name}}";
        "a\n{{.Tags}}" => variable_type_mismatch, 2, "{{join";
    },
    refused! { (syntax = "angle", trim_blocks) default "-"
        "<<if .Done>>\n  <<end>>\n<<.Nmae>>" => unauthorized_variable, 3, "`Name`";
    },
    refused! { (syntax = "angle") name (required) default "<<.Name>>"
        "no name" => missing_variable, 1, "<<.Name>>";
        "<<if .Name>>a<<end>>" => missing_variable, 1, "not enough";
        "<<len .Name>>" => missing_variable, 1, "not enough";
        "<<eq .Name \"a\">>" => missing_variable, 1, "not enough";
        "<<$x := .Name>>a" => missing_variable, 1, "<<.Name>>";
        "a<</* <<.Name>> */>><<raw>><<.Name>><<endraw>>" => missing_variable, 1, "<<.Name>>";
        "a<<define \"unused\">><<.Name>><<end>>" => missing_variable, 1, "<<.Name>>";
        "<<with .User>><<.Name>><<end>>" => missing_variable, 1, "<<.Name>>";
        "a\n<<.Nmae>>" => unauthorized_variable, 2, "`Name`";
    },
];
