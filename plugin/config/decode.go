package config

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/df-mc/dragonfly/server"
	"github.com/dragonfly-trains/trains/plugin/internal/tomlfile"
	"github.com/pelletier/go-toml/v2"
)

// decoder copies a parsed document into a File. Left to itself, go-toml would
// stop at the first problem, describe it in Go's terms, and let one spelling of a
// key overwrite another.
type decoder struct {
	// spelt maps the full name of each key met so far to how it was written.
	spelt    map[string]string
	problems []error
	// ignored describes each name that was passed over as another program's.
	ignored []string
}

// decode returns the defaults with the TOML in data laid over them, and what was noticed on the way.
func decode(name string, data []byte) (File, decoder, error) {
	document, err := tomlfile.Parse(name, data)
	f, d := File{server.DefaultConfig(), Default()}, decoder{spelt: map[string]string{}}
	d.table(reflect.ValueOf(&f).Elem(), document, "", "")
	return f, d, err
}

// table copies values into the struct dst. The prefix is the table's name and a
// dot, or empty at the top level; written is the same as the file spells it.
func (d *decoder) table(dst reflect.Value, values map[string]any, prefix, written string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		field, known := dst.Type().FieldByNameFunc(like(name))
		// The names of File's embedded structs are free for a host to use.
		if !known || field.Anonymous {
			d.unknown(prefix, name, value)
			continue
		}
		k, v, path := key{field}, dst.FieldByIndex(field.Index), prefix+field.Name
		if inner, ok := value.(map[string]any); ok && v.Kind() == reflect.Struct {
			d.table(v, inner, path+".", written+name+".")
			continue
		}
		if first, twice := d.spelt[path]; twice {
			d.reportf("%s is set twice, as %q and %q; keep one", path, first, written+name)
		}
		d.spelt[path] = written + name
		if !assign(v, tidy(v, value)) || !k.allows(v) {
			d.problems = append(d.problems, k.refuse(path, value))
		}
	}
}

// unknown reports a name that File lacks, if it is a mistake in our settings.
// Any other may belong to the host or to another version of Dragonfly.
func (d *decoder) unknown(prefix, name string, value any) {
	values, isTable := value.(map[string]any)
	home, misplaced := tableWithKey(name)
	table, ours := reflect.TypeFor[Settings]().FieldByName(strings.TrimSuffix(prefix, "."))
	switch intended, misnamed := intendedTable(name, values); {
	case ours && misplaced:
		d.reportf("[%s] has no key %s; it belongs under [%s]", table.Name, show(name), home)
	case ours:
		d.reportf("[%s] has no key %s; its keys are %s", table.Name, show(name), strings.Join(keyNames(table.Type), ", "))
	case misnamed:
		d.reportf("table %s holds only keys of [%s]; name it [%[2]s]", show(prefix+name), intended)
	case misplaced && !isTable:
		d.ignored = append(d.ignored, fmt.Sprintf("%s has no effect; it belongs under [%s]", show(prefix+name), home))
	default:
		d.ignored = append(d.ignored, show(prefix+name)+" is not a setting, and has no effect")
	}
}

func (d *decoder) reportf(format string, args ...any) {
	d.problems = append(d.problems, fmt.Errorf(format, args...))
}

// tidy rewrites value in the form that dst expects, where the meaning is clear:
// 7.0 as 7, and " Knot" as "knot".
func tidy(dst reflect.Value, value any) any {
	switch value := value.(type) {
	case float64:
		if !dst.CanFloat() && value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
			return int64(value)
		}
	case string:
		if e, ok := dst.Interface().(enum); ok {
			if i := slices.IndexFunc(e.choices(), like(value)); i >= 0 {
				return e.choices()[i]
			}
		}
	}
	return value
}

// assign stores value in dst and reports whether it was of the right type. It
// goes through go-toml so as to cover whatever types a newer Dragonfly adds to
// its tables.
func assign(dst reflect.Value, value any) bool {
	holder := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "Value", Type: dst.Type()}}))
	data, err := toml.Marshal(map[string]any{"Value": value})
	if err != nil || toml.Unmarshal(data, holder.Interface()) != nil {
		return false
	}
	dst.Set(holder.Elem().Field(0))
	if dst.Kind() == reflect.Slice && dst.Len() == 0 {
		dst.SetZero() // An empty list and a missing one give equal settings.
	}
	return true
}
