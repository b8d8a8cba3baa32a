package query_test

import (
	"reflect"
	"testing"

	"foldstep/engine/query"
	"foldstep/engine/trace"
)

func TestPlacesAsPeopleWriteThem(t *testing.T) {
	at := func(file string, line int) query.Place {
		return query.Place{Origin: trace.Origin{File: file, Line: line}}
	}
	for text, want := range map[string]query.Place{
		"%sum": {Value: "%sum"}, "12": {Line: 12}, "12:7": {Line: 12}, "0": {Value: "0"},
		"a.c:4": at("a.c", 4), "a.c:4:7": at("a.c", 4), "a.c:4:0:": at("a.c", 4), `C:\a:b.c:4`: at(`C:\a:b.c`, 4),
	} {
		if got := query.ParsePlace(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestPlacesAreReadAsUsersSpellThem(t *testing.T) {
	for text, want := range map[string]string{"%sum": "value", "t5": "value", "%12": "value", "12": "line", `C:\src\a.c:12`: "origin"} {
		place := query.ParsePlace(text)
		if got := map[string]bool{"value": place.Value == text, "line": place.Line == 12, "origin": place.Origin.Line == 12}; !got[want] {
			t.Errorf("%s is read as %+v", text, place)
		}
	}
}
