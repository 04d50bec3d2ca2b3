package main

import (
	"encoding/json"
	"log"
	"strconv"
)

// These types mirror those in ../tests/properties/go/data.rs. An optional scalar is an interface,
// because that is as true as its value, while a pointer is true even if it points at zero.

type Person struct {
	Name  string `json:"name"`
	Age   int    `json:"age"`
	Email any    `json:"email"`
}

type Task struct {
	ID     int64    `json:"id"`
	Title  string   `json:"title"`
	Status string   `json:"status"`
	Tags   []string `json:"tags"`
	Author Person   `json:"author"`
	Owner  *Person  `json:"owner"`
}

type Job struct {
	Name, Note, Code, Status string
	Count                    int64
	Été, Rune                int32
	Small                    uint8
	Size                     uint64
	Ratio                    Float
	Weight                   float32
	Done                     bool
	Nick, Limit, Extra       any
	Lead                     *Person
	Main                     Task
	Tasks                    []Task
	Tags                     []string
	Numbers, Triple          []int
	Ratios                   []Float
	Grid                     [][]int
	Labels                   map[string]string
	Stock                    map[string]int
	Teams                    map[string][]string
	Pair                     []any
}

// Float travels as a string, because JSON has no NaN or infinity.
type Float float64

func (f *Float) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	*f = Float(value)
	return err
}

// settled turns the numbers that were decoded into interfaces into integers.
func (job Job) settled() Job {
	job.Limit, job.Extra = withIntegers(job.Limit), withIntegers(job.Extra)
	withIntegers(job.Pair)
	return job
}

func withIntegers(value any) any {
	switch value := value.(type) {
	case json.Number:
		integer, err := value.Int64()
		if err != nil {
			log.Fatal(err)
		}
		return integer
	case []any:
		for at, item := range value {
			value[at] = withIntegers(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = withIntegers(item)
		}
	}
	return value
}
