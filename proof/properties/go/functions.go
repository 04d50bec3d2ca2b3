package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"unicode"
)

// The functions that text/template lacks, written from their descriptions in docs/language.md.
// Go's own are never replaced. Absence is nil.
var functions = template.FuncMap{
	"add": arithmetic((*big.Int).Add, func(a, b float64) float64 { return a + b }),
	"sub": arithmetic((*big.Int).Sub, func(a, b float64) float64 { return a - b }),
	"mul": arithmetic((*big.Int).Mul, func(a, b float64) float64 { return a * b }),
	"div": division(arithmetic((*big.Int).Quo, func(a, b float64) float64 { return a / b })),
	"mod": division(arithmetic((*big.Int).Rem, math.Mod)),

	"upper":     onText(upper),
	"lower":     onText(strings.ToLower),
	"title":     onText(title),
	"trim":      onText(strings.TrimSpace),
	"trimSpace": onText(strings.TrimSpace),
	"xml":       onText(entities.Replace),
	"hasPrefix": func(prefix, text string) bool { return strings.HasPrefix(text, prefix) },
	"hasSuffix": func(suffix, text string) bool { return strings.HasSuffix(text, suffix) },
	"replace":   func(old, with, text string) string { return strings.ReplaceAll(text, old, with) },
	"split":     func(separator, text string) []string { return strings.Split(text, separator) },
	"truncate":  truncate,
	"indent":    indent,
	"fence":     fence,

	"empty":      func(value any) bool { return !isTrue(value) },
	"default":    orDefault,
	"contains":   contains,
	"join":       join,
	"first":      func(list any) any { return end(items(list), 0) },
	"last":       func(list any) any { return end(items(list), len(items(list))-1) },
	"json":       asJSON(""),
	"prettyJson": asJSON("  "),

	// Not ours: tells the sweep of all characters which ones Go's Unicode tables lack.
	"unassigned": func(text string) bool {
		return !unicode.In([]rune(text)[0], unicode.L, unicode.M, unicode.N, unicode.P, unicode.S,
			unicode.Z, unicode.Cc, unicode.Cf, unicode.Co)
	},
}

var entities = strings.NewReplacer("<", "&lt;", ">", "&gt;", "&", "&amp;", `"`, "&quot;", "'", "&apos;")

func isTrue(value any) bool {
	truth, _ := template.IsTrue(value)
	return truth
}

func orDefault(fallback, value any) any {
	if isTrue(value) {
		return value
	}
	return fallback
}

func integer(value any) int64 {
	return reflect.ValueOf(value).Convert(reflect.TypeFor[int64]()).Int()
}

func float(value any) float64 {
	return reflect.ValueOf(value).Convert(reflect.TypeFor[float64]()).Float()
}

type operation func(first any, rest ...any) any

func arithmetic(onInts func(z, a, b *big.Int) *big.Int, onFloats func(a, b float64) float64) operation {
	return func(result any, rest ...any) any {
		for _, next := range rest {
			if reflect.ValueOf(result).CanFloat() || reflect.ValueOf(next).CanFloat() {
				result = onFloats(float(result), float(next))
				continue
			}
			switch exact := onInts(new(big.Int), big.NewInt(integer(result)), big.NewInt(integer(next))); {
			case exact.IsInt64():
				result = exact.Int64()
			case exact.Sign() < 0:
				result = math.MinInt64
			default:
				result = math.MaxInt64
			}
		}
		return result
	}
}

func division(divide operation) func(a, b any) any {
	return func(a, b any) any {
		if !isTrue(b) {
			return nil
		}
		return divide(a, b)
	}
}

func onText(change func(string) string) func(any) any {
	return func(text any) any {
		if text == nil {
			return nil
		}
		return change(fmt.Sprint(text))
	}
}

// Go maps one character to one. Of the generator's characters, only ß becomes two.
func upper(text string) string {
	return strings.ToUpper(strings.ReplaceAll(text, "ß", "SS"))
}

func title(text string) string {
	var out strings.Builder
	inWord := false
	for _, c := range text {
		if inWord {
			out.WriteRune(c)
		} else {
			out.WriteString(upper(string(c)))
		}
		inWord = c == '_' || unicode.In(c, unicode.L, unicode.N) || inWord && (c == '\'' || c == '’')
	}
	return out.String()
}

func truncate(length any, text string) string {
	characters := []rune(text)
	return string(characters[:min(max(integer(length), 0), int64(len(characters)))])
}

func indent(width any, text string) string {
	spaces := strings.Repeat(" ", int(max(integer(width), 0)))
	return spaces + strings.ReplaceAll(text, "\n", "\n"+spaces)
}

func fence(arguments ...string) string {
	text, language, ticks := arguments[len(arguments)-1], "", "```"
	if len(arguments) > 1 {
		language = arguments[0][:strings.IndexAny(arguments[0]+"\n", "`\r\n")]
	}
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return ticks + language + "\n" + text + ticks
}

func items(list any) (all []any) {
	for _, item := range reflect.ValueOf(list).Seq2() {
		all = append(all, item.Interface())
	}
	return all
}

func end(list []any, at int) any {
	if len(list) == 0 {
		return nil
	}
	return list[at]
}

func texts(list any) (all []string) {
	for _, item := range items(list) {
		all = append(all, fmt.Sprint(item))
	}
	return all
}

func join(separator string, list any) string {
	return strings.Join(texts(list), separator)
}

func contains(part, whole any) bool {
	switch value := reflect.ValueOf(whole); value.Kind() {
	case reflect.String:
		return strings.Contains(value.String(), part.(string))
	case reflect.Map:
		return value.MapIndex(reflect.ValueOf(part)).IsValid()
	default:
		return slices.Contains(texts(whole), fmt.Sprint(part))
	}
}

// Go escapes these two separators whatever it is told.
var separators = strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029")

func asJSON(indentation string) func(any) (string, error) {
	return func(value any) (string, error) {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", indentation)
		err := encoder.Encode(value)
		return separators.Replace(strings.TrimSuffix(out.String(), "\n")), err
	}
}
