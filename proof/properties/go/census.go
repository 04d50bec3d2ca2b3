package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"
)

// A census names the constructs that Go's parser found, so that the generator's reach is not
// judged by the generator.
type census map[string]bool

func constructs(parsed *template.Template) []string {
	found := census{}
	for _, defined := range parsed.Templates() {
		found.node(defined.Root)
	}
	return slices.AppendSeq([]string{}, maps.Keys(found))
}

func (found census) node(node parse.Node) {
	switch node := node.(type) {
	case *parse.ListNode:
		for _, child := range node.Nodes {
			found.node(child)
		}
	case *parse.ActionNode:
		found.pipeline("action", node.Pipe)
	case *parse.IfNode:
		found.branch("if", node.BranchNode)
	case *parse.WithNode:
		found.branch("with", node.BranchNode)
	case *parse.RangeNode:
		found.branch("range", node.BranchNode)
	case *parse.TemplateNode:
		if node.Pipe == nil {
			found["template-without-value"] = true
		} else {
			found.pipeline("template", node.Pipe)
		}
	case *parse.PipeNode:
		found.pipeline("parentheses", node)
	case *parse.ChainNode:
		found["Chain"] = true
		found.node(node.Node)
	case *parse.IdentifierNode:
		found[node.Ident] = true
	default:
		found[strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%T", node), "*parse."), "Node")] = true
	}
}

func (found census) branch(keyword string, node parse.BranchNode) {
	found.pipeline(keyword, node.Pipe)
	found.node(node.List)
	if node.ElseList != nil {
		found[keyword+"-else"] = true
		found.node(node.ElseList)
	}
}

func (found census) pipeline(place string, pipe *parse.PipeNode) {
	found[place] = true
	if count := len(pipe.Decl); pipe.IsAssign {
		found[fmt.Sprint(place, "-assigns-", count)] = true
	} else if count > 0 {
		found[fmt.Sprint(place, "-declares-", count)] = true
	}
	if len(pipe.Cmds) > 1 {
		found["pipe"] = true
	}
	for _, command := range pipe.Cmds {
		for at, argument := range command.Args {
			found.node(argument)
			if format, ok := argument.(*parse.StringNode); ok && at == 1 && command.Args[0].String() == "printf" {
				found.format(format.Text)
			}
		}
	}
}

var directive = regexp.MustCompile(`%[-+# 0-9.*\[\]]*.`)

// format notes each character of each directive: its verb, flags, digits and punctuation.
func (found census) format(text string) {
	for _, written := range directive.FindAllString(text, -1) {
		for _, c := range written[1:] {
			found["%"+string(c)] = true
		}
	}
}
