// Command oracle renders templates with text/template, for the tests in ../tests/properties/go.
// It reads one JSON request a line, and answers each with one line.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"strings"
	"text/template"
	"unicode/utf8"
)

type request struct {
	Body, Open, Close string
	Data              Job
}

type answer struct {
	// "rendered", "parse_error", "run_error", or "bytes" for output that is not UTF-8.
	Outcome string `json:"outcome"`
	// The output, or the error.
	Text       string   `json:"text"`
	Constructs []string `json:"constructs"`
}

func render(r request) answer {
	parsed, err := template.New("case").Delims(r.Open, r.Close).Funcs(functions).Parse(r.Body)
	if err != nil {
		return answer{"parse_error", err.Error(), []string{}}
	}
	var out strings.Builder
	if err := parsed.Execute(&out, r.Data.settled()); err != nil {
		return answer{"run_error", err.Error(), constructs(parsed)}
	}
	if !utf8.ValidString(out.String()) {
		return answer{"bytes", out.String(), constructs(parsed)}
	}
	return answer{"rendered", out.String(), constructs(parsed)}
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	in.UseNumber()
	in.DisallowUnknownFields()
	for {
		var r request
		err := in.Decode(&r)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			err = out.Encode(render(r))
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
