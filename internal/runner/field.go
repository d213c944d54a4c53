package runner

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// field is a JSON value that knows its path. Unlike encoding/json it tells a missing number from 0,
// and names the element of a list that is wrong. A document keeps the first fault of any of its fields.
type field struct {
	path  string
	value gjson.Result
	fault *error
}

func newDocument(value gjson.Result) field {
	return field{value: value, fault: new(error)}
}

func (f field) err() error {
	return *f.fault
}

func (f field) fail(format string, args ...any) {
	if *f.fault == nil {
		*f.fault = fmt.Errorf("%s %s", cmp.Or(f.path, "the top level"), fmt.Sprintf(format, args...))
	}
}

func (f field) expect(ok bool, format string, args ...any) bool {
	switch {
	case !f.value.Exists():
		f.fail("is missing")
	case !ok:
		f.fail("must be %s, not %.40s", fmt.Sprintf(format, args...), strings.Join(strings.Fields(f.value.Raw), " "))
	}
	return ok
}

func (f field) get(name string) field {
	return field{strings.TrimPrefix(f.path+"."+name, "."), f.value.Get(name), f.fault}
}

// allowOnly keeps a misspelt or repeated field from being ignored.
func (f field) allowOnly(names ...string) {
	if !f.expect(f.value.IsObject(), "an object") {
		return
	}
	seen := map[string]bool{}
	for key := range f.value.ForEach {
		if !slices.Contains(names, key.Str) {
			f.fail("has an unknown field %q (the fields are %s)", key.Str, strings.Join(names, ", "))
		}
		if seen[key.Str] {
			f.fail("has the field %q twice", key.Str)
		}
		seen[key.Str] = true
	}
}

func (f field) integer(least, most int64) int64 {
	n := f.value.Num
	ok := f.value.Type == gjson.Number && n == math.Trunc(n) && n >= float64(least) && n <= float64(most)
	if !f.expect(ok, "a whole number from %d to %d", least, most) {
		return 0
	}
	return int64(n)
}

func (f field) text(mostBytes int) string {
	f.expect(f.value.Str != "" && len(f.value.Str) <= mostBytes, "a string of 1 to %d bytes", mostBytes)
	return f.value.Str
}

func (f field) list(least, most int) []field {
	values := f.value.Array()
	if !f.expect(f.value.IsArray() && len(values) >= least && len(values) <= most, "a list of %d to %d entries", least, most) {
		return nil
	}
	entries := make([]field, len(values))
	for i, value := range values {
		entries[i] = field{fmt.Sprintf("%s[%d]", f.path, i), value, f.fault}
	}
	return entries
}
