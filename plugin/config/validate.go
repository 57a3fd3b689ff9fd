package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Validate returns an error with a line for each setting that is not allowed,
// or nil if there is none.
func (s Settings) Validate() error {
	var problems []error
	for table, values := range reflect.ValueOf(s).Fields() {
		for field, v := range values.Fields() {
			if k := (key{field}); !k.allows(v) {
				problems = append(problems, k.refuse(table.Name+"."+k.Name, v.Interface()))
			}
		}
	}
	if len(problems) > 0 {
		return errors.Join(problems...)
	}
	if t, carts := s.Trains, s.Trains.MaxTrailers+1; t.SpeedPenalty*float64(carts) >= 1 {
		return fmt.Errorf("Trains.SpeedPenalty is %v, but must be below 1/%d while Trains.MaxTrailers is %d, or a full train could not move", t.SpeedPenalty, carts, t.MaxTrailers)
	}
	return s.Map.validate()
}

// enum is a text setting that takes one of a few words.
type enum interface {
	choices() []string
}

// key is the declaration of one setting. Its type and range tag decide both what
// it allows and how that is put to an operator.
type key struct {
	reflect.StructField
}

// bounds returns the lowest and highest value of a key that has a range.
func (k key) bounds() (low, high float64, ok bool) {
	_, err := fmt.Sscan(k.Tag.Get("range"), &low, &high)
	return low, high, err == nil
}

// allows reports whether k may be set to v, a value of k's type.
func (k key) allows(v reflect.Value) bool {
	if e, ok := v.Interface().(enum); ok {
		return slices.Contains(e.choices(), v.String())
	}
	if low, high, ok := k.bounds(); ok {
		n := v.Convert(reflect.TypeFor[float64]()).Float()
		return n >= low && n <= high // False for NaN.
	}
	return true
}

// refuse returns the error for giving k, whose full name is path, a value that
// it does not allow.
func (k key) refuse(path string, value any) error {
	want := describe(k.Type)
	if low, high, ok := k.bounds(); ok {
		want += fmt.Sprintf(" from %s to %s", show(low), show(high))
	}
	return fmt.Errorf("%s is %s, but must be %s", path, show(value), want)
}

// describe says what a value of type t looks like in the file.
func describe(t reflect.Type) string {
	zero := reflect.Zero(t)
	if e, ok := zero.Interface().(enum); ok {
		return `"` + strings.Join(e.choices(), `" or "`) + `"`
	}
	switch {
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "text in quotes"
	case t.Kind() == reflect.Slice:
		return "a list in square brackets, each entry " + describe(t.Elem())
	}
	return "a table"
}

// show writes a value for an error message, always on one line.
func show(value any) string {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.String:
		return fmt.Sprintf("%.60q", value)
	case reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	case reflect.Map:
		return "a table"
	case reflect.Slice:
		entries := make([]string, v.Len())
		for i := range entries {
			entries[i] = show(v.Index(i).Interface())
		}
		return "[" + strings.Join(entries, ", ") + "]"
	}
	return fmt.Sprint(value)
}
