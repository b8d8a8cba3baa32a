package engine_test

import (
	"reflect"
	"testing"

	"foldstep/engine"
	"foldstep/engine/trace"
)

func TestPlacesAsPeopleWriteThem(t *testing.T) {
	at := func(file string, line int) engine.Place {
		return engine.Place{Origin: trace.Origin{File: file, Line: line}}
	}
	for text, want := range map[string]engine.Place{
		"%sum": {Value: "%sum"}, "12": {Line: 12}, "12:7": {Line: 12}, "0": {Value: "0"},
		"a.c:4": at("a.c", 4), "a.c:4:7": at("a.c", 4), "a.c:4:0:": at("a.c", 4), `C:\a:b.c:4`: at(`C:\a:b.c`, 4),
	} {
		if got := engine.ParsePlace(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}
