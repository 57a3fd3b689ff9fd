package config

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestValidateHoldsEveryNumberToItsRange(t *testing.T) {
	for path, limits := range map[string][2]float64{
		"Trains.MaxTrailers":           {0, 31},
		"Physics.MaxSpeed":             {0.5, 40},
		"Physics.CopperSpeed":          {0.5, 40},
		"Physics.ExposedCopperSpeed":   {0.5, 40},
		"Physics.WeatheredCopperSpeed": {0.5, 40},
		"Physics.OxidisedCopperSpeed":  {0.5, 40},
		"Carts.MaxPerChunk":            {1, 1_000_000},
		"Carts.MaxPerWorld":            {1, 1_000_000},
		"Railway.MaxUnattended":        {0, 1024},
		"Saving.AutosaveSeconds":       {0.05, 86400},
	} {
		s := Default()
		s.Trains.SpeedPenalty = 0
		table, name, _ := strings.Cut(path, ".")
		v := reflect.ValueOf(&s).Elem().FieldByName(table).FieldByName(name)
		low, high, step := limits[0], limits[1], 1.0
		if v.CanFloat() {
			step = 0.001
		}
		for n, allowed := range map[float64]bool{low - step: false, low: true, high: true, high + step: false} {
			v.Set(reflect.ValueOf(n).Convert(v.Type()))
			if err := s.Validate(); (err == nil) != allowed || err != nil && !strings.HasPrefix(err.Error(), path) {
				t.Errorf("%s = %v: error %v", path, n, err)
			}
		}
	}
}

func TestValidateLeavesAFullTrainSomeSpeed(t *testing.T) {
	for penalty, allowed := range map[float64]bool{-0.01: false, 0: true, 0.124: true, 0.125: false, math.NaN(): false} {
		s := Default()
		s.Trains.SpeedPenalty = penalty
		if err := s.Validate(); (err == nil) != allowed {
			t.Errorf("penalty %v: error %v", penalty, err)
		}
	}
}

func TestValidateListsEveryProblem(t *testing.T) {
	s := Default()
	s.Leash.Style, s.Carts.Movement = "Knot", ""
	const want = `Leash.Style is "Knot", but must be "knot" or "direct"
Carts.Movement is "", but must be "eased" or "forced"`
	if err := s.Validate(); err == nil || err.Error() != want {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestIsOperator(t *testing.T) {
	trains := Trains{Operators: []string{" Big Alex ", ""}}
	for name, want := range map[string]bool{"big ALEX": true, "Big Alex ": true, "BigAlex": false, "Alex": false, "": false, " ": false} {
		if got := trains.IsOperator(name); got != want {
			t.Errorf("IsOperator(%q) = %v", name, got)
		}
	}
}

func TestIntervalKeepsFractions(t *testing.T) {
	if got := (Saving{AutosaveSeconds: 0.05}).Interval(); got != 50*time.Millisecond {
		t.Errorf("got %v", got)
	}
}
