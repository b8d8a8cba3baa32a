package main

import (
	"cmp"
	buildinfo "runtime/debug"
)

// release is set by the linker for a release archive.
var release string

func version() string {
	if info, ok := buildinfo.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version)
	}
	return release
}
