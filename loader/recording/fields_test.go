package recording

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"foldstep/engine/cause"
	"foldstep/engine/snapshot"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// notKept lists the fields that a recording leaves out on purpose.
var notKept = []string{
	"Guard.Remedies",                         // trying one takes LLVM
	"Cause.IR", "Cause.Flags", "Module.Text", // a replay compiles nothing
	"Set.IR", // parsed again from the listings
}

// filled is a value in which no field is zero.
func filled[T any]() (value T) {
	fill(reflect.ValueOf(&value).Elem(), nil)
	return value
}

func fill(v reflect.Value, within []reflect.Type) {
	switch t := v.Type(); t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if field := t.Field(i); field.IsExported() && !slices.Contains(notKept, t.Name()+"."+field.Name) {
				fill(v.Field(i), append(within, t))
			}
		}
	case reflect.Pointer:
		if !slices.Contains(within, t.Elem()) {
			v.Set(reflect.New(t.Elem()))
			fill(v.Elem(), within)
		}
	case reflect.Slice:
		if !slices.ContainsFunc(within, func(outer reflect.Type) bool { return t.Elem() == outer || t.Elem() == reflect.PointerTo(outer) }) {
			v.Set(reflect.MakeSlice(t, 1, 1))
			fill(v.Index(0), within)
		}
	case reflect.Array:
		for i := range t.Len() {
			fill(v.Index(i), within)
		}
	case reflect.Map:
		key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		fill(key, within)
		fill(item, within)
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, item)
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	default:
		if reflect.TypeOf(1).ConvertibleTo(t) && t.Kind() != reflect.Interface {
			v.Set(reflect.ValueOf(1).Convert(t))
		}
	}
}

func throughJSON[T any](t *testing.T, value T) (read T) {
	t.Helper()
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &read)
	}
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// A field that is added to the engine's types fails here until it has its form on disk.
func TestEveryFieldHasItsFormOnDisk(t *testing.T) {
	same := func(got, want any) {
		t.Helper()
		if !reflect.DeepEqual(got, want) {
			gotText, _ := json.Marshal(got)
			wantText, _ := json.Marshal(want)
			t.Errorf("a %T comes back as\n%s\nand was\n%s", want, gotText, wantText)
		}
	}

	header := filled[Header]()
	same(throughJSON(t, packHeader(header)).unpack(), header)

	traced := filled[*trace.Trace]()
	traced.Steps[0].Parent = trace.NoStep
	readTrace, _ := throughJSON(t, packTrace(traced)).unpack(head{Function: traced.Function, Variant: traced.Fork})
	same(readTrace, traced)

	answer := filled[*cause.Answer]()
	same(throughJSON(t, packAnswer(answer)).unpack(answer.Function, answer.Goal), answer)

	stage := source.Stage{Observed: filled[*source.Observation](), Snapshots: filled[*snapshot.Set]()}
	readStages, err := throughJSON(t, packStages([]source.Stage{stage}, nil)).unpack(stage.Snapshots.Function, nil)
	if err != nil {
		t.Fatal(err)
	}
	same(readStages[0].Observed, stage.Observed)
	same(readStages[0].Snapshots, stage.Snapshots)
}
